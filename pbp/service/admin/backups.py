"""Backing an installation up, restoring it, and copying it into PostgreSQL."""

import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import delete

from pbp.receipts.audit import Fault
from pbp.service import ledgers, rows
from pbp.service.admin import keys
from pbp.service.host import Host, open_host, public_keys
from pbp.settings import Settings, SetupError
from pbp.store import archives
from pbp.store.copying import replace_contents
from pbp.store.database import Database
from pbp.store.keyring import write_privately
from pbp.store.models import HostKey, Outgoing, Thread
from pbp.store.schema import migrate


def back_up(host: Host, file: Path) -> None:
    archives.write_backup(host.db, host.keyring, file)


def back_up_daily(host: Host) -> None:
    folder = host.settings.instance / "backups"
    today = folder / f"daily-{datetime.fromtimestamp(host.now, UTC):%Y-%m-%d}.zip"
    if host.settings.backups_kept and not today.exists():
        back_up(host, today)
        for old in sorted(folder.glob("daily-*.zip"))[: -host.settings.backups_kept]:
            old.unlink(missing_ok=True)


def restore(settings: Settings, file: Path) -> Path | None:
    """Check and reseal a copy first, then put it in place. Give where the old data was kept."""
    settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.instance, prefix=".restore-") as scratch:
        archives.unpack_backup(file, Path(scratch))
        with closing(open_host(replace(settings, instance=Path(scratch), database_url=""))) as copy:
            _require_whole(copy)
            keys.mark_restored(copy)
            kept, known_keys = _set_aside(settings, copy.now)
            with copy.db.writing() as session:
                session.execute(delete(Outgoing))
                for key in known_keys:
                    if session.get(HostKey, key.public) is None:
                        session.add(HostKey(public=key.public, made=key.made, current=False))
            for path in copy.keyring.folder.iterdir():
                write_privately(settings.instance / "keys" / path.name, path.read_bytes())
            with closing(Database(settings.database)) as live:
                if live.file:
                    live.file.touch(mode=0o600)
                migrate(live)
                replace_contents(copy.db, live)
    return kept


def _require_whole(copy: Host) -> None:
    for thread_id in rows.thread_ids(copy):
        try:
            ledgers.replayed(copy, thread_id)
        except Fault as fault:
            raise SetupError(
                f"Thread {thread_id} in the backup: {fault} Nothing was changed."
            ) from None


def _set_aside(settings: Settings, now: int) -> tuple[Path | None, list[HostKey]]:
    """Keep what is about to be replaced, and its public keys, which receipts still need."""
    folder = settings.instance / "backups"
    with closing(Database(settings.database)) as live:
        file = live.file
    if file and not file.exists():
        return None, []
    try:
        with closing(open_host(settings, key_is_lost=True)) as host, host.db.reading() as session:
            kept = folder / f"before-restore-{now}.zip"
            back_up(host, kept)
            return kept, public_keys(session)
    except SetupError:
        if file is None:
            raise
    # A file that is damaged, or from a newer version, cannot be read, and is moved instead.
    kept = folder / f"before-restore-{now}"
    kept.mkdir(mode=0o700, parents=True)
    for part in file.parent.glob(f"{file.name}*"):
        part.replace(kept / part.name)
    return kept, []


def copy_into(host: Host, url: str) -> int:
    """Give the number of threads copied."""
    with closing(Database(url)) as target:
        migrate(target)
        with target.reading() as session:
            if session.query(Thread).first():
                raise SetupError("That database has threads already, so nothing was copied.")
        replace_contents(host.db, target)
    return len(rows.thread_ids(host))
