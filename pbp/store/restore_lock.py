"""Keeping a restore apart from every other process that has the database open.

The lock lies with the database, since processes may each have an instance folder of their own.
It ends when it is closed, or with its process.
"""

import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, text
from sqlalchemy.exc import OperationalError

from pbp.settings import Settings, SetupError
from pbp.store.database import Database, Unavailable, unavailable
from pbp.store.keyring import leave_to_owner

# Seconds to wait. A process that starts must outlast a restore that is about to be refused.
_WAIT_ALONE, _WAIT_SHARED = 0.5, 1
# Seconds between looks at whether PostgreSQL still holds the lock.
_RENEWAL = 2.0
_ADVISORY_KEY = 0x70627032
_LOCK_NOT_AVAILABLE = "55P03"


class Lock(Protocol):
    def close(self) -> None: ...


class _Taken(Exception):
    """Another process holds the lock."""


def shared(settings: Settings) -> Lock:
    """Take the lock that any number of processes hold together."""
    try:
        return _lock(settings, _WAIT_SHARED, is_alone=False)
    except _Taken:
        raise SetupError(
            "A restore or a copy is under way here. Try again when it has finished."
        ) from None


def alone(settings: Settings) -> Lock:
    """Take the lock that keeps every other process out."""
    try:
        return _lock(settings, _WAIT_ALONE, is_alone=True)
    except _Taken:
        raise SetupError(
            "pbp is running on this database, so nothing was changed. "
            "Stop the service and its workers, gunicorn too, and try again."
        ) from None


def _lock(settings: Settings, wait: float, *, is_alone: bool) -> Lock:
    database = Database(settings.database)
    try:
        settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
        if database.file:
            return _file_lock(database.file.with_name("in-use.lock"), wait, is_alone=is_alone)
        return _AdvisoryLock(database, wait, is_alone=is_alone)
    except (OSError, sqlite3.Error, Unavailable) as error:
        raise SetupError(
            f"The instance folder or its database cannot be opened: {error}. "
            "Check PBP_INSTANCE and PBP_DATABASE_URL."
        ) from None


def _file_lock(file: Path, wait: float, *, is_alone: bool) -> Lock:
    """Take SQLite's own lock on an empty file, which works on every system."""
    if not file.exists():
        file.touch(mode=0o600)
        leave_to_owner(file)
    lock = sqlite3.connect(file, wait, isolation_level=None, check_same_thread=False)
    try:
        lock.executescript(
            "PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE"
            if is_alone
            else "BEGIN; SELECT * FROM sqlite_master"
        )
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise _Taken from None
        raise
    return lock


class _AdvisoryLock:
    """The lock on PostgreSQL. An open transaction holds it, since PgBouncer keeps no session."""

    def __init__(self, database: Database, wait: float, *, is_alone: bool) -> None:
        self._database, self._wait = database, wait
        function = "pg_advisory_xact_lock" if is_alone else "pg_advisory_xact_lock_shared"
        self._locking = text(f"SELECT {function}({_ADVISORY_KEY})")
        self._closed = threading.Event()
        self._keeper = threading.Thread(target=self._keep, args=[self._take()], daemon=True)
        self._keeper.start()

    def close(self) -> None:
        self._closed.set()
        self._keeper.join()

    def _take(self) -> Connection:
        with unavailable():
            connection = self._database.writer.connect()
            try:
                # No limit at all is written as 0.
                connection.execute(text(f"SET LOCAL lock_timeout = {int(self._wait * 1000) or 1}"))
                connection.execute(self._locking)
            except OperationalError as error:
                connection.invalidate()
                if getattr(error.orig, "sqlstate", None) == _LOCK_NOT_AVAILABLE:
                    raise _Taken from None
                raise
        return connection

    def _keep(self, connection: Connection) -> None:
        """Hold the lock, and take it again whenever a restart of PostgreSQL has ended it."""
        with closing(self._database):
            self._hold(connection)
            while not self._closed.wait(_RENEWAL):
                with suppress(Unavailable, _Taken):
                    self._hold(self._take())

    def _hold(self, connection: Connection) -> None:
        with suppress(Unavailable), unavailable(), connection:
            while not self._closed.wait(_RENEWAL):
                connection.execute(self._locking)
