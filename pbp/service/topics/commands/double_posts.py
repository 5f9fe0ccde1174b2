"""Telling a post that was sent twice by mistake from the same commands given again."""

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from pbp.service.timing import WHILE_AWAITED
from pbp.service.topics.authors import Authors
from pbp.service.topics.watching.stored_posts import ITS_ORDER, has_twin, on_its_board
from pbp.store.models import ForumPost, Order, Topic
from pbp.table import NARRATOR

# A second copy comes in the same reading as the first, or in the next.
_WITHIN = WHILE_AWAITED + 30


def is_second_copy(
    session: Session, topic: Topic, order: Order, post: ForumPost, authors: Authors
) -> bool:
    """Whether the same post ran just before, and nothing since gave cause for a new move.

    The narrator's word is such a cause, and so are pbp's answer and another post of the writer's.
    For the narrator, anybody's post is.
    """
    copies = _copies(order, post).where(ForumPost.number < (post.number or 0))
    recent = copies.where(Order.state == "ran", Order.known_at >= order.known_at - _WITHIN)
    if (first := session.scalar(recent.order_by(ForumPost.number.desc()).limit(1))) is None:
        return False
    since = ForumPost.number.between((first.number or 0) + 1, (post.number or 0) - 1)
    between = set(session.scalars(select(ForumPost).where(on_its_board(topic), since)))
    return not any(
        each.own
        or each.account == post.account
        or NARRATOR in {*authors.seats_of(each), *authors.seats_of(post)}
        for each in between - set(session.scalars(copies))
    )


def is_tidied(session: Session, order: Order, post: ForumPost) -> bool:
    """Whether a deleted or blanked post leaves its double standing, which is then guarded instead.

    If one copy's story was mended before pbp read it, both have run, and either may go.
    """
    later = ForumPost.number > (post.number or 0), Order.state == "refused"
    if copy := session.scalar(_copies(order, post).where(*later).limit(1)):
        heir = session.get_one(Order, (copy.topic_id, copy.post))
        heir.state, heir.first, heir.stop = "ran", order.first, order.stop
        order.state = "refused"
        return True
    at_once = func.abs(Order.known_at - order.known_at) <= _WITHIN
    return has_twin(session, post, Order.latest == order.text, at_once)


def _copies(order: Order, post: ForumPost) -> Select[ForumPost]:
    own = select(ForumPost).filter_by(topic_id=post.topic_id, account=post.account, gone=False)
    words = ForumPost.prose.in_([post.prose, post.answered or post.prose])
    return own.join(Order, ITS_ORDER).where(words, Order.latest == order.text)
