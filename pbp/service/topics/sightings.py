"""Taking in posts that have been read: what they show, whose turns they take, what is amiss."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import select

from pbp.posts.report import CheckedPost
from pbp.service.play.sitting import Sitting
from pbp.service.topics import (
    alerts,
    causes,
    orders,
    own_posts,
    replies,
    showings,
    stored_posts,
    turns,
)
from pbp.service.topics.authors import Authors
from pbp.service.topics.registry import topics_of
from pbp.service.topics.stored_posts import Run
from pbp.store.models import Alert, Entry, ForumPost, Topic
from pbp.table import NARRATOR

_LONGEST_ID = 300


@dataclass(frozen=True)
class Sighting:
    # The seats whose turns were taken.
    taken: list[int]
    # The draws that their posts no longer show.
    removed: list[int]
    # The ids of new alerts.
    raised: list[str]


def take_in(
    sitting: Sitting, topic: Topic, posts: Sequence[CheckedPost], run: Run, *, by_host: bool = False
) -> Sighting:
    """Raises `NotTheSameTopic`, before it changes anything, if the run cannot be this topic's.

    Commands count only `by_host`: a page that somebody pastes could say anything.
    """
    session, thread_id, now = sitting.session, sitting.thread.id, sitting.now
    posts = [p for p in posts if 0 < len(p.post.id) <= _LONGEST_ID and p.post.id.isprintable()]
    gone = stored_posts.mark_gone(session, topic, run)
    ids = ForumPost.topic_id == topic.id, ForumPost.post.in_([each.post.id for each in posts])
    known = set(session.scalars(select(ForumPost.post).where(*ids)))
    rows = stored_posts.store(session, topic, posts, run, now)
    read, authors = list(zip(rows, posts, strict=True)), Authors(session, thread_id, topic.site)
    posted = [(row, each.post) for row, each in read]
    landed = own_posts.recognise(session, topic, posted, authors)
    for row in (row for row in rows if row.own):
        # Its words are no part of the story, and it waits for no turn.
        row.prose, row.pending = "", False
    removed = [serial for row in gone for serial in showings.unshow(session, row, ())]
    lost_a_draw = {row.post for row in gone} if removed else set()
    for row, checked in read:
        authors.learn(row)
        if not checked.post.cut_short:
            still_shown = showings.shown_in(checked.findings, thread_id)
            removed += showings.unshow(session, row, still_shown)
    _place(sitting, topic, rows, authors)
    shown = {row.post: showings.show(session, topic, row, each, authors) for row, each in read}
    replies.drop_told(session, topic, [pair for pair in read if pair[0].post not in known], authors)
    if by_host:
        orders.note(sitting, topic, posted, known, authors)

    read = [(row, each) for row, each in read if not row.own]
    found = [
        c for row, p in read for c in causes.in_post(session, row, p.findings, shown[row.post])
    ]
    for row, checked in read:
        found += list(causes.only_quoted(session, row, checked.findings, found))
    for row in (*gone, *rows) if topic.in_character else ():
        if NARRATOR not in authors.seats_of(row) and row.post not in lost_a_draw:
            found += causes.edit_of(row)
    for row in (*gone, *rows):
        if NARRATOR not in authors.seats_of(row):
            found += orders.edit_of(session, row)
    these = Alert.topic_id == topic.id, Alert.post.in_([row.post for row in (*gone, *rows)])
    raised = alerts.reconcile(session, (*these, Alert.what.in_(causes.IN_A_POST)), found, now)
    stored_posts.mark_answered(session, topic, rows)
    taken = turns.take_by_posts(sitting, topic, shown, authors)
    taken += turns.take_by_blocks(sitting, landed)
    return Sighting(taken, removed, raised)


def _place(sitting: Sitting, topic: Topic, rows: Sequence[ForumPost], authors: Authors) -> None:
    """Give each post its place in the story, once. An old one stands where its topic was added."""
    table = sitting.table

    # It may search the whole ledger, and a page's posts share one or two places.
    @cache
    def last_narrated(serial: int) -> int | None:
        so_far = Entry.thread_id == topic.thread_id, Entry.serial <= serial
        narrated = select(Entry.scene).where(*so_far, Entry.seat == NARRATOR)
        return sitting.session.scalar(narrated.order_by(Entry.serial.desc()).limit(1))

    for row in (row for row in rows if row.follows is None):
        is_old = row.written is None and topic.added_serial
        row.follows = (is_old or table.next_serial) - 1
        players = sorted(authors.seats_of(row) - {NARRATOR})
        if topic.scene_id or players:
            row.scene = topic.scene_id or table.scene_of(players[0]).id
        else:
            row.scene = last_narrated(row.follows)


def conclude(sitting: Sitting, raised: list[str]) -> None:
    """Once all that was read is taken in, look for what is left out, and mail the new alerts."""
    session, thread_id = sitting.session, sitting.thread.id
    found = list(causes.left_out(session, thread_id, topics_of(session, thread_id)))
    scope = Alert.thread_id == thread_id, Alert.what.in_(causes.LEFT_OUT)
    raised = raised + alerts.reconcile(session, scope, found, sitting.now)
    alerts.mail(session, thread_id, raised, sitting.now)
