"""How long a topic is left between readings."""

from sqlalchemy import func, select

from pbp.receipts.signing import Receipt
from pbp.service.play.sitting import Sitting
from pbp.service.timing import DAY, WHILE_AWAITED
from pbp.store.models import EntryRow, ForumPost, Topic

SLOWEST = DAY
_WEEK = 7 * DAY


def next_reading(sitting: Sitting, topic: Topic, usual_wait: int) -> int:
    """Work out when to read a topic next. The shortest wait doubles with each quiet week."""
    quiet_weeks = max(0, sitting.now - _last_sign_of_life(sitting, topic)) // _WEEK
    return sitting.now + max(usual_wait, min(SLOWEST, WHILE_AWAITED << quiet_weeks))


def _last_sign_of_life(sitting: Sitting, topic: Topic) -> int:
    """Find when a person last moved or posted. The host's own moves do not count."""
    moves = select(EntryRow.message).where(
        EntryRow.thread_id == topic.thread_id, EntryRow.seat.is_not(None)
    )
    move = sitting.session.scalars(moves.order_by(EntryRow.serial.desc()).limit(1)).one()
    posts = select(func.max(ForumPost.written)).filter_by(topic_id=topic.id, own=False)
    posted = sitting.session.scalar(posts)
    return max(Receipt.from_message(move).entry.time, posted or 0, topic.added or 0)
