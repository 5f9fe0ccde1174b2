"""Rolling for a foe, or at a target: to hit, and then damage only if that did not miss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbp.systems.dice.rules import characters, counters, order
from pbp.systems.dice.rules.answering_calls import Planned, kind_of
from pbp.systems.dice.rules.expressions.notation import MOST_DICE, Expression, TargetNumber
from pbp.systems.dice.rules.expressions.roller import RollResult, roll
from pbp.systems.dice.rules.expressions.spelling import DiceText, read_back
from pbp.systems.dice.rules.facts import Outcome
from pbp.systems.dice.rules.state import Rolls, Wound
from pbp.table import NARRATOR, Forbidden, Part, Play, Refusal
from pbp.table.fields import OptionalLabel

MOST_THROWS = 30


class Throw(Part):
    """Dice that a foe rolls, or that are aimed at a character, or both."""

    by: OptionalLabel = ""
    at: OptionalLabel = ""
    dice: DiceText


def planned(play: Play, throw: Throw) -> Iterator[Planned]:
    """Plan a throw's rolls. At a target, the first is to hit if it has the usual die or a test."""
    table, rolls = play.table, read_back(throw.dice)
    foe = characters.called(table, throw.by) if throw.by else None
    if foe and not (foe.name and play.seat == NARRATOR):
        raise Forbidden("Only the narrator rolls for a foe, and nobody else by name.")
    by = foe.id if foe else None
    if not throw.at:
        yield from (Planned(each, by=by) for each in rolls)
        return
    if foe and characters.is_down(table, foe):
        raise Refusal("{name} is down, and cannot attack.", name=foe.name)
    target, first = characters.called(table, throw.at), rolls[0]
    usual = set(map(kind_of, read_back(table.game(Rolls).house.die)[0].dice))
    if is_to_hit := bool(first.target or usual <= set(map(kind_of, first.dice))):
        defence = characters.in_role(table, target, "defence")
        against = first.target or (defence and TargetNumber("≥", defence.now))
        yield Planned(replace(first, target=against or None), by=by, at=target.id)
    for place, each in enumerate(rolls[is_to_hit:], is_to_hit):
        yield Planned(each, by=by, at=target.id, is_damage=True, follows=place > 0)


def rolled(play: Play, rolls: Sequence[Planned]) -> list[Outcome]:
    spare = MOST_DICE - sum(map(_dice_in, (each.roll for each in rolls)))
    if spare < 0:
        raise Refusal("One move rolls at most {most} dice.", most=MOST_DICE)
    waiting = len(play.table.game(Rolls).wounds) + sum(each.is_damage for each in rolls)
    if waiting > counters.MOST_WAITING:
        raise Refusal("Too much damage waits. The narrator must apply or drop it first.")
    outcomes: list[Outcome] = []
    has_missed = False
    for each in rolls:
        if each.follows and has_missed:
            outcomes[-1] = replace(outcomes[-1], unrolled=(*outcomes[-1].unrolled, each.roll))
            continue
        [result] = roll([each.roll], play.chance, most=_dice_in(each.roll) + spare)
        spare -= sum(len(handful.shown) - handful.dice.count for handful in result.handfuls)
        outcomes.append(_outcome(play, each, result))
        if not each.follows:
            has_missed = each.roll.target is not None and not outcomes[-1].succeeds
    return outcomes


def _dice_in(expression: Expression) -> int:
    return sum(dice.count for dice in expression.as_rolled.dice)


def _outcome(play: Play, plan: Planned, result: RollResult) -> Outcome:
    by, at = (
        "" if who is None else characters.name_of(play.table, characters.peek(play.table, who))
        for who in (plan.by, plan.at)
    )
    answers = plan.answers is not None
    return Outcome(
        result, plan.roll.purpose, answers, plan.again, by, at, plan.is_damage, plan.follows
    )


def settle(
    play: Play, rolls: Sequence[Planned], outcomes: Sequence[Outcome], serial: int, *, applies: bool
) -> None:
    """Offer the damage to the narrator, or apply it, and end the foes' go if all have rolled."""
    table, wounds, is_sure = play.table, list[Wound](), True
    for each in outcomes:
        if not each.follows:
            is_sure, target = (
                each.is_damage or bool(each.target),
                each.at and characters.called(table, each.at),
            )
            wounds += [Wound(serial, target.id, 0, is_sure, len(wounds))] if target else []
        if each.is_damage:
            wounds[-1] = replace(wounds[-1], amount=wounds[-1].amount + max(each.total, 0))
    wounds = [each for each in wounds if each.amount]
    at_once = [each for each in wounds if applies and each.is_sure]
    table.game(Rolls).wounds += [each for each in wounds if each not in at_once]
    up = order.foes_up(table, play.scene)
    if up and set(up) <= {each.by for each in rolls}:
        play.excuse(NARRATOR, play.scene)
    if at_once:
        counters.deal(play, at_once)
