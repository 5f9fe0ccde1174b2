"""Signing in by a mailed link, which opens every game of one address."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pbp.service import credentials, outbox
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.members.mail_preferences import Email, count_mail
from pbp.service.timing import DAY
from pbp.store.database import changed
from pbp.store.models import Credential, Person
from pbp.table import Part
from pbp.table.refusal import explained

BROWSER_LIFE = 365 * DAY


class _SignIn(Part):
    email: Email


def ask_to_sign_in(host: Host, email: object, client: str) -> None:
    """Mail a sign-in link to a known address, without telling the asker whether it is known."""
    with explained():
        wanted = _SignIn.model_validate({"email": email}).email
    with host.db.writing() as session:
        count_mail(host, session, wanted, client)
        if person := session.scalar(select(Person).where(Person.email == wanted)):
            outbox.queue(session, "sign-in", host.now, person_id=person.id)


def sign_in(host: Host, mailed: str, token: str = "") -> str:
    """Trade a mailed token for a browser's, once. With the same `token`, a repeat is no error."""
    token = token or credentials.new_token()
    with host.db.writing() as session:
        if not credentials.claim(session, token, "sign-in", expires=host.now + BROWSER_LIFE):
            return token
        found = credentials.find(session, mailed, "sign-in", host.now)
        used = delete(Credential).filter_by(digest=credentials.digest(mailed))
        if found is None or not changed(session, used):
            raise NotFound("This link has been used, or has run out. Ask for a new one.")
        session.get_one(Credential, credentials.digest(token)).person_id = found.person_id
        return token


def signed_in(session: Session, person_id: str, now: int) -> str:
    return credentials.issue(session, "sign-in", person_id=person_id, expires=now + BROWSER_LIFE)


def signed_in_as(host: Host, token: str) -> tuple[Person | None, list[Visitor]]:
    with host.db.reading() as session:
        found = credentials.find(session, token, "sign-in", host.now)
        if found is None or found.person_id is None:
            return None, []
        person = session.get_one(Person, found.person_id)
        return person, credentials.visitors_of(session, person.id)
