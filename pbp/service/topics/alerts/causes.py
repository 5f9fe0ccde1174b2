"""Finding reasons to alert the narrator: a fault in one post, or a draw that posts leave out."""

import re
from collections.abc import Iterator

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pbp.check.report import Finding
from pbp.check.rows import is_excerpt, marks_of
from pbp.receipts.entry import Entry as SignedEntry
from pbp.receipts.signing import Receipt
from pbp.service.play.sitting import Sitting
from pbp.service.topics.alerts.stored_alerts import LOOK, Cause, Stored, What
from pbp.service.topics.registry import is_read
from pbp.service.topics.watching import post_order
from pbp.service.topics.watching.shown_draws import DrawsInPost, listing, serials_in
from pbp.service.topics.watching.stored_posts import words_to_keep
from pbp.service.views.seat_accounts import accounts_of
from pbp.service.views.stored_ledger import receipts_where
from pbp.store.models import Alert, Author, DrawRow, EntryRow, ForumPost, Topic
from pbp.table import NARRATOR
from pbp.wording.cleaning import fold

IN_A_POST: tuple[Stored, ...] = ("altered", "unsigned", "repeated", "wrong-author", "edited", LOOK)
LEFT_OUT: tuple[What, ...] = ("removed", "superseded", "unposted")
_NOT_THIS_GAMES = ("unsigned", "forged", "unknown", "other-thread", "damaged")
# Of the draws that were never seen, only so many of the latest are looked into.
_MOST_LOOKED_AT = 60
_LABEL = re.compile(r"\w (\d{1,9}):")


def in_post(
    session: Session, post: ForumPost, findings: list[Finding], shown: DrawsInPost
) -> Iterator[Cause]:
    """Find the reasons for an alert among one post's results."""
    for finding in findings:
        posted = finding.posted and words_to_keep(session, finding.posted)
        if posted and finding.verdict != "genuine" and _may_be_lost(session, post, finding):
            continue
        if finding.verdict == "altered" and finding.thread == post.thread_id:
            if posted and fold(posted) == fold(finding.line or ""):
                # The words are the true ones, so the fault is in how they look.
                posted = " ".join([posted, *(f"({note})" for note in finding.notes[:1])])
            yield Cause("altered", post, finding.serial, finding.line, posted)
        elif finding.verdict in (*_NOT_THIS_GAMES, "altered") and posted and not finding.quoted:
            yield Cause("unsigned", post, after=posted)
        elif finding.look and finding.thread == post.thread_id:
            # Where the words are the signed ones, only the post itself can show what is odd.
            differs = posted and marks_of(posted) != marks_of(finding.line or "")
            yield Cause(LOOK, post, finding.serial, finding.line, posted if differs else None)
    for finding in shown.repeated:
        yield Cause("repeated", post, finding.serial, after=finding.line)
    for finding in shown.by_another:
        yield Cause("wrong-author", post, finding.serial, after=finding.line)


def _may_be_lost(session: Session, post: ForumPost, finding: Finding) -> bool:
    """Whether an unknown row may be a true one that was lost when a backup was restored.

    Many boards give no exact time, so a post that was seen before play went on counts as no later.
    """
    if not (label := _LABEL.search(finding.posted or "")):
        return False
    restored = EntryRow.kind == "restored", EntryRow.serial <= int(label[1])
    restores = receipts_where(session, post.thread_id, *restored)
    return any(
        each.entry.serial == post.follows or each.entry.time >= (post.written or 0)
        for each in restores
    )


def only_quoted(
    session: Session, post: ForumPost, findings: list[Finding], found: list[Cause]
) -> Iterator[Cause]:
    """Find made-up rows in a post's quotes, unless their source has an alert already."""
    unsigned = (each for each in findings if each.verdict == "unsigned" and each.quoted)
    quoted = [each.posted for each in unsigned if not _may_be_lost(session, post, each)]
    if not quoted:
        return
    others = Alert.thread_id == post.thread_id, Alert.what == "unsigned", Alert.post != post.post
    told = [*session.scalars(select(Alert.after).where(*others)), *(each.after for each in found)]
    for words in (words_to_keep(session, each) for each in quoted if each):
        if not any(is_excerpt(line, words) for line in told if line):
            yield Cause("unsigned", post, after=words)


def lost_rows(sitting: Sitting) -> Iterator[Cause]:
    """Find the rows that belong with a draw, and that no post shows any more."""
    session, thread_id = sitting.session, sitting.thread.id
    ours = ForumPost.thread_id == thread_id
    for post in session.scalars(select(ForumPost).where(ours, ForumPost.lost != "")).all():
        kinds = EntryRow.kind.in_(sitting.rules.game.posted_with_draw)
        found = receipts_where(
            session, thread_id, kinds, EntryRow.serial.in_(serials_in(post.lost))
        )
        lost = []
        for entry in (each.entry for each in found if "pools" not in each.entry.facts):
            shown = exists().where(ours, ForumPost.shows.contains(listing([entry.serial])))
            struck = exists().where(
                EntryRow.thread_id == thread_id,
                EntryRow.kind == "void",
                EntryRow.of.in_([entry.serial, entry.facts.get("of")]),
            )
            if not session.scalar(select(shown | struck)):
                lost.append(entry)
        post.lost = listing([entry.serial for entry in lost])
        yield from (Cause("removed", post, entry.serial, before=entry.line) for entry in lost)


