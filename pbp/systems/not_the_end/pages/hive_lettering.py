"""Fitting a name into a hexagon: in lines of whole words, at the largest size that has room."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

# In the units of the hive's picture, where a hexagon is 88 wide and 76 high.
_WIDEST = 83
_NARROWING = 44 / 38
# A checkbox stands above the name, and a token may stand below it.
_TALLEST = 45
_LEADING = 1.1
_SIZES = [half / 2 for half in range(26, 5, -1)]
# In ems. A word of some eighteen letters is the longest that can be read in one piece.
_LONGEST_WORD = 10.5


@dataclass(frozen=True)
class Lettering:
    """A name broken into lines, with the font size at which they fit a hexagon."""

    size: float
    # Each with the height of its baseline, from the centre.
    lines: tuple[tuple[str, float], ...]


def lettered(name: str) -> Lettering:
    """
    >>> [text for text, _ in lettered("Cacciatore di taglie").lines]
    ['Cacciatore', 'di taglie']
    """
    words = [piece for word in re.findall(r"\S+?(?:-|\s+|$)|\S", name) for piece in _pieces(word)]
    tries = ((size, n) for size in _SIZES for n in range(1, int(_TALLEST / size / _LEADING) + 1))
    fits = (found for size, lines in tries if (found := _fitted(words, size, lines)))
    return next(fits, Lettering(_SIZES[-1], ((name, 0),)))


def _fitted(words: list[str], size: float, count: int) -> Lettering | None:
    """Set the words on so many lines at this size, or give None if they do not fit."""
    left, lines = list(words), []
    for line in range(count):
        middle = (line - (count - 1) / 2) * size * _LEADING
        room, text = _WIDEST - _NARROWING * (abs(middle) + 0.4 * size), ""
        while left and _ems((text + left[0]).strip()) * size <= room:
            text += left.pop(0)
        if not text:
            return None
        lines.append((text.strip(), round(middle + 0.35 * size, 1)))
    return None if left else Lettering(size, tuple(lines))


def _pieces(word: str) -> Iterator[str]:
    """Break up a word that is far too long, or is in a wide script that has no spaces."""
    if _ems(word.strip()) <= (5 if any(map(_is_wide, word)) else _LONGEST_WORD):
        yield word
        return
    middle = len(word) // 2
    yield from _pieces(word[:middle] + ("" if _is_wide(word[middle]) else "-"))
    yield from _pieces(word[middle:])


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def _ems(text: str) -> float:
    """Estimate a text's width in ems, a little above that in the widest of the usual fonts."""
    return sum(map(_em, text))


def _em(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if _is_wide(letter):
        return 1.2
    if letter in "mwMW@%&æœÆŒжшщюыфмЖШЩЮЫФМ":
        return 1
    if letter in "iljI'.,:;! ":
        return 0.31
    return 0.41 if letter in "frt-" else 0.77 if letter.isupper() else 0.63
