"""Making a thread's state anew from its ledger."""

from dataclasses import dataclass

from pbp.service import deadline_repair, ledgers, quotas
from pbp.service.admin.ledger_health import Trouble, audited, for_each_thread
from pbp.service.host import Host
from pbp.store.models import Thread
from pbp.systems import rules_for


@dataclass(frozen=True)
class Rebuilt:
    # The threads whose stored state differed from what their ledgers give.
    mended: list[str]
    # Those that were left as they are.
    troubles: list[Trouble]


def rebuild_all(host: Host) -> Rebuilt:
    mended = []

    def rebuild(thread_id: str) -> Trouble | None:
        if isinstance(outcome := rebuild_thread(host, thread_id), Trouble):
            return outcome
        mended.extend([thread_id] if outcome else [])
        return None

    return Rebuilt(mended, for_each_thread(host, rebuild))


def rebuild_thread(host: Host, thread_id: str) -> bool | Trouble:
    """Rebuild a thread's state from its ledger, and say whether that changed it."""
    # The audit is long, and on SQLite a lock stops every table's moves.
    if isinstance(replay := audited(host, thread_id), Trouble):
        return replay
    with host.db.writing() as session:
        thread = session.get_one(Thread, thread_id, with_for_update=True)
        if (table := ledgers.refolded(session, thread_id, replay)) is None:
            cause = "A move that was made during the rebuild does not follow from its ledger."
            return Trouble(thread_id, cause, playable=True)
        stored, thread.snapshot = thread.snapshot, rules_for(thread.system).dump(table)
        quotas.recount(session, thread_id)
        return deadline_repair.mend(session, thread, host.now) or stored != thread.snapshot
