"""Erasing a person's address and posts from a thread. Its signed lines stay."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import delete, exists, or_, select, update
from sqlalchemy.orm import Session

from pbp.receipts.signing import Receipt
from pbp.service import credentials, mail_texts
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.members import people
from pbp.service.topics import authors
from pbp.store.models import Credential, Entry, Holder, Member, Thread
from pbp.systems import rules_for

_SEATLESS = ~exists().where(Holder.member_id == Member.id)


@dataclass(frozen=True)
class Former:
    """A member whose seats have all been given to somebody else."""

    visitor: Visitor
    title: str


def erase(host: Host, visitor: Visitor) -> None:
    with host.db.writing() as session:
        member = session.get_one(Member, visitor.member_id)
        for each in [*_earlier_selves(session, member, visitor.seats), member]:
            _erase(session, each)
    host.db.scrub()


def formers(host: Host, tokens: Iterable[str], person_id: str | None) -> list[Former]:
    """Those whose old private links or whose address these are, and who have not erased yet."""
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
            )
            for member_id, thread in session.execute(found)
        ]


def _earlier_selves(session: Session, member: Member, seats: tuple[int, ...]) -> Iterator[Member]:
    """Who posted from these seats before a new invite, unless an address shows another person."""
    formers = select(Member).where(Member.thread_id == member.thread_id, _SEATLESS)
    for former in session.scalars(formers).all():
        posts = select(Entry.message).filter_by(thread_id=member.thread_id, author=former.id)
        posted_as = {Receipt.from_message(each).entry.seat for each in session.scalars(posts)}
        if former.person_id and member.person_id:
            is_same = former.person_id == member.person_id
        else:
            is_same = bool(posted_as) and posted_as <= set(seats)
        if is_same and former is not member:
            yield former


def _erase(session: Session, member: Member) -> None:
    posts = update(Entry).where(Entry.thread_id == member.thread_id, Entry.author == member.id)
    session.execute(posts.values(prose=None, salt=None, link=None, author=None))
    authors.erase(session, member)
    mail_texts.erase(session, member)
    is_seated = credentials.visitor_of(session, member) is not None
    needless = [Credential.purpose != "link"] if is_seated else []
    session.execute(delete(Credential).where(Credential.member_id == member.id, *needless))
    member.timezone, member.former_accounts = "", None
    people.detach(session, member)
