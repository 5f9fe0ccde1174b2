"""Queueing pbp's replies for a topic, and mailing them instead where it cannot post."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pbp.check.report import CheckedPost
from pbp.service import outbox
from pbp.service.host import Host
from pbp.service.play.sitting import Sitting
from pbp.service.topics import forum_accounts
from pbp.service.topics.authors import Authors
from pbp.store.models import DrawRow, ForumPost, ForumReply, Topic
from pbp.table import NARRATOR

UNDER_WAY = ForumReply.state.in_(("waiting", "tried", "accepted"))


def queue(
    sitting: Sitting,
    topic: Topic,
    seat: int,
    serials: Sequence[int],
    remark: str = "",
    *,
    from_page: bool = False,
    being_read: bool = False,
) -> None:
    is_posted = forum_accounts.poster_in(
        sitting.session, topic, is_private=sitting.table.private, being_read=being_read
    )
    reply = ForumReply(
        thread_id=topic.thread_id,
        topic_id=topic.id,
        seat=seat,
        serials=list(serials),
        remark=sitting.language.word(remark),
        made=sitting.now,
        from_page=from_page,
        state="waiting" if is_posted else "left",
    )
    sitting.session.add(reply)
    if not is_posted:
        mail(sitting.session, reply, sitting.now)


def under_way(session: Session, topic: Topic) -> list[ForumReply]:
    """List the replies that are not yet seen in the topic, in the order of the ledger."""
    rows = session.scalars(select(ForumReply).where(ForumReply.topic_id == topic.id, UNDER_WAY))
    return sorted(rows, key=lambda row: (row.made, row.serials, row.id))


def hasten(host: Host, topic_id: str) -> None:
    """Have the topic read again at once, if something waits to be posted in it."""
    waiting = select(ForumReply.topic_id).filter_by(topic_id=topic_id, state="waiting")
    with host.db.writing() as session:
        session.execute(update(Topic).where(Topic.id.in_(waiting)).values(read_at=host.now))


def halve(session: Session, reply: ForumReply) -> None:
    half = len(reply.serials) // 2
    same = {name: getattr(reply, name) for name in ("thread_id", "topic_id", "seat", "made")}
    rest = ForumReply(**same, serials=reply.serials[half:], state="waiting")
    rest.from_page, rest.remark = reply.from_page, reply.remark
    reply.serials, reply.remark = reply.serials[:half], ""
    session.add(rest)


def leave(session: Session, rows: Sequence[ForumReply], now: int) -> None:
    """Give up posting these replies. They go by page, by mail and in the narrator's next block."""
    for reply in rows:
        reply.state = "left"
        mail(session, reply, now)


def mail(session: Session, reply: ForumReply, now: int) -> None:
    first, stop = (reply.serials[0], reply.serials[-1] + 1) if reply.serials else (0, 0)
    for member, _ in outbox.reachable(session, reply.thread_id, reply.seat):
        answer: dict[str, Any] = {
            "trouble": reply.remark,
            "text": "",
            "questions": [],
            "message_id": "",
        }
        outbox.queue(session, "answer", now, member_id=member.id, first=first, stop=stop, **answer)


def drop_told(
    session: Session, topic: Topic, new: Sequence[tuple[ForumPost, CheckedPost]], authors: Authors
) -> None:
    """Drop unsent replies that new posts have shown, or that the narrator's post has outdated."""
    shown = {each.serial for _, post in new for each in post.findings if each.shown}
    posting = {seat for row, _ in new for seat in authors.seats_of(row)}
    unsent = ForumReply.topic_id == topic.id, ForumReply.state.in_(("left", "waiting"))
    for reply in session.scalars(select(ForumReply).where(*unsent)).all():
        draws = (
            DrawRow.thread_id == topic.thread_id,
            DrawRow.unposted,
            DrawRow.serial.in_(reply.serials),
        )
        if session.scalar(select(DrawRow.serial).where(*draws).limit(1)) is not None:
            continue
        is_past = NARRATOR in posting or (reply.seat in posting and not reply.serials)
        is_shown = reply.serials and shown.issuperset(reply.serials)
        if (is_past or is_shown) if reply.state == "left" else (is_shown and not reply.remark):
            session.delete(reply)
