"""Placing forum posts among the ledger's entries, although most boards give no usable time."""

from collections.abc import Sequence
from functools import cache

from sqlalchemy import select

from pbp.engines.page import Post
from pbp.service.play.sitting import Sitting
from pbp.service.topics import registry
from pbp.service.topics.authors import Authors
from pbp.service.views.stored_ledger import receipts_where
from pbp.store.models import EntryRow, ForumPost, Topic
from pbp.table import NARRATOR


def place(
    sitting: Sitting,
    topic: Topic,
    read: Sequence[tuple[ForumPost, Post]],
    authors: Authors,
    as_of: int | None,
) -> None:
    """Give each post its place in the story, once. An old one stands where its topic was added.

    `as_of` is the last serial when the host began to read them. It is None for a pasted page.
    """
    table = sitting.table

    # It may search the whole ledger, and a page's posts share one or two places.
    @cache
    def last_narrated(serial: int) -> int | None:
        so_far = EntryRow.thread_id == topic.thread_id, EntryRow.serial <= serial
        narrated = select(EntryRow.scene).where(*so_far, EntryRow.seat == NARRATOR)
        return sitting.session.scalar(narrated.order_by(EntryRow.serial.desc()).limit(1))

    follows = as_of or table.next_serial - 1
    outage = _outage_began(sitting, topic) if as_of else None
    recent = _below_the_narrator(read, authors) if outage else set()
    for row, post in (pair for pair in read if pair[0].follows is None):
        if row.written is None and topic.added_serial:
            row.follows = topic.added_serial - 1
        elif outage and post.time is None and row.post not in recent:
            # The table has played on by hand, and this may be a post of any turn since.
            row.follows = min(follows, outage + 1)
        else:
            row.follows = follows
        players = sorted(authors.seats_of(row) - {NARRATOR})
        if topic.scene_id or players:
            row.scene = topic.scene_id or table.scene_of(players[0]).id
        else:
            row.scene = last_narrated(row.follows)


def _outage_began(sitting: Sitting, topic: Topic) -> int | None:
    """Find the serial at which the topic became unreadable, if this is the first reading since."""
    if topic.last_read is None or registry.is_read(topic):
        return None
    changes = receipts_where(sitting.session, topic.thread_id, EntryRow.kind == "watch")
    return max((r.entry.serial for r in changes if r.entry.time >= topic.last_read), default=None)


def _below_the_narrator(read: Sequence[tuple[ForumPost, Post]], authors: Authors) -> set[str]:
    """Give the ids of the narrator's last new post, and of all after it."""
    rows = [row for row, _ in read]
    theirs = (
        n for n, row in enumerate(rows) if row.follows is None and NARRATOR in authors.seats_of(row)
    )
    return {row.post for row in rows[max(theirs, default=len(rows)) :]}
