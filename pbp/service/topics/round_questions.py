"""What the Round asks the narrator about the forum, where pbp cannot know."""

from dataclasses import dataclass

from sqlalchemy import select

from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.service.topics.authors import Authors
from pbp.service.topics.watching import turns_by_post
from pbp.service.views.recent_posts import Said, said_in
from pbp.service.views.seat_accounts import accounts_of
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import Author, ForumPost, Topic
from pbp.table.commands.posted_lines import is_command

_MOST = 24


@dataclass(frozen=True)
class TurnQuestion:
    """A post that may be a seat's turn, or may be from before the turn began."""

    seat: int
    number: int
    post: ForumPost
    said: Said


@dataclass(frozen=True)
class UntiedCommand:
    """A command by an account that has no seat, and the seats that it may be posting for."""

    post: ForumPost
    line: str
    seats: list[int]


def about_turns(view: ThreadView) -> list[TurnQuestion]:
    """List each awaited seat's latest post that may be its turn."""
    turns = {turn.serial: turn for scene in view.table.scenes if (turn := scene.running_turn)}
    ours = ForumPost.thread_id == view.id, ForumPost.asks.in_(turns), ~ForumPost.gone
    posts = select(ForumPost, Topic.site).join(Topic).where(*ours).order_by(ForumPost.number)
    found = {}
    for post, site in view.session.execute(posts).all() if turns else ():
        turn = turns[post.asks or 0]
        for seat in filter(turn.awaits, Authors(view.session, view.id, site).seats_of(post)):
            found[turn.serial, seat] = TurnQuestion(seat, turn.number, post, said_in(post))
    return list(found.values())


def answer(
    host: Host, visitor: Visitor, topic_id: str, post_id: str, seat: int, *, is_turn: bool
) -> None:
    """Take a turn by the post that was asked about, or drop the question."""
    visitor.require_narrator()
    with sit(host, visitor.thread_id) as sitting:
        session, ours = sitting.session, ForumPost.thread_id == visitor.thread_id
        asked = session.scalars(select(ForumPost).where(ours, ForumPost.asks.is_not(None))).all()
        post = next((p for p in asked if (p.topic_id, p.post) == (topic_id, post_id)), None)
        if post is None:
            raise NotFound("That question is answered already.")
        for scene in sitting.table.scenes:
            turn = scene.running_turn
            if is_turn and turn and turn.serial == post.asks and turn.awaits(seat):
                turns_by_post.record(sitting, seat, post.url, (), scene)
        # The same account's earlier posts are no later than this one.
        for each in [e for e in asked if (e.account, e.asks) == (post.account, post.asks)]:
            each.asks = None


def untied_commands(view: ThreadView) -> list[UntiedCommand]:
    """List each untied account's latest command, while some seat has never been seen to post."""
    session, ours = view.session, ForumPost.thread_id == view.id
    waiting = ForumPost.pending, Topic.commands, ForumPost.account != "", ~ForumPost.own
    slashed = select(ForumPost).join(Topic).where(ours, *waiting, ForumPost.prose.contains("/"))
    if not (posts := session.scalars(slashed.order_by(ForumPost.number.desc()).limit(_MOST)).all()):
        return []
    posted = set(session.scalars(select(ForumPost.account).where(ours).distinct()))
    ties = session.scalars(select(Author).filter_by(thread_id=view.id))
    tied = {tie.seat: posted.intersection(accounts_of(tie)) for tie in ties}
    seats = [each.number for each in view.table.seats if not (each.left or tied.get(each.number))]
    found = {}
    for post in reversed(posts) if seats else ():
        line = next((each for each in post.prose.split("\n") if is_command(each, view.rules)), "")
        if line and not any(post.account in accounts for accounts in tied.values()):
            found[post.account] = UntiedCommand(post, line, seats)
    return list(found.values())
