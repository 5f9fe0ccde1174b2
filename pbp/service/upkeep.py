"""What the scheduler and the operator do to threads: deadlines, keys, and taking one down."""

from collections.abc import Iterable

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from pbp.receipts.audit import Audit, read_ledger
from pbp.receipts.signing import handover
from pbp.service import dues, history
from pbp.service.errors import NotFound
from pbp.service.host import Host, current_key
from pbp.service.sitting import Sitting, lock, sit
from pbp.service.timing import DAY
from pbp.settings import SetupError
from pbp.store.models import Answer, Credential, Due, Entry, HostKey, Tally, Thread
from pbp.systems import rules_for
from pbp.table import Move, Table
from pbp.table.actions.thread import NewKey, Restored
from pbp.table.actions.turns import Deadline
from pbp.table.audit import audit_ledger


def pass_late_turns(host: Host) -> None:
    late = Due.pass_at <= host.now
    with host.db.reading() as session:
        thread_ids = set(session.scalars(select(Due.thread_id).where(late)))
    for thread_id in thread_ids:
        with sit(host, thread_id) as sitting:
            keys = set(
                sitting.session.scalars(select(Due.key).where(Due.thread_id == thread_id, late))
            )
            for item in sitting.rules.owed(sitting.table):
                if item.key in keys:
                    sitting.play(Move(Deadline(seat=item.seat), None, scene_id=item.scene))


def sweep(host: Host) -> None:
    """Drop what has run out. An answer outlives the reply token that could repeat its mail."""
    with host.db.writing() as session:
        session.execute(delete(Tally).where(Tally.until < host.now))
        session.execute(delete(Credential).where(Credential.expires < host.now))
        session.execute(delete(Answer).where(Answer.time < host.now - 120 * DAY))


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


def thread_ids(host: Host) -> list[str]:
    with host.db.reading() as session:
        return list(session.scalars(select(Thread.id)))


def replayed(host: Host, thread_id: str) -> Table:
    """Audit a stored ledger, and give the table that it leads to. Raises `Fault`."""
    with host.db.reading() as session:
        head = session.get_one(Thread, thread_id).head
        last = session.scalar(select(func.max(Entry.serial)).where(Entry.thread_id == thread_id))
    ledger = read_ledger(history.ledger_lines(host, thread_id, (last or 0) + 1))
    findings = audit_ledger(ledger, Audit(trust_key_changes=True), rules_for)
    if findings.replay is None or findings.audit.head != head:
        raise SetupError(f"The ledger of thread {thread_id} does not end where it should.")
    return findings.replay.table


def rebuild(host: Host, thread_id: str) -> bool:
    """Say whether the stored state differed from what the ledger gives."""
    with host.db.writing() as session:
        thread = session.get_one(Thread, thread_id, with_for_update=True)
        rules, table = rules_for(thread.system), replayed(host, thread_id)
        if (snapshot := rules.dump(table)) == thread.snapshot:
            return False
        thread.snapshot = snapshot
        _restart_clocks(session, thread, host.now)
        return True


def _restart_clocks(session: Session, thread: Thread, now: int) -> None:
    session.execute(delete(Due).where(Due.thread_id == thread.id))
    if not (thread.taken_down or thread.moved_to):
        rules = rules_for(thread.system)
        dues.sync(session, thread.id, {}, dues.terms_of(rules, rules.load(thread.snapshot)), now)


def take_down(host: Host, thread_id: str, *, undo: bool = False) -> None:
    """Nothing is deleted, and nothing of the thread is served or mailed."""
    with host.db.writing() as session:
        if (thread := lock(session, thread_id)) is None:
            raise NotFound(f"There is no thread {thread_id} here.")
        thread.taken_down = not undo
        _restart_clocks(session, thread, host.now)
