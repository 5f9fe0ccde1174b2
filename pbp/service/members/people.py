"""Addresses, and how each person wants their mail."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import time
from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

from email_validator import validate_email
from pydantic import AfterValidator, Field
from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.posts.words import INVISIBLE
from pbp.service import credentials, dues, limits, outbox
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.timing import DAY, reminder_time
from pbp.store.database import upsert
from pbp.store.models import Credential, Member, Outgoing, Person
from pbp.table import Part, Refusal
from pbp.table.refusal import explained

CONFIRM_LIFE = 7 * DAY
# For so many seconds, saving the same address again is taken for a second click.
_PATIENCE = 600
SEATLESS = ~exists().where(Member.person_id == Person.id)


@cache
def zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(available_timezones()) if zone != "localtime"}


def address(typed: str) -> str:
    """One spelling for each mailbox. Raises `ValueError` with a sentence."""
    typed = INVISIBLE.sub("", typed).strip().removeprefix("mailto:")
    checked = validate_email(
        typed, check_deliverability=False, allow_smtputf8=False, allow_display_name=True
    )
    return (checked.ascii_email or "").lower()


def _address_or_none(typed: str) -> str:
    return address(typed) if typed.strip() else ""


def _zone(typed: str) -> str:
    if zone := zones().get(typed.strip().lower().replace(" ", "_")):
        return zone
    raise ValueError(message("that is no time zone. One is written like Europe/Rome."))


Email = Annotated[str, Field(max_length=320), AfterValidator(address)]
Zone = Annotated[str, AfterValidator(_zone)]


class Preferences(Part):
    """What is left out stays. Null turns quiet hours or the digest off.

    A null address withdraws one that is not confirmed yet, and an empty one removes any.
    """

    email: Annotated[str, Field(max_length=320), AfterValidator(_address_or_none)] | None = None
    timezone: Zone | None = None
    quiet_from: time | None = None
    quiet_until: time | None = None
    digest_at: time | None = None


def set_preferences(
    host: Host, visitor: Visitor, given: Mapping[str, Any], client: str, *, again: bool = False
) -> bool:
    """Say whether a confirmation is on its way. With `again`, one that was sent is sent anew."""
    with explained():
        wanted = Preferences.model_validate(given)
    with host.db.writing() as session:
        member = session.get_one(Member, visitor.member_id)
        person = session.get(Person, member.person_id) if member.person_id else None
        member.timezone = wanted.timezone or member.timezone
        if person:
            _apply(session, person, wanted, host.now)
        elif wanted.quiet_from or wanted.quiet_until or wanted.digest_at:
            raise Refusal("Confirm an address first, and then choose when its mail comes.")
        if wanted.email == "":
            detach(session, member)
            return False
        if wanted.email is None or (person and person.email == wanted.email and not person.paused):
            if "email" in wanted.model_fields_set and member.unconfirmed_email:
                withdraw(session, member)
            return False
        if member.unconfirmed_email != wanted.email:
            withdraw(session, member)
        elif _awaits_confirming(session, member, host.now if again else host.now - _PATIENCE):
            return True
        limits.count(host, session, "mails", client)
        limits.count(host, session, "mails to one address", wanted.email)
        member.unconfirmed_email, member.mail_fault = wanted.email, ""
        outbox.queue(session, "confirm", host.now, member_id=member.id, email=wanted.email)
        return True


def set_language(host: Host, visitors: Iterable[Visitor], code: str) -> None:
    with host.db.writing() as session:
        own = Member.id.in_([visitor.member_id for visitor in visitors])
        session.execute(update(Member).where(own).values(language=code))


def _awaits_confirming(session: Session, member: Member, since: int) -> bool:
    """Whether a confirmation is still to be sent, or was sent after a given time."""
    queued = select(Outgoing.data).where(
        Outgoing.member_id == member.id, Outgoing.kind == "confirm"
    )
    sent = select(Credential.digest).where(
        Credential.member_id == member.id,
        Credential.purpose == "confirm",
        Credential.email == member.unconfirmed_email,
        Credential.expires > since + CONFIRM_LIFE,
    )
    waiting = any(data["email"] == member.unconfirmed_email for data in session.scalars(queued))
    return not member.mail_fault and (waiting or session.scalar(sent) is not None)


def _apply(session: Session, person: Person, wanted: Preferences, now: int) -> None:
    person.timezone = wanted.timezone or person.timezone
    for name in wanted.model_fields_set & {"quiet_from", "quiet_until", "digest_at"}:
        moment: time | None = getattr(wanted, name)
        setattr(person, name, None if moment is None else moment.hour * 60 + moment.minute)
    if (person.quiet_from is None) != (person.quiet_until is None):
        raise Refusal("Quiet hours need both a start and an end.")
    waiting = update(Outgoing).where(Outgoing.person_id == person.id, Outgoing.attempts == 0)
    session.execute(
        waiting.where(Outgoing.kind == "reminder").values(send_at=reminder_time(person, now))
    )


def confirmation(session: Session, token: str, now: int) -> tuple[Member, str]:
    found = credentials.find(session, token, "confirm", now)
    if found and found.email:
        member = session.get_one(Member, found.member_id)
        if found.email in (member.unconfirmed_email, email_of(session, member)):
            return member, found.email
    raise NotFound("This link has run out, or the address was changed. Give your address again.")


def email_of(session: Session, member: Member) -> str | None:
    return session.scalar(select(Person.email).where(Person.id == member.person_id))


def attach(session: Session, member: Member, email: str, now: int) -> Person:
    """The address is shown to be this member's."""
    new = upsert(session, Person).values(email=email, timezone=member.timezone or "UTC")
    session.execute(new.on_conflict_do_nothing())
    person = session.scalars(select(Person).where(Person.email == email)).one()
    if member.unconfirmed_email == email:
        former, member.person_id = member.person_id, person.id
        member.unconfirmed_email = member.mail_fault = person.paused = ""
        if visitor := credentials.visitor_of(session, member):
            dues.remind_afresh(session, member.thread_id, visitor.seats, now)
        # Links in mail to the old address stop working.
        stale = delete(Credential).where(Credential.member_id == member.id)
        session.execute(stale.where(Credential.email != email))
        _forget_if_seatless(session, former)
    return person


