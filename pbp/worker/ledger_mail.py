"""Sending each table its ledger, so that the short links in its posts outlive this host."""

from sqlalchemy import select, update

from pbp.service import outbox
from pbp.service.host import Host
from pbp.store.database import changed
from pbp.store.models import Thread


def queue_due_ledgers(host: Host) -> None:
    now = host.now
    with host.db.reading() as session:
        thread_ids = session.scalars(select(Thread.id).where(Thread.ledger_at <= now)).all()
    for thread_id in thread_ids:
        _queue(host, thread_id, now)


def _queue(host: Host, thread_id: str, now: int) -> None:
    """Queue a thread's ledger mails, unless another worker has just done so."""
    due = update(Thread).where(Thread.id == thread_id, Thread.ledger_at <= now)
    with host.db.writing() as session:
        if not changed(session, due.values(ledger_at=None)):
            return
        for member, person in outbox.reachable(session, thread_id):
            slot = f"ledger {thread_id} {person.id}"
            outbox.queue_once(session, "ledger", slot, now, member_id=member.id)
