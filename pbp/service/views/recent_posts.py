"""What has been said and drawn lately: by each player for the narrator, and the other way round."""

from collections import Counter
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, func, select

from pbp.markup.block_words import ARROW, BAR
from pbp.service.views import history
from pbp.service.views.history import StoredEntry
from pbp.service.views.seat_accounts import accounts_of
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import Author, EntryRow, ForumPost, Topic
from pbp.table import NARRATOR, Scene

_MOST_ENTRIES = 200
_MOST_EACH = 6
_MOST_TICKS = 24

# In entries. It keeps a page's cost flat, however long the game is.
_LOOKED_BACK = 500


@dataclass(frozen=True)
class Said:
    """The words of a post, made here or seen on the forum, with its time and link."""

    words: str
    time: int
    url: str | None = None
    # A forum's post is kept as plain text, and one that was made here as Markdown.
    is_markdown: bool = False
    # The forum's post, if it was edited or deleted after it was first read.
    changed: ForumPost | None = None


def said_in(post: ForumPost) -> Said:
    """Give a forum post's story, marked if it is no longer what the table first read."""
    if post.gone and post.missed is None:
        return Said("", post.written or 0, changed=post)
    words = story_of(post.prose)
    is_edited = post.answered is not None and story_of(post.answered).split() != words.split()
    return Said(words, post.written or 0, post.url, changed=post if is_edited else None)


@dataclass(frozen=True)
class Arrival:
    """One player's posts and moves since the narrator last spoke."""

    posts: list[Said]
    # Their moves, less those that only say that they posted.
    moves: list[StoredEntry]


def since_the_narrator(view: ThreadView, scene: Scene) -> dict[int, Arrival]:
    """What each of a scene's players has done since the narrator last had their say there."""
    theirs = EntryRow.thread_id == view.id, EntryRow.scene == scene.id, EntryRow.seat == NARRATOR
    kinds = ("post", "turn") if scene.turn else ("post", "call")
    spoke = history.stored_entries(
        view.session, view.id, *theirs, EntryRow.kind.in_(kinds), last=_MOST_TICKS
    )
    last = max((each.entry.serial for each in spoke if not _only_ticks(each)), default=0)
    wanted = EntryRow.scene == scene.id, EntryRow.serial > (last or 0)
    stored = history.stored_entries(view.session, view.id, *wanted, last=_MOST_ENTRIES)
    words = forum_words(view, [each.link for each in stored if each.link])
    since, arrivals = (ForumPost.follows >= (last or 0), ForumPost.scene == scene.id), {}
    for seat in view.table.cast(scene):
        own = [each for each in stored if seat in each.seats][-_MOST_EACH:]
        # One forum post can stand behind several entries.
        posts = {
            each.entry.serial if each.prose else each.link: _said(each, words)
            for each in own
            if (each.prose or each.link) and not each.mended
        }
        # A forum post that took no turn and made no move has no entry.
        seen = reversed(_on_the_forum(view, seat, [scene.id], *since))
        told = {each.url for each in posts.values()}
        said = [*(each for each in seen if each.time and each.url not in told), *posts.values()]
        arrivals[seat] = Arrival(
            sorted(said, key=lambda each: each.time), [e for e in own if e.entry.kind != "post"]
        )
    return arrivals


def _only_ticks(stored: StoredEntry) -> bool:
    return bool(stored.entry.facts.get("action", {}).get("action") == "tick_off")


def narrators_last_word(view: ThreadView, seat: int) -> Said | None:
    """The narrator's latest post in any of this seat's scenes."""
    scenes = [scene.id for scene in view.table.scenes if scene.has(seat)]
    wanted = EntryRow.seat == NARRATOR, EntryRow.scene.in_(scenes), EntryRow.prose != ""
    lately = EntryRow.serial >= view.table.next_serial - _LOOKED_BACK
    stored = history.stored_entries(view.session, view.id, *wanted, lately, last=1)
    found = [_said(each, {}) for each in stored]
    found += _on_the_forum(view, NARRATOR, scenes)
    return max(found, key=lambda said: said.time, default=None)


def _on_the_forum(
    view: ThreadView, seat: int, scenes: list[int], *where: ColumnElement[bool]
) -> list[Said]:
    """A seat's last few posts in the topics of these scenes, newest first."""
    if (author := view.session.get(Author, (view.id, seat))) is None:
        return []
    posts = (
        select(ForumPost, Topic.site)
        .join(Topic)
        .where(ForumPost.thread_id == view.id, ~ForumPost.gone, ForumPost.prose != "", *where)
        .where(ForumPost.account.in_(accounts_of(author)), Topic.in_character)
        .where(Topic.scene_id.is_(None) | Topic.scene_id.in_(scenes))
        .order_by(func.coalesce(ForumPost.written, 0).desc(), ForumPost.number.desc())
    )
    return [
        said_in(post)
        for post, site in view.session.execute(posts.limit(5))
        if post.account in accounts_of(author, site)
    ]


def forum_words(view: ThreadView, urls: list[str]) -> dict[str, Said]:
    """Fetch the forum posts at these addresses, skipping any address that several share."""
    ours = ForumPost.thread_id == view.id, ForumPost.url.in_(urls)
    posts = view.session.scalars(select(ForumPost).where(*ours)).all()
    counts = Counter(post.url for post in posts)
    return {post.url: said_in(post) for post in posts if counts[post.url] == 1}


def _said(stored: StoredEntry, words: dict[str, Said]) -> Said:
    if stored.prose:
        return Said(stored.prose, stored.entry.time, stored.link, is_markdown=True)
    return replace(words.get(stored.link or "", Said("", 0, stored.link)), time=stored.entry.time)


def story_of(prose: str) -> str:
    """Drop pbp's unsigned rows, such as who is next. Release 2 began them with the bar."""
    return "\n".join(row for row in prose.split("\n") if not row.startswith((ARROW, BAR)))
