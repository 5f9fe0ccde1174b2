"""From whatever a board served or a narrator pasted to a page of posts."""

from collections.abc import Sequence

from pbp.posts.decoding import text_of
from pbp.posts.engine import BUILT_IN, Engine
from pbp.posts.feeds import is_feed, read_feed
from pbp.posts.html_pages import read_html
from pbp.posts.json_pages import read_json
from pbp.posts.nesting import Tangled
from pbp.posts.page import Page, Post

__all__ = ["BUILT_IN", "Engine", "read_page"]


def read_page(
    source: str | bytes,
    *,
    url: str = "",
    content_type: str = "",
    engines: Sequence[Engine] = BUILT_IN,
) -> Page:
    """The posts of a page, a feed or a JSON answer. Anything else is one post, with no engine.

    `url` is where it was read, after any redirects. Engines are tried in order. Raises `TooMuch`.
    """
    text = text_of(source, content_type)
    start = text.lstrip()
    page = None
    try:
        if start.startswith("{"):
            page = read_json(start, url, engines)
        elif start.startswith("<") and is_feed(start):
            page = read_feed(start, url, engines)
        # Tags further down in plain text are what somebody typed.
        elif start.startswith("<"):
            page = read_html(text, url, engines)
    except Tangled:
        pass
    if page and page.engine:
        return page
    return Page((Post(text),), obstacle=page.obstacle if page else "")
