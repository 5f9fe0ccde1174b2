"""How long a topic is left between readings."""

from sqlalchemy import bindparam, func, select

from pbp.receipts.signing import Receipt
from pbp.service.play.sitting import Sitting
from pbp.service.timing import DAY, WHILE_AWAITED
from pbp.store.models import EntryRow, ForumPost, Topic

SLOWEST = DAY
_WEEK = 7 * DAY
# Where commands run, one post is often soon followed by the next.
WHILE_LIVELY, _LIVELY_FOR = 30, 10 * 60
# The host's own moves and posts do not count as signs of life.
_LAST_MOVE = (
    select(EntryRow.message)
    .where(EntryRow.thread_id == bindparam("thread"), EntryRow.seat.is_not(None))
    .order_by(EntryRow.serial.desc())
    .limit(1)
)
_LAST_POST = select(func.max(ForumPost.written)).filter_by(topic_id=bindparam("topic"), own=False)


def next_reading(sitting: Sitting, topic: Topic, usual_wait: int) -> int:
    """Work out when to read a topic next. The shortest wait doubles with each quiet week."""
    now, session = sitting.now, sitting.session
    posted = session.scalar(_LAST_POST, {"topic": topic.id}) or 0
    if topic.commands and not topic.failures and now - posted < _LIVELY_FOR:
        return now + WHILE_LIVELY
    if now - max(posted, topic.added or 0) < _WEEK:
        return now + usual_wait
    move = Receipt.from_message(session.scalars(_LAST_MOVE, {"thread": topic.thread_id}).one())
    quiet_weeks = max(0, now - max(move.entry.time, posted, topic.added or 0)) // _WEEK
    return now + max(usual_wait, min(SLOWEST, WHILE_AWAITED << quiet_weeks))
