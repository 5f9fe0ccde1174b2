"""Which forum account posts for which seat."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from sqlalchemy import Select, delete, select, update
from sqlalchemy.orm import Session

from pbp.engines.page import Post
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.service.views.seat_accounts import BY_NAME, UNLINKED, accounts_of
from pbp.store.models import (
    Alert,
    Author,
    DrawRow,
    ForumAccountRow,
    ForumPost,
    ForumReply,
    Holder,
    Member,
    Order,
    Topic,
)
from pbp.table import Malformed
from pbp.wording.cleaning import fold

LONGEST_NAME = 100


def account_of(post: Post) -> str:
    """Give the key of the forum account that wrote a post, or "" for a guest."""
    if post.guest or not (post.account or post.author):
        return ""
    return post.account or (UNLINKED if post.unlinked else BY_NAME) + fold(post.author)


class Authors:
    """Tells which seats a post belongs to, by a thread's tied accounts on one site."""

    def __init__(self, session: Session, thread_id: str, site: str) -> None:
        self._ties = list(session.scalars(select(Author).where(Author.thread_id == thread_id)))
        self._session, self._thread_id, self._site = session, thread_id, site

    def seats_of(self, post: ForumPost) -> set[int]:
        """Find the seats that a post's author plays. pbp's own post has none, so runs nothing."""
        return {tie.seat for tie in self._ties if self._is_by(tie, post) and not post.own}

    def is_tied(self, seat: int) -> bool:
        return any(tie.seat == seat for tie in self._ties)

    def learn(self, post: ForumPost) -> None:
        """Remember the account id of the first post that is seen under a seat's forum name."""
        if post.account and not post.account.startswith(BY_NAME):
            for tie in self._ties:
                if self._site not in tie.accounts and fold(tie.name) == fold(post.author):
                    tie.accounts = tie.accounts | {self._site: post.account}

    def _is_by(self, tie: Author, post: ForumPost) -> bool:
        return post.account in accounts_of(tie, self._site) and not (
            post.account.startswith(UNLINKED) and self._marks_members()
        )

    def _marks_members(self) -> bool:
        """Whether this board has shown any author to be a member, so a bare name is a guest's."""
        marked = (
            select(ForumPost.post)
            .join(Topic)
            .where(
                Topic.thread_id == self._thread_id,
                Topic.site == self._site,
                ForumPost.account != "",
                ~ForumPost.account.startswith(UNLINKED),
            )
        )
        return self._session.scalar(marked.limit(1)) is not None


def tie(host: Host, visitor: Visitor, seat: int, name: str) -> None:
    """Set the forum name that posts for a seat, or with an empty name remove it."""
    visitor.require_narrator()
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME or not fold(name).isprintable():
        raise Malformed("A forum name is plain text of at most {most} letters.", most=LONGEST_NAME)
    with sit(host, visitor.thread_id) as sitting:
        session, thread_id = sitting.session, visitor.thread_id
        sitting.table.seat(seat)
        own = select(ForumAccountRow.name).where(ForumAccountRow.thread_id == thread_id)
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


def require_no_slips(host: Host, visitor: Visitor, names: Iterable[str]) -> None:
    """Refuse a new name that nobody has posted under, if somebody has under one much like it."""
    visitor.require_narrator()
    with host.db.reading() as session:
        members = ForumPost.thread_id == visitor.thread_id, ForumPost.account != "", ~ForumPost.own
        posted = select(ForumPost.author).where(*members).distinct()
        seen = {fold(name): name for name in session.scalars(posted)}
        known = {"", *seen, *map(fold, names_of(session, visitor.thread_id).values())}
    for name in (" ".join(each.split())[:LONGEST_NAME] for each in names):
        if fold(name) not in known and (like := get_close_matches(fold(name), seen, 1, 0.65)):
            raise Malformed(
                "Nobody has posted as {name}, but {like} has. Mend the name, or tick the box.",
                name=name,
                like=seen[like[0]],
            )


