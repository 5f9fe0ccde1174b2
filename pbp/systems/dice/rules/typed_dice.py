"""Preparing the dice that somebody typed: expanding saved names, and refusing what is unclear."""

from collections.abc import Mapping, Sequence
from typing import Any

from pbp.systems.dice.rules.expressions.parser import parse, require_unmistakable
from pbp.systems.dice.rules.expressions.purposes import (
    require_all_rolled_in_italian,
)
from pbp.systems.dice.rules.expressions.spelling import in_italian, led_in_italian
from pbp.systems.dice.rules.expressions.targets import with_targets_first
from pbp.systems.dice.rules.saved_names import after_a_name, expanded
from pbp.systems.dice.rules.state import Rolls, Saved
from pbp.table import Table
from pbp.table.commands.secret_roll_words import require_no_wish_for_secrecy


def as_meant(fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool) -> Mapping[str, Any]:
    """Give an action's fields with the dice as they are to be recorded.

    `ask` says that a person typed them, and so more is refused that could be misread.
    """
    if not isinstance(typed := fields.get("dice"), str):
        return fields
    is_italian = table.language == "it"
    game = table.game(Rolls)
    dice = expanded(typed, game.saved_by(seat))
    # A call from the first rules can be answered as it stands, whatever its words.
    is_called = any(call.offered == dice for call in game.calls)
    if ask and not is_called and fields.get("action") != "hide":
        _require_meant_to_be_open(typed, game.saved_by(seat))
    require_unmistakable(dice)
    if ask and not is_called:
        dice = with_targets_first(dice, "e" if is_italian else "and")
    if dice.strip() and (ask or is_italian):
        rolls = parse(dice)
        for each in () if is_called else rolls:
            require_all_rolled_in_italian(led_in_italian(each.purpose), [each])
    return {**fields, "dice": in_italian(dice) if is_italian and dice.strip() else dice}


def _require_meant_to_be_open(dice: str, saved: Sequence[Saved]) -> None:
    """Refuse an open roll whose words ask for secrecy, unless they are a saved roll's own."""
    if all(each.offered != dice for each in saved):
        rest = after_a_name(dice, saved)
        require_no_wish_for_secrecy(dice if rest is None else rest)
