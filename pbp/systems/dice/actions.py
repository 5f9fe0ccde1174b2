"""Calling for a roll, and rolling."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pbp.messages import message
from pbp.systems.dice.facts import DiceCalled, Outcome, Rolled
from pbp.systems.dice.notation import Expression
from pbp.systems.dice.parser import parse
from pbp.systems.dice.roller import Result, roll
from pbp.systems.dice.spelling import DiceText, led, rolls_in
from pbp.table import Action, NarratorAction, Owed, Play, Shortcut, Table
from pbp.table.actions import calls
from pbp.table.actions.scenes import Seats
from pbp.table.fields import Serial, Words
from pbp.table.refusal import Refusal, explained
from pbp.table.versions import STRIKE_REOPENS_DICE_CALL

NAME = "dice"


@dataclass(kw_only=True)
class DiceCall(calls.Call):
    dice: str


@dataclass
class Rolls:
    calls: list[DiceCall] = field(default_factory=list)
    # The call that each roll answered, by the roll's serial, while the roll can be struck.
    answered: dict[int, DiceCall] = field(default_factory=dict)


def owed(table: Table) -> Iterator[Owed]:
    for call in table.game(Rolls).calls:
        answer = Shortcut(
            message("Roll"), {"action": "roll", "call": call.serial, "dice": call.dice}
        )
        shortcuts = (answer, calls.withdrawal(call.serial, call.seat))
        text = message("roll {dice}", dice=f"{call.dice} {led(call.goal)}".strip())
        hints = (f"/roll call {call.serial}",)
        yield Owed(call.seat, "roll", call.serial, call.scene, text, hints, shortcuts)


def strike(play: Play, serial: int) -> None:
    """Open the call that the roll answered, so that its seat owes the roll again."""
    rolls = play.table.game(Rolls)
    call = rolls.answered.pop(serial, None)
    if call and play.version >= STRIKE_REOPENS_DICE_CALL and not play.table.seat(call.seat).left:
        rolls.calls.append(call)


class CallRoll(NarratorAction):
    """Call for a roll of plain dice from `seat`, from `seats`, or from the whole cast."""

    action: Literal["call"] = "call"
    dice: DiceText
    goal: Words = ""
    seat: Serial | None = None
    seats: Seats = []
    marker = "dice"

    def apply(self, play: Play) -> None:
        open_calls = play.table.game(Rolls).calls
        seats = calls.called_seats(play, self.seat, self.seats, len(open_calls))
        open_calls += [
            DiceCall(
                serial=play.serial, seat=seat, scene=play.scene.id, goal=self.goal, dice=self.dice
            )
            for seat in seats
        ]
        names = tuple(map(play.table.name, seats))
        play.record(DiceCalled(names, rolls_in(self.dice), self.goal))


class Roll(Action):
    """Roll plain dice. Semicolons part several rolls, and each may say what it is for."""

    action: Literal["roll"] = "roll"
    dice: DiceText | None = None
    goal: Words = ""
    call: Serial | None = None
    marker = "dice"

    def apply(self, play: Play) -> None:
        call = self._call(play)
        dice, goal = self.dice or "", self.goal
        if call:
            play.table.game(Rolls).calls.remove(call)
            dice, goal = dice or call.dice, call.goal or goal
        else:
            play.require_call()
        results = roll(parse(dice), play.chance)
        serial = play.record(
            Rolled(
                outcomes=tuple(Outcome(each, each.expression.purpose) for each in results),
                goal=goal,
                call=call.serial if call else None,
                asked=rolls_in(call.dice) if call and call.dice != dice else (),
                pools=[_pool(play.seat, result) for result in results],
            )
        )
        if call:
            rolls, strikable = play.table.game(Rolls), {each.serial for each in play.table.drawn}
            kept = {each: call for each, call in rolls.answered.items() if each in strikable}
            rolls.answered = kept | {serial: call}
            play.acted(play.seat)

    def _call(self, play: Play) -> DiceCall | None:
        open_calls = play.table.game(Rolls).calls
        own = [call for call in open_calls if call.seat == play.seat]
        if self.call is None and self.dice:
            # The very dice that were called answer the call, or a player could roll and choose.
            same = (call for call in own if _bare(call.dice) <= _bare(self.dice))
            if (call := next(same, None)) is None:
                return None
            return calls.answered(play, own, call.serial)
        if self.call is None and not own:
            raise Refusal("Say which dice to roll, such as 2d6+1.")
        return calls.answered(play, own, self.call)

    def joined(self, later: Action) -> Action | None:
        if not (isinstance(later, Roll) and self.dice and later.dice):
            return None
        if self.call or later.call or self.goal or later.goal:
            return None
        with explained():
            return Roll(dice=f"{self.dice}; {later.dice}")


def _bare(dice: str) -> set[Expression]:
    return {replace(each, purpose="") for each in parse(dice)}


def _pool(seat: int, result: Result) -> dict[str, Any]:
    return {
        "for": seat,
        "dice": result.groups,
        "roll": str(result.expression),
        "total": result.total,
    }
