"""Honest copies of a line that are not the whole line: censored, cut short, or retold."""

import re

from pbp.check.lines import in_goal, line_end, marks, runs_on
from pbp.check.statements import contradicts
from pbp.markup.visible import tidy
from pbp.wording.italian_vocabulary import COMMENTING
from pbp.wording.vocabulary import OUTCOME

_WORD = re.compile(r"[^\W_]+")
_LEFT_OUT = re.compile(r"[\[(<]?(?:\.{2,}|\bsnip(?:ped)?\b)[\])>]?", re.IGNORECASE)
_OUTCOME = re.compile(OUTCOME)
_COMMENT = re.compile(rf'[.!?"(]| - |,? (?:so|but|which|and|then|because|{COMMENTING}) (?!\d)')
_MOST_TRIES = 12


def censored_end(line: str, text: str, start: int, limit: int) -> int | None:
    """Where the line ends, if the text shows it with one word of its goal swapped for another."""
    line, limit = tidy(line), min(limit, start + 3 * len(line) + 200)
    posted = list(_WORD.finditer(text, start, limit))
    pairs = enumerate(zip(_WORD.finditer(line), posted, strict=False))
    at, word = next(
        ((n, a) for n, (a, b) in pairs if a[0].casefold() != b[0].casefold()), (0, None)
    )
    if word is None or not (word[0].isalpha() and in_goal(line, word.start())):
        return None
    # A quote that stops one word short is not finished by the first word after it.
    if at < len(posted) and "\x03" in text[start : posted[at].start()]:
        return None
    for count in (1, 2):
        others = [each[0] for each in posted[at : at + count]]
        swap = " ".join(others)
        if not "".join(others).isalpha() or {word[0].lower(), "proof"} & set(swap.lower().split()):
            return None
        swapped = line[: word.start()] + re.sub(rf"\b{word[0]}\b", swap, line[word.start() :])
        end = line_end(swapped, text, start, limit)
        if end is not None and not (end < limit and runs_on(text, end)):
            return end
    return None


def is_excerpt(line: str, words: str) -> bool:
    """Whether the words are the line's beginning, perhaps with more of it after an ellipsis.

    >>> is_excerpt("Roll 4: Bo rolled 1d6 as 3, total 3, for luck", "Roll 4: Bo […] total 3")
    True
    """
    signed, at = _spelled(tidy(line)), 0
    for number, part in enumerate(_LEFT_OUT.split(tidy(words))):
        found = signed.find(_spelled(part), at)
        if found < 0 or (found and not number):
            return False
        at = found + len(_spelled(part))
    return True


def is_marked_as_cut(words: str) -> bool:
    return _LEFT_OUT.search(words) is not None


def has_outcome(line: str, words: str) -> bool:
    """Whether a line's beginning goes on far enough to tell all of how things came out."""
    line = tidy(line)
    ends = [found.end() for found in _OUTCOME.finditer(line) if not in_goal(line, found.start())]
    return len(marks(words)) >= len(marks(line[: max(ends, default=0)]))


def retold_end(line: str, words: str) -> int | None:
    """Where the words leave a line, if they give its whole outcome and go on to talk of it."""
    if not _OUTCOME.search(line):
        return None
    for _, cut in zip(range(_MOST_TRIES), _COMMENT.finditer(words), strict=False):
        told, rest = words[: cut.start()], words[cut.start() :]
        if is_excerpt(line, told) and has_outcome(line, told) and not contradicts(rest, [line]):
            return cut.start()
    return None


def _spelled(text: str) -> str:
    return "".join(f"({mark})" if mark[0].isdigit() else mark for mark in marks(text))
