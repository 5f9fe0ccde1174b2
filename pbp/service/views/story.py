"""Reading a stretch of a thread as a story: a page of its history, or what happened lately."""

import html
import re
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, select

from pbp.service.views import history
from pbp.service.views.history import Filter, StoredEntry
from pbp.service.views.post_formatting import to_html
from pbp.service.views.recent_posts import Said, said_in, story_of
from pbp.service.views.seat_accounts import accounts_of
from pbp.service.views.story_cards import (
    Chapter,
    StoryCard,
    StoryPost,
    cards_of,
    chapters_of,
    parents_of,
)
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import Author, EntryRow, ForumPost, Topic

PAGE = 40
# A page grows to this many entries, rather than end in the middle of a test.
_LONGEST_PAGE = 120
_MOST_POSTS = 200
_LATELY, _LATELY_AMONG, _LATELY_ROWS = 3, 24, 4


@dataclass(frozen=True)
class Story:
    chapters: list[Chapter]
    # The serial before which the page of earlier entries ends, if there are any.
    earlier: int | None
    # Whether the forum has more posts from this stretch than a page holds.
    leaves_out_posts: bool


def page_of(view: ThreadView, wanted: Filter) -> Story:
    found = history.latest(view, _LONGEST_PAGE + 1, wanted)
    parents = parents_of(found)
    start = _start(found, parents)
    earlier = found[start].entry.serial if start else None
    posts = _forum_posts(view, wanted, earlier or 0, _MOST_POSTS + 1)
    cards = _cards(view, found[start:], parents, posts[-_MOST_POSTS:])
    if wanted.kind:
        # What was asked for by its kind is not folded away.
        cards = [replace(c, kind="event") if c.kind == "bookkeeping" else c for c in cards]
    return Story(chapters_of(cards), earlier, len(posts) > _MOST_POSTS)


def lately(view: ThreadView) -> list[StoryCard]:
    """Give the story's few latest cards, newest first. A long test keeps its call and its end."""
    found = history.latest(view, _LATELY_AMONG)
    posts = _forum_posts(view, Filter(), found[0].entry.serial, _LATELY)
    cards = [c for c in _cards(view, found, parents_of(found), posts) if c.kind != "bookkeeping"]
    cards.sort(key=lambda card: max(card.places))
    return [_shortened(card) for card in reversed(cards[-_LATELY:])]


def _shortened(card: StoryCard) -> StoryCard:
    latest = sorted(card.places)[1 - _LATELY_ROWS :]
    kept = [each for each in card.entries[1:] if each.entry.serial in latest]
    return replace(card, entries=[*card.entries[:1], *kept])


def _start(found: list[StoredEntry], parents: dict[int, int]) -> int:
    """Find where a page of history begins among these entries, so that no card is split."""
    serials = [each.entry.serial for each in found]
    usual = max(0, len(found) - PAGE)
    for start in range(usual, 0, -1):
        before = set(serials[:start])
        if not any(parents.get(serial) in before for serial in serials[start:]):
            return start
    return 0 if len(found) <= _LONGEST_PAGE else usual


def _cards(
    view: ThreadView, stored: list[StoredEntry], parents: dict[int, int], forum: list[StoryPost]
) -> list[StoryCard]:
    """Group entries and forum posts into cards. A post made in both places is told once."""
    linked = {(post.said.changed or post.said).url for post in forum}
    unmatched = {n: (_words(post.said), post) for n, post in enumerate(forum)}
    posts: dict[int, StoryPost] = {}
    for each in stored:
        if _is_post(view, each) and (each.prose or each.link not in linked):
            said = Said(each.prose or "", each.entry.time, each.link, is_markdown=True)
            words = _words(said) if forum and each.prose else None
            if (
                copy := next((n for n, (w, _) in unmatched.items() if w == words), None)
            ) is not None:
                said = replace(said, url=unmatched.pop(copy)[1].said.url)
            name = ", ".join(map(view.table.name, sorted(each.seats)))
            posts[each.entry.serial] = StoryPost(name, said, each.scene, each.entry.serial)
    # An entry that only says that something was told belongs to no test.
    told = {each.entry.serial for each in stored if _only_tells(view, each)}
    parents = {serial: parent for serial, parent in parents.items() if serial not in told}
    events = {kind for system in view.rules.systems for kind in system.events}
    cards = cards_of(_with_ancestors(view, stored, parents), parents, posts, events)
    return cards + [StoryCard("post", post.scene, post=post) for _, post in unmatched.values()]


