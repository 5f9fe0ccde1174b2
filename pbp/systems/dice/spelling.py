"""One spelling for each meaning of typed dice, since the text is signed and must read back."""

from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from pbp.systems.dice.parser import parse
from pbp.systems.dice.purposes import require_all_rolled, require_no_multiplier
from pbp.table import fields
from pbp.table.versions import PLAIN_WORDS

LONGEST_PURPOSE = 200
_LEAD = "for "


def led(purpose: str) -> str:
    """
    >>> led("luck"), led("to hit"), led("")
    ('for luck', 'to hit', '')
    """
    has_lead = not purpose or purpose.lower().startswith(("to ", _LEAD))
    return purpose if has_lead else _LEAD + purpose


def _spelled(text: str, info: ValidationInfo) -> str:
    if fields.version_of(info) < PLAIN_WORDS:
        # It was spelled before it was signed, and spelling it again could change or refuse it.
        return text
    return spelled(text)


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
    """The same rolls, as a page offers them to a person."""
    return "; ".join(each.unmistakable() for each in parse(text))


def _respelled(text: str) -> str:
    return "; ".join(f"{each} {_purpose(each.purpose)}".strip() for each in parse(text))


def _purpose(typed: str) -> str:
    # The lead that spelling adds does not count against the limit.
    limit = LONGEST_PURPOSE + len(_LEAD) * typed.startswith(_LEAD)
    purpose = led(fields.cleaned(typed, limit).replace(";", ","))
    fields.require_plain(purpose)
    return purpose


DiceText = Annotated[str, AfterValidator(_spelled)]
