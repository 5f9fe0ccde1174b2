"""Calling for a roll, and rolling."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, TypeAdapter

from pbp.systems.dice.notation import MOST_DICE, Expression
from pbp.systems.dice.parser import parse
from pbp.systems.dice.roller import Result, roll
from pbp.table import Action, NarratorAction, Owed, Play, Shortcut, Table
from pbp.table.actions import calls
from pbp.table.actions.scenes import Seats
from pbp.table.fields import Serial, Words
from pbp.table.refusal import Refusal
from pbp.table.wording import counted, listed

NAME = "dice"
_WORDS: TypeAdapter[str] = TypeAdapter(Words)


def _spelled(text: str) -> str:
    """One spelling for each meaning, with the purposes cleaned, since this text is signed."""
    rolls = ((each, _WORDS.validate_python(each.purpose).replace(";", ",")) for each in parse(text))
    return "; ".join(f"{each} {_for(purpose)}".strip() for each, purpose in rolls)


def _for(purpose: str) -> str:
    has_lead = not purpose or purpose.lower().startswith(("to ", "for "))
    return purpose if has_lead else f"for {purpose}"


DiceText = Annotated[str, AfterValidator(_spelled)]


@dataclass(kw_only=True)
class DiceCall(calls.Call):
    dice: str


@dataclass
class Rolls:
    calls: list[DiceCall] = field(default_factory=list)


def owed(table: Table) -> Iterator[Owed]:
    for call in table.game(Rolls).calls:
        answer = Shortcut("Roll", {"action": "roll", "call": call.serial, "dice": call.dice})
        shortcuts = (answer, calls.withdrawal(call.serial, call.seat))
        text = f"roll {call.dice} {_for(call.goal)}".strip()
        hints = (f"/roll call {call.serial}",)
        yield Owed(call.seat, "roll", call.serial, call.scene, text, hints, shortcuts)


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
        names = listed(map(play.table.name, seats))
        play.write("call", f"{play.who} asked {names} for {self.dice} {_for(self.goal)}".strip())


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
        sentence = f"{play.who} rolled {'; '.join(map(_told, results))}"
        if call:
            sentence += f", on call {call.serial}"
            sentence += f", which asked for {call.dice}" if call.dice != dice else ""
        sentence += f", {_for(goal)}" if goal else ""
        pools = [_pool(play.seat, result) for result in results]
        play.write_chance(NAME, "roll", sentence, list(pools))
        if call:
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
        return Roll(dice=f"{self.dice}; {later.dice}")


def _bare(dice: str) -> set[Expression]:
    return {replace(each, purpose="") for each in parse(dice)}


def _told(result: Result) -> str:
    expression = result.expression
    notes = {"dropped": " dropped", "rerolled": " rerolled"}
    faces = " and ".join(
        ", ".join(f"{die.value}{notes.get(die.fate, '')}" for die in handful.shown)
        for handful in result.handfuls
    )
    total = f"total {result.total}"
    if expression.counts_successes:
        total = counted(result.total, "success")
    told = f"{expression} as {faces}, {total}"
    if any(handful.cut_short for handful in result.handfuls):
        told += f", stopped at {MOST_DICE} dice"
    return f"{told}, {expression.purpose}" if expression.purpose else told


def _pool(seat: int, result: Result) -> dict[str, Any]:
    return {
        "for": seat,
        "dice": result.groups,
        "roll": str(result.expression),
        "total": result.total,
    }
