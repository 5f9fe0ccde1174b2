"""Bringing each stored thread up to date with today's rules, whenever a host is opened."""

import logging

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.receipts.audit import Fault
from pbp.service import deadline_repair, exposed_links, ledgers, quotas
from pbp.service.host import Host
from pbp.settings import SetupError
from pbp.store.database import Unavailable
from pbp.store.models import Thread
from pbp.systems import rules_for
from pbp.table.replay import Replay
from pbp.table.versions import LATEST

log = logging.getLogger("pbp.admin")


def upgrade_all(host: Host) -> None:
    """Upgrade each outdated thread. One that fails or is cut short is tried again next time."""
    with host.db.reading() as session:
        outdated = session.scalars(select(Thread.id).where(Thread.upgraded_to < LATEST)).all()
    for thread_id in outdated:
        try:
            _replay_and_upgrade(host, thread_id)
        except Unavailable:
            raise
        except Exception as error:
            log.warning(
                "Game %s could not be upgraded (%s). Run pbp doctor.",
                thread_id,
                type(error).__name__,
            )


def upgrade_thread(host: Host, session: Session, thread: Thread) -> None:
    """Upgrade a locked thread's links, deadlines and quota, once its state is up to date."""
    exposed_links.end_all(host, session, thread.id)
    deadline_repair.mend(session, thread, host.now)
    quotas.recount(session, thread.id)
    thread.upgraded_to = LATEST


def _replay_and_upgrade(host: Host, thread_id: str) -> None:
    """Rebuild a thread's state under today's rules, which may need more, and then upgrade it."""
    # The audit is long, and on SQLite a lock stops every table's moves.
    replay = _audited(host, thread_id)
    with host.db.writing() as session:
        thread = session.get_one(Thread, thread_id, with_for_update=True)
        if thread.upgraded_to >= LATEST:
            return  # Another process was quicker.
        if replay and (table := ledgers.refolded(session, thread_id, replay)):
            thread.snapshot = rules_for(thread.system).dump(table)
        else:
            log.warning("Game %s does not replay, and keeps its stored state.", thread_id)
        upgrade_thread(host, session, thread)


def _audited(host: Host, thread_id: str) -> Replay | None:
    try:
        return ledgers.examined(host, thread_id).replay
    except (Fault, SetupError):
        return None
