"""Whether a folder can still take what pbp writes."""

import shutil
import tempfile
from pathlib import Path

from pbp.store.database import Unavailable

# SQLite's write-ahead log grows to about this size before it is used again.
LEAST_FREE = 4 * 2**20


def require_room(folder: Path) -> None:
    """Raise `Unavailable` if the disk is full.

    Write a little, to find a quota or read-only disk.
    """
    try:
        if shutil.disk_usage(folder).free < LEAST_FREE:
            raise Unavailable("the disk is full")
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(4096))
    except OSError as error:
        raise Unavailable(f"the disk takes no more: {error.strerror}") from None
