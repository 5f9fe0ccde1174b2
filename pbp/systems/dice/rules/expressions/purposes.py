"""Refusing a bonus or advantage among a roll's unquoted words, where it would not be rolled."""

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
# These are held against words that have lost their accents.
_IN_LETTERS = "(?:uno|due|tre|quattro|cinque|sei|sette|otto|nove|dieci)"
_UNROLLED_IN_ITALIAN = re.compile(
    rf"(?:\+|\bpiu'?|(?<!\ba )\bmeno|\bdiviso(?: per)?) ?(?:\d+|{_IN_LETTERS}\b\W*$)"
    rf"|\b(?:bonus|malus)(?: di)? \d+|(?:^|\bmoltiplicato )(?:per|for) (?:\d+|{_IN_LETTERS})\W*$"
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


def require_all_rolled(roll: Expression) -> None:
    typed = roll.unquoted[:_MOST_READ]
    words = fold(clean(typed))
    in_italian = _UNROLLED_IN_ITALIAN, _SELECTION_IN_ITALIAN, _EDGE_IN_ITALIAN
    found = multiplier_in(typed) or unrolled(words, [roll.as_rolled])
    if not found and (found := _found(bare := unaccented(words), [roll.as_rolled], *in_italian)):
        found = words[bare.rindex(found) :][: len(found)].strip(", ")
    if found:
        raise Malformed(
            "“{found}” stands among the words, where it would not be rolled. Put it with the dice, "
            "as in d20+5 adv to hit. If it is only a label, put the words in quotation marks.",
            found=found[:20],
        )


def multiplier_in(typed: str) -> str:
    """Find a “*2” among words that are not yet cleaned, since cleaning drops the star."""
    return found[1] if (found := _STARRED.fullmatch(typed)) else ""
