"""What pbp has to say in a topic, and how it reaches the table where pbp cannot post."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.posts.report import CheckedPost
from pbp.service import outbox
from pbp.service.play.sitting import Sitting
from pbp.service.topics.authors import Authors
from pbp.store.models import Draw, ForumPost, ForumReply, Topic
from pbp.table import NARRATOR


def queue(
    sitting: Sitting, topic: Topic, seat: int, serials: Sequence[int], remark: str = ""
) -> None:
    reply = ForumReply(
        thread_id=topic.thread_id,
        topic_id=topic.id,
        seat=seat,
        serials=list(serials),
        remark=sitting.language.word(remark),
        made=sitting.now,
    )
    sitting.session.add(reply)
    mail(sitting.session, reply, sitting.now)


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
    """Drop what these new posts show, and what is past once the narrator has posted."""
    shown = {each.serial for _, post in new for each in post.findings if each.shown}
    posting = {seat for row, _ in new for seat in authors.seats_of(row)}
    for reply in session.scalars(select(ForumReply).where(ForumReply.topic_id == topic.id)).all():
        draws = Draw.thread_id == topic.thread_id, Draw.unposted, Draw.serial.in_(reply.serials)
        if session.scalar(select(Draw.serial).where(*draws).limit(1)) is not None:
            continue
        is_past = NARRATOR in posting or (reply.seat in posting and not reply.serials)
        if is_past or (reply.serials and shown.issuperset(reply.serials)):
            session.delete(reply)
