"""Parsing HTML, unless it is so tangled that the parser would take minutes or gigabytes.

An HTML5 parser looks through every open element at each tag, compares each of a tag's attributes
with the others, and copies each unclosed `<b>` or `<a>` into every later paragraph. These costs
are estimated first, in one pass.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MAX_TAGS = 60_000
MAX_DEPTH = 1000
_MAX_WORK = 50_000_000
_ELEMENT_SIZE = 100

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
_VOID |= {"source", "track", "wbr"}
_END_OPTIONAL = {"p", "li", "dd", "dt", "td", "th", "tr", "tbody", "option"}
_COPIED = {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong"}
_COPIED |= {"tt", "u"}


class Tangled(Exception):
    """Raised for HTML that is too large or too deeply nested to parse safely."""


def parsed(html: str) -> "LexborNode":
    """Parse a page or a fragment, and give its `html` element. Raises `Tangled`."""
    from selectolax.lexbor import LexborHTMLParser  # Slow to load, and most posts are not HTML.

    check_nesting(html)
    root = LexborHTMLParser(html).root
    assert root
    return root


def check_nesting(html: str) -> None:
    """Raise `Tangled` if parsing this HTML would cost too much."""
    if html.count("<") > MAX_TAGS:
        raise Tangled
    names: list[str] = []
    # For each depth, the size of the open elements that the parser may copy.
    sizes, work = [0], 0
    for name, tag in _tags(html, names):
        if name[0] == "/":
            while names and names[-1] != name[1:] and names[-1] in _END_OPTIONAL:
                del names[-1], sizes[-1]
            if names and names[-1] == name[1:]:
                del names[-1], sizes[-1]
        elif name not in _VOID and not (name in _END_OPTIONAL and names[-1:] == [name]):
            names.append(name)
            sizes.append(sizes[-1] + (len(tag) + _ELEMENT_SIZE if name in _COPIED else 0))
        work += sizes[-1] + (_attributes(tag) ** 2 if len(tag) > _ELEMENT_SIZE else 0)
        if len(names) > MAX_DEPTH or work > _MAX_WORK:
            raise Tangled


def _attributes(tag: str) -> int:
    return len(" ".join(tag.split('"')[::2]).replace("/", " ").split())


def _tags(html: str, within: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each tag's name and text, skipping comments, scripts and quoted values."""
    until = ""
    for piece in html.split("<")[1:]:
        if until in ("-->", '"'):
            until = "" if until in piece else until
            continue
        if until and not piece.lower().startswith(until):
            continue
        tag, until = piece.partition(">")[0], ""
        if tag.startswith("!--"):
            until = "" if "-->" in piece else "-->"
        elif tag.removeprefix("/")[:1].isalpha():
            name = tag.split(None, 1)[0].rstrip("/").lower()
            drawing = (tag[-1] == "/" or name in ("script", "style")) and "svg" in within
            if name in ("script", "style") and not drawing:
                until = f"/{name}"
            elif piece.count('"') % 2 and tag.count('"') % 2:
                until = '"'
            if not (drawing and tag[-1] == "/") or name in _COPIED or name == "div":
                yield name, piece if tag.count('"') % 2 else tag
