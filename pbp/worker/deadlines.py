"""Passing turns that are late, where the table has asked for that."""

from sqlalchemy import select

from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.store.models import Due
from pbp.table import Move
from pbp.table.actions.turns import Deadline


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
