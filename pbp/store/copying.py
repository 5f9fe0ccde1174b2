"""Copying a whole database, between SQLite and PostgreSQL in either direction."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import DefaultClause, MetaData, Table, text
from sqlalchemy.orm import Session

from pbp.store.database import Database
from pbp.store.models import Base

_ROWS_AT_ONCE = 1000


def replace_contents(source: Database, target: Database) -> None:
    """Replace all of one database's rows with another's, at once. Both need the current schema."""
    tables = Base.metadata.sorted_tables
    with source.reading() as reading, target.writing() as writing:
        for table in reversed(tables):
            writing.execute(table.delete())
        _copy(tables, reading, writing)


def snapshot(source: Database, file: Path) -> None:
    """Copy a database of any version into a consistent SQLite file, while play goes on."""
    if source.file:
        with closing(sqlite3.connect(source.file)) as live, closing(sqlite3.connect(file)) as copy:
            live.backup(copy)
        return
    target, found = Database(file), MetaData()
    with closing(target), source.reading() as reading, target.writing() as writing:
        found.reflect(reading.connection())
        for table in found.sorted_tables:
            for column in table.columns:
                column.type = column.type.as_generic()
                if isinstance(default := column.server_default, DefaultClause):
                    # PostgreSQL writes a cast after a value, which SQLite cannot read.
                    default.arg = text(str(default.arg).partition("::")[0])
        found.create_all(writing.connection())
        _copy(found.sorted_tables, reading, writing)


def _copy(tables: list[Table], reading: Session, writing: Session) -> None:
    for table in tables:
        rows = reading.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE))
        for batch in rows.mappings().partitions():
            writing.execute(table.insert(), [dict(row) for row in batch])
