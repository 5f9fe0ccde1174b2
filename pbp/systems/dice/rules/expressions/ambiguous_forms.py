"""Wording the refusals of dice text that rollers read in different ways, with each spelling."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from pbp.messages import message, one_of
from pbp.systems.dice.rules.expressions.notation import (
    Dice,
    Expression,
    Selection,
    TargetNumber,
    Term,
)
from pbp.systems.dice.rules.expressions.odds import known_verdict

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
    dice, mark, label = spelled.unmistakable().partition('"')
    return dice.translate(_KEYS) + mark + label


def _total(terms: tuple[Term, ...], target: TargetNumber) -> str:
    roll = Expression(terms, target=target)
    with suppress(ArithmeticError):
        if known_verdict(roll) is not None:
            return ""
    dice = _keyed(roll)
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


def sign_or_advantage(typed: str, terms: tuple[Term, ...]) -> str:
    """Ask whether `+d20` is a sum, or advantage as some rollers have it."""
    plain = Expression((Term(1, terms[0].amount), *terms[1:]))
    edged = replace(plain, edge="adv" if terms[0].sign > 0 else "dis")
    twice = ""
    if isinstance(die := terms[0].amount, Dice) and die.count <= 2:
        edged = replace(edged, terms=(Term(1, replace(die, count=1)), *terms[1:]))
        twice = message("“{dice}” to roll twice and keep one", dice=_keyed(edged))
    return _which(typed, twice, message("“{dice}” for that sum", dice=_keyed(Expression(terms))))


def target_or_drop(typed: str, terms: tuple[Term, ...], number: int) -> str:
    """Ask whether `4d6v1` has a target, or drops the lowest, or counts the dice above a number."""
    target, others = TargetNumber("≥", number), []
    if isinstance(dice := terms[0].amount, Dice) and 0 < number < dice.count:
        dropped = _keyed(replace(dice, selection=Selection(False, False, number)))
        others.append(message("“{dice}” to drop the lowest", dice=dropped))
    return _which(typed, _total(terms, target), *_counts(Expression(terms, target=target)), *others)


def certain(roll: Expression, *, succeeds: bool) -> str:
    """Ask what is meant by a test whose result is known before the dice fall."""
    plain = message("“{dice}” for the total alone", dice=_keyed(replace(roll, target=None)))
    dice, choices = str(roll), one_of([*_counts(roll), plain])
    if succeeds:
        return message(
            "“{dice}” cannot fail. Which do you mean? Write {choices}.", dice=dice, choices=choices
        )
    return message(
        "“{dice}” cannot succeed. Which do you mean? Write {choices}.", dice=dice, choices=choices
    )


def _counts(roll: Expression) -> list[str]:
    """Offer to count the dice that meet a roll's target, if any face can."""
    dice, target = roll.terms[0].amount, roll.target
    if roll.terms[1:] or not (target and isinstance(dice, Dice)) or dice.success:
        return []
    can_meet = any(value in target for value in dice.values)
    return [_count(replace(dice, success=target))] * can_meet


def whose_target(target: str, meanings: Iterable[Sequence[Expression]], label: str) -> str:
    """Ask which of several rolls a target at their end belongs to."""
    spelled = ("; ".join(map(_keyed, rolls)) for rolls in meanings)
    choices = [message("“{dice}”", dice=each) for each in spelled]
    choices.append(message("“{dice}” if it is only a label", dice=label))
    return message(
        "Which roll does “{target}” belong to? Write {choices}.",
        target=target,
        choices=one_of(choices),
    )


def star(dice: str) -> str:
    """Ask what the star of `3d10*` is for."""
    return _which(
        f"{dice}*",
        message("“{dice}!” to explode on the top face", dice=dice),
        message("“{dice}*{number}” to multiply", dice=dice, number=2),
    )
