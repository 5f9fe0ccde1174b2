"""Turning due times into mail: when it becomes yours, before it is due, then at widening gaps."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.service import outbox
from pbp.service.host import Host
from pbp.service.timing import GAPS, next_reminder
from pbp.store.models import Due, Person
from pbp.table import NARRATOR

MOST_REMINDERS = len(GAPS)
_AT_ONCE = 100


def queue_due_reminders(host: Host) -> None:
    fallen_due = select(Due).where(Due.remind_at <= host.now).order_by(Due.remind_at)
    batch = fallen_due.limit(_AT_ONCE).with_for_update(skip_locked=True)
    more = True
    while more:
        with host.db.writing() as session:
            dues = session.scalars(batch).all()
            people = {p.id: p for due in dues if (p := _advance(session, due, host.now))}
            session.flush()
            # In one order, so that two schedulers cannot wait for each other.
            for _, person in sorted(people.items()):
                outbox.queue_reminder(session, person, host.now)
            more = len(dues) == _AT_ONCE


def _advance(session: Session, due: Due, now: int) -> Person | None:
    """Move an owed item on to its next reminder, and give the person to remind, if any."""
    if due.reminders >= MOST_REMINDERS:
        due.remind_at = None
        narrators = outbox.reachable(session, due.thread_id, NARRATOR) if due.seat else []
        for member, _ in narrators:
            outbox.queue_once(session, "stalled", f"stalled {member.id}", now, member_id=member.id)
        return None
    reached = outbox.reachable(session, due.thread_id, due.seat)
    due.reminders, due.unsent = due.reminders + 1, bool(reached)
    due.remind_at = next_reminder(now, due.since, due.due, due.reminders)
    return reached[0][1] if reached else None
