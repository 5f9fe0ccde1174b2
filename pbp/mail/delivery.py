"""Emptying the outbox. A row is claimed for a while, and removed only once it has been sent."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import delete, select, tuple_, update
from sqlalchemy.orm import Session

from pbp.mail import webhook
from pbp.mail.composing import Composer, is_current
from pbp.mail.letter import on_the_wire
from pbp.mail.transport import NoServer, NotNow, Rejected, Transport
from pbp.service import credentials, inbox, outbox
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.threads import webhook_allowed
from pbp.service.timing import HOUR, after_quiet_hours
from pbp.service.views import ThreadView
from pbp.store.models import Due, Member, Outgoing, Person

log = logging.getLogger("pbp.mail")

# If its sender dies, a claimed row is free again after this long.
CLAIM = 10 * 60
MOST_ATTEMPTS = 20


@dataclass
class Job:
    row: Outgoing
    send: Callable[[], None] | None = None
    person_id: str | None = None
    mentioned: list[tuple[str, str]] = field(default_factory=list)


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
            else:
                sent += 1
                with host.db.writing() as session:
                    _finish(session, job, host.now)
    return sent


def _claim(host: Host, carrier: Transport) -> Job | None:
    now = host.now
    due = select(Outgoing).where(Outgoing.send_at <= now).order_by(Outgoing.send_at).limit(1)
    with host.db.writing() as session:
        if (row := session.scalar(due.with_for_update(skip_locked=True))) is None:
            return None
        person = _addressee(session, row)
        job = Job(row, person_id=person.id if person else None)
        if person and (wake := _waking(row, person, now)) > now:
            row.send_at = wake
            return job
        row.send_at, row.attempts = now + CLAIM, row.attempts + 1
        try:
            job.send = _sender(host, session, job, carrier)
        except (ValueError, LookupError):
            # One mail that cannot be written must not hold up the rest.
            log.exception("A %s could not be written.", row.kind)
        if job.send is None:
            session.delete(row)
        return job


def _addressee(session: Session, row: Outgoing) -> Person | None:
    person_id = row.person_id
    if row.member_id and row.kind != "confirm":
        person_id = session.get_one(Member, row.member_id).person_id
    return session.get(Person, person_id) if person_id else None


def _waking(row: Outgoing, person: Person, now: int) -> int:
    """What somebody has just asked for, or has set a time for, does not wait for the morning."""
    chosen = row.kind == "reminder" and person.digest_at is not None
    return now if chosen or row.kind in ("answer", "sign-in") else after_quiet_hours(person, now)


def _sender(
    host: Host, session: Session, job: Job, carrier: Transport
) -> Callable[[], None] | None:
    row, settings = job.row, host.settings
    if row.kind == "webhook":
        with suppress(NotFound):
            view = ThreadView(session, row.data["thread"], None)
            if webhook_allowed(settings, view.thread.webhook):
                body = webhook.announcement(
                    view, row.data["first"], row.data["stop"], settings.base
                )
                return partial(webhook.call, view.thread.webhook, body)
        return None
    composer = Composer(host, session, row)
    if (letter := composer.letter()) is None:
        return None
    job.mentioned = composer.mentioned
    return lambda: carrier.send(letter.to, on_the_wire(letter, settings, row.id, host.now))


def _finish(session: Session, job: Job, now: int) -> None:
    if job.mentioned:
        told = tuple_(Due.thread_id, Due.key).in_(job.mentioned)
        session.execute(update(Due).where(told).values(unsent=False))
    session.execute(delete(Outgoing).where(Outgoing.id == job.row.id))
    person = session.get(Person, job.person_id) if job.row.kind == "reminder" else None
    if person is None:
        return
    digest = person.digest_at is not None
    person.digested = now if digest else None
    # More may have fallen due while this one was on its way, and a digest comes every day.
    owed = inbox.owed_in(inbox.views_of(session, credentials.visitors_of(session, person.id)))
    if any(item.unsent or (digest and is_current(view, item, now)) for view, item in owed):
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


def note_failure(
    session: Session, member_id: str | None, person_id: str | None, reason: str, *, pause: bool
) -> None:
    """The narrator sees that mail fails, though never the address or the server's words."""
    whose = Member.person_id == person_id if person_id else Member.id == member_id
    code = reason.partition(" ")[0]
    fault = f"was refused with {code}" if code.isdigit() else "could not be delivered"
    session.execute(update(Member).where(whose).values(mail_fault=fault))
    if pause and person_id:
        session.execute(update(Person).where(Person.id == person_id).values(paused="bounced"))