@dataclass(frozen=True)
class Confirmed:
    thread_id: str
    # It signs the browser in. One that did not have the seat already gets none.
    token: str | None


def confirm(host: Host, token: str, at_hand: Iterable[Visitor] = ()) -> Confirmed:
    """`at_hand` are the members whose seats the confirming browser can open."""
    with host.db.writing() as session:
        member, email = confirmation(session, token, host.now)
        person = attach(session, member, email, host.now)
        is_own = any(visitor.member_id == member.id for visitor in at_hand)
        return Confirmed(
            member.thread_id, signed_in(session, person.id, host.now) if is_own else None
        )


def signed_in(session: Session, person_id: str, now: int) -> str:
    return credentials.issue(session, "sign-in", person_id=person_id, expires=now + 365 * DAY)


def unsubscribe(host: Host, token: str) -> None:
    with host.db.writing() as session:
        found = credentials.find(session, token, "unsubscribe", host.now)
        if found is None:
            raise NotFound("This link has run out. Use the one in a newer mail.")
        session.get_one(Person, found.person_id).paused = "unsubscribed"


def forget_address(host: Host, visitor: Visitor) -> bool:
    """Take a member's address out of one thread, and say whether one was confirmed."""
    with host.db.writing() as session:
        member = session.get_one(Member, visitor.member_id)
        was_confirmed = member.person_id is not None
        detach(session, member)
        return was_confirmed


def disown(host: Host, visitor: Visitor, email: str) -> None:
    """Take back a mistyped address, even if its owner has confirmed it meanwhile."""
    with host.db.writing() as session:
        member = session.get_one(Member, visitor.member_id)
        if email == email_of(session, member):
            detach(session, member)
        elif email in (member.unconfirmed_email, ""):
            withdraw(session, member)


def detach(session: Session, member: Member) -> None:
    """Whoever reads that address's mail has no way into the seat any more."""
    person_id, member.person_id = member.person_id, None
    member.unconfirmed_email = member.mail_fault = ""
    session.execute(delete(Outgoing).where(Outgoing.member_id == member.id))
    mailed = Credential.member_id == member.id, Credential.email.is_not(None)
    session.execute(delete(Credential).where(*mailed))
    _forget_if_seatless(session, person_id)


def withdraw(session: Session, member: Member) -> None:
    """Take back an address that has not been confirmed."""
    if member.unconfirmed_email != email_of(session, member):
        sent = Credential.member_id == member.id, Credential.email == member.unconfirmed_email
        session.execute(delete(Credential).where(*sent))
    member.unconfirmed_email = member.mail_fault = ""


def _forget_if_seatless(session: Session, person_id: str | None) -> None:
    if person_id and not session.scalar(select(Member.id).where(Member.person_id == person_id)):
        session.execute(delete(Person).where(Person.id == person_id))
