"""One installation: its settings, database, keys and clock."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import select, text
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from pbp import locales
from pbp.language import ENGLISH, Language, language_of
from pbp.settings import Settings, SetupError
from pbp.store import backup_files
from pbp.store.database import Database, Unavailable
from pbp.store.keyring import Keyring, leave_to_owner
from pbp.store.models import HostKey
from pbp.store.schema import migrate


@dataclass(frozen=True)
class Host:
    settings: Settings
    db: Database
    keyring: Keyring
    clock: Callable[[], float] = time.time
    language: Language = ENGLISH

    @property
    def now(self) -> int:
        return int(self.clock())

    def speaking(self, code: str | None) -> "Host":
        """The same host in another language. With no code, or in English, it keeps its own."""
        if not code or code == locales.ENGLISH:
            return self
        return replace(self, language=language_of(code))

    def language_of(self, code: str | None) -> Language:
        return self.speaking(code).language

    def close(self) -> None:
        self.db.close()


def open_host(
    settings: Settings, clock: Callable[[], float] = time.time, *, key_is_lost: bool = False
) -> Host:
    """Make whatever a first run needs, upgrade what is stored, and make sure of the signing key."""
    from pbp.service.upgrading import upgrade_all  # It is built on Host, as every use case is.

    host = Host(settings, Database(settings.database), Keyring(settings.instance / "keys"), clock)

    def back_up(version: str) -> None:
        file = settings.instance / "backups" / f"before-upgrade-{version}-{host.now}.zip"
        backup_files.write_backup(host.db, host.keyring, file)

    try:
        settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
        if host.db.file and not host.db.file.exists():
            # It holds unopened secrets. SQLite gives its side files the same mode.
            host.db.file.touch(mode=0o600)
            leave_to_owner(host.db.file)
        migrate(host.db, back_up)
        public = _first_key(host)
        upgrade_all(host)
    except (OSError, Unavailable, DatabaseError) as error:
        cause = getattr(error, "orig", error)
        raise SetupError(
            f"The instance folder or its database cannot be opened: {cause}. Check PBP_INSTANCE "
            "and PBP_DATABASE_URL; if the database is damaged, use pbp restore."
        ) from None
    if not key_is_lost:
        host.keyring.private(public)
    return host


def current_key(session: Session) -> bytes:
    return session.scalars(select(HostKey.public).where(HostKey.current)).one()


def public_keys(session: Session) -> list[HostKey]:
    return list(session.scalars(select(HostKey).order_by(HostKey.current.desc(), HostKey.made)))


def _first_key(host: Host) -> bytes:
    with host.db.writing() as session:
        if not host.db.file:
            session.execute(text("LOCK TABLE host_keys IN EXCLUSIVE MODE"))
        if not public_keys(session):
            session.add(HostKey(public=host.keyring.make(), made=host.now, current=True))
        return current_key(session)
