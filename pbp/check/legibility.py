"""Whether a line that is there can be read."""

import re
from typing import Literal

from pbp.markup.styles import Look
from pbp.markup.visible import Visible

# Of a line that is "faint", the board's colours decide whether any of it can be read.
Legibility = Literal["clear", "faint", "pale", "partly", "unreadable"]

_DOUBTFUL = {Look.FOLDED, Look.SMALL, Look.DARK, Look.PALE}
_MARK = re.compile(r"[^\s*_]")


def legibility(page: Visible, start: int, body: int, end: int) -> Legibility:
    """`body` is where its label ends. A line that looks the same throughout sets no part aside."""
    whole = set(page.looks_of(start, end))
    if Look.UNREADABLE in whole:
        return "unreadable" if len(whole) == 1 else "partly"
    first = _MARK.search(page.text, body, end)
    own, *rest = page.looks_of(first.start() if first else start, end)
    if (_DOUBTFUL - {own}).intersection(rest) or (own in _DOUBTFUL and Look.PLAIN in rest):
        return "partly"
    if own == Look.PALE:
        return "pale"
    return "faint" if own in (Look.SMALL, Look.DARK) else "clear"
