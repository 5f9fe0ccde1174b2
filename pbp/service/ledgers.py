"""A stored ledger, read as a file would be."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, func, select

from pbp.receipts.audit import Audit, read_ledger
from pbp.receipts.signing import PREFIX
from pbp.service.host import Host
from pbp.settings import SetupError
from pbp.store.models import Entry, Thread
from pbp.systems import rules_for
from pbp.table import Table
from pbp.table.audit import audit_ledger

AT_ONCE = 500


def batches(stop: int) -> Iterator[ColumnElement[bool]]:
    """Short reads, so that neither memory nor a transaction grows with the ledger."""
    for first in range(0, stop, AT_ONCE):
        yield Entry.serial.between(first, min(stop, first + AT_ONCE) - 1)


def ledger_lines(host: Host, thread_id: str, stop: int) -> Iterator[str]:
    for within in batches(stop):
        messages = select(Entry.message).where(Entry.thread_id == thread_id, within)
        with host.db.reading() as session:
            batch = session.scalars(messages.order_by(Entry.serial)).all()
        yield from (f"{PREFIX}{message.hex()}\n" for message in batch)


def replayed(host: Host, thread_id: str) -> Table:
    """Audit a stored ledger, and give the table that it leads to. Raises `Fault`."""
    with host.db.reading() as session:
        head = session.get_one(Thread, thread_id).head
        last = session.scalar(select(func.max(Entry.serial)).where(Entry.thread_id == thread_id))
    ledger = read_ledger(ledger_lines(host, thread_id, (last or 0) + 1))
    findings = audit_ledger(ledger, Audit(trust_key_changes=True), rules_for)
    if findings.replay is None or findings.audit.head != head:
        raise SetupError(f"The ledger of thread {thread_id} does not end where it should.")
    return findings.replay.table
