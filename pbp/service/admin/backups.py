"""Backing an installation up, restoring it, and copying it into PostgreSQL."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import delete

from pbp.service import rows
from pbp.service.admin import keys
from pbp.service.admin.health import Trouble, for_each_thread
from pbp.service.admin.rebuild import rebuild_thread
from pbp.service.admin.take_down import set_taken_down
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


@dataclass(frozen=True)
class Restoration:
    # Where the data that it replaced was put, if there was any.
    kept: Path | None
    # A thread that is not playable was restored too, but taken down.
    troubles: list[Trouble]


def troubles_in(settings: Settings, file: Path) -> list[Trouble]:
    """What restoring this backup would report, found by doing so in a scratch folder."""
    with _unpacked(settings, file) as copy:
        return _made_ready(copy)


def restore(settings: Settings, file: Path) -> Restoration:
    """Check and reseal a copy first, then put it in place."""
    with _unpacked(settings, file) as copy:
        troubles = _made_ready(copy)
        broken = [each for each in troubles if not each.playable]
        if broken and len(broken) == len(rows.thread_ids(copy)):
            causes = "\n".join(map(str, broken))
            raise SetupError(f"{causes}\nNo thread in it is whole, so nothing was changed.")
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
    return Restoration(kept, troubles)


@contextmanager
def _unpacked(settings: Settings, file: Path) -> Iterator[Host]:
    settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.instance, prefix=".restore-") as scratch:
        archives.unpack_backup(file, Path(scratch))
        with closing(open_host(replace(settings, instance=Path(scratch), database_url=""))) as copy:
            yield copy


def _made_ready(copy: Host) -> list[Trouble]:
    """Audit, rebuild and reseal each thread, and take down those that cannot be played on."""

    def make_ready(thread_id: str) -> Trouble | None:
        outcome = rebuild_thread(copy, thread_id)
        trouble = outcome if isinstance(outcome, Trouble) else None
        if trouble is None or trouble.playable:
            keys.mark_restored(copy, thread_id)
        return trouble

    troubles = for_each_thread(copy, make_ready)
    for trouble in troubles:
        if not trouble.playable:
            set_taken_down(copy, trouble.thread_id)
            with copy.db.writing() as session:
                # Its secrets may have been opened since. If it is ever put back, it gets new ones.
                session.get_one(Thread, trouble.thread_id).secrets = b""
    return troubles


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
