"""Confirming an address, which takes both its mail and the seat that gave it.

The mail has a link, for a browser that holds the seat, and a short code, to type into one.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import normalize

from sqlalchemy import delete
from sqlalchemy.orm import Session

from pbp.service import credentials
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.members import mail_preferences, signing_in
from pbp.store.models import Credential, Member
from pbp.table import Forbidden, Malformed, Refusal

CODE_DIGITS = 8
# A right guess would open every game of the address's owner, so no setting lifts this.
MOST_WRONG_CODES = 5


@dataclass(frozen=True)
class Proofs:
    """The link's token and the short code that a confirmation mail holds."""

    token: str
    code: str


@dataclass(frozen=True)
class Awaited:
    member_id: str
    thread_id: str
    email: str


def issue(session: Session, member: Member, now: int) -> Proofs:
    whose: dict[str, str | int] = {
        "member_id": member.id,
        "email": member.unconfirmed_email,
        "expires": now + mail_preferences.CONFIRM_LIFE,
    }
    code = f"{int.from_bytes(secrets.token_bytes(16)) % 10**CODE_DIGITS:0{CODE_DIGITS}}"
    credentials.claim(session, _token_of(member.id, code), "code", **whose)
    return Proofs(credentials.issue(session, "confirm", **whose), code)


def awaited_by_link(host: Host, token: str, at_hand: Iterable[Visitor]) -> Awaited:
    """Find the address that a mail's link would confirm. Refuse a browser that lacks its seat."""
    with host.db.reading() as session:
        awaited = _awaited(session, credentials.find(session, token, "confirm", host.now))
    if awaited is None:
        raise NotFound(
            "This link has run out, or the address was changed. Give your address again."
        )
    if all(visitor.member_id != awaited.member_id for visitor in at_hand):
        raise Forbidden(
            "This link works only in the browser where the address was given. Go back there, "
            "and type the code from the mail under You. If you gave no address, do nothing."
        )
    return awaited


def by_link(host: Host, token: str, at_hand: Iterable[Visitor]) -> str:
    """Confirm an address by its mail's link, and give a token that signs the browser in."""
    awaited = awaited_by_link(host, token, at_hand)
    with host.db.writing() as session:
        return _confirm(session, awaited, host.now)


def by_code(host: Host, visitor: Visitor, typed: str) -> str:
    """Confirm an address by its mail's code, and give a token that signs a browser in."""
    code = "".join(filter(str.isdecimal, normalize("NFKC", typed)))
    if len(code) != CODE_DIGITS:
        raise Malformed("The code is the {count} digits in our mail.", count=CODE_DIGITS)
    with host.db.writing() as session:
        member = session.get_one(Member, visitor.member_id, with_for_update=True)
        found = credentials.find(session, _token_of(member.id, code), "code", host.now)
        if awaited := _awaited(session, found):
            return _confirm(session, awaited, host.now)
        member.wrong_codes = (member.wrong_codes + 1) % MOST_WRONG_CODES
        if is_last_try := member.wrong_codes == 0:
            session.execute(delete(Credential).filter_by(member_id=member.id, purpose="code"))
    if is_last_try:
        raise Refusal("That is too many wrong codes. Have the mail sent again, and use its code.")
    raise Refusal("That code is wrong, or has run out. Check it, or have the mail sent again.")


def _token_of(member_id: str, code: str) -> str:
    return f"{member_id} {code}"


def _awaited(session: Session, found: Credential | None) -> Awaited | None:
    """Find the address that a credential confirms, even if it has, so a second tap works."""
    if found and found.email:
        member = session.get_one(Member, found.member_id)
        if found.email in (member.unconfirmed_email, mail_preferences.email_of(session, member)):
            return Awaited(member.id, member.thread_id, found.email)
    return None


def _confirm(session: Session, awaited: Awaited, now: int) -> str:
    member = session.get_one(Member, awaited.member_id, with_for_update=True)
    if member.unconfirmed_email == awaited.email:
        mail_preferences.attach(session, member, awaited.email, now)
    if member.person_id is None or mail_preferences.email_of(session, member) != awaited.email:
        raise NotFound(
            "This link has run out, or the address was changed. Give your address again."
        )
    return signing_in.signed_in(session, member.person_id, now)
