"""Applying the posts that were read to a game: shown draws, taken turns and alerts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.check.report import CheckedPost
from pbp.service import quotas
from pbp.service.play.sitting import Sitting
from pbp.service.topics.alerts import causes, stored_alerts
from pbp.service.topics.alerts.stored_alerts import Cause
from pbp.service.topics.authors import Authors
from pbp.service.topics.commands import noted_commands, own_posts, replies
from pbp.service.topics.registry import topics_of
from pbp.service.topics.watching import shown_draws, stored_posts, story_order, turns_by_post
from pbp.service.topics.watching.stored_posts import Run
from pbp.store.models import Alert, ForumPost, ForumReply, Order, Topic
from pbp.table import NARRATOR

_LONGEST_ID = 300


@dataclass(frozen=True)
class Sighting:
    """What one reading of a topic changed."""

    # The seats whose turns were taken.
    taken: list[int]
    # The draws that their posts no longer show.
    removed: list[int]
    # The ids of new alerts.
    raised: list[str]


@dataclass
class Intake:
    """Applies one reading's posts to a game in batches, so that each holds the lock briefly."""

    run: Run
    # Commands count only when the host has read them: a pasted page could say anything.
    by_host: bool = False
    # The game's last serial when the posts were fetched, if that was not just now.
    as_of: int | None = None
    _is_begun: bool = False
    _rows: list[ForumPost] = field(default_factory=list)
    _shown: dict[str, shown_draws.DrawsInPost] = field(default_factory=dict)
    _landed: list[tuple[ForumReply, ForumPost]] = field(default_factory=list)
    _removed: list[int] = field(default_factory=list)
    _raised: list[str] = field(default_factory=list)

    def add(self, sitting: Sitting, topic: Topic, posts: Sequence[CheckedPost]) -> None:
        """Store a batch of posts, count the draws that they show, and raise their alerts.

        Raises `NotTheSameTopic`, before it changes anything, if the run is not this topic's.
        """
        session, thread_id = sitting.session, sitting.thread.id
        posts = [p for p in posts if 0 < len(p.post.id) <= _LONGEST_ID and p.post.id.isprintable()]
        size_before = _size_of(session, topic, posts)
        gone = [] if self._is_begun else stored_posts.mark_gone(session, topic, self.run)
        self._is_begun = True
        ids = ForumPost.topic_id == topic.id, ForumPost.post.in_([each.post.id for each in posts])
        known = set(session.scalars(select(ForumPost.post).where(*ids)))
        rows = stored_posts.store(session, topic, posts, self.run, sitting.now, self._rows)
        self._rows += rows
        read, authors = list(zip(rows, posts, strict=True)), Authors(session, thread_id, topic.site)
        posted = [(row, each.post) for row, each in read]
        self._landed += own_posts.recognise(session, topic, posted, authors)
        for row in (row for row in rows if row.own):
            # Its words are no part of the story, and it waits for no turn.
            row.prose, row.pending = "", False
        removed = [serial for row in gone for serial in shown_draws.unshow(session, row, ())]
        self._removed += removed
        for row, checked in read:
            authors.learn(row)
            if not checked.post.cut_short:
                still_shown = shown_draws.shown_in(checked.findings, thread_id)
                self._removed += shown_draws.unshow(session, row, still_shown)
        story_order.place(sitting, topic, posted, authors, self.as_of)
        for row, checked in read:
            self._shown[row.post] = shown_draws.show(session, topic, row, checked, authors)
        new = [pair for pair in read if pair[0].post not in known]
        replies.drop_told(session, topic, new, authors)
        if self.by_host:
            noted_commands.note(sitting, topic, posted, known, authors)
        found = self._in_lines(session, read)
        for row in (row for row in (*gone, *rows) if NARRATOR not in authors.seats_of(row)):
            # A post that took a draw with it has an alert for that, and needs none for its words.
            if topic.in_character and not (row.gone and removed):
                found += causes.edit_of(topic, row)
            found += noted_commands.edit_of(session, row)
        these = Alert.topic_id == topic.id, Alert.post.in_([row.post for row in (*gone, *rows)])
        scope = *these, Alert.what.in_(causes.IN_A_POST)
        self._raised += stored_alerts.reconcile(session, scope, found, sitting.now)
        quotas.charge(session, thread_id, _size_of(session, topic, posts) - size_before)

    def finish(self, sitting: Sitting, topic: Topic) -> Sighting:
        """After the last batch, mark which posts are answered, and take the turns."""
        authors = Authors(sitting.session, sitting.thread.id, topic.site)
        stored_posts.set_baseline(topic, self._rows, self.run)
        stored_posts.mark_answered(sitting.session, topic, self._rows)
        taken = turns_by_post.take_by_posts(sitting, topic, self._shown, authors)
        taken += turns_by_post.take_by_blocks(sitting, self._landed)
        return Sighting(taken, self._removed, self._raised)

    def _in_lines(
        self, session: Session, read: Sequence[tuple[ForumPost, CheckedPost]]
    ) -> list[Cause]:
        """Find what is wrong with the signed lines in these posts."""
        others = [(row, each.findings) for row, each in read if not row.own]
        found: list[Cause] = []
        for row, findings in others:
            found += causes.in_post(session, row, findings, self._shown[row.post])
        for row, findings in others:
            found += list(causes.only_quoted(session, row, findings, found))
        return found


def _size_of(session: Session, topic: Topic, posts: Sequence[CheckedPost]) -> int:
    """Count the bytes that are stored for these posts, and for the topic's replies."""
    ids = [each.post.id for each in posts]
    return quotas.size_of_rows(session, ForumReply, ForumReply.topic_id == topic.id) + sum(
        quotas.size_of_rows(session, model, model.topic_id == topic.id, model.post.in_(ids))
        for model in (ForumPost, Order, Alert)
    )


def conclude(sitting: Sitting, raised: list[str]) -> None:
    """Once all that was read is taken in, look for what is left out, and mail the new alerts."""
    session, thread_id = sitting.session, sitting.thread.id
    found = list(causes.left_out(session, thread_id, topics_of(session, thread_id)))
    scope = Alert.thread_id == thread_id, Alert.what.in_(causes.LEFT_OUT)
    raised = raised + stored_alerts.reconcile(session, scope, found, sitting.now)
    stored_alerts.mail(session, thread_id, raised, sitting.now)
