"""Changing the key that signs, and renewing every seat's seal."""

from collections.abc import Iterable

from sqlalchemy import update

from pbp.receipts.signing import handover
from pbp.service.host import Host, current_key
from pbp.service.play.sitting import Sitting
from pbp.service.rows import lock, thread_ids
from pbp.store.models import HostKey
from pbp.table import Move
from pbp.table.actions.thread import NewKey, Restored


def rotate_key(host: Host, *, lost: bool = False) -> bytes:
    """Hand every thread to a new key. A lost or leaked key signs no handover."""
    with host.db.writing() as session:
        new = host.keyring.make()
        session.execute(update(HostKey).values(current=False))
        session.add(HostKey(public=new, made=host.now, current=True))
    for sitting in _each_thread(host):
        thread = sitting.thread
        if thread.key != new:
            old = None if lost else host.keyring.private(thread.key)
            word = handover(old, bytes.fromhex(thread.id), thread.head, new) if old else None
            take_over(sitting, word, moved=False)
    return new


def take_over(sitting: Sitting, word: bytes | None, *, moved: bool) -> None:
    sitting.thread.key = current_key(sitting.session)
    facts = {"key": sitting.thread.key, "handover": word}
    # Whoever had the old key or the old host may have had the secrets too.
    seats = range(len(sitting.table.seats)) if moved or word is None else ()
    sitting.play(Move(NewKey(moved=moved), None), facts=facts, reseal=seats)


def mark_restored(host: Host) -> None:
    for sitting in _each_thread(host):
        sitting.play(Move(Restored(), None), reseal=range(len(sitting.table.seats)))


def _each_thread(host: Host) -> Iterable[Sitting]:
    for thread_id in thread_ids(host):
        with host.db.writing() as session:
            if (thread := lock(session, thread_id)) and not thread.moved_to:
                yield Sitting(host, session, thread, None)
