"""From the fields that come in at a door to an action, which no longer depends on who sent them."""

from collections.abc import Mapping
from typing import Any

from pbp.table.action import Action
from pbp.table.rules import Rules
from pbp.table.state import Table


def in_the_open(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """A secret roll as the same roll of plain dice, and any other action as it is."""
    return {"dice": None, **fields, "action": "roll"} if fields.get("action") == "hide" else fields


def read_typed(
    rules: Rules, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
) -> Action:
    """With `ask`, a person typed them. A program is not asked, and keeps its released reading."""
    kind = rules.kind_of(in_the_open(fields))
    return rules.read(kind.understood(fields, table, seat, ask=ask))
