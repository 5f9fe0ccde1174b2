"""Noting the commands in posts that the host itself has read. `running.py` runs them."""

from collections.abc import Iterator, Sequence

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from pbp.engines.page import Post, is_later
from pbp.messages import message
from pbp.service.play.sitting import Sitting
from pbp.service.topics.alerts.stored_alerts import Cause
from pbp.service.topics.authors import Authors
from pbp.service.topics.commands import chapters, finding_commands, replies
from pbp.service.topics.commands.finding_commands import commands_in
from pbp.service.topics.watching import double_posts
from pbp.service.topics.watching.stored_posts import ITS_ORDER, on_its_board, words_to_keep
from pbp.store.models import ForumPost, Order, Topic
from pbp.table import NARRATOR
from pbp.table.commands import posted_lines


def note(
    sitting: Sitting,
    topic: Topic,
    read: Sequence[tuple[ForumPost, Post]],
    known: set[str],
    authors: Authors,
) -> None:
    """Store the commands of new posts, to be run later. `known` are the posts seen before."""
    if not topic.commands:
        return
    if topic.commands_after is None:
        if topic.last_read is None:
            _answer_too_early(sitting, topic, read, authors)
        return
    session = sitting.session
    for row, post in read:
        seats = authors.seats_of(row)
        is_old = row.written is None or not is_later(row.post, topic.commands_after)
        order = session.get(Order, (topic.id, row.post))
        if (is_old and not order) or post.cut_short or row.erased or not seats:
            continue
        is_first_sight = row.post not in known
        if is_first_sight and not row.own:
            _hint(sitting, topic, min(seats), row, post)
        text = words_to_keep(session, "\n".join(commands_in(post.body, sitting.rules)))
        if order is None and text:
            order = Order(
                topic_id=topic.id,
                post=row.post,
                thread_id=topic.thread_id,
                text=text if is_first_sight else "",
                latest=text if is_first_sight else "",
                state="due" if is_first_sight else "refused",
                known_at=row.written or sitting.now,
            )
            session.add(order)
            if order.state == "due" and NARRATOR in seats:
                chapters.add_ahead(sitting, topic, text)
            if not is_first_sight and row.pending and sitting.table.status == "playing":
                order.latest, row.pending = text, False
                remark = message(
                    "pbp did not yet know whose account this is. Put your command in a new post."
                )
                replies.queue(sitting, topic, min(seats), [], remark, being_read=True)
        if order and order.latest != text:
            had = {"", *_spelled(order.latest), *_spelled(order.text)}
            added = next((line for line in text.split("\n") if not had >= {*_spelled(line)}), "")
            # To tell the writer of a command that ran to post it again would invite a second roll.
            if added and (order.state != "ran" or _is_intact(sitting, order.text, text)):
                remark = message(
                    "“{line}” did nothing, since it was added to a post that pbp had read already. "
                    "Put it in a new post. If the forum has joined your two posts, "
                    "wait until somebody else has posted, or use your page.",
                    line=added[:60],
                )
                replies.queue(sitting, topic, min(seats), [], remark, being_read=True)
            order.latest = text


def _hint(sitting: Sitting, topic: Topic, seat: int, row: ForumPost, post: Post) -> None:
    if hint := finding_commands.hint_for(post.body, sitting.rules):
        row.pending = False
        replies.queue(sitting, topic, seat, [], hint, being_read=True)


def _answer_too_early(
    sitting: Sitting, topic: Topic, read: Sequence[tuple[ForumPost, Post]], authors: Authors
) -> None:
    """Tell those who posted commands before pbp could read the topic to post them again."""
    for row, post in read:
        if (
            row.written
            and (seats := authors.seats_of(row))
            and commands_in(post.body, sitting.rules)
        ):
            remark = message("pbp could not yet read the topic. Put your command in a new post.")
            replies.queue(sitting, topic, min(seats), [], remark, being_read=True)


def due(session: Session, topic: Topic) -> list[Order]:
    """List the commands that wait on a topic's board, oldest first, where no page is unread."""
    has_gap = exists().where(Topic.id == Order.topic_id, Topic.gap != "")
    waiting = Order.thread_id == topic.thread_id, Order.state == "due", ~has_gap
    found = select(Order).join(ForumPost, ITS_ORDER).where(*waiting, on_its_board(topic))
    return list(session.scalars(found.order_by(ForumPost.number)))


def edit_of(sitting: Sitting, post: ForumPost, authors: Authors) -> Iterator[Cause]:
    """Give a cause for an alert if a command that made an entry is changed or gone."""
    order = sitting.session.get(Order, (post.topic_id, post.post))
    if (
        order
        and order.state == "ran"
        and order.text
        and order.stop != order.first
        and not post.erased
    ):
        now = "" if post.gone else order.latest
        is_tidied = not now and double_posts.is_tidied(sitting.session, order, post, authors)
        if not (_is_intact(sitting, order.text, now) or is_tidied):
            yield Cause("edited", post, None, order.text, now or None)


def start_afresh(session: Session, thread_id: str | None = None) -> None:
    """Keep existing posts from running, since after a restore or a move nobody knows which have."""
    topics = [] if thread_id is None else [Topic.thread_id == thread_id]
    orders = [] if thread_id is None else [Order.thread_id == thread_id]
    session.execute(update(Topic).where(*topics).values(commands_after=None))
    session.execute(update(Order).where(*orders, Order.state == "due").values(state="refused"))


def _is_intact(sitting: Sitting, ran: str, now: str) -> bool:
    """Whether the commands that made a post's entries still begin it."""
    was, stands = (
        _spelled("\n".join(posted_lines.sort(each.split("\n"), sitting.rules).to_run))
        for each in (ran, now)
    )
    return was == [""] or stands[: len(was)] == was


def _spelled(text: str) -> list[str]:
    return ["".join(line.casefold().split()) for line in text.split("\n")]
