"""A member's private links and feeds: making another, and replacing them all."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from pbp.service import credentials, quotas, rate_limits
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.members import invites, mail_preferences
from pbp.store.models import Credential, Member, Thread


def new_link(host: Host, visitor: Visitor, token: str = "") -> str:
    """Make a lasting private link. If the visitor came in by an address, it ends with that."""
    with host.db.writing() as session:
        rate_limits.count(host, session, "moves", visitor.member_id)
        quotas.require_space(host, session.get_one(Thread, visitor.thread_id), with_reserve=True)
        quotas.charge(session, visitor.thread_id, quotas.ROW)
        return _issue(session, visitor, token, visitor.through)


def link_in_place_of_address(host: Host, visitor: Visitor, token: str) -> str:
    """Make a link for one who has just removed the address through which they came in."""
    with host.db.writing() as session:
        return _issue(session, visitor, token, None)


def new_feed(host: Host, visitor: Visitor) -> str:
    """Make the token of one game's feed, in place of any earlier one. It can only read."""
    return _new_feed(host, member_id=visitor.member_id, email=visitor.through)


def new_feed_of_all(host: Host, person_id: str) -> str:
    """Make the token of a feed of all of a person's games."""
    return _new_feed(host, person_id=person_id)


def _new_feed(host: Host, *, email: str | None = None, **whose: str) -> str:
    with host.db.writing() as session:
        session.execute(delete(Credential).filter_by(purpose="feed", **whose))
        return credentials.issue(session, "feed", email=email, **whose)


def replace_links(host: Host, visitor: Visitor, token: str = "", *, keep: str = "") -> str:
    """End every way into the visitor's seats, and give a new link.

    The confirmed address stays only if `keep` names it, so none stays that was not seen.
    """
    with host.db.writing() as session:
        rate_limits.count(host, session, "moves", visitor.member_id)
        member = session.get_one(Member, visitor.member_id)
        mail_preferences.withdraw(session, member)
        if mail_preferences.email_of(session, member) != keep:
            mail_preferences.remove_address(session, member, host.now)
        session.execute(delete(Credential).where(Credential.member_id == member.id))
        if member.person_id:
            own = Credential.person_id == member.person_id, Credential.purpose != "unsubscribe"
            session.execute(delete(Credential).where(*own))
        if visitor.is_narrator:
            # Whoever had the narrator's link could read them, or make one for the narrator's seat.
            invites.cancel(session, visitor.thread_id)
        return _issue(session, visitor, token, None)


def _issue(session: Session, visitor: Visitor, token: str, through: str | None) -> str:
    token = token or credentials.new_token()
    credentials.claim(session, token, "link", member_id=visitor.member_id, email=through)
    return token
