"""Preparing the dice that somebody typed: expanding saved names, and refusing what is unclear."""

from collections.abc import Mapping
from typing import Any

from pbp.systems.dice.rules.expressions.parser import require_unmistakable
from pbp.systems.dice.rules.expressions.spelling import spelled, understood
from pbp.systems.dice.rules.expressions.targets import require_uncertain
from pbp.systems.dice.rules.saved_names import after_a_name, expanded
from pbp.systems.dice.rules.state import Rolls
from pbp.table import Table
from pbp.table.commands.secret_roll_words import require_no_wish_for_secrecy
from pbp.table.refusal import Malformed


def as_meant(fields: Mapping[str, Any], table: Table, seat: int) -> Mapping[str, Any]:
    """Give an action's fields with the dice as they are to be recorded."""
    if not isinstance(typed := fields.get("dice"), str):
        return fields
    saved = table.game(Rolls).saved_by(seat)
    if fields.get("action") != "hide":
        rest = after_a_name(typed, saved)
        require_no_wish_for_secrecy(typed if rest is None else f"d1 {rest}")
    try:
        dice = expanded(typed, saved, table.language)
        require_unmistakable(dice)
        rolls = understood(dice, table.language)
    except ValueError as error:
        raise Malformed("What the roll is for: {cause}", cause=error.args[0]) from None
    for each in set(rolls):
        require_uncertain(each)
    return {**fields, "dice": spelled(rolls)}
