"""Where a value stands in a page or a JSON answer, as an engine's description says it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from selectolax.lexbor import LexborNode

_PICK = re.compile(r"(.*?)(?:(?:^| )@([\w:-]+))?(?: /(.+)/)?", re.DOTALL)
# Longer than any name or address, and short enough to run a pattern over.
_LONGEST = 1000


@dataclass(frozen=True)
class Pick:
    """A CSS selector or a JSON path, then perhaps `@attribute`, then perhaps `/a (pattern)/`."""

    where: str
    attribute: str = ""
    pattern: re.Pattern[str] | None = None

    @classmethod
    def parse(cls, text: str) -> "Pick":
        parts = _PICK.fullmatch(text.strip())
        assert parts
        return cls(parts[1], parts[2] or "", re.compile(parts[3]) if parts[3] else None)

    def values(self, source: object) -> Iterator[str]:
        for text in self._texts(source):
            value = " ".join(text[:_LONGEST].split())
            if self.pattern:
                found = self.pattern.search(value)
                value = (found[found.lastindex or 0] or "") if found else ""
            if value:
                yield value

    def _texts(self, source: object) -> Iterator[str]:
        if not isinstance(source, LexborNode):
            yield from (str(each) for each in at(source, self.where) if isinstance(each, str | int))
            return
        for node in source.css(self.where) if self.where else [source]:
            yield node.attributes.get(self.attribute) or "" if self.attribute else node.text()


Picks = tuple[Pick, ...]


def every(picks: Picks, source: object) -> Iterator[str]:
    return (value for pick in picks for value in pick.values(source))


def first(picks: Picks, source: object) -> str:
    return next(every(picks, source), "")


def at(data: object, path: str) -> list[object]:
    """What a dotted path leads to in JSON. A list on the way stands for each of its items.

    >>> at({"posts": [{"id": 4}, {"id": 5}, {}]}, "posts.id")
    [4, 5]
    """
    found = [data]
    for key in path.split("."):
        values = [each[key] for each in found if isinstance(each, dict) and key in each]
        found = [item for each in values for item in (each if isinstance(each, list) else [each])]
    return found


def numbers(texts: Iterable[str]) -> list[int]:
    """The texts that are whole numbers, with or without marks between their thousands."""
    plain = (text.replace(",", "").replace(".", "").replace(" ", "") for text in texts)
    return [int(text) for text in plain if text.isdecimal() and len(text) < 10]


def seconds(text: str) -> int | None:
    """Unix seconds from seconds, milliseconds, or an ISO time that names its zone."""
    if text.isdecimal():
        return int(text) // (1000 if len(text) > 11 else 1) if len(text) < 15 else None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return int(moment.timestamp()) if moment.tzinfo else None
