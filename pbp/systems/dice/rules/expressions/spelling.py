"""Turning typed dice into one standard spelling, which is signed, and reading that back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from pbp import locales
from pbp.systems.dice.rules.expressions.notation import NAME, Expression
from pbp.systems.dice.rules.expressions.parser import parse
from pbp.systems.dice.rules.expressions.purposes import require_all_rolled
from pbp.systems.dice.rules.expressions.targets import with_last_target
from pbp.table import fields
from pbp.table.commands.command_words import first_word
from pbp.table.versions import FIRST, LABELS_ONLY
from pbp.wording.cleaning import without_pilcrows

LONGEST_PURPOSE = 200
# Before version 3 a label had no quotation marks, and began with one of these words.
_SIGNED_ROLL = re.compile(
    rf'(?i)((?:\{{{NAME}\}}|[^";])+?)(?: "([^"]*)"| ((?:to|for|per)\b[^;]*))?(?:; |\Z)'
)


@lru_cache(maxsize=256)
def understood(text: str, language: str = locales.ENGLISH) -> tuple[Expression, ...]:
    """Read typed dice, each roll with its target and its clean label.

    >>> spelled(understood("d20+5 for climbing DC 15")), spelled(understood("8d6 # Axe +1, DC 15"))
    ('1d20+5 vs 15 or more "climbing"', '8d6 "Axe +1, DC 15"')
    """
    lead, rolls = rf"(?i)(?:for|{first_word('for', language)})(?: +|$)", []
    for roll in with_last_target(parse(text, joint=first_word("and", language))):
        require_all_rolled(roll)
        words = roll.purpose[found.end() if (found := re.match(lead, roll.unquoted)) else 0 :]
        label = without_pilcrows(fields.cleaned(words.rstrip(" ,"), LONGEST_PURPOSE))
        rolls.append(replace(roll, purpose=label, unquoted=""))
    return tuple(rolls)


def spelled(rolls: Iterable[Expression]) -> str:
    return "; ".join(each.signed for each in rolls)


def unmistakable(rolls: Iterable[Expression]) -> str:
    """Spell rolls in a form that is never refused as ambiguous, for a page to offer."""
    return "; ".join(each.unmistakable() for each in rolls)


def parted(signed: str) -> Iterator[tuple[str, str]]:
    """Split the signed dice of any version into each roll's dice and its purpose."""
    for dice, quoted, led in _SIGNED_ROLL.findall(signed):
        yield dice, quoted or led


@lru_cache(maxsize=256)
def read_back(signed: str, *, with_lead: bool = False) -> tuple[Expression, ...]:
    """Read the signed dice of any version. `with_lead` keeps the “for” that old ones added."""
    lead = "" if with_lead or '"' in signed else "^(?:for|per) "
    # The first rules refuse the least.
    return tuple(
        replace(parse(dice, FIRST)[0], purpose=re.sub(lead, "", purpose))
        for dice, purpose in list(parted(signed)) or [(signed, "")]
    )


def _as_signed(text: str, info: ValidationInfo) -> str:
    # An older move was spelled before it was signed, and spelling it again would change it.
    return spelled(understood(text)) if fields.version_of(info) >= LABELS_ONLY else text


DiceText = Annotated[str, AfterValidator(_as_signed)]
