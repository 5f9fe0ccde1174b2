"""Making a thread's stored clocks agree with what its state says is owed."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.service import deadlines
from pbp.service.deadlines import Schedule
from pbp.store.models import Due, Thread
from pbp.systems import rules_for


def mend(session: Session, thread: Thread, now: int) -> bool:
    """Repair a thread's stored deadlines and reminders, and say whether anything changed."""
    owed = _schedules(thread)
    stored = session.scalars(select(Due).where(Due.thread_id == thread.id)).all()
    right = {c.key: owed[c.key] for c in stored if c.key in owed and _fits(c, owed[c.key])}
    for clock in stored:
        if clock.key not in right:
            session.delete(clock)
    session.flush()
    deadlines.sync(session, thread.id, right, owed, now)
    return not len(stored) == len(right) == len(owed)


def _schedules(thread: Thread) -> dict[str, Schedule]:
    if thread.taken_down or thread.moved_to:
        return {}
    rules = rules_for(thread.system)
    return deadlines.schedules_of(rules, rules.load(thread.snapshot))


def _fits(clock: Due, schedule: Schedule) -> bool:
    """Whether a stored clock suits its schedule, judging only by which times it has."""
    has_deadline = schedule.running and schedule.hours > 0
    return (
        clock.seat == schedule.seat
        and (clock.due is not None) == has_deadline
        and (clock.pass_at is not None) == (has_deadline and schedule.passes)
        and (schedule.running or clock.remind_at is None)
    )
