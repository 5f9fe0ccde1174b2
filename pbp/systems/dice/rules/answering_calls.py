"""Matching a roll that names no call to the open call that it answers.

Otherwise a player could roll first, and then choose whether it was the answer.
"""

from collections.abc import Sequence
from dataclasses import replace

from pbp.systems.dice.rules.expressions.notation import Dice, Expression
from pbp.systems.dice.rules.expressions.parser import parse
from pbp.systems.dice.rules.expressions.purposes import gist
from pbp.systems.dice.rules.state import DiceCall
from pbp.table.versions import DICE_AS_TYPED, FIRST

# How well one roll answers one that was called.
_NOT, _BY_DICE, _VERY_DICE, _BY_PURPOSE = range(4)


def answered_by(
    dice: str, goal: str, own: Sequence[DiceCall], version: int, language: str = "en"
) -> DiceCall | None:
    if version < DICE_AS_TYPED:
        return next((call for call in own if _bare(call.dice) <= _bare(dice)), None)
    rolls = parse(dice)

    def fit(call: DiceCall) -> int:
        fits = [
            max(_fit(each, goal, called, call.goal, language) for each in rolls)
            for called in parse(call.offered)
        ]
        return _BY_PURPOSE if _BY_PURPOSE in fits else min(fits)

    return max(filter(fit, own), key=fit, default=None)


def _bare(dice: str) -> set[Expression]:
    return {replace(each, purpose="") for each in parse(dice, FIRST)}


def _fit(rolled: Expression, goal: str, called: Expression, called_goal: str, language: str) -> int:
    ours = [words for each in (rolled.purpose, goal) if (words := gist(each, language))]
    theirs = [words for each in (called.purpose, called_goal) if (words := gist(each, language))]
    if ours and theirs:
        alike = {dice.sides for dice in called.dice} <= {dice.sides for dice in rolled.dice}
        same = any(a == b or (alike and (a < b or b < a)) for a in ours for b in theirs)
        return _BY_PURPOSE if same else _NOT
    if rolled.sum == called.sum:
        return _VERY_DICE
    return _BY_DICE if set(map(_kind, called.dice)) <= set(map(_kind, rolled.dice)) else _NOT


def _kind(dice: Dice) -> Dice:
    """Reduce dice to their number and sides, ignoring advantage and rerolls, to compare them."""
    return Dice(dice.kept, dice.sides, dice.fudge)
