"""Adding the next chapter of a story, by the narrator's command in the last one."""

from contextlib import suppress

from pbp.engines.addresses import joined, written
from pbp.messages import Message, message
from pbp.service.play.sitting import Sitting
from pbp.service.topics import registry
from pbp.service.topics.fault_messages import SENTENCES
from pbp.service.topics.forum_accounts import origin_of
from pbp.service.topics.known_engines import engines_of
from pbp.store.models import Topic
from pbp.table import Malformed, Refusal
from pbp.table.commands import posted_lines

_LONGEST_ADDRESS = 500
# The watching goes on from the old topic, so that what was posted meanwhile counts.
_INHERITED = (
    "thread_id", "site", "scene_id", "in_character", "commands", "members_only",
    "added", "added_serial", "baseline", "commands_after",
)  # fmt: skip


def add(sitting: Sitting, old: Topic, typed: str) -> Topic:
    """Watch another topic of the same forum, as the old one is watched."""
    url, topics = _address(sitting, old, typed), registry.topics_of(sitting.session, old.thread_id)
    topic = next((each for each in topics if _address_of(sitting, old, each.url) == url), None)
    if topic is old:
        raise Refusal("pbp reads that topic already.")
    if topic and topic.added is not None:
        return topic
    if sum(each.added is not None for each in topics) >= registry.MOST_TOPICS:
        raise Refusal(
            "A game has at most {most} topics. Remove one first.", most=registry.MOST_TOPICS
        )
    topic = topic or Topic(url=url)
    for name in _INHERITED:
        setattr(topic, name, getattr(old, name))
    topic.read_at = sitting.now
    sitting.session.add(topic)
    sitting.session.flush()
    return topic


def add_ahead(sitting: Sitting, old: Topic, commands: str) -> None:
    """Add a post's chapters before its turn to run, since they may hold earlier posts.

    Beside other commands they wait, and stand or fall with those. A faulty address is refused
    when the post runs.
    """
    posted = posted_lines.sort(commands.split("\n"), sitting.rules)
    for address in () if posted.to_run or posted.unconfirmed else posted.chapters:
        with suppress(Refusal):
            add(sitting, old, address)


def unreadable(chapter: Topic) -> Message:
    return message("The new chapter cannot be read. {cause}", cause=SENTENCES[chapter.fault])


def _address(sitting: Sitting, old: Topic, typed: str) -> str:
    link = joined(old.url, typed.strip(" <>")) if len(typed.split()) == 1 else ""
    is_here = registry.site_of(link) == old.site and len(link) <= _LONGEST_ADDRESS
    # With or without “www.” or https, it is the forum on which pbp has its account.
    here = link.replace(origin_of(link), origin_of(old.url), 1)
    url = _address_of(sitting, old, here) if is_here else ""
    if not url or not url.isprintable():
        raise Malformed("Follow /chapter with the address of a topic on this forum.")
    return url


def _address_of(sitting: Sitting, old: Topic, link: str) -> str:
    """Give a topic's own address, whichever of its pages a link is to, or else ""."""
    for engine in engines_of(sitting.host.settings):
        if engine.name == old.engine and not engine.feed:
            return written(engine.addresses.topic, engine.addresses.parts(link))
    return link
