"""Wording the refusals of dice text that rollers read in different ways, with each spelling."""

from dataclasses import replace

from pbp.messages import message, one_of
from pbp.systems.dice.rules.expressions.notation import Dice, Expression, TargetNumber, Term

_MOST_SPELLED_OUT = 4
_KEYS = str.maketrans({"≥": ">=", "≤": "<=", "×": "*", "÷": "//"})


def _which(typed: str, *choices: str) -> str:
    return message(
        "Dice rollers read “{typed}” in different ways. Which do you mean? Write {choices}.",
        typed=typed,
        choices=one_of(choices),
    )


def _keyed(spelled: Dice | Expression) -> str:
    """Write dice with signs that a keyboard has, such as >= for ≥."""
    return spelled.unmistakable().translate(_KEYS)


def _total(terms: tuple[Term, ...], target: TargetNumber) -> str:
    dice = _keyed(Expression(terms, target=target))
    return message("“{dice}” to hold the total against that number", dice=dice)


def _count(dice: Dice) -> str:
    return message("“{dice}” to count the dice that meet that number", dice=_keyed(dice))


def explode_or_count(typed: str, dice: Dice, target: TargetNumber) -> str:
    """Ask whether `3d6!>4` explodes above 4, or counts the dice above 4."""
    on_top = target.sign == "=" and target.number == dice.sides
    explode = ""
    if (target.sign == "≥" and target.number > 1) or on_top:
        other = replace(dice, explode_from=target.number, success=None)
        explode = message(
            "“{dice}” to explode from {least} up and add", dice=_keyed(other), least=target.number
        )
    count = message("“{dice}” to explode on the top face and count successes", dice=_keyed(dice))
    return _which(typed, explode, count)


def total_or_count(typed: str, dice: Dice, target: TargetNumber) -> str:
    """Ask whether `3d6<=12` compares the total, or counts dice."""
    return _which(typed, _total((Term(1, replace(dice, success=None)),), target), _count(dice))


def digits_or_sides(typed: str, dice: Dice) -> str:
    """Ask whether `d66` is a d6 for each digit, or a die of 66 sides."""
    digits, die = len(str(dice.sides)), f"d{dice.sides % 10}"
    one = "+".join([*(f"{die}*{10**place}" for place in range(digits - 1, 0, -1)), die])
    spelled = "+".join([one] * dice.count) if dice.count <= _MOST_SPELLED_OUT else one
    return _which(
        typed,
        message("“{dice}” for a die to each digit", dice=spelled),
        message("“{dice}” for dice of {sides} sides", dice=_keyed(dice), sides=dice.sides),
    )


def bonus_or_successes(typed: str, expression: Expression) -> str:
    """Ask what the bonus is added to in `1d20>10+5` or `8d10>=7+1`."""
    counted, target = next((dice, dice.success) for dice in expression.dice if dice.success)
    bare = replace(counted, success=None)
    terms = tuple(Term(t.sign, bare) if t.amount == counted else t for t in expression.terms)
    other = message("“{dice}” to add to the successes", dice=_keyed(Expression(expression.terms)))
    if counted.kept == 1 and len(expression.dice) == 1:
        bonus = sum(t.sign * t.amount for t in expression.terms if isinstance(t.amount, int))
        moved = Expression((Term(1, bare),), target=replace(target, number=target.number + bonus))
        other = message("“{dice}” to add to the target", dice=_keyed(moved))
    return _which(typed, _total(terms, target), other)


def over_or_under(typed: str, terms: tuple[Term, ...], number: int) -> str:
    """Ask whether `d100 vs 45` must roll low or high."""
    under, over = (_keyed(Expression(terms, target=TargetNumber(sign, number))) for sign in "≤≥")
    return _which(
        typed,
        message("“{dice}” to roll low", dice=under),
        message("“{dice}” to roll high", dice=over),
    )


def times_or_repeats(dice: str, number: int) -> str:
    """Ask whether `3d6x6` multiplies by six, or is six rolls."""
    return _which(
        f"{dice} x{number}",
        message("“{dice}*{number}” to multiply", dice=dice, number=number),
        message("“{number}x {dice}” for that many rolls", dice=dice, number=number),
    )


def when_to_round(typed: str, expression: Expression) -> str:
    """Ask whether `d6/2*3` rounds down at the division, or at the end."""
    dice = _keyed(replace(expression, purpose=""))
    return _which(
        typed,
        message("“{dice}” to round down at each division", dice=dice),
        message("the sum with one division at its end, to round down only once"),
    )
