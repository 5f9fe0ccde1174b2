"""Reading each topic when it is due, and once when it is added."""

import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, select, update

from pbp.engines.addresses import written
from pbp.engines.engine import engine_at
from pbp.forum import posting, reading_results, sender
from pbp.forum.account_requests import AccountClient, member_for
from pbp.forum.faults import NotJustNow, Stopped, Unreadable
from pbp.forum.reader import Place, TopicReader
from pbp.markup.decoding import TooMuch
from pbp.service import quotas, rate_limits
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.service.timing import HOUR
from pbp.service.topics import forum_accounts, registry
from pbp.service.topics.commands import replies, reply_batches, running
from pbp.service.topics.known_engines import engines_of
from pbp.service.topics.registry import NewTopic
from pbp.service.topics.watching.pasted_pages import checked
from pbp.service.views.thread_view import ThreadView
from pbp.store import models
from pbp.store.database import Unavailable, changed
from pbp.store.models import Topic
from pbp.table import NARRATOR, Malformed
from pbp.table.refusal import explained

log = logging.getLogger("pbp.forum")

SITES_AT_ONCE = 4
# Some boards tell a guest that a members' topic does not exist.
_WALLS = ("login", "gone", "unknown")
_DUE = select(Topic.id, Topic.site).where(Topic.read_at <= bindparam("now")).order_by(Topic.read_at)


def add_topic(host: Host, visitor: Visitor, request: Mapping[str, Any]) -> Topic:
    """Add a topic to a game and read it. An unreadable one is added too, for pasted pages."""
    with rate_limits.counting_refusals(host, visitor.member_id), explained():
        new = NewTopic.model_validate(request)
    registry.require_may_add(host, visitor, new)
    reading = _read_somehow(host, Topic(thread_id=visitor.thread_id, url=new.url, place={}))
    if isinstance(reading.trouble, Unreadable) and reading.trouble.fault == "private":
        raise Malformed(
            "That address does not lead to a public web page. "
            "The host can allow a private forum with PBP_FORUM_HOSTS."
        )
    sample = reading.reader.sample
    with sit(host, visitor.thread_id) as sitting:
        sitting.mover = visitor.member_id
        topic = registry.add(sitting, new, reading_results.address_of(sample) or new.url)
        by_address = engine_at(engines_of(host.settings), new.url)
        markup = (sample and sample.markup) or (by_address and by_address.markup)
        if markup and new.in_character:
            sitting.thread.markup, sitting.thread.in_chat = markup, False
        reading_results.record(sitting, topic, reading)
        return topic


def read_now(host: Host, visitor: Visitor, topic_id: str) -> None:
    visitor.require_narrator()
    rate_limits.count_alone(host, "topics", visitor.member_id)
    with host.db.writing() as session:
        ours = (t for t in registry.added_topics(session, visitor.thread_id) if t.id == topic_id)
        if (topic := next(ours, None)) is None:
            raise NotFound("This game has no such topic.")
        topic.read_at = host.now
    _read_alone(host, topic_id)


def set_account(host: Host, visitor: Visitor, topic_id: str, request: Mapping[str, Any]) -> None:
    """Save pbp's forum account and log in at once, so that a wrong password shows now."""
    visitor.require_narrator()
    rate_limits.count_alone(host, "topics", visitor.member_id)
    with explained():
        new = forum_accounts.NewAccount.model_validate(request)
    forum_accounts.save(host, visitor, topic_id, new)
    with host.db.reading() as session:
        topic = session.get_one(Topic, topic_id)
    try:
        with suppress(Unreadable, NotJustNow):
            if member := member_for(host, topic):
                posting.log_in(member)
    except Stopped as stopped:
        with sit(host, visitor.thread_id) as sitting:
            reply_batches.stop(sitting, sitting.session.get_one(Topic, topic_id), stopped.why)
    _read_alone(host, topic_id)


