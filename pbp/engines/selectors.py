"""Picking values out of HTML or JSON, by the selectors in an engine's description."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from selectolax.lexbor import LexborNode

_PICK = re.compile(r"(.*?)(?:(?:^| )@([\w:-]+))?(?: /(.+)/)?", re.DOTALL)
# Longer than any name or address, and short enough to run a pattern over.
_LONGEST = 1000
_Reader = Callable[[LexborNode], str]


@dataclass(frozen=True)
class Pick:
    """Where to find a value: a CSS selector or JSON path, then any `@attribute` or `/regex/`."""

    where: str
    attribute: str = ""
    pattern: re.Pattern[str] | None = None

    @classmethod
    def parse(cls, text: str) -> "Pick":
        parts = _PICK.fullmatch(text.strip())
        assert parts
        return cls(parts[1], parts[2] or "", re.compile(parts[3]) if parts[3] else None)

    def values(self, source: object, text_of: _Reader = LexborNode.text) -> Iterator[str]:
        for text in self._texts(source, text_of):
            value = " ".join(text[:_LONGEST].split())
            if self.pattern:
                found = self.pattern.search(value)
                value = (found[found.lastindex or 0] or "") if found else ""
            if value:
                yield value

    def _texts(self, source: object, text_of: _Reader) -> Iterator[str]:
        if not isinstance(source, LexborNode):
            yield from (str(each) for each in at(source, self.where) if isinstance(each, str | int))
            return
        for node in source.css(self.where) if self.where else [source]:
            yield node.attributes.get(self.attribute) or "" if self.attribute else text_of(node)


Picks = tuple[Pick, ...]


def every(picks: Picks, source: object) -> Iterator[str]:
    """Yield every value that these picks find, in their order."""
    return (value for pick in picks for value in pick.values(source))


def first(picks: Picks, source: object) -> str:
    """Give the first value that these picks find, or ""."""
    return next(every(picks, source), "")


def first_line(picks: Picks, source: object) -> str:
    """Give the first value, reading an element only up to a line break, where a name ends."""
    return next((value for pick in picks for value in pick.values(source, _up_to_a_break)), "")


def _up_to_a_break(node: LexborNode) -> str:
    text = ""
    for each in node.traverse(include_text=True) if node.css_first("br") else ():
        if each.tag == "br" and text.strip():
            return text
        text += each.text_content or ""
    return node.text()


def at(data: object, path: str) -> list[object]:
    """Follow a dotted path through JSON, going into each item of any list on the way.

    >>> at({"posts": [{"id": 4}, {"id": 5}, {}]}, "posts.id")
    [4, 5]
    """
    found = [data]
    for key in path.split("."):
        values = [each[key] for each in found if isinstance(each, dict) and key in each]
        found = [item for each in values for item in (each if isinstance(each, list) else [each])]
    return found


def numbers(texts: Iterable[str]) -> list[int]:
    """Read those texts that are whole numbers, with or without marks between thousands."""
    plain = (text.replace(",", "").replace(".", "").replace(" ", "") for text in texts)
    return [int(text) for text in plain if text.isdecimal() and len(text) < 10]


def seconds(text: str) -> int | None:
    """Read Unix seconds from seconds, milliseconds, or an ISO time that names its zone."""
    if text.isdecimal():
        return int(text) // (1000 if len(text) > 11 else 1) if len(text) < 15 else None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return int(moment.timestamp()) if moment.tzinfo else None
