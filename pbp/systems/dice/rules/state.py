"""The stored state of plain dice in one game: open calls and saved rolls."""

from dataclasses import dataclass, field, replace

from pbp.systems.dice.rules.expressions.notation import Expression
from pbp.systems.dice.rules.expressions.spelling import read_back, unmistakable
from pbp.table import Refusal
from pbp.table.actions import calls
from pbp.table.versions import FIRST

MOST_SAVED = 20


@dataclass(kw_only=True)
class DiceCall(calls.Call):
    dice: str
    # The version of the rules under which it was called.
    rules: int = FIRST
    # A reaction uses up no turn.
    reaction: bool = False

    @property
    def rolls(self) -> tuple[Expression, ...]:
        """What is asked for. The first rules took a call that is too long to read: it has none."""
        try:
            return read_back(self.dice)
        except Refusal:
            return ()

    @property
    def offered(self) -> str:
        """The dice alone, for a player to add a bonus to. The call gives the rest."""
        return unmistakable(replace(each, purpose="", target=None) for each in self.rolls)


@dataclass(frozen=True)
class Answer:
    """A seat's answer to a call, kept so that a second roll for it can be marked."""

    call: DiceCall
    # The serial at which the scene's turn had begun, or 0.
    turn: int
    time: int


@dataclass(frozen=True)
class Saved:
    seat: int
    name: str
    dice: str

    @property
    def offered(self) -> str:
        """The saved dice as text to roll. A roll with no purpose takes the saved name as one."""
        rolls = read_back(self.dice)
        return unmistakable(replace(each, purpose=each.purpose or self.name) for each in rolls)


@dataclass
class Rolls:
    calls: list[DiceCall] = field(default_factory=list)
    # The part of a call that each roll answered, by the roll's serial, while it can be struck.
    answered: dict[int, DiceCall] = field(default_factory=dict)
    saved: list[Saved] = field(default_factory=list)
    # By seat.
    last_answers: dict[int, Answer] = field(default_factory=dict)

    def saved_by(self, seat: int) -> list[Saved]:
        return [each for each in self.saved if each.seat == seat]

    def may_save(self, seat: int) -> bool:
        return len(self.saved_by(seat)) < MOST_SAVED
