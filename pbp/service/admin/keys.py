"""Changing the key that signs, and renewing every seat's seal."""

from dataclasses import dataclass

from sqlalchemy import update
from sqlalchemy.orm import Session

from pbp.receipts.signing import handover
from pbp.service import exposed_links
from pbp.service.admin.ledger_health import Trouble, for_each_thread
from pbp.service.host import Host, current_key
from pbp.service.members import invites
from pbp.service.play.sitting import Sitting
from pbp.service.thread_row import lock
from pbp.service.topics import registry
from pbp.store.models import ForumAccountRow, HostKey, Thread
from pbp.table import Move
from pbp.table.actions.thread import NewKey, Restored


@dataclass(frozen=True)
class Rotated:
    key: bytes
    # The threads that stay with their old key.
    troubles: list[Trouble]


def rotate_key(host: Host, *, lost: bool = False) -> Rotated:
    """Hand every thread to a new key. A lost or leaked key signs no handover.

    It may have leaked in a backup, so with `lost` every other secret that one holds is ended too.
    """
    with host.db.writing() as session:
        if lost:
            _end_other_secrets(host, session)
        new = host.keyring.make()
        session.execute(update(HostKey).values(current=False))
        session.add(HostKey(public=new, made=host.now, current=True))
    return Rotated(new, hand_over_all(host, new, lost=lost))


def _end_other_secrets(host: Host, session: Session) -> None:
    """End every secret that a leaked backup holds. Private links stay, being stored as hashes."""
    host.keyring.renew_secrets()
    invites.cancel(session)
    exposed_links.end_those_in_posts(host, session)
    session.execute(update(ForumAccountRow).values(secret=b"", cookies=b"", fault="key"))
    hooked = update(Thread).where(Thread.webhook != "")
    session.execute(hooked.values(webhook="", webhook_fault="leaked"))


def hand_over_all(host: Host, new: bytes, *, lost: bool) -> list[Trouble]:
    """Move every thread to `new`, the host's current key, and give those that failed."""

    def hand_over(thread_id: str) -> None:
        with host.db.writing() as session:
            if (thread := lock(session, thread_id)) and not thread.moved_to and thread.key != new:
                old = None if lost else host.keyring.private(thread.key)
                word = handover(old, bytes.fromhex(thread.id), thread.head, new) if old else None
                take_over(Sitting(host, session, thread, None), word, moved=False)

    return for_each_thread(host, hand_over)


def take_over(sitting: Sitting, word: bytes | None, *, moved: bool) -> None:
    sitting.thread.key = current_key(sitting.session)
    facts = {"key": sitting.thread.key, "handover": word}
    # Whoever had the old key or the old host may have had the secrets too.
    seats = range(len(sitting.table.seats)) if moved or word is None else ()
    sitting.play(Move(NewKey(moved=moved), None), facts=facts, reseal=seats)


def mark_restored(host: Host, thread_id: str) -> None:
    """Record a restore in a thread's ledger, and give each seat a new secret."""
    with host.db.writing() as session:
        if (thread := lock(session, thread_id)) and not thread.moved_to:
            sitting = Sitting(host, session, thread, None)
            sitting.play(Move(Restored(), None), reseal=range(len(sitting.table.seats)))
            registry.record_watched(sitting)
