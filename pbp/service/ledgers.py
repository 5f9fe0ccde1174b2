"""Reading a stored ledger: exporting it, auditing it and replaying it."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from pbp.receipts.audit import Audit, read_ledger
from pbp.receipts.signing import PREFIX, Receipt
from pbp.service.host import Host
from pbp.settings import SetupError
from pbp.store.models import EntryRow, Thread
from pbp.systems import rules_for
from pbp.table import Table
from pbp.table.audit import Findings, examine_ledger
from pbp.table.replay import NewerRules, Replay

AT_ONCE = 500


def batches(stop: int) -> Iterator[ColumnElement[bool]]:
    """Split a ledger's serials into ranges, so that no read grows with the ledger."""
    for first in range(0, stop, AT_ONCE):
        yield EntryRow.serial.between(first, min(stop, first + AT_ONCE) - 1)


def ledger_lines(host: Host, thread_id: str, stop: int) -> Iterator[str]:
    for within in batches(stop):
        messages = select(EntryRow.message).where(EntryRow.thread_id == thread_id, within)
        with host.db.reading() as session:
            batch = session.scalars(messages.order_by(EntryRow.serial)).all()
        yield from map(_line, batch)


def ledger_within(session: Session, thread_id: str, most_bytes: int) -> str | None:
    """Give the whole ledger file, or None if it would be larger than `most_bytes`."""
    ours = EntryRow.thread_id == thread_id
    size = func.sum(2 * func.length(EntryRow.message) + len(PREFIX) + 1)
    if (session.scalar(select(size).where(ours)) or 0) > most_bytes:
        return None
    messages = session.scalars(select(EntryRow.message).where(ours).order_by(EntryRow.serial))
    return "".join(map(_line, messages))


def measure_of_prose(session: Session, thread_id: str) -> int:
    """Total the length of a thread's posts, so that a cache can tell when some were erased."""
    parts = (EntryRow.prose, EntryRow.link, EntryRow.salt)
    sizes = select(*(func.sum(func.length(part)) for part in parts))
    return sum(filter(None, session.execute(sizes.where(EntryRow.thread_id == thread_id)).one()))


def _line(message: bytes) -> str:
    return f"{PREFIX}{message.hex()}\n"


def examined(host: Host, thread_id: str) -> Findings:
    """Audit a stored ledger. Raises `Fault` or `SetupError` unless its chain holds to its end."""
    with host.db.reading() as session:
        head = session.get_one(Thread, thread_id).head
        last = session.scalar(
            select(func.max(EntryRow.serial)).where(EntryRow.thread_id == thread_id)
        )
    ledger = read_ledger(ledger_lines(host, thread_id, (last or 0) + 1))
    findings = examine_ledger(ledger, Audit(trust_key_changes=True), rules_for)
    if findings.audit.head != head:
        raise SetupError("Its ledger does not end where it should.")
    return findings


def refolded(session: Session, thread_id: str, begun: Replay | None = None) -> Table | None:
    """Replay a thread's entries and give its state, or None if they fail. Check no signature."""
    replay = replay_of(session, thread_id, begun)
    return replay.table if replay else None


def replay_of(session: Session, thread_id: str, replay: Replay | None = None) -> Replay | None:
    """Replay a thread's entries, or only those since `replay`, which is quick under a lock."""
    since = EntryRow.serial >= (replay.table.next_serial if replay else 0)
    messages = select(EntryRow.message).where(EntryRow.thread_id == thread_id, since)
    messages = messages.order_by(EntryRow.serial).execution_options(yield_per=AT_ONCE)
    try:
        with session.scalars(messages) as stored:
            for entry in (Receipt.from_message(message).entry for message in stored):
                replay = replay or Replay(rules_for, entry)
                replay.take(entry)
    except (ValueError, NewerRules):
        return None
    return replay
