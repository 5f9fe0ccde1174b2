"""Erasing a person's address and posts from a thread. Its signed lines stay.

Only a credential or a confirmed address shows whose they are: having the same seat does not.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, exists, func, or_, select, update
from sqlalchemy.orm import Session

from pbp.service import credentials, quotas, stored_mail
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.members import mail_preferences
from pbp.service.topics import authors
from pbp.store.models import Credential, EntryRow, Holder, Member, Proposal, Thread
from pbp.systems import rules_for

_SEATLESS = ~exists().where(Holder.member_id == Member.id)


@dataclass(frozen=True)
class Former:
    """A member whose seats have all been given to somebody else."""

    visitor: Visitor
    title: str
    # How many posts erasing would remove.
    posts: int


def erase(host: Host, visitor: Visitor) -> None:
    with host.db.writing() as session:
        for member in _selves(session, visitor.member_id):
            erase_entries(session, member.thread_id, EntryRow.author == member.id)
            authors.erase(session, member)
            # Whose posts a guess holds is not known until it is confirmed.
            session.execute(delete(Proposal).filter_by(thread_id=member.thread_id))
            stored_mail.erase(session, member)
            is_seated = credentials.visitor_of(session, member) is not None
            needless = [Credential.purpose != "link"] if is_seated else []
            session.execute(delete(Credential).where(Credential.member_id == member.id, *needless))
            member.timezone, member.former_accounts = "", None
            member.erasures += 1
            mail_preferences.detach(session, member)
        quotas.recount(session, visitor.thread_id)
    host.db.scrub()


def erase_entries(session: Session, thread_id: str, which: ColumnElement[bool]) -> None:
    blank = dict.fromkeys(EntryRow.fates.words.split())
    session.execute(update(EntryRow).where(EntryRow.thread_id == thread_id, which).values(blank))


def posts_to_erase(session: Session, member_id: str) -> int:
    """Count the posts that erasing would remove, with pbp's copies of those on the forum."""
    selves = _selves(session, member_id)
    own = (
        EntryRow.thread_id == selves[0].thread_id,
        EntryRow.author.in_([each.id for each in selves]),
    )
    # A mended post is one post, in two entries.
    is_mend = (EntryRow.kind == "post") & EntryRow.of.is_not(None)
    here = select(func.count()).where(*own, EntryRow.prose != "", ~is_mend)
    on_forum = {post for each in selves for post in authors.posts_by(session, each)}
    return session.scalars(here).one() + len(on_forum)


def formers(host: Host, tokens: Iterable[str], person_id: str | None) -> list[Former]:
    """Find the former members that these old links or this person can still erase."""
    with host.db.reading() as session:
        links = (credentials.find(session, token, "link", host.now) for token in tokens)
        own = or_(
            Member.id.in_([link.member_id for link in links if link]),
            Member.person_id.in_([person_id] if person_id else []),
        )
        found = select(Member.id, Thread).join(Thread).where(own, _SEATLESS)
        return [
            Former(
                Visitor(thread.id, member_id, ()),
                rules_for(thread.system).load(thread.snapshot).title,
                posts_to_erase(session, member_id),
            )
            for member_id, thread in session.execute(found).all()
        ]


def _selves(session: Session, member_id: str) -> list[Member]:
    """List the member, and those in its thread who have the same address and no seat left."""
    member = session.get_one(Member, member_id)
    if member.person_id is None:
        return [member]
    same = select(Member).filter_by(thread_id=member.thread_id, person_id=member.person_id)
    return [member, *session.scalars(same.where(_SEATLESS, Member.id != member_id))]
