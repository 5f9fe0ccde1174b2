"""What every test would otherwise make anew: a migrated database, and compiled templates."""

from contextlib import closing

import psycopg
from jinja2 import BytecodeCache

from pbp.store.database import Database
from pbp.store.schema import migrate


def migrated(url_or_file):
    with closing(Database(url_or_file)) as database:
        migrate(database)
    return url_or_file


def emptied(url):
    with psycopg.connect(url) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        [tables] = connection.execute(
            "SELECT string_agg(quote_ident(tablename), ', ') FROM pg_tables"
            " WHERE schemaname = 'public' AND tablename <> 'alembic_version'"
        ).fetchone()
        connection.execute(f"TRUNCATE {tables} RESTART IDENTITY")
    return url


class CompiledTemplates(BytecodeCache):
    def __init__(self):
        self._compiled = {}

    def load_bytecode(self, bucket):
        bucket.code = self._compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._compiled[bucket.key, bucket.checksum] = bucket.code
