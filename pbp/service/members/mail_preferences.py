"""People's email addresses, and when each wants their mail."""

from collections.abc import Iterable, Mapping
from datetime import time
from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

from email_validator import EmailNotValidError, validate_email
from pydantic import AfterValidator, Field
from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.service import credentials, deadlines, outbox, rate_limits
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.members.mailboxes import mailbox_of
from pbp.service.timing import DAY, reminder_time
from pbp.service.views.mail_language import language_for
from pbp.store.database import upsert
from pbp.store.models import Credential, HeldNews, MailFault, Member, Outgoing, Person
from pbp.table import Part, Refusal
from pbp.table.refusal import explained
from pbp.wording.cleaning import INVISIBLE

CONFIRM_LIFE = 7 * DAY
# For so many seconds, saving the same address again is taken for a second click.
_PATIENCE = 600
SEATLESS = ~exists().where(Member.person_id == Person.id)


@cache
def zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(available_timezones()) if zone != "localtime"}


def address(typed: str) -> str:
    """Validate and normalise an email address. Raise `ValueError` with a sentence."""
    typed = INVISIBLE.sub("", typed).strip().removeprefix("mailto:")
    try:
        checked = validate_email(
            typed, check_deliverability=False, allow_smtputf8=False, allow_display_name=True
        )
    except EmailNotValidError:
        raise ValueError(
            message("write it like ada@example.org, with no spaces, and no accents before the @.")
        ) from None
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
    """Changes to a member's address and mail times.

    What is left out stays. Null turns quiet hours or the digest off.

    A null address withdraws one that is not confirmed yet, and an empty one removes any.
    """

    email: Annotated[str, Field(max_length=320), AfterValidator(_address_or_none)] | None = None
    timezone: Zone | None = None
    quiet_from: time | None = None
    quiet_until: time | None = None
    digest_at: time | None = None


def set_preferences(host: Host, visitor: Visitor, given: Mapping[str, Any], client: str) -> bool:
    """Save a member's address and mail times, and say whether a confirmation is on its way."""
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
            remove_address(session, member, host.now)
            return False
        is_in_use = person and person.email == wanted.email and outbox.takes_mail(member, person)
        if wanted.email is None or is_in_use:
            if "email" in wanted.model_fields_set and member.unconfirmed_email:
                withdraw(session, member)
            return False
        if member.unconfirmed_email != wanted.email:
            withdraw(session, member)
        elif _awaits_confirming(session, member, host.now - _PATIENCE):
            return True
        _ask_to_confirm(host, session, member, wanted.email, client)
        return True


def send_again(host: Host, visitor: Visitor, client: str) -> None:
    with host.db.writing() as session:
        member = session.get_one(Member, visitor.member_id)
        if not member.unconfirmed_email:
            raise Refusal("No address is waiting to be confirmed.")
        if not _awaits_confirming(session, member, host.now):
            _ask_to_confirm(host, session, member, member.unconfirmed_email, client)


def has_address(host: Host, visitor: Visitor) -> bool:
    with host.db.reading() as session:
        return session.get_one(Member, visitor.member_id).person_id is not None


def _ask_to_confirm(host: Host, session: Session, member: Member, email: str, client: str) -> None:
    count_mail(host, session, email, client)
    member.unconfirmed_email, member.mail_fault = email, ""
    outbox.queue(session, "confirm", host.now, member_id=member.id, email=email)


def count_mail(host: Host, session: Session, email: str, client: str) -> None:
    """Count a mail that anybody can ask for toward the sender's and the address's rate limits."""
    local, _, domain = mailbox_of(email).replace("@googlemail.com", "@gmail.com").rpartition("@")
    rate_limits.count(host, session, "mails", client)
    # Some providers ignore dots. At the others, two mailboxes that share a count lose little.
    rate_limits.count(host, session, "mails to one address", f"{local.replace('.', '')}@{domain}")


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


def email_of(session: Session, member: Member) -> str | None:
    return session.scalar(select(Person.email).where(Person.id == member.person_id))


def attach(session: Session, member: Member, email: str, now: int) -> Person:
    """Give the member an address that has been shown to be theirs, in place of any other."""
    new = upsert(session, Person).values(email=email, timezone=member.timezone or "UTC")
    session.execute(new.on_conflict_do_nothing())
    person = session.scalars(select(Person).where(Person.email == email)).one()
    if person.paused == "unsubscribed":
        session.execute(update(Member).filter_by(person_id=person.id).values(unsubscribed=True))
    if (former := member.person_id) != person.id:
        _tell_old_address(session, member, now)
    member.person_id, member.unsubscribed = person.id, False
    member.unconfirmed_email = member.mail_fault = person.paused = ""
    if visitor := credentials.visitor_of(session, member):
        deadlines.remind_afresh(session, member.thread_id, visitor.seats, now)
    # All that came through the old address stops working.
    stale = delete(Credential).where(Credential.member_id == member.id)
    session.execute(stale.where(Credential.email != email))
    _forget_if_seatless(session, former)
    return person


def unsubscribe(host: Host, token: str) -> None:
    with host.db.writing() as session:
        found = credentials.find(session, token, "unsubscribe", host.now)
        if found is None:
            raise NotFound("This link has run out. Use the one in a newer mail.")
        session.get_one(Person, found.person_id).paused = "unsubscribed"


def remove_address(session: Session, member: Member, now: int) -> None:
    _tell_old_address(session, member, now)
    detach(session, member)


def detach(session: Session, member: Member) -> None:
    """Take the member's address away, with every way into the seat that came through it."""
    person_id, member.person_id, member.unsubscribed = member.person_id, None, False
    member.unconfirmed_email = member.mail_fault = ""
    session.execute(delete(Outgoing).where(Outgoing.member_id == member.id))
    session.execute(delete(MailFault).where(MailFault.addressee == member.id))
    session.execute(delete(HeldNews).where(HeldNews.member_id == member.id))
    mailed = Credential.member_id == member.id, Credential.email.is_not(None)
    session.execute(delete(Credential).where(*mailed))
    _forget_if_seatless(session, person_id)


def _tell_old_address(session: Session, member: Member, now: int) -> None:
    """Queue the mail that tells an address that it was dropped. It outlives its member."""
    person = session.get(Person, member.person_id) if member.person_id else None
    if person and outbox.takes_mail(member, person):
        language = language_for(session, member.id, None)
        about = {"email": person.email, "thread": member.thread_id, "language": language}
        session.add(Outgoing(kind="address gone", data=about, send_at=now))


def withdraw(session: Session, member: Member) -> None:
    """Take back an address that has not been confirmed."""
    if member.unconfirmed_email != email_of(session, member):
        sent = Credential.member_id == member.id, Credential.email == member.unconfirmed_email
        session.execute(delete(Credential).where(*sent))
    if member.unconfirmed_email:
        member.unconfirmed_email = member.mail_fault = ""


def _forget_if_seatless(session: Session, person_id: str | None) -> None:
    if person_id and not session.scalar(select(Member.id).where(Member.person_id == person_id)):
        session.execute(delete(Person).where(Person.id == person_id))
        session.execute(delete(MailFault).where(MailFault.addressee == person_id))
