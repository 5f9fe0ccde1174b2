"""Cutting a post's body down to what its author wrote, and the tree tools that this needs."""

import html
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from pbp.engines.engine import Bodies
from pbp.markup.safe_html import parsed

# The parser lets no NUL through, so these cannot come from a post.
_QUOTE_IN, _QUOTE_OUT, _LINK_IN, _LINK_OUT = "\0q", "\0Q", "\0a", "\0A"


def fragment(source: str) -> LexborNode:
    """Parse a piece of HTML into an element that holds it."""
    body = parsed(f"<!DOCTYPE html><body>{source}").last_child
    assert body
    return body


def inside(node: LexborNode, selector: str) -> list[LexborNode]:
    """Find the matching elements below this one, in the page's order."""
    found = {each.mem_id: each for each in node.css(selector)} if selector else {}
    found.pop(node.mem_id, None)
    return list(found.values())


def drop(node: LexborNode, selector: str) -> None:
    """Remove the matching elements below this one."""
    for each in reversed(inside(node, selector)):
        each.decompose()


def cleaned(body: LexborNode, rules: Bodies) -> str:
    """Give a body's HTML without the engine's clutter, and with plain quotes and links."""
    drop(body, rules.remove)
    links = []
    for preview in reversed(inside(body, rules.previews)):
        links.append(html.escape(_previewed(preview)))
        preview.replace_with(f"{_LINK_IN}{len(links) - 1}{_LINK_OUT}")
    start, *rest = with_quotes(body, inside(body, rules.quotes)).split(_LINK_IN)
    for piece in rest:
        index, _, after = piece.partition(_LINK_OUT)
        link = links[int(index)]
        start += f'<p><a href="{link}">{link}</a></p>{after}' if link else after
    return start.strip()


def with_quotes(body: LexborNode, quotes: Iterable[LexborNode]) -> str:
    """Give a body's HTML with a plain quote around each of these."""
    for quote in quotes:
        quote.insert_before(_QUOTE_IN)
        quote.insert_after(_QUOTE_OUT)
    text = (body.inner_html or "").replace(_QUOTE_IN, "<blockquote>")
    return text.replace(_QUOTE_OUT, "</blockquote>")


def _previewed(preview: LexborNode) -> str:
    """Recover the URL that the board turned into this link preview."""
    named = preview.attributes
    link = preview.css_first("a[href]")
    address = named.get("data-onebox-src") or named.get("data-url")
    return address or (link.attributes["href"] if link else "") or ""
