"""The actions by which the narrator rolls in secret, and reveals the roll later."""

from typing import Any, Literal

from pbp.table.action import NarratorAction
from pbp.table.actions import facts
from pbp.table.fields import Serial, Words
from pbp.table.play import Play
from pbp.table.refusal import Refusal

MOST_HIDDEN = 200


def not_hidden(serial: int) -> Refusal:
    return Refusal("Entry {serial} is not a hidden roll that is still to be shown.", serial=serial)


class Hide(NarratorAction):
    """Roll plain dice in secret. The service rolls them, and the ledger gets a `hidden` entry."""

    action: Literal["hide"] = "hide"
    dice: str
    goal: Words = ""
    in_public = False


class Show(NarratorAction):
    """Show a hidden roll. The service looks it up, and the ledger gets a `shown` entry."""

    action: Literal["show"] = "show"
    of: Serial
    in_public = False


class Hidden(NarratorAction):
    """Record that a secret roll was made. The service plays it for a `Hide`."""

    action: Literal["hidden"] = "hidden"
    internal = True

    def apply(self, play: Play) -> None:
        table = play.table
        table.hidden.append(play.serial)
        if len(table.hidden) > MOST_HIDDEN:
            table.hidden_before = table.hidden.pop(0)
        play.record(facts.RolledInSecret())


class Shown(NarratorAction):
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
