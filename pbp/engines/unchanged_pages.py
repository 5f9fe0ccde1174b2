"""Telling, for far less than it costs to split a page, whether its posts are as before."""

import re
from collections.abc import Iterator
from hashlib import sha256

from selectolax.lexbor import LexborNode

from pbp.engines.engine import Engine, View
from pbp.engines.selectors import every, numbers
from pbp.markup.decoding import decode
from pbp.markup.safe_html import Tangled, parsed

# A board gives a guest who keeps no cookies a new session in every link, those in quotes too.
_SESSION = re.compile(r"=(?:(?<=sid=)[0-9a-f]{32}|(?<=PHPSESSID=)\w+)")


def of_bytes(body: bytes) -> str:
    return sha256(body).hexdigest()


def of_posts(body: bytes, content_type: str, engine: Engine) -> str:
    """Digest an HTML page's posts and its pager, without the clocks and counters around them.

    Give "" for any other page.
    """
    if not body[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return ""
    try:
        root = parsed(decode(body, content_type))
    except Tangled:
        return ""
    for view in engine.views:
        if view.format == "html" and view.body and (posts := root.css(view.post)):
            if not (view.pager or view.pages) or view.elements > 1:
                return ""  # Only splitting it finds its pager, or the whole of each post.
            told = "\0".join(_telling_parts(root, view, posts))
            return of_bytes(_SESSION.sub("", told).encode(errors="replace"))
    return ""


def _telling_parts(root: LexborNode, view: View, posts: list[LexborNode]) -> Iterator[str]:
    for post in posts:
        yield from every((*view.id, *view.skip), post)
        yield from (body.html or "" for body in post.css(view.body))
    yield from every((*view.title, *view.number, *view.pages), root)
    if pager := root.css(view.pager) if view.pager else []:
        yield from (link.text() for link in pager)
    else:
        # A theme may have another pager than the one that is described.
        yield from map(str, numbers(link.text().strip() for link in _links_around(root, posts)))


def _links_around(root: LexborNode, posts: list[LexborNode]) -> list[LexborNode]:
    within = {link.mem_id for post in posts for link in post.css("a[href]")}
    return [link for link in root.css("a[href]") if link.mem_id not in within]
