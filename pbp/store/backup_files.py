"""The backup file: a zip of the database as SQLite, and the keys."""

import os
import re
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pbp.settings import SetupError
from pbp.store.copying import snapshot
from pbp.store.database import Database
from pbp.store.keyring import Keyring, leave_to_owner, make_folder
from pbp.store.scratch_folders import scratch_in

DATABASE = "pbp.sqlite"
_MEMBER = re.compile(r"pbp\.sqlite|keys/(?:[0-9a-f]{8}\.pem|(?:cookies|forum)\.secret)")


def write_backup(database: Database, keyring: Keyring, file: Path) -> None:
    make_folder(file.parent)
    with scratch_in(file.parent, "backup") as scratch:
        copy, draft = scratch / DATABASE, scratch / "backup.zip"
        try:
            snapshot(database, copy)
            _drop_live_secrets(copy)
        except sqlite3.Error as error:
            raise OSError(f"the database could not be copied: {error}") from error
        draft.touch(mode=0o600)
        with draft.open("wb") as out:
            with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                archive.write(copy, DATABASE)
                # The keys come second, so none that the copy needs can be missing.
                for key in sorted(keyring.folder.glob("[!.]*")):
                    archive.write(key, f"keys/{key.name}")
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file)
    leave_to_owner(file)


def _drop_live_secrets(copy: Path) -> None:
    """Take the unopened secrets and the confirmation codes out of a backup's database.

    A restore gives every seat a new secret in any case.
    """
    with closing(sqlite3.connect(copy, isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode=OFF; UPDATE threads SET secrets = x''; "
            "DELETE FROM credentials WHERE purpose = 'code'; "
            # Earlier values linger in the file's free space.
            "VACUUM"
        )


def unpack_backup(file: Path, folder: Path) -> None:
    """Lay a backup out as an instance folder."""
    try:
        with ZipFile(file) as archive:
            archive.getinfo(DATABASE)
            (folder / "keys").mkdir()
            for name in filter(_MEMBER.fullmatch, archive.namelist()):
                with archive.open(name) as packed, (folder / name).open("wb") as out:
                    shutil.copyfileobj(packed, out)
        with closing(sqlite3.connect(folder / DATABASE)) as copy:
            [verdict] = copy.execute("PRAGMA integrity_check").fetchone()
            copy.execute("SELECT version_num FROM alembic_version")
    except (BadZipFile, KeyError, EOFError, zlib.error, sqlite3.Error) as error:
        verdict = str(error)
    if verdict != "ok":
        raise SetupError(f"{file} is not a whole pbp backup ({verdict}). Nothing was changed.")