def _accounts_called(session: Session, thread_id: str, name: str) -> dict[str, str]:
    """Find, for each site, the account that most lately posted under this name."""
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
    """Suggest a forum name for each seat: the one that has posted most of its draws."""
    showing = (ForumPost.topic_id == DrawRow.shown_in_topic) & (
        ForumPost.post == DrawRow.shown_in_post
    )
    shown = select(DrawRow.seat, ForumPost.author).join(ForumPost, showing)
    members = ForumPost.account != "", ~ForumPost.own
    rows = session.execute(shown.where(DrawRow.thread_id == thread_id, *members))
    counted = Counter((seat, author) for seat, author in rows if author)
    return dict(pair for pair, _ in reversed(counted.most_common()))


def untie(session: Session, holder: Holder) -> None:
    """Part a seat from its forum account. Its member can still erase what that has posted."""
    thread_id = holder.thread_id
    if (tie := session.get(Author, (thread_id, holder.seat))) is None:
        return
    if holder.member_id:
        member = session.get_one(Member, holder.member_id)
        names = {BY_NAME + fold(post.author) for post in _posts_of(session, thread_id, [tie], [])}
        member.former_accounts = sorted(
            {*(member.former_accounts or []), *accounts_of(tie), *names}
        )
    _forget_remarks(session, thread_id, [holder.seat])
    session.delete(tie)


def posts_by(session: Session, member: Member) -> list[ForumPost]:
    """The stored posts of the accounts that are tied to a member's seats, or were when it left."""
    ties = select(Author).where(
        Author.thread_id == member.thread_id, Author.seat.in_(_seats(member))
    )
    return _posts_of(
        session, member.thread_id, session.scalars(ties).all(), member.former_accounts or []
    )


def erase(session: Session, member: Member) -> None:
    """Forget a member's forum name, and the words of their posts."""
    thread_id = member.thread_id
    for post in posts_by(session, member):
        erase_post(session, post)
    seats = session.scalars(_seats(member)).all()
    _forget_remarks(session, thread_id, seats)
    session.execute(delete(Author).where(Author.thread_id == thread_id, Author.seat.in_(seats)))


def erase_post(session: Session, post: ForumPost) -> None:
    """Blank a stored forum post. Its row stays, so that a later reading does not store it again."""
    post.author = post.account = post.prose = post.url = ""
    post.answered, post.asks, post.pending, post.erased = None, None, False, True
    session.execute(delete(Order).filter_by(topic_id=post.topic_id, post=post.post))
    about = Alert.topic_id == post.topic_id, Alert.post == post.post
    session.execute(update(Alert).where(*about).values(author=None, url=None, after=None))
    session.execute(delete(Alert).where(*about, Alert.what == "edited"))


def _seats(member: Member) -> Select[int]:
    return select(Holder.seat).where(Holder.member_id == member.id)


def _posts_of(
    session: Session, thread_id: str, ties: Sequence[Author], former: Sequence[str]
) -> list[ForumPost]:
    """Find the stored posts of these tied or `former` accounts.

    An account's id means nothing on another site, so a former one needs its name too.
    """
    known = {*former, *(account for tie in ties for account in accounts_of(tie))}
    found = select(ForumPost, Topic.site).join(Topic).where(ForumPost.thread_id == thread_id)
    return [
        post
        for post, site in session.execute(found.where(ForumPost.account.in_(known), ~ForumPost.own))
        if any(post.account in accounts_of(tie, site) for tie in ties)
        or (post.account in former and BY_NAME + fold(post.author) in former)
    ]


def _forget_remarks(session: Session, thread_id: str, seats: Sequence[int]) -> None:
    """Erase pbp's remarks to these seats, which repeat what was typed, and all posted ones."""
    theirs = ForumReply.seat.in_(seats) | (ForumReply.state == "posted")
    for reply in session.scalars(
        select(ForumReply).filter_by(thread_id=thread_id).where(theirs)
    ).all():
        forget_remark(session, reply)


def forget_remark(session: Session, reply: ForumReply) -> None:
    if reply.remark and not reply.serials and reply.state in ("left", "waiting"):
        session.delete(reply)
    else:
        reply.remark = ""
