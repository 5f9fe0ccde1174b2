"""The stored state of plain dice in one game: open calls and saved rolls."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from pbp.systems.dice.rules.expressions.parser import parse
from pbp.systems.dice.rules.expressions.spelling import led, spelled, unmistakable
from pbp.systems.dice.rules.facts import rolls_in
from pbp.table import Refusal
from pbp.table.actions import calls
from pbp.table.versions import FIRST
from pbp.wording.old_versions.lookalikes import was_refused_as_a_goal

MOST_SAVED = 20


@dataclass(kw_only=True)
class DiceCall(calls.Call):
    dice: str
    # The version of the rules under which it was called.
    rules: int = FIRST

    @property
    def offered(self) -> str:
        """Dice text that answers this call, respelled if the rules would now refuse it."""
        with suppress(Refusal, ValueError):
            text = unmistakable(spelled(self.dice))
            purposes = (each.purpose for each in parse(spelled(text)))
            if self.rules > FIRST or not any(map(was_refused_as_a_goal, purposes)):
                return text
        bare = [each.dice for each in rolls_in(self.dice)]
        with suppress(Refusal):
            return "; ".join(each.unmistakable() for each in parse("; ".join(bare), FIRST))
        return "; ".join(bare)


@dataclass(frozen=True)
class Saved:
    seat: int
    name: str
    dice: str

    @property
    def offered(self) -> str:
        """The saved dice as text to roll. A roll with no purpose takes the saved name as one."""
        rolls = (replace(each, purpose=each.purpose or led(self.name)) for each in parse(self.dice))
        return "; ".join(each.unmistakable() for each in rolls)


@dataclass
class Rolls:
    calls: list[DiceCall] = field(default_factory=list)
    # The call that each roll answered, by the roll's serial, while the roll can be struck.
    answered: dict[int, DiceCall] = field(default_factory=dict)
    saved: list[Saved] = field(default_factory=list)

    def saved_by(self, seat: int) -> list[Saved]:
        return [each for each in self.saved if each.seat == seat]

    def may_save(self, seat: int) -> bool:
        return len(self.saved_by(seat)) < MOST_SAVED
