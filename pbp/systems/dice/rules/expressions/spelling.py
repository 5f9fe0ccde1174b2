"""Rewriting typed dice in one standard spelling, since the text is signed and must read back."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from pbp.systems.dice.rules.expressions.parser import parse
from pbp.systems.dice.rules.expressions.purposes import require_all_rolled, require_no_multiplier
from pbp.table import fields
from pbp.table.versions import NO_PILCROWS, PLAIN_WORDS
from pbp.wording.cleaning import without_pilcrows

LONGEST_PURPOSE = 200
_LEAD = "for "
_ITALIAN_LEAD = "per "


def led(purpose: str) -> str:
    """Put “for” before a purpose, unless it begins with “to” or “for”.

    >>> led("luck"), led("to hit"), led("")
    ('for luck', 'to hit', '')
    """
    has_lead = not purpose or purpose.lower().startswith(("to ", _LEAD))
    return purpose if has_lead else _LEAD + purpose


def led_among_dice(purpose: str) -> str:
    """Put “for” before a purpose, unless it begins with “to”, “for” or the Italian “per”."""
    return purpose if purpose.lower().startswith(_ITALIAN_LEAD) else led(purpose)


def led_in_italian(purpose: str) -> str:
    """Begin a purpose with “per”, in place of any “for”.

    >>> led_in_italian("fortuna"), led_in_italian("for spada"), led_in_italian("Per colpire")
    ('per fortuna', 'per spada', 'Per colpire')
    """
    return re.sub(f"^{_LEAD}", _ITALIAN_LEAD, led_among_dice(purpose))


def in_italian(text: str) -> str:
    """Respell rolls so that each purpose begins with “per”, for an Italian game."""
    rolls = (replace(each, purpose=led_in_italian(each.purpose)) for each in parse(text, joint="e"))
    return "; ".join(each.unmistakable() for each in rolls)


def _spelled(text: str, info: ValidationInfo) -> str:
    if fields.version_of(info) < PLAIN_WORDS:
        # It was spelled before it was signed, and spelling it again could change or refuse it.
        return text
    text = spelled(text)
    return spelled(without_pilcrows(text)) if fields.version_of(info) >= NO_PILCROWS else text


@lru_cache(maxsize=256)
def spelled(text: str) -> str:
    for each in parse(text):
        require_no_multiplier(each.purpose)
    while text != (text := _respelled(text)):
        pass
    for each in parse(text):
        require_all_rolled(each.purpose, [each])
    return text


def unmistakable(text: str) -> str:
    """Respell rolls in a form that is never refused as ambiguous, for a page to offer."""
    return "; ".join(each.unmistakable() for each in parse(text))


def _respelled(text: str) -> str:
    return "; ".join(f"{each} {_purpose(each.purpose)}".strip() for each in parse(text))


def _purpose(typed: str) -> str:
    # The lead that spelling adds does not count against the limit.
    limit = LONGEST_PURPOSE + len(_LEAD) * typed.startswith((_LEAD, _ITALIAN_LEAD))
    return led_among_dice(fields.cleaned(typed, limit).replace(";", ","))


DiceText = Annotated[str, AfterValidator(_spelled)]
