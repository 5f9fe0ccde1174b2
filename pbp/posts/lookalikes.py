"""People's words that a reader could take for a result, or for the start of another line.

Replays depend on what is found here, so any change needs a new version of the rules.
"""

import re
from collections.abc import Iterable
from unicodedata import category, digit, normalize

from pbp.posts.words import fold

_LATIN = str.maketrans(
    "авсԁеһніјкӏморԛгѕтуԝхαβεηικνορτυχɡıł", "abcdehhijklmopqrstywxabenikvoptuxgil"
)
_NUMBER = r"(?:-?\d+|no|zero|one|two|three|four|five|six|seven|eight|nine|ten)"
_DICE = r"\d* ?d ?(?:\d+|f\b|%)"
_TOKENS = r"(?:success(?:es)?|complications?|stress)"
# A result ends its clause, or goes on to its purpose. “Total 3 cars” does neither.
_ENDS = r"\b(?! (?!to\b|for\b|on call\b)[a-z])"
_RESULT = re.compile(
    "|".join(
        [
            rf"\b{_DICE}\S*(?: ?[-+] ?\S+)* as:? -?\d",
            rf"\btotal ?[:=]? ?-?\d+{_ENDS}",
            rf"[^\w\s] ?-?\d+ success(?:es)?{_ENDS}",
            rf"\b(?:drew|rolled|holds) (?:{_NUMBER} ?{_TOKENS}|{_DICE})",
            rf"\b{_NUMBER} ?success(?:es)?,? (?:and|&) {_NUMBER} ?{_TOKENS}",
            r"\bfrom \d+ (?:and \d+ random )?against \d",
            r"\bgreen(?: \d)+ against purple \d",
            r"\bnow at \d+ (?:physical|mental|social)\b",
            r"\b(?:spent|risked|struck) (?:draw|risk|roll) \d",
            r"[^\w\s] ?the test (?:succeeds|fails)\b",
        ]
    )
)


def reads_as_result(text: str) -> bool:
    """
    >>> reads_as_result("luck; 1d20 as 20, total 20"), reads_as_result("get 2 successes or more")
    (True, False)
    """
    return _RESULT.search(_skeleton(text)) is not None


def disarmed(text: str, labels: Iterable[str]) -> str:
    """The words as a line may carry them. A semicolon parts results, and a label begins a line.

    >>> disarmed("luck; Spend 4: all of it", ["Spend"])
    'luck, Spend 4, all of it'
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
