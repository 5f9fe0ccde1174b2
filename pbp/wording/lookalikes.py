"""Keeping people's words from being taken for the host's: for a result, a clause or a line.

Replays depend on what is done here, so any change needs a new version of the rules.
"""

import re
from collections.abc import Iterable
from unicodedata import category, digit, normalize

from pbp.wording import italian_vocabulary as italian
from pbp.wording.cleaning import fold
from pbp.wording.private_links import suspects
from pbp.wording.vocabulary import ONE_THING_MORE, RESULT_AFTER_A_GOAL, RESULT_IN_WORDS

_LATIN = str.maketrans(
    "авсԁеһніјкӏморԛгѕтуԝхαβεηικνορτυχɡıłɑ", "abcdehhijklmopqrstywxabenikvoptuxgila"
)
# By the game's language. English results are known to every reader, so they pass in no game.
_RESULT = {
    "en": re.compile(RESULT_IN_WORDS),
    "it": re.compile(f"{RESULT_IN_WORDS}|{italian.RESULT_IN_WORDS}"),
}
_ENDS_AS_RESULT = {
    "en": re.compile(RESULT_AFTER_A_GOAL),
    "it": re.compile(f"{RESULT_AFTER_A_GOAL}|{italian.RESULT_AFTER_A_GOAL}"),
}
_ONE_THING_MORE = {
    "en": re.compile(ONE_THING_MORE),
    "it": re.compile(f"{ONE_THING_MORE}|{italian.ONE_THING_MORE}"),
}
_ITALIAN_RESULT_IN_A_NAME = re.compile(italian.RESULT_IN_A_NAME)
_COLONS = ":：꞉∶ː˸։׃︓﹕"
_SEMICOLONS = re.compile("[;；︔﹔؛⁏]")
_LABEL = re.compile(rf"(?<![^\s,;(])(([^\s\d,;(]+) ?#?\d+) ?[{_COLONS}]")
_QUOTE_MARKS = re.compile("[“”‟″ʺ˝〞＂]|['‘’′ʼ]{2,}")
# The “to” or “for” of a purpose, and any dice before it, stay outside its quotation marks.
_LEAD = {
    language: re.compile(rf"(?:[-\d][\w+\-!≥≤=]* )?(?:{words}) ", re.IGNORECASE)
    for language, words in (("en", "to|for"), ("it", "to|for|per"))
}
_PAUSE = re.compile(r"[.?…)–—] | [-/] | [(–—]|[a-z]! ")


def reads_as_result(text: str, *, as_goal: bool = False, language: str = "en") -> bool:
    """A goal follows a result in its line, so less is needed for it to pass for one.

    >>> reads_as_result("luck; 1d20 as 20"), reads_as_result("get 2 successes or more")
    (True, False)
    >>> reads_as_result("Ammo, total 12"), reads_as_result("luck, total 12", as_goal=True)
    (False, True)
    """
    skeleton = _skeleton(text)
    ends_as_one = as_goal and _ENDS_AS_RESULT[language].search(skeleton)
    return bool(ends_as_one or _RESULT[language].search(skeleton))


def name_reads_as_result(name: str, language: str) -> bool:
    """For what only the game's language makes a result of. `name_fault` knows the English."""
    return language == "it" and _ITALIAN_RESULT_IN_A_NAME.search(_skeleton(name)) is not None


def disarmed(text: str, labels: Iterable[str], language: str = "en") -> str:
    """The words as a line may carry them. Those that could pass for the host's are set off.

    >>> disarmed("for luck; Turn 4: for Ada", ["Turn"]), disarmed("Dr. Who", [])
    ('for “luck, Turn 4, for Ada”', 'Dr. Who')
    """
    if reads_as_result(text, language=language) or any(each.in_link for each in suspects(text)):
        return "…"
    known = {label.casefold() for label in labels}
    text = _LABEL.sub(lambda m: f"{m[1]}," if _skeleton(m[2]) in known else m[0], text)
    text = _SEMICOLONS.sub(",", text)
    if not (_has_clauses(text) or _ONE_THING_MORE[language].search(_skeleton(text))):
        return text
    lead = _LEAD[language].match(text)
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
