"""Bringing back the times that were stored while the clock was ahead.

Each kind of time can lie only so far in the future. One that lies further was set by a wrong
clock, so no record of the clock is needed, and a backup or a moved game is mended too.
"""

import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Update, case, cast, func, or_, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from pbp.forum.reading_intervals import SLOWEST
from pbp.mail.outgoing.composing import LINK_LIFE, REPLY_LIFE
from pbp.service import deadlines
from pbp.service.host import Host
from pbp.service.members.mail_preferences import CONFIRM_LIFE
from pbp.service.timing import (
    DAY,
    GAPS,
    HOUR,
    LONGEST_BACK_OFF,
    after_quiet_hours,
    reminder_time,
)
from pbp.store import models
from pbp.store.database import Unavailable
from pbp.store.models import Credential, Due, Member, Outgoing, Person, Rest, Site, Thread, Topic
from pbp.systems import rules_for

log = logging.getLogger("pbp.scheduler")

# The clocks of two machines may differ by so much.
SLACK = 5 * 60


class Horizon(NamedTuple):
    column: InstrumentedAttribute[Any]
    # How far ahead of now it can rightly be.
    seconds: int = 0
    # What it becomes if it is further, in seconds from now. With None it is emptied.
    becomes: int | None = 0
    only: tuple[Any, ...] = ()


_LIVES = {"confirm": CONFIRM_LIFE, "link": LINK_LIFE, "reply": REPLY_LIFE}
_HORIZONS = (
    Horizon(Thread.ledger_at, 30 * DAY),
    Horizon(Person.digested, becomes=None),
    Horizon(models.Holder.nudged, becomes=None),
    Horizon(models.Tally.until, DAY),
    Horizon(models.HandledRequest.time),
    Horizon(models.MailText.time),
    Horizon(models.MailFault.time),
    Horizon(Topic.read_at, SLOWEST),
    Horizon(Topic.read_at, HOUR, only=(Topic.read_at <= Topic.last_read + HOUR,)),
    Horizon(Topic.added),
    Horizon(Topic.last_read),
    Horizon(Topic.told, becomes=None),
    Horizon(models.ForumPost.written),
    Horizon(models.ForumReply.made),
    Horizon(models.ForumReply.tried),
    Horizon(models.ForumAccountRow.send_at, HOUR),
    Horizon(models.ForumPost.missed),
    Horizon(models.Order.known_at),
    Horizon(models.Alert.opened),
    Horizon(Site.busy_until),
    Horizon(Site.rest_until, 7 * DAY),
    Horizon(Site.robots_until, DAY),
    Horizon(Credential.expires, 365 * DAY, 365 * DAY),
    *(
        Horizon(Credential.expires, life, life, (Credential.purpose == purpose,))
        for purpose, life in _LIVES.items()
    ),
)


def rewind(host: Host) -> None:
    """Correct the stored times that a clock which was ahead has left too far in the future."""
    now = host.now
    with host.db.reading() as session:
        passed = [
            each
            for each in _HORIZONS
            if session.scalar(select(each.column).where(*_beyond(each, now)).limit(1))
        ]
    if passed:
        log.warning("The clock was once ahead, so stored times are being brought back.")
    for each in passed:
        time = None if each.becomes is None else now + each.becomes
        _write(
            host, update(each.column.class_).where(*_beyond(each, now)).values({each.column: time})
        )
    with host.db.reading() as session:
        changes = [*_of_outbox(session, now), *_of_topics(session, now)]
        if session.scalar(select(Rest.key).where(Rest.since > now + SLACK)):
            changes.append(update(Rest).where(Rest.since > now + SLACK).values(since=now, until=0))
        doubtful = set(session.scalars(select(Due.thread_id).where(_may_be_ahead(now))))
    for change in changes:
        _write(host, change)
    for thread_id in doubtful:
        try:
            _rewind_dues(host, thread_id)
        except Unavailable:
            raise
        except Exception:
            log.exception("The clocks of game %s could not be checked.", thread_id)


def _beyond(horizon: Horizon, now: int) -> tuple[Any, ...]:
    return horizon.column > now + horizon.seconds + SLACK, *horizon.only


def _write(host: Host, change: Update) -> None:
    with host.db.writing() as session:
        session.execute(change)


def _of_outbox(session: Session, now: int) -> Iterator[Update]:
    """Give the updates for mail that is due later than quiet hours or a digest can explain."""
    waiting = (
        select(Outgoing, Person)
        .outerjoin(Member, Member.id == Outgoing.member_id)
        .outerjoin(Person, Person.id == func.coalesce(Member.person_id, Outgoing.person_id))
        .where(Outgoing.send_at > now + SLACK)
    )
    for row, person in session.execute(waiting):
        soonest, latest = now, now + (LONGEST_BACK_OFF if row.attempts else 0)
        if person:
            if row.kind == "reminder" and not row.attempts:
                soonest = reminder_time(person, now)
            latest = max(soonest, after_quiet_hours(person, latest))
        if row.send_at > latest + SLACK:
            unchanged = Outgoing.id == row.id, Outgoing.send_at == row.send_at
            yield update(Outgoing).where(*unchanged).values(send_at=soonest)


def _of_topics(session: Session, now: int) -> Iterator[Update]:
    ahead = cast(Topic.place["daily_at"].as_string(), BigInteger) > now + DAY + SLACK
    for topic_id, place in session.execute(select(Topic.id, Topic.place).where(ahead)):
        yield update(Topic).where(Topic.id == topic_id).values(place=place | {"daily_at": now})


def _may_be_ahead(now: int) -> ColumnElement[bool]:
    """Build the test for deadlines that look too far ahead, as an absence's also may."""
    gap = case(dict(enumerate((0, *GAPS))), value=Due.reminders, else_=GAPS[-1])
    is_warning = (Due.reminders > 0) & (Due.remind_at < func.coalesce(Due.due, 0))
    return or_(
        Due.since > now + SLACK,
        Due.remind_at > now + GAPS[-1] + SLACK,
        (Due.remind_at - gap > now + SLACK) & ~is_warning,
    )


def _rewind_dues(host: Host, thread_id: str) -> None:
    with host.db.reading() as session:
        if not any(True for _ in _of_dues(session, session.get_one(Thread, thread_id), host.now)):
            return
    with host.db.writing() as session:
        thread = session.get_one(Thread, thread_id, with_for_update=True)
        for change in list(_of_dues(session, thread, host.now)):
            session.execute(change)


def _of_dues(session: Session, thread: Thread, now: int) -> Iterator[Update]:
    """Give the updates that restart each deadline that is later than one started now."""
    rules = rules_for(thread.system)
    schedules = deadlines.schedules_of(rules, rules.load(thread.snapshot))
    doubtful = select(Due).where(Due.thread_id == thread.id, Due.key.in_(schedules))
    for due in session.scalars(doubtful.where(_may_be_ahead(now))).all():
        schedule = schedules[due.key]
        fresh = deadlines.clock_from(session, thread.id, schedule, now, known=False)
        # A new time zone moves the weekend, which is no sign of a wrong clock.
        leeway = 3 * DAY if schedule.weekends_off else SLACK
        row = update(Due).where(Due.thread_id == thread.id, Due.key == due.key)
        start = fresh["remind_at"] or now
        if due.since > now + SLACK or (due.due or 0) > (fresh["due"] or now) + leeway:
            yield row.values(since=min(due.since, now), **fresh)
        elif (due.remind_at or 0) > max(start, due.due or 0) + SLACK:
            yield row.values(remind_at=start)
