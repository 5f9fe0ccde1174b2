"""Deciding, by the dice alone and before they fall, which call each of a seat's rolls answers.

Otherwise a player could roll first, and then choose whether it was the answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbp.messages import one_of
from pbp.systems.dice.rules.expressions.notation import Dice, Expression
from pbp.systems.dice.rules.state import Answer, DiceCall, Rolls
from pbp.table import Play, Refusal
from pbp.table.actions import calls


@dataclass(frozen=True)
class Planned:
    """A roll that is about to be made."""

    roll: Expression
    # The called roll that it answers.
    answers: Expression | None = None
    # The call that it is a second roll for.
    again: int | None = None


@dataclass(frozen=True)
class Plan:
    rolls: tuple[Planned, ...]
    call: DiceCall | None = None
    # The call that it would have answered, had its player not said otherwise.
    apart_from: int | None = None


def plan(play: Play, rolls: Sequence[Expression], serial: int | None, *, no_call: bool) -> Plan:
    """Match rolls to the call of this serial, or else to the open one whose dice they have."""
    state = play.table.game(Rolls)
    own = [call for call in state.calls if call.seat == play.seat]
    fitting = [c for c in own if c.rolls and any(_has_dice_of(c.rolls[0], each) for each in rolls)]
    last = state.last_answers.get(play.seat)
    if no_call and rolls:
        return Plan(tuple(map(Planned, rolls)), apart_from=fitting[0].serial if fitting else None)
    if last and serial == last.call.serial:
        return Plan(tuple(Planned(each, again=serial) for each in rolls or last.call.rolls))
    if serial is None and rolls and not fitting:
        is_recent = last and last.turn == _turn_of(play)
        return Plan(tuple(_unasked(each, last if is_recent else None) for each in rolls))
    if serial is None and not (rolls or own):
        raise Refusal("Say which dice to roll, such as 2d6+1.")
    call = calls.answered(play, own, _only(fitting, rolls) if serial is None and rolls else serial)
    if not (rolls or call.rolls):
        raise Refusal("Say which dice to roll, such as 2d6+1.")
    return Plan(_answering(call, rolls or [replace(e, purpose="") for e in call.rolls]), call)


def remember(play: Play, made: Plan) -> None:
    """Keep a seat's answer for as long as its next roll could be a second try at it."""
    answers = play.table.game(Rolls).last_answers
    if made.call:
        rolls = (*made.call.rolls, *(each.roll for each in made.rolls if each.answers))
        answers[play.seat] = Answer(made.call, sorted({e.sum for e in rolls}), _turn_of(play))
    elif not any(each.again for each in made.rolls):
        answers.pop(play.seat, None)


def _only(fitting: Sequence[DiceCall], rolls: Sequence[Expression]) -> int:
    exact = [call for call in fitting if call.rolls[0].sum in {each.sum for each in rolls}]
    if len(exact or fitting) > 1:
        raise Refusal(
            "These dice could answer call {numbers}. Add “call” and the number, or “no call”.",
            numbers=one_of(str(call.serial) for call in fitting),
        )
    return (exact or fitting)[0].serial


def _answering(call: DiceCall, rolls: Sequence[Expression]) -> tuple[Planned, ...]:
    """Let the first roll with its dice answer each called one, against the narrator's target."""
    answers: dict[int, Expression] = {}
    for called in call.rolls:
        free = (at for at, roll in enumerate(rolls) if at not in answers)
        if (at := next((at for at in free if _has_dice_of(called, rolls[at])), None)) is not None:
            answers[at] = called
    answers = answers or {0: (*call.rolls, *rolls)[0]}
    so_far = Answer(call, [rolls[at].sum for at in answers], 0)
    return tuple(
        Planned(replace(roll, target=answers[at].target or roll.target), answers[at])
        if at in answers
        else _unasked(roll, so_far)
        for at, roll in enumerate(rolls)
    )


def _unasked(roll: Expression, last: Answer | None) -> Planned:
    return Planned(roll, again=last.call.serial if last and roll.sum in last.sums else None)


def _turn_of(play: Play) -> int:
    return play.scene.turn.serial if play.scene.turn else 0


def _has_dice_of(called: Expression, roll: Expression) -> bool:
    return set(map(kind_of, called.dice)) <= set(map(kind_of, roll.dice))


def kind_of(dice: Dice) -> Dice:
    """Reduce dice to their number and sides, ignoring advantage and rerolls, to compare them."""
    return Dice(dice.kept, dice.sides, dice.fudge)
