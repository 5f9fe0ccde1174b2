"""Checking and comparing the words that say what a roll is for."""

import re
from collections.abc import Iterable

from pbp.systems.dice.rules.expressions.notation import Expression
from pbp.table import Malformed
from pbp.table.names import unaccented
from pbp.wording.cleaning import clean, fold

# Longer words are refused for their length, and cleaning them would be slow.
_MOST_READ = 1000
_AMOUNT = r"(?:\d+|(?:one|two|three|four|five|six|seven|eight|nine|ten)\b\W*$)"
_UNROLLED = re.compile(
    rf"(?<!\w)(?:\d*[dw]\d+|\d*d%|\d+df\b|\d+ d ?\d+)|(?:[+±]|\bplus|\bminus) ?{_AMOUNT}"
    r"|(?<!\w)-\d+|(?:(?<=[^\d] )- \d+|(?<=[a-z]{3})-\d)\W*$|(?:×|÷|\bx) ?\d+\b|(?<= )/ ?\d+\W*$"
    r"|\b(?:bonus|penalty|mod|modifier)(?: of|:)? \d+\b(?! ?[a-z])"
)
_STARRED = re.compile(r"[^*]*(\* ?\d+)\b[^*]*")
_EDGE = re.compile(r"(?:\b(?:with|at) |\bw/ ?|\()(?:dis)?advantage\b|\b(?:dis)?adv\b|\bdis\W*$")
_SELECTION = re.compile(r"\b(?:[kd][hl]\d+|(?:keep|drop) (?:the )?(?:high|low)est(?: \d+)?)\W*$")
_FILLERS = frozenset(
    ["a", "an", "and", "at", "check", "for", "my", "of", "on", "roll", "test", "the", "to", "your"]
)
_FILLERS_IN_ITALIAN = _FILLERS | {
    *("per", "e", "ed", "di", "d", "del", "dello", "della", "dell", "su", "sul", "sulla", "sull"),
    *("il", "lo", "la", "l", "i", "gli", "le", "un", "uno", "una", "al", "allo", "alla", "all"),
    *("mio", "mia", "tuo", "tua", "prova", "tiro", "tirare"),
}
# These are held against words that have lost their accents.
_IN_LETTERS = "(?:uno|due|tre|quattro|cinque|sei|sette|otto|nove|dieci)"
_UNROLLED_IN_ITALIAN = re.compile(
    rf"(?:\+|\bpiu'?|(?<!\ba )\bmeno|\bdiviso(?: per)?) ?(?:\d+|{_IN_LETTERS}\b\W*$)"
    rf"|\b(?:bonus|malus)(?: di)? \d+|(?:^|\bmoltiplicato )(?:per|for) (?:\d+|{_IN_LETTERS})\W*$"
    r"|\b(?:cd|ca|difficolta'?) ?\d+(?! ?[a-z])|\bcd ?\d+"
    r"|\bcontro \d+(?: o (?:piu|meno)\b|(?! ?[^\W\d])\b|(?= con s?vantaggio))"
)
_EDGE_IN_ITALIAN = re.compile(r"(?:\b(?:con|in)(?: il| lo)? |\(|, )s?vantaggio\b(?! d[ie])")
_SELECTION_IN_ITALIAN = re.compile(
    r"\b(?:tieni|tenendo|scarta|scartando) (?:i[l]? )?(?:\w+ )?"
    r"(?:piu'? (?:alt|bass)[oi]|miglior[ei]|peggior[ei])\W*$"
)


def unrolled(purpose: str, expressions: Iterable[Expression]) -> str:
    """Find any dice, bonus or advantage that a purpose names but that would not be rolled.

    >>> unrolled("for Stealth +5", []), unrolled("to fix R2D2 on levels 3-5", [])
    ('+5', '')
    """
    return _found(fold(purpose), expressions, _UNROLLED, _SELECTION, _EDGE)


def _found(
    words: str,
    expressions: Iterable[Expression],
    amount: re.Pattern[str],
    selection: re.Pattern[str],
    edge: re.Pattern[str],
) -> str:
    found = amount.search(words)
    dice = [dice for each in expressions for dice in each.dice]
    if dice and not any(each.selection for each in dice):
        found = found or selection.search(words)
        if any(each.sides == 20 for each in dice) or sum(each.count for each in dice) == 1:
            found = found or edge.search(words)
    return found[0].strip(" (") if found else ""


def require_all_rolled(purpose: str, expressions: Iterable[Expression]) -> None:
    if found := unrolled(purpose, expressions):
        raise _not_rolled(found)


def require_all_rolled_in_italian(purpose: str, expressions: Iterable[Expression]) -> None:
    """Refuse Italian words that name a bonus or an advantage that would not be rolled.

    Call it only on new input, so that no recorded move is judged again.
    """
    patterns = _UNROLLED_IN_ITALIAN, _SELECTION_IN_ITALIAN, _EDGE_IN_ITALIAN
    words = fold(clean(purpose[:_MOST_READ]))
    if found := _found(bare := unaccented(words), expressions, *patterns):
        at = bare.rindex(found)
        raise _not_rolled(words[at : at + len(found)].strip(", "))


def require_no_multiplier(typed: str) -> None:
    """Refuse a “*2” among a roll's words. Call it before cleaning, which drops the star."""
    if found := _STARRED.fullmatch(typed):
        raise _not_rolled(found[1])


def _not_rolled(found: str) -> Malformed:
    return Malformed(
        "“{found}” stands among the words, where it would not be rolled. Put it with the dice, "
        "as in d20+5 adv to hit, 2d6 for damage. Or say it another way.",
        found=found[:20],
    )


def gist(purpose: str, language: str = "en") -> frozenset[str]:
    """Reduce a purpose to its meaningful words, so that two can be compared.

    >>> gist("for my Perception check") == gist("perception")
    True
    """
    if language == "it":
        return frozenset(re.findall(r"\w+", unaccented(fold(purpose)))) - _FILLERS_IN_ITALIAN
    return frozenset(re.findall(r"\w+", fold(purpose))) - _FILLERS
