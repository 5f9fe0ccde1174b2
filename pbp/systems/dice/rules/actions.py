"""The actions that call for and roll plain dice, and what a call leaves a seat owing."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

from pbp.messages import message
from pbp.systems.dice.pages.roll_preview import DicePreview, reading
from pbp.systems.dice.rules import answering_calls, old_versions
from pbp.systems.dice.rules.answering_calls import Plan
from pbp.systems.dice.rules.expressions.roller import RollResult, roll
from pbp.systems.dice.rules.expressions.spelling import DiceText, read_back, spelled
from pbp.systems.dice.rules.facts import DiceCalled, Outcome, Rolled, rolls_in
from pbp.systems.dice.rules.state import DiceCall, Rolls
from pbp.systems.dice.rules.typed_dice import as_meant
from pbp.table import Action, NarratorAction, Owed, Play, Shortcut, Table
from pbp.table.actions import calls
from pbp.table.actions.scenes import Seats
from pbp.table.fields import Serial, Words
from pbp.table.refusal import Refusal, explained
from pbp.table.state import Turn
from pbp.table.versions import LABELS_ONLY, LATEST, STRIKE_REOPENS_DICE_CALL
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
    asked = DiceCalled((), rolls_in(spelled(call.rolls) or call.dice), call.goal)
    return phrasebook(NAME, language, LATEST).part("owed", asked)


def strike(play: Play, serial: int) -> None:
    """Open the call that the roll answered, so that its seat owes the roll again."""
    rolls = play.table.game(Rolls)
    call = rolls.answered.pop(serial, None)
    rolls.last_answers = {s: last for s, last in rolls.last_answers.items() if last.call != call}
    if call and play.version >= STRIKE_REOPENS_DICE_CALL and not play.table.seat(call.seat).left:
        answering_calls.reopen(rolls, call)


class DiceAction(Action):
    """The base of actions with typed `dice`, which are checked and respelled before use."""

    @classmethod
    def understood(
        cls, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
    ) -> Mapping[str, Any]:
        return as_meant(fields, table, seat)


class CallRoll(DiceAction, NarratorAction):
    """Call for a roll of plain dice from `seat`, from `seats`, or from the whole cast.

    A `reaction` uses up no turn. If that is left out, it is one for those whose go it is not.
    """

    action: Literal["call"] = "call"
    dice: DiceText
    goal: Words = ""
    seat: Serial | None = None
    seats: Seats = []
    reaction: bool | None = None
    marker = "dice"

    def apply(self, play: Play) -> None:
        open_calls = play.table.game(Rolls).calls
        seats = calls.called_seats(play, self.seat, self.seats, len(open_calls))
        turn = play.scene.turn
        made = [
            DiceCall(
                serial=play.serial,
                seat=seat,
                scene=play.scene.id,
                goal=self.goal,
                dice=self.dice,
                rules=play.version,
                reaction=play.version >= LABELS_ONLY and self._reacts(turn, seat),
            )
            for seat in seats
        ]
        open_calls += made
        names = tuple(map(play.table.name, seats))
        is_told = turn or self.reaction
        reacting = (play.table.name(call.seat) for call in made if call.reaction and is_told)
        play.record(DiceCalled(names, rolls_in(self.dice), self.goal, tuple(reacting)))

    def _reacts(self, turn: Turn | None, seat: int) -> bool:
        return not (turn and seat in turn.now) if self.reaction is None else self.reaction

    def preview(self, play: Play) -> DicePreview:
        return reading(read_back(self.dice))

    def leads_to(self) -> Action:
        with explained():
            return Roll(dice=self.dice, goal=self.goal)


class Roll(DiceAction):
    """Roll plain dice. Semicolons part several rolls, and each may say what it is for.

    With the dice of an open call it answers that call, unless it has `no_call`.
    """

    action: Literal["roll"] = "roll"
    dice: DiceText | None = None
    goal: Words = ""
    call: Serial | None = None
    no_call: bool = False
    marker = "dice"

    def apply(self, play: Play) -> None:
        made = self._plan(play)
        results = roll([each.roll for each in made.rolls], play.chance)
        answering_calls.settle(play, made, play.record(self._fact(play, made, results)))

    def preview(self, play: Play) -> DicePreview:
        made, notes = self._plan(play), []
        if made.call and self.call is None:
            notes.append(message("This answers call {call}.", call=made.call.serial))
        for call in {each.again for each in made.rolls if each.again}:
            notes.append(
                message("This is marked as a second roll after answering call {call}.", call=call)
            )
        return reading([each.roll for each in made.rolls], *notes)

    def _plan(self, play: Play) -> Plan:
        if play.version < LABELS_ONLY:
            made = old_versions.plan(play, self.dice, self.goal, self.call)
        elif self.no_call and self.call is not None:
            raise Refusal("Name a call, or say “no call”, but not both.")
        else:
            rolls = read_back(self.dice) if self.dice else ()
            made = answering_calls.plan(play, rolls, self.call, no_call=self.no_call)
        if made.call is None:
            play.require_call()
        return made

    def _fact(self, play: Play, made: Plan, results: list[RollResult]) -> Rolled:
        rolled = Rolled(
            outcomes=tuple(
                Outcome(result, each.roll.purpose, each.answers is not None, each.again)
                for each, result in zip(made.rolls, results, strict=True)
            ),
            goal=self.goal,
            call=made.call.serial if made.call else None,
            asked=(),
            pools=[_pool(play.seat, result) for result in results],
            apart_from=made.apart_from,
        )
        if play.version < LABELS_ONLY:
            return old_versions.as_told(rolled, made.call, self.dice, play.version)
        return _as_answer(play, rolled, made, made.call) if made.call else rolled

    def joined(self, later: Action) -> Action | None:
        if not (isinstance(later, Roll) and self.dice and later.dice):
            return None
        if self.call or later.call or self.goal or later.goal or self.no_call != later.no_call:
            return None
        with explained():
            return Roll(dice=f"{self.dice}; {later.dice}", no_call=self.no_call)


def _as_answer(play: Play, rolled: Rolled, made: Plan, call: DiceCall) -> Rolled:
    """Tell what the call asked for. A roll with no words of its own takes the call's."""
    has_words = bool(rolled.goal) or any(each.purpose for each in rolled.outcomes)
    answers = [replace(each.roll, purpose="") for each in made.rolls if each.answers]
    is_as_asked = not has_words and answers == [replace(each, purpose="") for each in call.rolls]
    outcomes = (
        replace(outcome, purpose=each.answers.purpose)
        if each.answers and not has_words
        else outcome
        for outcome, each in zip(rolled.outcomes, made.rolls, strict=True)
    )
    return replace(
        rolled,
        outcomes=tuple(outcomes),
        goal=rolled.goal if has_words else call.goal,
        asked=() if is_as_asked else rolls_in(spelled(call.rolls)),
        asked_for=call.goal if has_words else "",
        reaction=call.reaction and rolled.all_answer and play.scene.turn is not None,
    )


def _pool(seat: int, result: RollResult) -> dict[str, Any]:
    return {
        "for": seat,
        "dice": result.groups,
        "roll": str(result.expression),
        "total": result.total,
    }
