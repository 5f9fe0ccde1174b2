"""Backing an installation up, restoring it, and copying it into PostgreSQL."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import delete, text
from sqlalchemy.exc import DatabaseError

from pbp.service import thread_row
from pbp.service.admin import kept_by_restore, keys
from pbp.service.admin.ledger_health import Trouble, for_each_thread
from pbp.service.admin.rebuild import rebuild_thread
from pbp.service.admin.take_down import set_taken_down
from pbp.service.host import Host, open_host
from pbp.service.topics.commands import noted_commands, replies
from pbp.settings import Settings, SetupError
from pbp.store import backup_files
from pbp.store.copying import replace_contents
from pbp.store.database import Database, Unavailable
from pbp.store.keyring import leave_to_owner, write_privately
from pbp.store.models import Outgoing, Thread
from pbp.store.schema import migrate
from pbp.store.scratch_folders import clear_abandoned, scratch_in


def back_up(host: Host, file: Path) -> None:
    backup_files.write_backup(host.db, host.keyring, file)


def back_up_daily(host: Host) -> None:
    today = _todays(host)
    if not host.settings.backups_kept:
        return
    # A later date was given by a wrong clock, and must not pass for that day's when it comes.
    for each in today.parent.glob("daily-????-??-??.zip"):
        if each > today:
            each.replace(each.with_stem(f"{each.stem}-ahead"))
    if not today.exists():
        back_up(host, today)
        for old in daily_backups(host)[: -host.settings.backups_kept]:
            old.unlink(missing_ok=True)


def daily_backups(host: Host) -> list[Path]:
    """List the daily backups, oldest first. One that is dated after today counts as oldest."""
    today = _todays(host)
    return sorted(today.parent.glob("daily-*.zip"), key=lambda each: (each <= today, each))


def _todays(host: Host) -> Path:
    day = datetime.fromtimestamp(host.now, UTC)
    return host.settings.instance / "backups" / f"daily-{day:%Y-%m-%d}.zip"


def clear_leftovers(settings: Settings) -> None:
    """Remove the copies that a killed backup or restore has left."""
    for folder in (settings.instance, settings.instance / "backups"):
        clear_abandoned(folder)


@dataclass(frozen=True)
class Restoration:
    # Where the data that it replaced was put, if there was any.
    kept: Path | None
    # A thread that is not playable was restored too, but taken down.
    troubles: list[Trouble]
    # Whether that data could be read, so that its keys, seats and waiting mail were taken along.
    carried_over: bool = False
    # The threads of that data which the backup lacks.
    gone: tuple[str, ...] = ()


def troubles_in(settings: Settings, file: Path) -> list[Trouble]:
    """Find what restoring this backup would report, by doing so in a scratch folder."""
    with _unpacked(settings, file) as copy:
        return _made_ready(copy)


def restore(settings: Settings, file: Path) -> Restoration:
    """Replace the installation's data with a backup, once a copy is checked and resealed."""
    with _unpacked(settings, file) as copy, _readable(settings) as old:
        with copy.db.writing() as session:
            # The backup's waiting mail may have been sent since.
            session.execute(delete(Outgoing))
            # So may its forum replies. Only those that the topics lack are sent again.
            replies.doubt(session, copy.now)
            noted_commands.start_afresh(session)
        shared = kept_by_restore.carry_over(old, copy) if old else set()
        troubles = _made_ready(copy)
        broken = [each for each in troubles if not each.playable]
        if broken and len(broken) == len(thread_row.thread_ids(copy)):
            causes = "\n".join(map(str, broken))
            raise SetupError(f"{causes}\nNo game in it is whole, so nothing was changed.")
        if old:
            kept_by_restore.carry_key(old, copy, shared)
        gone = {*(thread_row.thread_ids(old) if old else ())} - {*thread_row.thread_ids(copy)}
        kept = _set_aside(settings, old, copy.now)
        for path in copy.keyring.folder.iterdir():
            write_privately(settings.instance / "keys" / path.name, path.read_bytes())
        with closing(Database(settings.database)) as live:
            if live.file:
                live.file.touch(mode=0o600)
                leave_to_owner(live.file)
            migrate(live)
            replace_contents(copy.db, live)
            live.scrub()
    return Restoration(kept, troubles, carried_over=bool(shared), gone=tuple(sorted(gone)))


@contextmanager
def _unpacked(settings: Settings, file: Path) -> Iterator[Host]:
    settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_in(settings.instance, "restore") as scratch:
        backup_files.unpack_backup(file, scratch)
        with closing(open_host(replace(settings, instance=scratch, database_url=""))) as copy:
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


@contextmanager
def _readable(settings: Settings) -> Iterator[Host | None]:
    """Open the installation that is about to be replaced, or give None if it cannot be read."""
    file = _file_of(settings)
    try:
        old = open_host(settings, key_is_lost=True) if not file or file.exists() else None
    except SetupError:
        if file is None:
            raise
        old = None
    if old and not _is_whole(old):
        old.close()
        old = None
    with closing(old) if old else nullcontext():
        yield old


def _is_whole(host: Host) -> bool:
    try:
        with host.db.reading() as session:
            return not host.db.file or session.scalar(text("PRAGMA quick_check")) == "ok"
    except (DatabaseError, Unavailable):
        return False


def _file_of(settings: Settings) -> Path | None:
    with closing(Database(settings.database)) as live:
        return live.file


def _set_aside(settings: Settings, old: Host | None, now: int) -> Path | None:
    """Save the data that a restore is about to replace, and say where it went."""
    folder, file = settings.instance / "backups", _file_of(settings)
    if old:
        back_up(old, kept := folder / f"before-restore-{now}.zip")
        return kept
    if file is None or not file.exists():
        return None
    # A file that is damaged, or from a newer version, cannot be read, and is moved instead.
    kept = folder / f"before-restore-{now}"
    kept.mkdir(mode=0o700, parents=True)
    for part in file.parent.glob(f"{file.name}*"):
        part.replace(kept / part.name)
    return kept


def copy_into(host: Host, url: str) -> int:
    """Copy the installation into an empty database, and give the number of threads."""
    with closing(Database(url)) as target:
        migrate(target)
        with target.reading() as session:
            if session.query(Thread).first():
                raise SetupError("That database has games already, so nothing was copied.")
        replace_contents(host.db, target)
    return len(thread_row.thread_ids(host))
