"""Signing in by a mailed link, which opens every game of one address."""

from sqlalchemy import select

from pbp.service import credentials, limits, outbox
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.members.people import Email, signed_in
from pbp.store.models import Person
from pbp.table import Part
from pbp.table.refusal import explained


class _SignIn(Part):
    email: Email


def ask_to_sign_in(host: Host, email: object, client: str) -> None:
    """Nothing tells the asker whether the address is known."""
    with explained():
        wanted = _SignIn.model_validate({"email": email}).email
    with host.db.writing() as session:
        limits.count(host, session, "mails", client)
        limits.count(host, session, "mails to one address", wanted)
        if person := session.scalar(select(Person).where(Person.email == wanted)):
            outbox.queue(session, "sign-in", host.now, person_id=person.id)


def sign_in(host: Host, token: str) -> str:
    """Trade a mailed token, which is short-lived, for a browser's."""
    with host.db.writing() as session:
        found = credentials.find(session, token, "sign-in", host.now)
        if found is None or found.person_id is None:
            raise NotFound("This link has run out. Ask for a new one.")
        return signed_in(session, found.person_id, host.now)


def signed_in_as(host: Host, token: str) -> tuple[Person | None, list[Visitor]]:
    with host.db.reading() as session:
        found = credentials.find(session, token, "sign-in", host.now)
        if found is None or found.person_id is None:
            return None, []
        person = session.get_one(Person, found.person_id)
        return person, credentials.visitors_of(session, person.id)
