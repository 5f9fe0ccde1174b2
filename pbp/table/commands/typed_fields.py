"""Turning the fields of a form, a command or an API request into an action."""

from collections.abc import Mapping
from typing import Any

from pbp.table.action import Action
from pbp.table.commands.secret_roll_words import require_no_wish_for_secrecy
from pbp.table.rules import Rules
from pbp.table.state import Table


def in_the_open(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """Turn a secret roll's fields into those of the same open roll, and leave any others."""
    return {"dice": None, **fields, "action": "roll"} if fields.get("action") == "hide" else fields


def read_typed(
    rules: Rules, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
) -> Action:
    """Build the action that a seat's fields mean. With `ask`, refuse what is ambiguous."""
    kind = rules.kind_of(in_the_open(fields))
    # The goal of plain dice comes from a field of its own, where any words are only a label.
    if ask and kind.marker != "dice" and _says_what_for(kind):
        require_no_wish_for_secrecy(str(fields.get("goal", "")))
    return rules.read(kind.understood(fields, table, seat, ask=ask))


def _says_what_for(kind: type[Action]) -> bool:
    """Whether an action's `goal` is a purpose. A required one is a name: `/mark 2 on Secret`."""
    return "goal" in kind.model_fields and not kind.model_fields["goal"].is_required()
