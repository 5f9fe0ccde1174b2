"""What every test would otherwise make anew: a migrated database, and whatever is compiled."""

from contextlib import closing

import psycopg
from jinja2 import BytecodeCache
from sqlalchemy import event
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.util import LRUCache
from werkzeug.routing import Rule

from pbp.store import database
from pbp.store.database import Database
from pbp.store.schema import migrate


def migrated(url_or_file):
    with closing(Database(url_or_file)) as opened:
        migrate(opened)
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


def share_compiled_sql():
    """Each test opens engines of its own, which would spend a fifth of its time compiling."""
    compiled, make = LRUCache(5000), database.create_engine
    for dialect in (SQLiteDialect_pysqlite, PGDialect_psycopg):
        # The dialect is part of each key.
        dialect.__eq__, dialect.__hash__ = lambda a, b: type(a) is type(b), lambda a: hash(type(a))

    def create_engine(*url, **options):
        engine = make(*url, execution_options={"compiled_cache": compiled}, **options)
        if engine.name == "sqlite":
            # The test of crashes runs in processes of its own, which do wait for the disk.
            event.listen(engine, "checkout", lambda raw, *_: raw.execute("PRAGMA synchronous=OFF"))
        return engine

    database.create_engine = create_engine


def share_url_builders():
    """Each test's app would compile two functions for each of its routes."""
    built, build = {}, Rule._compile_builder

    def compile_builder(rule, append_unknown=True):
        key = rule.rule, repr(rule.defaults), append_unknown
        return built.get(key) or built.setdefault(key, build(rule, append_unknown))

    Rule._compile_builder = compile_builder
