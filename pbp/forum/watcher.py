"""Reading each topic when it is due, and once when it is added."""

import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from sqlalchemy import bindparam, select, update

from pbp.forum import outcomes
from pbp.forum.faults import NotJustNow, Unreadable
from pbp.forum.reader import Place, Reader
from pbp.posts.decoding import TooMuch
from pbp.posts.engine import engine_at
from pbp.service import limits
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.service.reading.views import ThreadView
from pbp.service.timing import HOUR
from pbp.service.topics import obeying, registry
from pbp.service.topics.engines import engines_of
from pbp.service.topics.pasted import checked
from pbp.service.topics.registry import NewTopic
from pbp.store.database import Unavailable, changed
from pbp.store.models import Topic
from pbp.table import NARRATOR, Malformed
from pbp.table.refusal import explained

log = logging.getLogger("pbp.forum")

SITES_AT_ONCE = 4
_DUE = select(Topic.id, Topic.site).where(Topic.read_at <= bindparam("now")).order_by(Topic.read_at)
_WITH_COMMANDS = select(Topic.id).where(
    Topic.thread_id == bindparam("thread"), Topic.commands, Topic.failures == 0
)


def add_topic(host: Host, visitor: Visitor, request: Mapping[str, Any]) -> Topic:
    """A board that cannot be read is added all the same, for its pages to be pasted."""
    with explained():
        new = NewTopic.model_validate(request)
    registry.require_may_add(host, visitor, new)
    reader = Reader(host, new.url, Place())
    reading = _read(reader, visitor.thread_id)
    if isinstance(reading.trouble, Unreadable) and reading.trouble.fault == "private":
        raise Malformed(
            "That address does not lead to a public web page. "
            "The host can allow a private forum with PBP_FORUM_HOSTS."
        )
    sample = reader.sample
    with sit(host, visitor.thread_id) as sitting:
        sitting.mover = visitor.member_id
        topic = registry.add(sitting, new, outcomes.address_of(sample) or new.url)
        by_address = engine_at(engines_of(host.settings), new.url)
        markup = (sample and sample.markup) or (by_address and by_address.markup)
        if markup and new.in_character:
            sitting.thread.markup, sitting.thread.in_chat = markup, False
        outcomes.record(sitting, topic, reading)
        return topic


def read_now(host: Host, visitor: Visitor, topic_id: str) -> None:
    visitor.require_narrator()
    limits.count_alone(host, "topics", visitor.member_id)
    with host.db.writing() as session:
        ours = (t for t in registry.added_topics(session, visitor.thread_id) if t.id == topic_id)
        if (topic := next(ours, None)) is None:
            raise NotFound("This game has no such topic.")
        topic.read_at = host.now
    _read_alone(host, topic_id)


def catch_up(host: Host, visitor: Visitor) -> None:
    """Before a narrator's move, read the posts that it must not be taken to come before.

    Many boards give no usable time for a post, so only a reading can tell which came first.
    """
    if not visitor.is_narrator:
        return
    topics = [
        topic_id for (topic_id,) in host.db.ask(_WITH_COMMANDS, {"thread": visitor.thread_id})
    ]
    for topic_id in topics:
        with host.db.writing() as session:
            session.execute(update(Topic).where(Topic.id == topic_id).values(read_at=host.now))
        _read_alone(host, topic_id)


def read_due(host: Host) -> bool:
    """Say whether any topic was due. A site's topics go in turn, and several sites at once."""
    by_site: dict[str, list[str]] = {}
    for topic_id, site in host.db.ask(_DUE, {"now": host.now}):
        by_site.setdefault(site, []).append(topic_id)

    def read_in_turn(topic_ids: list[str]) -> None:
        for topic_id in topic_ids:
            _read_alone(host, topic_id)

    with ThreadPoolExecutor(SITES_AT_ONCE) as pool:
        list(pool.map(read_in_turn, by_site.values()))
    return bool(by_site)


def _read_alone(host: Host, topic_id: str) -> None:
    """The claim puts the topic back an hour, which is where it stays if all else fails."""
    with host.db.writing() as session:
        due = update(Topic).where(Topic.id == topic_id, Topic.read_at <= host.now)
        is_claimed = changed(session, due.values(read_at=host.now + HOUR))
        topic = session.get(Topic, topic_id) if is_claimed else None
    try:
        if topic and _is_played(host, topic.thread_id):
            reader = Reader(host, topic.url, Place.model_validate(topic.place))
            reading = _read(reader, topic.thread_id)
            with sit(host, topic.thread_id) as sitting:
                if still_there := sitting.session.get(Topic, topic_id):
                    outcomes.record(sitting, still_there, reading)
            obeying.run_due(host, topic_id)
    except Unavailable:
        raise
    except Exception:
        log.exception("A topic of thread %s could not be read.", topic and topic.thread_id)


def _is_played(host: Host, thread_id: str) -> bool:
    with host.db.reading() as session, suppress(NotFound):
        view = ThreadView(session, thread_id, None)
        return view.table.status != "ended" and not view.thread.moved_to
    return False


def _read(reader: Reader, thread_id: str) -> outcomes.Reading:
    """All requests and all checking are done before the thread is locked."""
    reading, narrator = outcomes.Reading(reader), Visitor(thread_id, "", (NARRATOR,))
    try:
        for next_stretch in (reader.latest, reader.older):
            if stretch := next_stretch():
                report = checked(reader.host, stretch.page, bytes.fromhex(thread_id), narrator)
                reading.stretches.append((report.posts, stretch.run))
    except TooMuch:
        reading.trouble = Unreadable("large")
    except (Unreadable, NotJustNow) as trouble:
        reading.trouble = trouble
    return reading
