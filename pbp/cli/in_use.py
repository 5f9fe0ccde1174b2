"""Keeping a restore apart from every other command that has the installation open.

The lock is SQLite's, on an empty file: that works on every system, and ends with its process.
`create_app()` takes none, since a program that calls it has no way to give the lock back.
"""

import sqlite3
from pathlib import Path

from pbp.settings import SetupError
from pbp.store.keyring import leave_to_owner

Lock = sqlite3.Connection
# Seconds to wait. A process that starts must outlast a restore that is about to be refused.
_WAIT_ALONE, _WAIT_SHARED = 0.5, 1


def shared(instance: Path) -> Lock:
    """Any number of processes hold this together, each until it closes it."""
    trouble = "A restore or a copy is under way here. Try again when it has finished."
    return _lock(instance, "BEGIN; SELECT * FROM sqlite_master", _WAIT_SHARED, trouble)


def alone(instance: Path) -> Lock:
    trouble = (
        f"pbp is running at {instance}, so nothing was changed. "
        "Stop the service and its workers, and try again."
    )
    return _lock(instance, "PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE", _WAIT_ALONE, trouble)


def _lock(instance: Path, statements: str, wait: float, trouble: str) -> Lock:
    file = instance / "in-use.lock"
    try:
        instance.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
            leave_to_owner(file)
        lock = sqlite3.connect(file, wait, isolation_level=None, check_same_thread=False)
        lock.executescript(statements)
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise SetupError(trouble) from None
        raise SetupError(
            f"The instance folder cannot be opened: {file}: {error}. Check PBP_INSTANCE."
        ) from None
    return lock
