"""Gathering waiting replies into one forum post, and seeing that it is posted exactly once.

A reply carries a random mark, which is stored before it is sent. Only a reading that finds the
mark makes it posted, and only a later reading that does not find it lets it be sent again.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbp.engines.engine import Engine
from pbp.service import outbox
from pbp.service.play.sitting import Sitting
from pbp.service.timing import HOUR
from pbp.service.topics import forum_accounts, registry
from pbp.service.topics.commands import replies
from pbp.service.topics.fault_messages import OF_THE_ACCOUNT, Stop
from pbp.service.views import blocks, unposted_answers
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import ForumAccountRow, ForumReply, Topic
from pbp.table import NARRATOR

MOST_AN_HOUR = 30
# By then a request has ended, and a slow or cached board shows what it made of it.
PATIENCE = 100
_MOST_TRIES = 3
_MOST_ENTRIES = 60


@dataclass(frozen=True)
class Batch:
    mark: str
    text: str


def is_due(sitting: Sitting, topic: Topic, looked: int) -> bool:
    """Whether a reply may be sent now, judging earlier tries by a reading begun at `looked`."""
    session, now = sitting.session, sitting.now
    rows = replies.under_way(session, topic)
    account = forum_accounts.poster_in(session, topic, is_private=sitting.table.private)
    if account is None:
        replies.leave(session, rows, now)
        return False
    if not rows or topic.fault:
        return False
    ready = account.send_at
    if len(recent := _in_the_last_hour(account, now)) >= MOST_AN_HOUR:
        ready = max(ready, recent[-MOST_AN_HOUR] + HOUR)
    if sent := next((row for row in rows if row.state != "waiting"), None):
        if looked < (settled := (sent.tried or 0) + PATIENCE):
            _read_by(topic, max(settled, now))
            return False
        if sent.state == "accepted" or sent.tries >= _MOST_TRIES:
            stop(sitting, topic, "moderation" if sent.state == "accepted" else "refused")
            return False
    if ready > now:
        _read_by(topic, ready)
    return ready <= now


def claim(sitting: Sitting, topic: Topic, engine: Engine, looked: int) -> Batch | None:
    """Take the next batch of replies, to be sent at once. Nobody else gets one meanwhile."""
    session, now = sitting.session, sitting.now
    account = forum_accounts.account_for(session, topic)
    if not (is_due(sitting, topic, looked) and account and engine.posting):
        return None
    rows = replies.under_way(session, topic)
    # What is sent again keeps its mark, in case the first is only very late.
    rows = [row for row in rows if row.state == "tried"] or rows
    mark = rows[0].mark or secrets.token_hex(5)
    view, longest = ThreadView(session, topic.thread_id, None), engine.posting.longest
    rows, text = _fitting(sitting, view, rows, engine, mark, account.longest or longest)
    if not rows:
        _read_by(topic, now)
        return None
    for row in rows:
        row.state, row.mark, row.tried, row.tries = "tried", mark, now, row.tries + 1
    account.sent = [*_in_the_last_hour(account, now), now]
    account.send_at = now + engine.posting.wait
    _read_by(topic, now + PATIENCE)
    return Batch(mark, text)


def accepted(sitting: Sitting, topic: Topic, batch: Batch) -> None:
    for row in _rows_of(sitting, topic, batch):
        row.state = "accepted"
    _read_by(topic, sitting.now)


def put_off(
    sitting: Sitting, topic: Topic, batch: Batch, seconds: int, *, too_long: bool = False
) -> None:
    """Put back a batch that the forum has surely not taken, to be sent later or in parts."""
    for row in _rows_of(sitting, topic, batch):
        row.state, row.mark, row.tries = "waiting", "", row.tries - 1
    if account := forum_accounts.account_for(sitting.session, topic):
        account.send_at = sitting.now + min(seconds, HOUR)
        account.longest = len(batch.text) * 2 // 3 if too_long else account.longest
        _read_by(topic, account.send_at)


def hindered(sitting: Sitting, topic: Topic) -> None:
    """Count a failed try at posting, when the forum's login or reply form did not come."""
    rows = replies.under_way(sitting.session, topic)
    for row in rows:
        row.tries += 1
    if any(row.tries >= _MOST_TRIES for row in rows if row.state == "waiting"):
        stop(sitting, topic, "refused")
    elif account := forum_accounts.account_for(sitting.session, topic):
        account.send_at = sitting.now + PATIENCE
        _read_by(topic, account.send_at)


def stop(sitting: Sitting, topic: Topic, why: Stop) -> None:
    """Stop posting until the narrator resumes it, tell them once, and mail what was waiting."""
    session, now = sitting.session, sitting.now
    if (account := forum_accounts.account_for(session, topic)) is None:
        return
    is_news = not forum_accounts.stop_of(account, topic)
    if why in OF_THE_ACCOUNT:
        # This mail also says that the topic cannot be read, if that follows.
        account.fault, topic.told = why, now if topic.members_only else topic.told
    else:
        account.stopped = account.stopped | {topic.id: why}
    for each in registry.added_topics(session, topic.thread_id):
        if forum_accounts.account_for(session, each) is account and (
            each is topic or account.fault
        ):
            replies.leave(session, replies.under_way(session, each), now)
    for member, _ in outbox.reachable(session, topic.thread_id, NARRATOR) if is_news else ():
        outbox.queue(session, "unreadable", now, member_id=member.id, topic=topic.id)


def _fitting(
    sitting: Sitting,
    view: ThreadView,
    rows: Sequence[ForumReply],
    engine: Engine,
    mark: str,
    longest: int,
) -> tuple[list[ForumReply], str]:
    """Give as many replies as fit one post, with its text. Halve one that is too long alone."""
    settings, rows = sitting.host.settings, list(rows)
    style = blocks.style_of(sitting.thread, settings.base, engine.markup)
    style = replace(style, in_chat=False, has_links=unposted_answers.has_public_address(settings))
    while True:
        if sum(len(row.serials) for row in rows) <= _MOST_ENTRIES:
            said = unposted_answers.gathered(view, rows)
            text = unposted_answers.reply_text(view, said, style, sitting.language, mark)
            if len(text) <= longest:
                return rows, text
        if len(rows) > 1:
            _unmark(rows.pop())
        elif len(rows[0].serials) > 1:
            replies.halve(sitting.session, rows[0])
        elif style.full_proofs:
            style = replace(style, full_proofs=False)
        else:
            replies.leave(sitting.session, rows, sitting.now)
            return [], ""


def _unmark(row: ForumReply) -> None:
    row.state, row.mark = "waiting", ""


def _rows_of(sitting: Sitting, topic: Topic, batch: Batch) -> list[ForumReply]:
    return [row for row in replies.under_way(sitting.session, topic) if row.mark == batch.mark]


def _in_the_last_hour(account: ForumAccountRow, now: int) -> list[int]:
    return [time for time in account.sent if now - HOUR < time <= now]


def _read_by(topic: Topic, time: int) -> None:
    topic.read_at = min(topic.read_at or time, time)
