"""What can happen with plain dice. `lines.py` says each in words."""

import re
from dataclasses import dataclass
from typing import Any

from pbp.systems.dice.rules.expressions.notation import MOST_DICE, Dice
from pbp.systems.dice.rules.expressions.roller import Result
from pbp.table import Fact

# For a roll's total, and for saying that its dice were stopped at the limit.
_BYTES_A_ROLL = 40


@dataclass(frozen=True)
class Spelled:
    """A roll that is named, and not yet made."""

    dice: str
    purpose: str

    verbatim = ("dice",)


def rolls_in(spelled: str) -> tuple[Spelled, ...]:
    parted = (
        re.split("(?i) (?=(?:to|for|per)\\b)", each, maxsplit=1) for each in spelled.split("; ")
    )
    return tuple(Spelled(dice, "".join(purpose)) for dice, *purpose in parted)


@dataclass(frozen=True)
class RollSaved(Fact):
    kind = "saved"
    name: str
    # None at all if the name was forgotten.
    rolls: tuple[Spelled, ...]
    replaces: bool = False


@dataclass(frozen=True)
class DiceCalled(Fact):
    kind = "call"
    names: tuple[str, ...]
    rolls: tuple[Spelled, ...]
    goal: str


@dataclass(frozen=True)
class Outcome:
    result: Result
    purpose: str

    verbatim = ("result",)


@dataclass(frozen=True)
class Rolled(Fact):
    kind, signs, verbatim = "roll", ("pools",), ("pools",)
    outcomes: tuple[Outcome, ...]
    goal: str
    call: int | None
    # The rolls that the call asked for, if others were made.
    asked: tuple[Spelled, ...]
    pools: list[dict[str, Any]]

    @property
    def leeway(self) -> int:
        handfuls = [each for outcome in self.outcomes for each in outcome.result.handfuls]
        kinds = [handful.dice for handful in handfuls]
        spare = MOST_DICE - sum(dice.count for dice in kinds)
        most = sum(dice.count * _most_bytes(dice) for dice in kinds)
        most += spare * max((_most_bytes(dice) for dice in kinds if dice.adds_dice), default=0)
        taken = sum(len(f"{die.value}, ") + 1 for handful in handfuls for die in handful.shown)
        most += sum(len("succeeds") for each in self.outcomes if each.result.expression.target)
        return most - taken + _BYTES_A_ROLL * len(self.outcomes)


def _most_bytes(dice: Dice) -> int:
    """What one such die can add to an entry: its face and fate in the line, and in the pool."""
    fate = " rerolled" if dice.reroll or dice.selection else ""
    number = 1 if dice.sides < 24 else 3
    own_throw = 3 + number if dice.adds_dice else 0
    return len(f"{-1 if dice.fudge else dice.sides}{fate}, ") + number + own_throw
