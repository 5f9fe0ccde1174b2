"""People's words that a reader could take for a result, or for the start of another line.

Replays depend on what is found here, so any change needs a new version of the rules.
"""

import re
from collections.abc import Iterable
from unicodedata import category, digit, normalize

from pbp.posts.vocabulary import RESULT_IN_WORDS
from pbp.posts.words import fold

_LATIN = str.maketrans(
    "авсԁеһніјкӏморԛгѕтуԝхαβεηικνορτυχɡıł", "abcdehhijklmopqrstywxabenikvoptuxgil"
)
_RESULT = re.compile(RESULT_IN_WORDS)


def reads_as_result(text: str) -> bool:
    """
    >>> reads_as_result("luck; 1d20 as 20, total 20"), reads_as_result("get 2 successes or more")
    (True, False)
    """
    return _RESULT.search(_skeleton(text)) is not None


def disarmed(text: str, labels: Iterable[str]) -> str:
    """The words as a line may carry them. A semicolon parts results, and a label begins a line.

    >>> disarmed("luck; Turn 4: for Ada", ["Turn"])
    'luck, Turn 4, for Ada'
    """
    if reads_as_result(text):
        return "…"
    known = {label.casefold() for label in labels}

    def unlabelled(match: re.Match[str]) -> str:
        return f"{match[1]}," if _skeleton(match[2]) in known else match[0]

    text = re.sub(r"(?<![^\s,;(])(([^\s\d,;(]+) ?\d+) ?[:：꞉∶ː˸։׃︓﹕]", unlabelled, text)
    return re.sub("[;；︔﹔؛]", ",", text)


def _skeleton(text: str) -> str:
    """The text as the eye takes it: with no accents, and look-alike letters and digits as ASCII."""
    if text.isascii():
        return fold(text)
    bare = (each for each in normalize("NFKD", fold(text)) if category(each) != "Mn")
    return "".join(str(digit(each)) if each.isdigit() else each for each in bare).translate(_LATIN)
