"""A long download is written to a file once, so that a slow or a repeated one costs little.

The files have no names, so none outlives the process.
"""

import io
import tempfile
import threading
import weakref
from collections.abc import Hashable, Iterable
from pathlib import Path

from pbp.store.database import Unavailable
from pbp.store.disk_space import require_room

MOST_KEPT = 4
# Words that are erased meanwhile are never served, and do not stay on the disk for long either.
KEPT_SECONDS = 300
# Waitress asks for megabytes at a time, which would stay in the memory of each of its threads.
_LARGEST_READ = 1 << 17


class Spool:
    """A download kept in a temporary file, which closes when its last reader lets go."""

    def __init__(self, folder: Path, pieces: Iterable[str]) -> None:
        require_room(folder)
        self._lock = threading.Lock()
        try:
            self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            buffered = io.BufferedWriter(self._file, 1 << 18)
            self.size = sum(buffered.write(piece.encode()) for piece in pieces)
            buffered.detach()
        except OSError as error:
            raise Unavailable(f"the disk takes no more: {error.strerror}") from None

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


class SpoolReader(io.RawIOBase):
    """Reads a cached download for one client. Since it can seek, waitress needs no thread."""

    def __init__(self, spool: Spool) -> None:
        self._spool, self._at = spool, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._spool.size)[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        found = self._spool.read(self._at, min(size, _LARGEST_READ))
        self._at += len(found)
        return found


class Spools:
    """The cache of the latest downloads, each by a key that changes with its content."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Spool, threading.Timer]] = {}
        self._lock = threading.RLock()

    def get(self, key: Hashable) -> Spool | None:
        kept = self._kept.get(key)
        return kept[0] if kept else None

    def keep(self, key: Hashable, spool: Spool) -> Spool:
        timer = threading.Timer(KEPT_SECONDS, self._drop, (key,))
        timer.daemon = True
        with self._lock:
            self._kept[key] = spool, timer
            if len(self._kept) > MOST_KEPT:
                self._drop(next(iter(self._kept)))
        timer.start()
        return spool

    def _drop(self, key: Hashable) -> None:
        with self._lock:
            if kept := self._kept.pop(key, None):
                kept[1].cancel()
