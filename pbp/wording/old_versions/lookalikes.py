"""How rules 2 kept people's words from being taken for a result, a clause or a line.

Later rules put all such words in quotation marks, and need none of this.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from unicodedata import category, digit, normalize

from pbp.locales import ENGLISH
from pbp.wording.cleaning import fold
from pbp.wording.private_links import suspects

_LATIN = str.maketrans(
    "авсԁеһніјкӏморԛгѕтуԝхαβεηικνορτυχɡıłɑ", "abcdehhijklmopqrstywxabenikvoptuxgila"
)
_COLONS = ":：꞉∶ː˸։׃︓﹕"
_SEMICOLONS = re.compile("[;；︔﹔؛⁏]")
_LABEL = re.compile(rf"(?<![^\s,;(])(([^\s\d,;(]+) ?#?\d+) ?[{_COLONS}]")
_QUOTE_MARKS = re.compile("[“”‟″ʺ˝〞＂]|['‘’′ʼ]{2,}")
_PAUSE = re.compile(r"[.?…)–—] | [-/] | [(–—]|[a-z]! ")


@cache
def _pattern(name: str, language: str) -> str:
    known = tomllib.loads((files(__package__) / "lookalikes.toml").read_text("utf-8"))
    codes = dict.fromkeys((ENGLISH, language))
    return "|".join(each for code in codes for each in known.get(code, {}).get(name, ()))


def was_refused_as_a_goal(text: str) -> bool:
    """Whether rules 2 refused these words in a game of any language, for reading as a result.

    >>> was_refused_as_a_goal("luck, total 12"), was_refused_as_a_goal("get 2 successes or more")
    (True, False)
    """
    return _has("result", text, ENGLISH) or _has("result_after_a_goal", text, ENGLISH)


def _has(name: str, text: str, language: str) -> bool:
    return re.search(_pattern(name, language), _skeleton(text)) is not None


def disarmed(text: str, labels: Iterable[str], language: str = ENGLISH) -> str:
    """Change a person's words as rules 2 did, so that they could not pass for a result.

    >>> disarmed("for luck; Turn 4: for Ada", ["Turn"]), disarmed("Dr. Who", [])
    ('for “luck, Turn 4, for Ada”', 'Dr. Who')
    """
    if _has("result", text, language) or any(each.in_link for each in suspects(text)):
        return "…"
    known = {label.casefold() for label in labels}
    text = _LABEL.sub(lambda m: f"{m[1]}," if _skeleton(m[2]) in known else m[0], text)
    text = _SEMICOLONS.sub(",", text)
    if not (_has_clauses(text) or _has("one_thing_more", text, language)):
        return text
    # The “to” or “for” of a purpose, and any dice before it, stay outside its quotation marks.
    lead = re.match(rf"(?i)(?:[-\d][\w+\-!≥≤=]* )?(?:{_pattern('lead', language)}) ", text)
    return lead[0] + set_off(text[lead.end() :]) if lead else set_off(text)


def set_off(text: str) -> str:
    """Put words in quotation marks, which nothing within can seem to close."""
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
    """Reduce a text to how it looks: no accents, and look-alike letters and digits as ASCII."""
    if text.isascii():
        return fold(text)
    bare = (each for each in normalize("NFKD", fold(text)) if category(each) != "Mn")
    return "".join(str(digit(each)) if each.isdigit() else each for each in bare).translate(_LATIN)
