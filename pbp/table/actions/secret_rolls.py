"""The actions by which somebody rolls in secret, and reveals the roll later."""

from typing import Any, Literal

from pbp.table.action import Action, Part
from pbp.table.actions import facts
from pbp.table.fields import Serial, Words
from pbp.table.play import Play
from pbp.table.refusal import Forbidden, Refusal
from pbp.table.state import NARRATOR
from pbp.table.versions import ROWS

MOST_HIDDEN = 200


def not_hidden(serial: int) -> Refusal:
    return Refusal("Entry {serial} is not a hidden roll that is still to be shown.", serial=serial)


def _require_allowed(play: Play) -> None:
    """Under the earlier rules, secret rolls were the narrator's alone."""
    if play.version < ROWS and (play.actor, play.seat) != (NARRATOR, NARRATOR):
        raise Forbidden("Only the narrator can do that, and in their own name.")


class SecretThrow(Part):
    dice: str


class Hide(Action):
    """Roll plain dice in secret. The service rolls them, and the ledger gets a `hidden` entry.

    With `everyone`, the narrator rolls `dice` for each player, by that player's sheet.
    """

    action: Literal["hide"] = "hide"
    dice: str | None = None
    goal: Words = ""
    everyone: bool = False
    throws: list[SecretThrow] = []

    @property
    def as_roll(self) -> dict[str, Any]:
        """The fields of the same roll, made in the open."""
        return {"action": "roll"} | self.model_dump(include={"dice", "goal", "throws"})


class Show(Action):
    """Show a hidden roll, as its maker or the narrator. The ledger gets a `shown` entry."""

    action: Literal["show"] = "show"
    of: Serial
    in_public = False


class Hidden(Action):
    """Record that a secret roll was made. The service plays it for a `Hide`."""

    action: Literal["hidden"] = "hidden"
    internal = True

    def apply(self, play: Play) -> None:
        _require_allowed(play)
        play.require_call()
        table = play.table
        table.hidden.append(play.serial)
        if len(table.hidden) > MOST_HIDDEN:
            table.hidden_before = table.hidden.pop(0)
        play.record(facts.RolledInSecret())


class Shown(Action):
    """Record the result of a secret roll that is revealed. The service plays it for a `Show`."""

    action: Literal["shown"] = "shown"
    of: Serial
    result: str
    pools: list[dict[str, Any]]
    # The action that was rolled, so that an audit can hold the result's words against its dice.
    rolled: dict[str, Any]
    # What is bold in the result.
    bold: list[int] = []
    internal = any_time = True

    def apply(self, play: Play) -> None:
        _require_allowed(play)
        # The table forgets the oldest. The service and the audit know which of those are left.
        if self.of in play.table.hidden:
            play.table.hidden.remove(self.of)
        elif self.of > play.table.hidden_before:
            raise not_hidden(self.of)
        play.record(facts.RollShown(self.of, self.result, self.pools, tuple(self.bold)))

    def as_facts(self) -> dict[str, Any]:
        # The rest stands in the entry's own facts, and would not fit twice.
        return {"action": self.action, "rolled": self.rolled} | self.model_dump(
            include={"bold"}, exclude_defaults=True
        )
