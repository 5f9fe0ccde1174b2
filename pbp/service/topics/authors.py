"""Which forum account posts for which seat."""

from collections import Counter

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from pbp.posts.page import Post
from pbp.posts.words import fold
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.service.reading.accounts import BY_NAME, accounts_of
from pbp.store.models import (
    Alert,
    Author,
    Draw,
    ForumAccount,
    ForumPost,
    Holder,
    Member,
    Order,
    Topic,
)
from pbp.table import Malformed

LONGEST_NAME = 100


def account_of(post: Post) -> str:
    """A guest has none."""
    if post.guest or not (post.account or post.author):
        return ""
    return post.account or BY_NAME + fold(post.author)


class Authors:
    """A thread's ties, as they hold on one site."""

    def __init__(self, session: Session, thread_id: str, site: str) -> None:
        self._ties = list(session.scalars(select(Author).where(Author.thread_id == thread_id)))
        self._site = site

    def seats_of(self, post: ForumPost) -> set[int]:
        """None for pbp's own post, so that it never obeys itself."""
        return {tie.seat for tie in self._ties if self._is_by(tie, post) and not post.own}

    def is_tied(self, seat: int) -> bool:
        return any(tie.seat == seat for tie in self._ties)

    def learn(self, post: ForumPost) -> None:
        """The first account that is seen under a tie's name is its account from then on."""
        if post.account and not post.account.startswith(BY_NAME):
            for tie in self._ties:
                if self._site not in tie.accounts and fold(tie.name) == fold(post.author):
                    tie.accounts = tie.accounts | {self._site: post.account}

    def _is_by(self, tie: Author, post: ForumPost) -> bool:
        return post.account in accounts_of(tie, self._site)


def tie(host: Host, visitor: Visitor, seat: int, name: str) -> None:
    """With no name, the seat is untied."""
    visitor.require_narrator()
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME or not fold(name).isprintable():
        raise Malformed("A forum name is plain text of at most {most} letters.", most=LONGEST_NAME)
    with sit(host, visitor.thread_id) as sitting:
        session, thread_id = sitting.session, visitor.thread_id
        sitting.table.seat(seat)
        own = select(ForumAccount.name).where(ForumAccount.thread_id == thread_id)
        if fold(name) in map(fold, session.scalars(own)):
            raise Malformed("{name} is pbp's own account, and cannot post for a seat.", name=name)
        known = session.get(Author, (thread_id, seat))
        if name == (known.name if known else ""):
            return
        session.execute(delete(Author).where(Author.thread_id == thread_id, Author.seat == seat))
        if name:
            accounts = _accounts_called(session, thread_id, name)
            session.add(Author(thread_id=thread_id, seat=seat, name=name, accounts=accounts))
        # Posts are read afresh, since what they mean depends on whose they are.
        for topic in session.scalars(select(Topic).where(Topic.thread_id == thread_id)):
            topic.place = topic.place | {"answers": {}}
            topic.read_at = topic.read_at and min(topic.read_at, sitting.now)


def _accounts_called(session: Session, thread_id: str, name: str) -> dict[str, str]:
    """By site, the account that most lately posted under this name."""
    seen = select(Topic.site, ForumPost.author, ForumPost.account).join(ForumPost)
    rows = session.execute(seen.where(Topic.thread_id == thread_id).order_by(ForumPost.number))
    return {
        site: account
        for site, author, account in rows
        if account and not account.startswith(BY_NAME) and fold(author) == fold(name)
    }


def names_of(session: Session, thread_id: str) -> dict[int, str]:
    ties = session.scalars(select(Author).where(Author.thread_id == thread_id))
    return {each.seat: each.name for each in ties}


def proposals(session: Session, thread_id: str) -> dict[int, str]:
    """For each seat, the account that has shown most of its draws."""
    showing = (ForumPost.topic_id == Draw.shown_in_topic) & (ForumPost.post == Draw.shown_in_post)
    shown = select(Draw.seat, ForumPost.author).join(ForumPost, showing)
    members = ForumPost.account != "", ~ForumPost.own
    rows = session.execute(shown.where(Draw.thread_id == thread_id, *members))
    counted = Counter((seat, author) for seat, author in rows if author)
    return dict(pair for pair, _ in reversed(counted.most_common()))


def remember_accounts(session: Session, member: Member, seat: int) -> None:
    """For one who is losing a seat, so that they can still erase what they posted from it."""
    if tie := session.get(Author, (member.thread_id, seat)):
        member.former_accounts = [*(member.former_accounts or []), *accounts_of(tie)]


def erase(session: Session, member: Member) -> None:
    """Forget a member's forum name and the words of their posts."""
    thread_id, former = member.thread_id, member.former_accounts or []
    held = select(Holder.seat).where(Holder.member_id == member.id)
    seats = set(session.scalars(held))
    proposed = {name for seat, name in proposals(session, thread_id).items() if seat in seats}
    for topic in session.scalars(select(Topic).where(Topic.thread_id == thread_id)).all():
        authors = Authors(session, thread_id, topic.site)
        for post in session.scalars(select(ForumPost).where(ForumPost.topic_id == topic.id)).all():
            whose = authors.seats_of(post)
            is_proposed = not whose and post.account and post.author in proposed
            if whose & seats or is_proposed or post.account in former:
                post.author = post.account = post.prose = post.url = ""
                post.answered, post.pending, post.erased = None, False, True
                its = Order.topic_id == topic.id, Order.post == post.post
                session.execute(delete(Order).where(*its))
                about = Alert.topic_id == topic.id, Alert.post == post.post
                session.execute(update(Alert).where(*about).values(author=None, after=None))
                session.execute(delete(Alert).where(*about, Alert.what == "edited"))
    session.execute(delete(Author).where(Author.thread_id == thread_id, Author.seat.in_(seats)))
