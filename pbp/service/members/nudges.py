"""One player reminding another, by mail, of what is owed."""

from sqlalchemy import update

from pbp.messages import message
from pbp.service import outbox
from pbp.service.credentials import Visitor
from pbp.service.errors import TooOften
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.service.timing import DAY
from pbp.store.database import changed
from pbp.store.models import Due, Holder
from pbp.table import Refusal


def nudge(host: Host, visitor: Visitor, seat: int) -> None:
    """Mail a seat a reminder of what it owes. Anyone at the table may, once a day for a seat."""
    with sit(host, visitor.thread_id) as sitting:
        session, name = sitting.session, sitting.table.name(seat)
        if sitting.table.status != "playing" or sitting.table.seat(seat).is_away(host.now):
            raise Refusal("{name} is away, or the game is not being played.", name=name)
        if not (reached := outbox.reachable(session, visitor.thread_id, seat)):
            raise Refusal(
                "{name} gets no mail from here. Send them the status some other way.",
                name=name,
            )
        holder = session.get_one(Holder, (visitor.thread_id, seat))
        if holder.nudged and (wait := holder.nudged + DAY - host.now) > 0:
            sentence = message("{name} was nudged within the last day. Give them time.", name=name)
            raise TooOften(sentence, wait)
        items = update(Due).where(Due.thread_id == visitor.thread_id, Due.seat == seat)
        if not changed(session, items.values(unsent=True)):
            raise Refusal("{name} owes nothing just now.", name=name)
        holder.nudged = host.now
        outbox.queue_reminder(session, reached[0][1], host.now)
