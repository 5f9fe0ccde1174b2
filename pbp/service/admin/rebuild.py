"""Making a thread's state anew from its ledger."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from pbp.service import dues
from pbp.service.host import Host
from pbp.service.ledgers import replayed
from pbp.store.models import Due, Thread
from pbp.systems import rules_for


def rebuild_thread(host: Host, thread_id: str) -> bool:
    """Say whether the stored state differed from what the ledger gives."""
    with host.db.writing() as session:
        thread = session.get_one(Thread, thread_id, with_for_update=True)
        rules, table = rules_for(thread.system), replayed(host, thread_id)
        if (snapshot := rules.dump(table)) == thread.snapshot:
            return False
        thread.snapshot = snapshot
        restart_clocks(session, thread, host.now)
        return True


def restart_clocks(session: Session, thread: Thread, now: int) -> None:
    session.execute(delete(Due).where(Due.thread_id == thread.id))
    if not (thread.taken_down or thread.moved_to):
        rules = rules_for(thread.system)
        dues.sync(
            session, thread.id, {}, dues.schedules_of(rules, rules.load(thread.snapshot)), now
        )
