"""Telling a post that was sent twice by mistake from the same commands given again."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from pbp.service.timing import WHILE_AWAITED
from pbp.service.topics.authors import Authors
from pbp.service.topics.watching.stored_posts import on_its_board
from pbp.store.models import ForumPost, Order, Topic
from pbp.table import NARRATOR

# A second copy comes in the same reading as the first, or in the next.
_WITHIN = WHILE_AWAITED + 30


def is_second_copy(
    session: Session, topic: Topic, order: Order, post: ForumPost, authors: Authors
) -> bool:
    """Whether the same post came just before, with at most another player's in between.

    After the narrator's word or pbp's answer, the same commands are a new move. So are the
    narrator's after anybody's post.
    """
    number = post.number or 0
    earlier = _copies(order, post).where(
        ForumPost.number < number, Order.state == "ran", Order.known_at >= order.known_at - _WITHIN
    )
    if (first := session.scalar(earlier.order_by(ForumPost.number.desc()).limit(1))) is None:
        return False
    since = ForumPost.number.between((first.number or 0) + 1, number - 1)
    between = session.scalars(select(ForumPost).where(on_its_board(topic), since).limit(2)).all()
    if len(between) != 1:
        return not between
    [other] = between
    seats = {*authors.seats_of(other), *authors.seats_of(post)}
    return not (other.own or other.account == post.account or NARRATOR in seats)


def has_copy(session: Session, order: Order, post: ForumPost) -> bool:
    """Whether a deleted post's commands still stand in a second copy, which did not run."""
    later = ForumPost.number > (post.number or 0), Order.state == "refused"
    return session.scalar(_copies(order, post).where(*later).limit(1)) is not None


def _copies(order: Order, post: ForumPost) -> Select[ForumPost]:
    its_order = (Order.topic_id == ForumPost.topic_id) & (Order.post == ForumPost.post)
    same = select(ForumPost).filter_by(
        topic_id=post.topic_id, account=post.account, prose=post.prose, gone=False
    )
    return same.join(Order, its_order).where(Order.text == order.text)
