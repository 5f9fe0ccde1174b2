"""Keeping people's words from being taken for the host's: for a result, a clause or a line.

Replays depend on what is done here, so any change needs a new version of the rules.
"""

import re
from collections.abc import Iterable
from unicodedata import category, digit, normalize

from pbp.posts.private_links import suspects
from pbp.posts.vocabulary import RESULT_AFTER_A_GOAL, RESULT_IN_WORDS
from pbp.posts.words import fold

_LATIN = str.maketrans(
    "авсԁеһніјкӏморԛгѕтуԝхαβεηικνορτυχɡıłɑ", "abcdehhijklmopqrstywxabenikvoptuxgila"
)
_RESULT = re.compile(RESULT_IN_WORDS)
_ENDS_AS_RESULT = re.compile(RESULT_AFTER_A_GOAL)
_COLONS = ":：꞉∶ː˸։׃︓﹕"
_SEMICOLONS = re.compile("[;；︔﹔؛⁏]")
_LABEL = re.compile(rf"(?<![^\s,;(])(([^\s\d,;(]+) ?#?\d+) ?[{_COLONS}]")
_QUOTE_MARKS = re.compile("[“”‟″ʺ˝〞＂]|['‘’′ʼ]{2,}")
# The “to” or “for” of a purpose, and any dice before it, stay outside its quotation marks.
_LEAD = re.compile(r"(?:[-\d][\w+\-!≥≤=]* )?(?:to|for) ", re.IGNORECASE)
_PAUSE = re.compile(r"[.?…)–—] | [-/] | [(–—]|[a-z]! ")


def reads_as_result(text: str, *, as_goal: bool = False) -> bool:
    """A goal follows a result in its line, so less is needed for it to pass for one.

    >>> reads_as_result("luck; 1d20 as 20"), reads_as_result("get 2 successes or more")
    (True, False)
    >>> reads_as_result("Ammo, total 12"), reads_as_result("luck, total 12", as_goal=True)
    (False, True)
    """
    skeleton = _skeleton(text)
    return bool(_RESULT.search(skeleton) or (as_goal and _ENDS_AS_RESULT.search(skeleton)))


def disarmed(text: str, labels: Iterable[str]) -> str:
    """The words as a line may carry them. If they have clauses of their own, they are set off.

    >>> disarmed("for luck; Turn 4: for Ada", ["Turn"]), disarmed("Dr. Who", [])
    ('for “luck, Turn 4, for Ada”', 'Dr. Who')
    """
    if reads_as_result(text) or any(suspect.in_link for suspect in suspects(text)):
        return "…"
    known = {label.casefold() for label in labels}
    text = _LABEL.sub(lambda m: f"{m[1]}," if _skeleton(m[2]) in known else m[0], text)
    text = _SEMICOLONS.sub(",", text)
    if not _has_clauses(text):
        return text
    lead = _LEAD.match(text)
    return lead[0] + set_off(text[lead.end() :]) if lead else set_off(text)


def set_off(text: str) -> str:
    """In quotation marks, which nothing within can seem to close."""
    if text.endswith("”") and text.count("“") == 1:
        text = text.replace("“", "")[:-1]
    return "“" + _QUOTE_MARKS.sub("'", text) + "”" if text else ""


def _has_clauses(text: str) -> bool:
    words = re.sub(r"(?<=\d):(?=\d\d)", "", text)
    parting = (
        mark in f",‚¸ˏꓹ{_COLONS}" or (mark > "ÿ" and mark != "…" and category(mark) == "Po")
        for mark in words
    )
    return any(parting) or (len(words.split()) > 3 and _PAUSE.search(words) is not None)


def _skeleton(text: str) -> str:
    """The text as the eye takes it: with no accents, and look-alike letters and digits as ASCII."""
    if text.isascii():
        return fold(text)
    bare = (each for each in normalize("NFKD", fold(text)) if category(each) != "Mn")
    return "".join(str(digit(each)) if each.isdigit() else each for each in bare).translate(_LATIN)
