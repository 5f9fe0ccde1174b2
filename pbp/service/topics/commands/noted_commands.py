"""Noting the commands in posts that the host itself has read. `running.py` runs them."""

from collections.abc import Iterator, Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pbp.engines.page import Post, is_later
from pbp.engines.post_commands import commands_in
from pbp.messages import message
from pbp.service.play.sitting import Sitting
from pbp.service.topics.alerts.stored_alerts import Cause
from pbp.service.topics.authors import Authors
from pbp.service.topics.commands import post_reading, replies
from pbp.service.topics.watching.stored_posts import words_to_keep
from pbp.store.models import ForumPost, Order, Topic

# A move that is made so soon after a reading was made because the reading had ended.
_JUST_AFTER = 5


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
        is_old = not is_later(row.post, topic.commands_after)
        if is_old or post.cut_short or row.erased or not seats:
            continue
        is_first_sight = row.post not in known
        if is_first_sight and not row.own:
            _hint(sitting, topic, min(seats), row, post)
        text = words_to_keep(session, "\n".join(commands_in(post.body)))
        order = session.get(Order, (topic.id, row.post))
        if order is None and text:
            dated = min(post.time, sitting.now) if post.time else 0
            order = Order(
                topic_id=topic.id,
                post=row.post,
                thread_id=topic.thread_id,
                text=text if is_first_sight else "",
                latest=text if is_first_sight else "",
                state="due" if is_first_sight else "refused",
                known_at=dated or _surely_after(topic),
            )
            session.add(order)
            if not is_first_sight and row.pending and sitting.table.status == "playing":
                order.latest, row.pending = text, False
                remark = message(
                    "pbp did not yet know whose account this is. Put your command in a new post."
                )
                replies.queue(sitting, topic, min(seats), [], remark, being_read=True)
        if order and order.latest != text:
            had = {"", *order.latest.split("\n")}
            if added := next((line for line in text.split("\n") if line not in had), ""):
                remark = message(
                    "“{line}” did nothing, since it was added to a post that pbp had read already. "
                    "Put it in a new post. If the forum has joined your two posts, "
                    "wait until somebody else has posted, or use your page.",
                    line=added[:60],
                )
                replies.queue(sitting, topic, min(seats), [], remark, being_read=True)
            order.latest = text


def _surely_after(topic: Topic) -> int:
    """Give the time up to which an undated post's writer could know of every move."""
    # After a reading that failed, a move may have been made without one.
    return (topic.last_read or 0) + (-1 if topic.fault else _JUST_AFTER)


def _hint(sitting: Sitting, topic: Topic, seat: int, row: ForumPost, post: Post) -> None:
    if hint := post_reading.hint_for(post.body, sitting.rules):
        row.pending = False
        replies.queue(sitting, topic, seat, [], hint, being_read=True)


def _answer_too_early(
    sitting: Sitting, topic: Topic, read: Sequence[tuple[ForumPost, Post]], authors: Authors
) -> None:
    """Tell those who posted commands before pbp could read the topic to post them again."""
    for row, post in read:
        if row.written and (seats := authors.seats_of(row)) and any(commands_in(post.body)):
            remark = message("pbp could not yet read the topic. Put your command in a new post.")
            replies.queue(sitting, topic, min(seats), [], remark, being_read=True)


def due(session: Session, topic_id: str) -> list[Order]:
    """List a topic's commands that wait to be run, in the order of their posts."""
    posts = (ForumPost.topic_id == Order.topic_id) & (ForumPost.post == Order.post)
    found = (
        select(Order).join(ForumPost, posts).where(Order.topic_id == topic_id, Order.state == "due")
    )
    return list(session.scalars(found.order_by(ForumPost.number)))


def edit_of(session: Session, post: ForumPost) -> Iterator[Cause]:
    """Give a cause for an alert if a command that has run was edited out of its post."""
    order = session.get(Order, (post.topic_id, post.post))
    if order and order.state == "ran" and order.text and not post.erased:
        now = "" if post.gone else order.latest
        if not _spelled(now).startswith(_spelled(order.text)):
            yield Cause("edited", post, None, order.text, now or None)


def start_afresh(session: Session, thread_id: str | None = None) -> None:
    """Keep existing posts from running, since after a restore or a move nobody knows which have."""
    topics = [] if thread_id is None else [Topic.thread_id == thread_id]
    orders = [] if thread_id is None else [Order.thread_id == thread_id]
    session.execute(update(Topic).where(*topics).values(commands_after=None))
    session.execute(update(Order).where(*orders, Order.state == "due").values(state="refused"))


def _spelled(text: str) -> str:
    return "".join(f"{''.join(line.casefold().split())}\n" for line in text.split("\n"))
