"""Issuing and checking the token of the narrator's bookmarklet, which can only check a page."""

from sqlalchemy import delete

from pbp.service import credentials
from pbp.service.credentials import Visitor
from pbp.service.errors import Unauthorised
from pbp.service.host import Host
from pbp.store.models import Credential, Member


def new_token(host: Host, visitor: Visitor) -> str:
    """Make the narrator a bookmarklet token, which replaces any earlier one."""
    visitor.require_narrator()
    with host.db.writing() as session:
        own = Credential.member_id == visitor.member_id, Credential.purpose == "bookmark"
        session.execute(delete(Credential).where(*own))
        return credentials.issue(
            session, "bookmark", member_id=visitor.member_id, email=visitor.through
        )


def holder_of(host: Host, token: str) -> Visitor:
    with host.db.reading() as session:
        found = credentials.find(session, token, "bookmark", host.now)
        member = session.get(Member, found.member_id) if found else None
        visitor = credentials.visitor_of(session, member) if member else None
    if visitor is None or not visitor.is_narrator:
        raise Unauthorised("This bookmark works no longer. Make a new one on the Forum page.")
    return visitor
