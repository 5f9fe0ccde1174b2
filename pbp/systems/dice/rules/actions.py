"""The actions that call for and roll plain dice, and what a call leaves a seat owing."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pbp.messages import message
from pbp.systems.dice.pages.roll_preview import DicePreview, reading
from pbp.systems.dice.rules.answering_calls import answered_by
from pbp.systems.dice.rules.expressions.parser import parse
from pbp.systems.dice.rules.expressions.purposes import (
    unrolled,
)
from pbp.systems.dice.rules.expressions.roller import RollResult, roll
from pbp.systems.dice.rules.expressions.spelling import DiceText, spelled
from pbp.systems.dice.rules.facts import DiceCalled, Outcome, Rolled, rolls_in
from pbp.systems.dice.rules.state import DiceCall, Rolls
from pbp.systems.dice.rules.typed_dice import as_meant
from pbp.table import Action, NarratorAction, Owed, Play, Shortcut, Table
from pbp.table.actions import calls
from pbp.table.actions.scenes import Seats
from pbp.table.fields import Serial, Words
from pbp.table.refusal import Refusal, explained
from pbp.table.versions import DICE_AS_TYPED, LATEST, ROWS, STRIKE_REOPENS_DICE_CALL
from pbp.wording.templates import phrasebook

NAME = "dice"


def owed(table: Table) -> Iterator[Owed]:
    for call in table.game(Rolls).calls:
        answer = Shortcut(
            message("Roll"), {"action": "roll", "call": call.serial, "dice": call.offered}
        )
        shortcuts = (answer, calls.withdrawal(call.serial, call.seat))
        text = message("roll {dice}", dice=_asked(call, table.language))
        hints = (message("/roll call {call}", call=call.serial),)
        yield Owed(call.seat, "roll", call.serial, call.scene, text, hints, shortcuts)


def _asked(call: DiceCall, language: str) -> str:
    asked = DiceCalled((), rolls_in(call.dice), call.goal)
    return phrasebook(NAME, language, LATEST).part("owed", asked)


def strike(play: Play, serial: int) -> None:
    """Open the call that the roll answered, so that its seat owes the roll again."""
    rolls = play.table.game(Rolls)
    call = rolls.answered.pop(serial, None)
    if call and play.version >= STRIKE_REOPENS_DICE_CALL and not play.table.seat(call.seat).left:
        rolls.calls.append(call)


class DiceAction(Action):
    """The base of actions with typed `dice`, which are checked and respelled before use."""

    @classmethod
    def understood(
        cls, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
    ) -> Mapping[str, Any]:
        return as_meant(fields, table, seat, ask=ask)


class CallRoll(DiceAction, NarratorAction):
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
                serial=play.serial,
                seat=seat,
                scene=play.scene.id,
                goal=self.goal,
                dice=self.dice,
                rules=play.version,
            )
            for seat in seats
        ]
        names = tuple(map(play.table.name, seats))
        play.record(DiceCalled(names, rolls_in(self.dice), self.goal))

    def preview(self, play: Play) -> DicePreview:
        return reading(parse(self.dice))

    def leads_to(self) -> Action:
        with explained():
            return Roll(dice=self.dice, goal=self.goal)


class Roll(DiceAction):
    """Roll plain dice. Semicolons part several rolls, and each may say what it is for."""

    action: Literal["roll"] = "roll"
    dice: DiceText | None = None
    goal: Words = ""
    call: Serial | None = None
    marker = "dice"

    def apply(self, play: Play) -> None:
        call = self._call(play)
        dice, goal = self._dice_and_goal(play, call)
        if call:
            play.table.game(Rolls).calls.remove(call)
        results = roll(parse(dice, play.version), play.chance)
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

    def preview(self, play: Play) -> DicePreview:
        call = self._call(play)
        dice, _ = self._dice_and_goal(play, call)
        if call and self.call is None:
            return reading(parse(dice), message("This answers call {call}.", call=call.serial))
        return reading(parse(dice))

    def _dice_and_goal(self, play: Play, call: DiceCall | None) -> tuple[str, str]:
        if call is None:
            play.require_call()
        goal = call.goal if call and call.goal else self.goal
        if play.version < DICE_AS_TYPED:
            return self.dice or (call.dice if call else ""), goal
        dice = self.dice or (spelled(call.offered) if call else "")
        # Unquoted, the goal of a call from the first rules could pass for a bonus of this roll's.
        return dice, "…" if play.version < ROWS and unrolled(goal, ()) else goal

    def _call(self, play: Play) -> DiceCall | None:
        open_calls = play.table.game(Rolls).calls
        own = [call for call in open_calls if call.seat == play.seat]
        if self.call is None and self.dice:
            if (
                call := answered_by(self.dice, self.goal, own, play.version, play.table.language)
            ) is None:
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


def _pool(seat: int, result: RollResult) -> dict[str, Any]:
    return {
        "for": seat,
        "dice": result.groups,
        "roll": str(result.expression),
        "total": result.total,
    }
