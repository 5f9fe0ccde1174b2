"""What a reader sees of a post: its text, where its quotes are, and how each part looks."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from unicodedata import normalize

from pbp.markup.styles import Look
from pbp.wording.cleaning import INVISIBLE, TYPED

# Control characters stand in the text for what is not text.
LINK_END, QUOTE_IN, QUOTE_OUT, QUOTED_LINE, REVERSED = "\x01\x02\x03\x04\x05"

_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_QUOTE = re.compile(f"{QUOTE_IN}[^{QUOTE_OUT}]*+{QUOTE_OUT}?|{QUOTED_LINE}[^\n{QUOTE_IN}]*+")


@dataclass(frozen=True)
class Target:
    address: str
    is_picture: bool = False


@dataclass(frozen=True)
class Visible:
    text: str
    # One for each LINK_END in the text, in order.
    targets: list[Target] = field(default_factory=list)
    # Without markup, a quote cannot be told from its author's own words.
    has_markup: bool = False
    # Each look holds from its place in the text to the next.
    places: list[int] = field(default_factory=lambda: [0])
    looks: list[Look] = field(default_factory=lambda: [Look.PLAIN])

    @cached_property
    def quotes(self) -> list[tuple[int, int]]:
        return [quote.span() for quote in _QUOTE.finditer(self.text)]

    def is_quoted(self, start: int, end: int) -> bool:
        """Whether any of this stretch is in a quote."""
        before = bisect_left(self.quotes, (end, 0))
        return before > 0 and self.quotes[before - 1][1] > start

    def looks_of(self, start: int, end: int) -> list[Look]:
        return self.looks[bisect_right(self.places, start) - 1 : bisect_left(self.places, end)]

    def end_of_look(self, at: int) -> int:
        following = bisect_right(self.places, at)
        return self.places[following] if following < len(self.places) else len(self.text)

    def stretches(self, *looks: Look) -> list[tuple[int, int]]:
        runs = zip(self.places, [*self.places[1:], len(self.text)], self.looks, strict=True)
        return [(start, end) for start, end, look in runs if look in looks]


def tidy(text: str) -> str:
    """Text without what no reader notices."""
    if not text.isascii():
        text = INVISIBLE.sub("", text.replace("\u202e", REVERSED))
        text = normalize("NFKC", text).translate(TYPED)
    return _SPACES.sub(" ", text)


def on_one_line(text: str) -> str:
    words = " ".join(text.split())
    return (
        words if words.isprintable() else " ".join("".join(filter(str.isprintable, words)).split())
    )
