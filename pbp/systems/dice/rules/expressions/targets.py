"""Finding a target number typed among a roll's words, as in `d20 to climb vs 15`."""

import re
from dataclasses import replace

from pbp.systems.dice.rules.expressions.modifiers import SIGN
from pbp.systems.dice.rules.expressions.notation import Expression
from pbp.systems.dice.rules.expressions.parser import parse, require_unmistakable

_CLASS = r"(?:dc|ac|tn|cd|ca)"
_AGAINST = r"(?:vs\.?|v\.?(?= )|versus|against|contro(?: la)?)"
_NUMBER = (
    r"(?P<number>-?[0-9]+(?: or (?:less|lower|under|below|more|higher|over|above)"
    r"| o (?:meno|inferiore|pi[uù]'?|superiore)| exactly| esatt[oi]|\+(?! ?[0-9(d]))?)"
)
# “3 vs 1” gives the odds of a fight.
_OPENS = r"(?i)(?:^|(?<![0-9]) [(\[]?| [(\[]|, ?[(\[]?)"
# “against 3 goblins” is no target, so most must end the label. “DC 15” is one wherever it stands.
_TARGETS = (
    re.compile(
        rf"{_OPENS}(?:{_AGAINST} ?(?:{_CLASS}|difficult[yà]|difficolt[aà]'?)?|{_CLASS}"
        rf"|(?P<sign>{SIGN})) ?{_NUMBER}[)\]]?[.!]?$"
    ),
    re.compile(rf"{_OPENS}(?:{_AGAINST} ?{_CLASS}|dc|tn|cd)(?P<sign>) ?{_NUMBER}[)\]]?(?=[ ,])"),
)


def with_targets_first(dice: str, joint: str = "and") -> str:
    """Move each roll's target from among its words to just after its dice.

    >>> with_targets_first("d20 to climb vs 15; d6")
    '1d20 vs 15 or more to climb; 1d6'
    """
    rolls = parse(dice, joint=joint)
    moved = tuple(map(_with_target, rolls))
    return dice if moved == rolls else "; ".join(each.unmistakable() for each in moved)


def _with_target(roll: Expression) -> Expression:
    label = " ".join(roll.purpose.split())
    found = next(filter(None, (pattern.search(label) for pattern in _TARGETS)), None)
    if not found or roll.target or roll.counts_successes:
        return roll
    text = f"{roll.unmistakable_sum} {found['sign'] or 'vs'} {found['number']}"
    require_unmistakable(text)
    rest = label[: found.start()] + label[found.end() :]
    return replace(parse(text)[0], purpose=re.sub(r"(?i)^(?:for|to|per)$", "", rest.strip(" ,")))
