"""From the fields that come in at a door to an action, which no longer depends on who sent them."""

from collections.abc import Mapping
from typing import Any

from pbp.table.action import Action
from pbp.table.commands.secret_roll_words import require_no_wish_for_secrecy
from pbp.table.rules import Rules
from pbp.table.state import Table


def in_the_open(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """A secret roll as the same roll of plain dice, and any other action as it is."""
    return {"dice": None, **fields, "action": "roll"} if fields.get("action") == "hide" else fields


def read_typed(
    rules: Rules, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
) -> Action:
    """With `ask`, a person typed them. A program's words are not searched for wishes."""
    kind = rules.kind_of(in_the_open(fields))
    if ask and fields.get("action") != "hide" and _says_what_for(kind):
        require_no_wish_for_secrecy(str(fields.get("goal", "")))
    return rules.read(kind.understood(fields, table, seat, ask=ask))


def _says_what_for(kind: type[Action]) -> bool:
    """A goal that must be given is a name instead, as in `/mark 2 on Secret`."""
    return "goal" in kind.model_fields and not kind.model_fields["goal"].is_required()