def left_out(session: Session, thread_id: str, topics: list[Topic]) -> Iterator[Cause]:
    """Find the draws that a post no longer shows, or that their players have skipped."""
    unseen = select(DrawRow, EntryRow).join(
        EntryRow, (EntryRow.thread_id == DrawRow.thread_id) & (EntryRow.serial == DrawRow.serial)
    )
    unseen = unseen.where(
        DrawRow.thread_id == thread_id, DrawRow.unposted, DrawRow.seat != NARRATOR
    )
    altered = select(Alert.serial).where(Alert.thread_id == thread_id, Alert.what == "altered")
    told = set(session.scalars(altered))
    once_shown = unseen.where(DrawRow.shown_in_topic.is_not(None))
    never_shown = unseen.where(DrawRow.shown_in_topic.is_(None)).order_by(DrawRow.serial.desc())
    for query in (once_shown, never_shown.limit(_MOST_LOOKED_AT)):
        for draw, row in session.execute(query).all():
            if draw.serial not in told and (cause := _cause(session, draw, row, topics)):
                yield cause


def _cause(session: Session, draw: DrawRow, row: EntryRow, topics: list[Topic]) -> Cause | None:
    entry = Receipt.from_message(row.message).entry
    if post := _post_of(session, draw):
        return Cause("removed", post, draw.serial, before=entry.line)
    if entry.facts.get("nonce_from") == "post":
        return None  # Its player asked for it in public, and it is not theirs to show.
    if not (covering := [topic for topic in topics if topic.scene_id in (None, row.scene)]):
        return None
    watched = any(0 < (topic.added_serial or 0) <= entry.serial for topic in covering)
    if not (watched or all(topic.read_whole for topic in covering)):
        return None  # It may be on a page that has not been read.
    if entry.takes_further is not None:
        earlier = session.get(DrawRow, (draw.thread_id, draw.seat, entry.takes_further))
        post = _post_of(session, earlier) if earlier and not earlier.unposted else None
        if earlier and post and _has_posted_since(session, post, entry, draw.seat):
            return Cause("superseded", post, earlier.serial, after=entry.line)
        return None
    # Until each topic has been read since, the draw may be in a post that is still to be seen.
    read = min((each.read_serial or 0 for each in covering if is_read(each)), default=None)
    later = _next_shown(session, draw)
    if later and (read is None or read >= later.serial):
        post = _post_of(session, later)
        if post and (watched or _in_one_turn(session, draw, later)):
            return Cause("unposted", post, draw.serial, before=entry.line)
    turns = post_order.turns_begun(session, draw.thread_id, row.scene, after=draw.serial)
    if watched and len(turns) > 1 and (read or 0) >= turns[1]:
        topic = next(each for each in covering if is_read(each))
        no_post = ForumPost(thread_id=draw.thread_id, topic_id=topic.id, post="", url=topic.url)
        return Cause("unposted", no_post, draw.serial, before=entry.line)
    return None


def _post_of(session: Session, draw: DrawRow) -> ForumPost | None:
    if draw.shown_in_topic is None:
        return None
    return session.get(ForumPost, (draw.shown_in_topic, draw.shown_in_post))


def _has_posted_since(session: Session, post: ForumPost, entry: SignedEntry, seat: int) -> bool:
    """Whether the player has posted since this entry, and so has had a chance to show it."""
    accounts = [post.account]
    if post.own:
        tie = session.get(Author, (post.thread_id, seat))
        accounts = accounts_of(tie) if tie else []
    theirs = ForumPost.topic_id == post.topic_id, ForumPost.account.in_(accounts)
    new = select(ForumPost).where(*theirs, ~ForumPost.gone, ForumPost.written.is_not(None))
    latest = session.scalar(
        new.order_by(ForumPost.number.desc(), ForumPost.written.desc()).limit(1)
    )
    if latest is None:
        added = session.get_one(Topic, post.topic_id).added_serial
        return added is None or entry.serial < added
    return post_order.is_after(session, latest, entry.serial)


def _next_shown(session: Session, draw: DrawRow) -> DrawRow | None:
    own = select(DrawRow).where(DrawRow.thread_id == draw.thread_id, DrawRow.seat == draw.seat)
    later = own.where(
        DrawRow.serial > draw.serial, ~DrawRow.unposted, DrawRow.shown_in_topic.is_not(None)
    )
    return session.scalar(later.order_by(DrawRow.serial).limit(1))


def _in_one_turn(session: Session, draw: DrawRow, later: DrawRow) -> bool:
    """Whether no turn began between two draws."""
    between = (
        EntryRow.thread_id == draw.thread_id,
        EntryRow.serial.between(draw.serial, later.serial),
    )
    return not session.scalar(select(func.count()).where(*between, EntryRow.kind == "turn"))