def read_due(host: Host) -> bool:
    """Read the topics that are due, several sites at once, and say whether there were any."""
    by_site: dict[str, list[str]] = {}
    for topic_id, site in host.db.ask(_DUE, {"now": host.now}):
        by_site.setdefault(site, []).append(topic_id)

    def read_in_turn(topic_ids: list[str]) -> None:
        for topic_id in topic_ids:
            _read_alone(host, topic_id)

    with ThreadPoolExecutor(SITES_AT_ONCE) as pool:
        list(pool.map(read_in_turn, by_site.values()))
    return bool(by_site)


def _read_alone(host: Host, topic_id: str, *, may_send: bool = True) -> None:
    """Claim and read one due topic, run its commands, and post the answers.

    The claim puts the topic back an hour, which is where it stays if all else fails.
    """
    with host.db.writing() as session:
        due = update(Topic).where(Topic.id == topic_id, Topic.read_at <= host.now)
        is_claimed = changed(session, due.values(read_at=host.now + HOUR))
        topic = session.get(Topic, topic_id) if is_claimed else None
    try:
        if topic and (serial := _last_serial_in_play(host, topic.thread_id)) is not None:
            looked, reading = host.now, replace(_read_somehow(host, topic), as_of=serial)
            with sit(host, topic.thread_id) as sitting:
                if still_there := sitting.session.get(Topic, topic_id):
                    reading_results.record(sitting, still_there, reading)
            running.run_due(host, topic_id)
            if not may_send:
                replies.hasten(host, topic_id)
            elif sender.send_due(host, topic, looked if reading.stretches else 0):
                _read_alone(host, topic_id, may_send=False)
    except Unavailable:
        raise
    except Exception:
        log.exception("A topic of game %s could not be read.", topic and topic.thread_id)


def _last_serial_in_play(host: Host, thread_id: str) -> int | None:
    """Give the serial of the game's last entry, or None if it has ended or gone."""
    with host.db.reading() as session, suppress(NotFound):
        view = ThreadView(session, thread_id, None)
        if view.table.status != "ended" and not view.thread.moved_to:
            return view.seen
    return None


def _read_somehow(host: Host, topic: Topic) -> reading_results.TopicReading:
    """Read a topic as a guest, who sees only what all can, or else through pbp's account."""
    with host.db.reading() as session:
        if quotas.is_full(host, session.get_one(models.Thread, topic.thread_id)):
            return reading_results.TopicReading(
                TopicReader(host, topic.url, Place()), trouble=Unreadable("full")
            )

    def as_guest() -> reading_results.TopicReading:
        return _read(
            TopicReader(host, topic.url, Place.model_validate(topic.place)), topic.thread_id
        )

    reading = None if topic.members_only else as_guest()
    if reading and not _is_walled(reading):
        return reading
    try:
        member = member_for(host, topic)
        return _read_as(member, topic) if member else reading or as_guest()
    except Stopped as stopped:
        return replace(reading or as_guest(), stop=stopped.why)
    except (Unreadable, NotJustNow) as trouble:
        return reading_results.TopicReading(TopicReader(host, topic.url, Place()), trouble=trouble)


def _read_as(member: AccountClient, topic: Topic) -> reading_results.TopicReading:
    """Read a topic through pbp's account, logging in again only if the board asks."""
    # An API's key opens only the API's own pages.
    first_page = written(member.engine.addresses.page, member.parts | {"page": "1"})
    url = (member.posting.api and first_page) or topic.url
    if not member.cookies:
        posting.log_in(member)
    reader = TopicReader(member.host, url, Place.model_validate(topic.place), badge=member)
    reading = _read(reader, topic.thread_id)
    if _is_walled(reading) and not member.is_fresh:
        posting.log_in(member)
        return _read_as(member, topic)
    if member.posting.api and getattr(reading.trouble, "fault", "") == "login":
        raise Stopped("password")
    return reading


def _is_walled(reading: reading_results.TopicReading) -> bool:
    trouble = reading.trouble
    return not reading.stretches and isinstance(trouble, Unreadable) and trouble.fault in _WALLS


def _read(reader: TopicReader, thread_id: str) -> reading_results.TopicReading:
    """Fetch a topic's pages and check their posts, without locking the thread."""
    reading, narrator = reading_results.TopicReading(reader), Visitor(thread_id, "", (NARRATOR,))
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
