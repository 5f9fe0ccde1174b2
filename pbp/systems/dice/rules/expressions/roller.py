"""Rolling parsed dice expressions, and keeping every face for lines and pages to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pbp.systems.dice.rules.expressions.notation import (
    MOST_DICE,
    Amount,
    Brackets,
    Dice,
    Expression,
    Product,
    Rivals,
    dice_in,
)
from pbp.table import ChanceSource

Fate = Literal["kept", "success", "cancelled", "dropped", "rerolled"]


@dataclass(frozen=True)
class Die:
    value: int
    fate: Fate = "kept"


@dataclass(frozen=True)
class Handful:
    """The rolled dice of one term, such as the `4d6kh3` of a longer sum."""

    dice: Dice
    shown: tuple[Die, ...]
    # The faces as they came: the first throw, then each throw of rerolled and exploding dice.
    throws: tuple[tuple[int, ...], ...]
    cut_short: bool

    @property
    def extra(self) -> int:
        """How many dice were thrown beyond the first."""
        return sum(map(len, self.throws[1:]))

    @property
    def total(self) -> int:
        if self.dice.success:
            return sum((die.fate == "success") - (die.fate == "cancelled") for die in self.shown)
        return sum(die.value for die in self.shown if die.fate == "kept")

    @property
    def dropped(self) -> "Handful":
        shown = (die if die.fate == "rerolled" else Die(die.value, "dropped") for die in self.shown)
        return replace(self, shown=tuple(shown))


@dataclass(frozen=True)
class RollResult:
    expression: Expression
    handfuls: tuple[Handful, ...]
    total: int

    @property
    def groups(self) -> list[list[int | list[int]]]:
        """The faces rolled, grouped by sides and throw, as a receipt lists them."""
        return [[each.dice.sides, list(throw)] for each in self.handfuls for throw in each.throws]


def roll(
    expressions: Sequence[Expression], chance: ChanceSource, most: int = MOST_DICE
) -> list[RollResult]:
    """Roll each in order.

    At the limit, dice stop exploding and rerolling. Refusing instead would let a player throw
    away a result that chance had already given.
    """
    expressions = [each.as_rolled for each in expressions]
    spare = most - sum(dice.count for each in expressions for dice in each.dice)
    results = []
    for expression in expressions:
        handfuls = []
        for dice in expression.dice:
            handfuls.append(throw(dice, spare, chance))
            spare -= handfuls[-1].extra
        lost: set[int] = set()
        total = _value(Brackets(expression.terms), enumerate(handfuls), lost)
        shown = (each.dropped if at in lost else each for at, each in enumerate(handfuls))
        results.append(RollResult(expression, tuple(shown), total))
    return results


def _value(amount: Amount, handfuls: Iterator[tuple[int, Handful]], lost: set[int]) -> int:
    """Work out an amount, and add to `lost` the place of each handful whose group lost."""
    if isinstance(amount, Rivals):
        own = [[next(handfuls) for _ in dice_in(group)] for group in amount.groups]
        values = [_value(g, iter(its), lost) for g, its in zip(amount.groups, own, strict=True)]
        kept = amount.selection.kept(values)
        lost.update(at for place, its in enumerate(own) if place not in kept for at, _ in its)
        return sum(values[place] for place in kept)
    if isinstance(amount, Brackets):
        return sum(term.sign * _value(term.amount, handfuls, lost) for term in amount.terms)
    if isinstance(amount, Product):
        value = 1
        for factor in amount.factors:
            other = _value(factor.amount, handfuls, lost)
            value = value // other if factor.divides else value * other
        return value
    return next(handfuls)[1].total if isinstance(amount, Dice) else amount


def throw(dice: Dice, spare: int, chance: ChanceSource) -> Handful:
    shown, throws, cut_short = list[Die](), [], False
    may_reroll = [True] * dice.count
    # For each die in turn, the first die of its chain of explosions.
    roots = list(range(dice.count))
    while may_reroll:
        faces = tuple(chance.below(dice.sides) + 1 for _ in may_reroll)
        throws.append(faces)
        following = []
        for face, allowed in zip(faces, may_reroll, strict=True):
            rerolls = allowed and dice.reroll is not None and face in dice.reroll
            explodes = dice.explode_from is not None and face >= dice.explode_from
            fate: Fate = "kept"
            if (rerolls or explodes) and spare:
                spare -= 1
                roots.append(roots[len(shown)])
                following.append(not (rerolls and dice.reroll_once))
                fate = "rerolled" if rerolls else "kept"
            elif rerolls or explodes:
                cut_short = True
            shown.append(Die(dice.value(face), fate))
        may_reroll = following
    if dice.compounds:
        chains = list(zip(roots, shown, strict=True))
        shown = [Die(sum(d.value for root, d in chains if root == at)) for at in range(dice.count)]
    return Handful(dice, _judge(dice, shown), tuple(throws), cut_short)


def _judge(dice: Dice, shown: list[Die]) -> tuple[Die, ...]:
    """Drop what is not kept, then mark the successes and failures among the rest."""
    standing = [place for place, die in enumerate(shown) if die.fate == "kept"]
    fates: dict[int, Fate] = {}
    if dice.success:
        fates = {place: "success" for place in standing if shown[place].value in dice.success}
    if dice.failure:
        fates |= {place: "cancelled" for place in standing if shown[place].value in dice.failure}
    if dice.selection:
        kept = dice.selection.kept([shown[place].value for place in standing])
        fates |= {place: "dropped" for at, place in enumerate(standing) if at not in kept}
    return tuple(replace(die, fate=fates.get(place, die.fate)) for place, die in enumerate(shown))
