"""Passing turns that are late, where the table has asked for that."""

import logging

from sqlalchemy import select, update

from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.service.quotas import Full
from pbp.service.timing import HOUR
from pbp.store.database import Unavailable
from pbp.store.models import Due
from pbp.table import Move
from pbp.table.actions.turns import Deadline

log = logging.getLogger("pbp.scheduler")


def pass_late_turns(host: Host) -> None:
    late = Due.pass_at <= host.now
    with host.db.reading() as session:
        thread_ids = set(session.scalars(select(Due.thread_id).where(late)))
    for thread_id in thread_ids:
        try:
            _pass_in(host, thread_id)
        except Unavailable:
            raise
        except Exception as error:
            # In a full game nobody can take a turn, so none is passed.
            if not isinstance(error, Full):
                log.exception("A deadline in game %s failed, and waits an hour.", thread_id)
            with host.db.writing() as session:
                failed = update(Due).where(Due.thread_id == thread_id, late)
                session.execute(failed.values(pass_at=host.now + HOUR))


def _pass_in(host: Host, thread_id: str) -> None:
    with sit(host, thread_id) as sitting:
        late = select(Due.key).where(Due.thread_id == thread_id, Due.pass_at <= host.now)
        keys = set(sitting.session.scalars(late))
        for item in sitting.rules.owed(sitting.table):
            if item.key in keys:
                sitting.play(Move(Deadline(seat=item.seat), None, scene_id=item.scene))