def _only_tells(view: ThreadView, stored: StoredEntry) -> bool:
    action = stored.entry.facts.get("action")
    if stored.entry.kind == "post" or action is None:
        return stored.entry.kind == "post"
    return view.rules.kind_of(action, internal=True).carries_post


def _is_post(view: ThreadView, stored: StoredEntry) -> bool:
    return bool(stored.prose or stored.link) and _only_tells(view, stored)


def _words(said: Said) -> list[str]:
    """Reduce a post to its bare words, to compare it whatever a forum did to its markup."""
    text = said.words
    if said.is_markdown:
        text = html.unescape(re.sub(r"<[^<>]*>", "", to_html(text)))
    return re.findall(r"[^\W_]+", re.sub(r"https?://\S+", "", text))


def _with_ancestors(
    view: ThreadView, stored: list[StoredEntry], parents: dict[int, int]
) -> list[StoredEntry]:
    """Add the calls and draws that these entries follow from. `parents` gains theirs."""
    known, fresh = {each.entry.serial: each for each in stored}, stored
    while fresh:
        wanted = {parents.get(each.entry.serial) for each in fresh} - {None, *known}
        where = EntryRow.serial.in_(wanted)
        fresh = (
            history.stored_entries(view.session, view.id, where, last=len(wanted)) if wanted else []
        )
        known |= {each.entry.serial: each for each in fresh}
        parents |= parents_of(fresh) | parents
    return [known[serial] for serial in sorted(known)]


def _forum_posts(view: ThreadView, wanted: Filter, first: int, most: int) -> list[StoryPost]:
    """Fetch the latest in-character forum posts from one entry on, oldest first."""
    if wanted.kind not in ("", "posts"):
        return []
    where: list[ColumnElement[bool]] = [ForumPost.thread_id == view.id, ForumPost.follows >= first]
    where += [] if wanted.before is None else [ForumPost.follows < wanted.before]
    where += [] if wanted.scene is None else [ForumPost.scene == wanted.scene]
    if wanted.seat is not None:
        tie = view.session.get(Author, (view.id, wanted.seat))
        where.append(ForumPost.account.in_(accounts_of(tie) if tie else []))
    if not view.seats:
        # A topic that pbp cannot read as a guest may be for the forum's members only.
        where += [Topic.added.is_not(None), Topic.last_read.is_not(None), Topic.fault == ""]
        where += [~Topic.members_only, ~ForumPost.gone]
    newest = (
        select(ForumPost, Topic.site)
        .join(Topic)
        .where(*where, Topic.in_character, ForumPost.prose != "")
        .order_by(ForumPost.follows.desc(), ForumPost.number.desc(), ForumPost.written.desc())
    )
    if not (rows := view.session.execute(newest.limit(most)).all()):
        return []
    ties = view.session.scalars(select(Author).where(Author.thread_id == view.id)).all()
    posts, standing = [], {(row.account, row.prose) for row, _ in rows if not row.gone}
    for row, site in reversed(rows):
        seats = [tie.seat for tie in ties if row.account in accounts_of(tie, site)]
        # Spam and a double post are tidied away, and leave no mark.
        if row.gone and (not seats or (row.account, row.prose) in standing):
            continue
        if story_of(row.prose) and wanted.seat in (None, *seats):
            name = ", ".join(map(view.table.name, seats)) or row.author
            said = said_in(row) if view.seats else replace(said_in(row), changed=None)
            posts.append(StoryPost(name, said, row.scene or 1, row.follows or 0))
    return posts
