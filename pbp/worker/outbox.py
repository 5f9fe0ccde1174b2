"""Emptying the outbox. A row is claimed for a while, and removed only once it has been sent."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from pbp.chat import webhook
from pbp.mail.composing import Composer
from pbp.mail.letter import on_the_wire
from pbp.mail.transport import Transport
from pbp.service import outbox
from pbp.service.errors import NoServer, NotFound, NotNow, Rejected
from pbp.service.host import Host
from pbp.service.members.people import note_failure
from pbp.service.members.threads import webhook_allowed
from pbp.service.reading.views import ThreadView
from pbp.service.timing import HOUR, after_quiet_hours
from pbp.store.models import Due, Holder, Member, Outgoing, Person

log = logging.getLogger("pbp.mail")

# If its sender dies, a claimed row is free again after this long.
CLAIM = 10 * 60
MOST_ATTEMPTS = 20

_NEXT = (
    select(Outgoing)
    .where(Outgoing.send_at <= bindparam("now"))
    .order_by(Outgoing.send_at)
    .limit(1)
    .with_for_update(skip_locked=True)
)
_SENT = delete(Outgoing).where(Outgoing.id == bindparam("sent"))
_TOLD = (
    update(Due)
    .where(Due.thread_id == bindparam("thread"), Due.key == bindparam("item"))
    .values(unsent=False)
)
_UNTOLD = (
    select(Due.key)
    .join(Holder, (Holder.thread_id == Due.thread_id) & (Holder.seat == Due.seat))
    .join(Member)
    .where(Member.person_id == bindparam("person"), Due.unsent)
)


@dataclass
class Job:
    row: Outgoing
    send: Callable[[], None] | None = None
    person: Person | None = None
    mentioned: list[tuple[str, str]] = field(default_factory=list)

    @property
    def person_id(self) -> str | None:
        return self.person.id if self.person else None

    @property
    def is_digest(self) -> bool:
        return self.row.kind == "reminder" and bool(
            self.person and self.person.digest_at is not None
        )


def deliver(host: Host, transport: Transport | None = None) -> int:
    """Send all that is due, and say how many went."""
    sent = 0
    with closing(transport or Transport(host.settings)) as carrier:
        while job := _claim(host, carrier):
            if job.send is None:
                continue
            try:
                job.send()
            except (NotNow, Rejected) as trouble:
                log.warning("A %s was not delivered (%s).", job.row.kind, type(trouble).__name__)
                _failed(host, job, trouble)
                if isinstance(trouble, NoServer):
                    break
            except Exception as fault:
                with host.db.reading() as session:
                    log.exception("A %s%s failed.", job.row.kind, _whose(session, job.row))
                _failed(host, job, NotNow(type(fault).__name__))
            else:
                sent += 1
                with host.db.writing() as session:
                    _finish(session, job, host.now)
    return sent


def _claim(host: Host, carrier: Transport) -> Job | None:
    now = host.now
    with host.db.writing() as session:
        if (row := session.scalar(_NEXT, {"now": now})) is None:
            return None
        person = _addressee(session, row)
        job = Job(row, person=person)
        # What somebody has just asked for, or has set a time for, does not wait for the morning.
        expected = job.is_digest or row.kind in ("answer", "sign-in")
        if person and not expected and (wake := after_quiet_hours(person, now)) > now:
            row.send_at = wake
            return job
        row.send_at, row.attempts = now + CLAIM, row.attempts + 1
        try:
            with session.begin_nested():
                job.send = _sender(host, session, job, carrier)
        except Exception:
            # One that cannot be written must not hold up the rest, and may be mended meanwhile.
            log.exception("A %s%s could not be written.", row.kind, _whose(session, row))
            if row.attempts < MOST_ATTEMPTS:
                row.send_at = now + HOUR
                return job
        if job.send is None:
            session.delete(row)
        return job


def _whose(session: Session, row: Outgoing) -> str:
    member = session.get(Member, row.member_id) if row.member_id else None
    thread_id = member.thread_id if member else row.data.get("thread")
    return f" of thread {thread_id}" if thread_id else ""


def _addressee(session: Session, row: Outgoing) -> Person | None:
    person_id = row.person_id
    if row.member_id and row.kind != "confirm":
        person_id = session.get_one(Member, row.member_id).person_id
    return session.get(Person, person_id) if person_id else None


def _sender(
    host: Host, session: Session, job: Job, carrier: Transport
) -> Callable[[], None] | None:
    row, settings = job.row, host.settings
    if row.kind == "webhook":
        with suppress(NotFound):
            view = ThreadView(session, row.data["thread"], None)
            if webhook_allowed(settings, view.thread.webhook):
                body = webhook.announcement(
                    view, row.data["first"], row.data["stop"], settings.base, host.language
                )
                return partial(webhook.call, view.thread.webhook, body)
        return None
    composer = Composer(host, session, row)
    if (letter := composer.letter()) is None:
        return None
    job.mentioned = composer.mentioned
    return lambda: carrier.send(letter.to, on_the_wire(letter, settings, row.id, host.now))


def _finish(session: Session, job: Job, now: int) -> None:
    connection = session.connection()
    if job.mentioned:
        connection.execute(_TOLD, [{"thread": t, "item": key} for t, key in job.mentioned])
    connection.execute(_SENT, {"sent": job.row.id})
    if job.row.kind != "reminder":
        return
    # A digest comes every day, and more may have fallen due while this one was on its way.
    again = job.is_digest or connection.scalar(_UNTOLD, {"person": job.person_id})
    if again and (person := session.get(Person, job.person_id)):
        person.digested = now if job.is_digest else None
        outbox.queue_reminder(session, person, now)


def _failed(host: Host, job: Job, trouble: Exception) -> None:
    row = job.row
    with host.db.writing() as session:
        if isinstance(trouble, NotNow) and row.attempts < MOST_ATTEMPTS:
            later = host.now + min(6 * HOUR, 60 * 2 ** (row.attempts - 1))
            session.execute(update(Outgoing).where(Outgoing.id == row.id).values(send_at=later))
            return
        session.execute(delete(Outgoing).where(Outgoing.id == row.id))
        bad_address = isinstance(trouble, Rejected) and trouble.bad_address
        note_failure(session, row.member_id, job.person_id, str(trouble), pause=bad_address)
