"""The words that say what a roll is for."""

import re
from collections.abc import Iterable

from pbp.posts.words import fold
from pbp.systems.dice.notation import Expression
from pbp.table import Malformed

_AMOUNT = r"(?:\d+|(?:one|two|three|four|five|six|seven|eight|nine|ten)\b\W*$)"
_UNROLLED = re.compile(
    rf"(?<!\w)(?:\d*[dw]\d+|\d*d%|\d+df\b|\d+ d ?\d+)|(?:[+±]|\bplus|\bminus) ?{_AMOUNT}"
    r"|(?<!\w)-\d+|(?:(?<=[^\d] )- \d+|(?<=[a-z]{3})-\d)\W*$|(?:×|÷|\bx) ?\d+\b|(?<= )/ ?\d+\W*$"
)
_STARRED = re.compile(r"[^*]*(\* ?\d+)\b[^*]*")
_EDGE = re.compile(r"(?:\b(?:with|at) |\bw/ ?|\()(?:dis)?advantage\b|\b(?:dis)?adv\b|\bdis\W*$")
_SELECTION = re.compile(r"\b(?:[kd][hl]\d+|(?:keep|drop) (?:the )?(?:high|low)est(?: \d+)?)\W*$")
_FILLERS = frozenset(
    ["a", "an", "and", "at", "check", "for", "my", "of", "on", "roll", "test", "the", "to", "your"]
)


def unrolled(purpose: str, expressions: Iterable[Expression]) -> str:
    """Any dice, bonus or advantage that the words name, and that a line would seem to have used.

    >>> unrolled("for Stealth +5", []), unrolled("to fix R2D2 on levels 3-5", [])
    ('+5', '')
    """
    words = fold(purpose)
    found = _UNROLLED.search(words)
    dice = [dice for each in expressions for dice in each.dice]
    if dice and not any(each.selection for each in dice):
        found = found or _SELECTION.search(words)
        if any(each.sides == 20 for each in dice) or sum(each.count for each in dice) == 1:
            found = found or _EDGE.search(words)
    return found[0].strip(" (") if found else ""


def require_all_rolled(purpose: str, expressions: Iterable[Expression]) -> None:
    if found := unrolled(purpose, expressions):
        raise _not_rolled(found)


def require_no_multiplier(typed: str) -> None:
    """For words as they were typed, since cleaning takes a star for markup and drops it."""
    if found := _STARRED.fullmatch(typed):
        raise _not_rolled(found[1])


def _not_rolled(found: str) -> Malformed:
    return Malformed(
        "“{found}” stands among the words, where it would not be rolled. Put it with the dice, "
        "as in d20+5 adv to hit, 2d6 for damage. Or say it another way.",
        found=found[:20],
    )


def gist(purpose: str) -> frozenset[str]:
    """The words by which one purpose is told from another.

    >>> gist("for my Perception check") == gist("perception")
    True
    """
    return frozenset(re.findall(r"\w+", fold(purpose))) - _FILLERS
