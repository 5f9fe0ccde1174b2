"""Scratch folders for copies of the database, and clearing those of a process that was killed."""

import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

_NAME = re.compile(r"\.(?:backup|restore)-[a-z0-9_]{8}")
_CONTENT = re.compile(r"(?:pbp\.sqlite|lock)(?:-wal|-shm|-journal)?|backup\.zip|keys|backups")


@contextmanager
def scratch_in(folder: Path, purpose: Literal["backup", "restore"]) -> Iterator[Path]:
    clear_abandoned(folder)
    with (
        tempfile.TemporaryDirectory(dir=folder, prefix=f".{purpose}-") as scratch,
        _locked(Path(scratch)),
    ):
        yield Path(scratch)


def clear_abandoned(folder: Path) -> None:
    """Delete the scratch folders of killed processes, but none that holds a stranger's file."""
    for scratch in folder.glob(".*-*"):
        with suppress(OSError):
            if _NAME.fullmatch(scratch.name) and _holds_a_copy(scratch):
                with _locked(scratch):
                    pass
                shutil.rmtree(scratch)


def _holds_a_copy(scratch: Path) -> bool:
    names = [each.name for each in scratch.iterdir()]
    return "pbp.sqlite" in names and all(map(_CONTENT.fullmatch, names))


@contextmanager
def _locked(scratch: Path) -> Iterator[None]:
    """Mark a scratch folder as in use, by a SQLite lock that ends with its process."""
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(sqlite3.connect(scratch / "lock", timeout=0)))
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise OSError(f"{scratch} cannot be used: {error}") from error
        yield
