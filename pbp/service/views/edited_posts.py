"""What an edit changed in a forum post, worked out when somebody asks, and in bounded time."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from sqlalchemy import select

from pbp.service.errors import NotFound
from pbp.service.views.recent_posts import story_of
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import ForumPost
from pbp.table import Forbidden

# Comparing can take cubic time, so a changed stretch of more words is marked whole.
_MOST_COMPARED = 150


@dataclass(frozen=True)
class Passage:
    before: str
    after: str


@dataclass(frozen=True)
class EditedPost:
    post: ForumPost
    passages: list[Passage]


def edited_post(view: ThreadView, topic_id: str, post_id: str) -> EditedPost:
    if not view.seats:
        raise Forbidden("Only the table can see what a post said before.")
    its = select(ForumPost).filter_by(thread_id=view.id, topic_id=topic_id, post=post_id)
    post = view.session.scalar(its) if (topic_id + post_id).isprintable() else None
    if post is None or post.erased:
        raise NotFound("This game has no such post.")
    before = post.prose if post.answered is None else post.answered
    return EditedPost(post, passages(story_of(before), "" if post.gone else story_of(post.prose)))


def passages(before: str, after: str) -> list[Passage]:
    """Part two texts into what they share and what differs.

    >>> passages("He ascends the stair.", "He descends the stair.")[1]
    Passage(before='ascends ', after='descends ')
    """
    old, new = (re.findall(r"\S+\s*", text) for text in (before, after))
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    middle = [(was, now)]
    if max(len(was), len(now)) <= _MOST_COMPARED:
        steps = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
        middle = [(was[i:j], now[k:m]) for _, i, j, k, m in steps]
    start, end = old[:head], old[len(old) - tail :]
    return [Passage("".join(a), "".join(b)) for a, b in ((start, start), *middle, (end, end))]


def _shared(old: list[str], new: list[str]) -> int:
    most = min(len(old), len(new))
    return next((n for n in range(most) if old[n] != new[n]), most)
