"""From typed text to expressions.

>>> [(str(each), each.purpose) for each in parse("D20 + 5 to hit; 4d6 KH3 for Strength")]
[('1d20+5', 'to hit'), ('4d6kh3', 'for Strength')]
"""

from dataclasses import replace
from functools import lru_cache

from pbp.messages import message
from pbp.systems.dice.notation import (
    MOST_DICE,
    MOST_SIDES,
    Dice,
    Expression,
    Selection,
    Target,
    Term,
)
from pbp.systems.dice.scanner import Scanner, bad_dice

LONGEST = 1000
MOST_ROLLS = 20
_SIGN = "> *=|< *=|[<>=≥≤]"
_END = r";|\Z"
_PURPOSE = r"(for|to)\b|#"


@lru_cache(maxsize=256)
def parse(text: str) -> tuple[Expression, ...]:
    """Read one roll, or several parted by semicolons or lines."""
    if len(text) > LONGEST:
        raise bad_dice(
            text, LONGEST + 1, message("dice text has at most {most} characters", most=LONGEST)
        )
    scanner = Scanner(text)
    expressions: list[Expression] = []
    scanner.take("[; ]+")
    while not expressions or not scanner.sees(r"\Z"):
        start = scanner.at
        expressions.append(_expression(scanner))
        if len(expressions) > MOST_ROLLS:
            raise scanner.fault(message("at most {most} rolls go together", most=MOST_ROLLS), start)
        if sum(dice.count for each in expressions for dice in each.dice) > MOST_DICE:
            raise scanner.fault(
                message("at most {most} dice are rolled in all", most=MOST_DICE), start
            )
        scanner.take("[; ]+")
    return tuple(expressions)


def _expression(scanner: Scanner) -> Expression:
    start = scanner.at
    terms = [_term(scanner, scanner.take("[+-]"))]
    while sign := scanner.take("[+-]"):
        terms.append(_term(scanner, sign))
    if scanner.sees(_SIGN):
        raise scanner.fault(message("a target goes straight after its dice, as in 8d10>=7"))
    scanner.take(f"[.,] *(?={_END}|{_PURPOSE})")
    if not scanner.sees(f"{_END}|{_PURPOSE}"):
        raise scanner.fault(
            message("expected + or -, a semicolon and another roll, or “for” and a purpose")
        )
    scanner.take("#")
    expression = Expression(tuple(terms), scanner.words())
    if not expression.dice:
        raise scanner.fault(message("there are no dice here; write them as in 2d6+1"), start)
    return expression


def _term(scanner: Scanner, sign: str) -> Term:
    start = scanner.at
    amount: Dice | int | None
    amount = number = scanner.number()
    if scanner.take("d"):
        if number == 0:
            raise scanner.fault(message("roll at least 1 die"), start)
        amount = _modified(scanner, _dice(scanner, number or 1))
    if amount is None:
        raise scanner.fault(message("expected dice such as 2d6, or a number"))
    return Term(-1 if sign == "-" else 1, amount)


def _dice(scanner: Scanner, count: int) -> Dice:
    start = scanner.at
    if scanner.take(r"f(?!or\b)"):
        return Dice(count, 3, fudge=True)
    sides = 100 if scanner.take("%") else scanner.number()
    if sides is None:
        raise scanner.fault(message("“d” needs a number of sides, % or F after it"))
    if not 1 <= sides <= MOST_SIDES:
        raise scanner.fault(message("a die has 1 to {most} sides", most=MOST_SIDES), start)
    return Dice(count, sides)


def _modified(scanner: Scanner, dice: Dice) -> Dice:
    unused = {
        "r(?: *o)?(?![a-z]{2})": _reroll,
        "!": _explode,
        "(k(?: *[hl])?|d *[hl])(?![a-z]{2})": _select,
        _SIGN: _count,
    }
    patterns = list(unused)
    while pattern := next(filter(scanner.sees, patterns), None):
        start = scanner.at
        if pattern not in unused:
            raise scanner.fault(message("these dice already have a rule of that kind"))
        dice = unused.pop(pattern)(scanner, dice, scanner.take(pattern))
        if cause := _flaw(dice):
            raise scanner.fault(cause, start)
    return dice


def _reroll(scanner: Scanner, dice: Dice, word: str) -> Dice:
    target = _target(
        scanner, scanner.take(_SIGN) or "=", message("say what to reroll, as in 4d6r1")
    )
    return replace(dice, reroll=target, reroll_once=word == "ro")


def _explode(scanner: Scanner, dice: Dice, _: str) -> Dice:
    least = scanner.number()
    return replace(dice, explode_from=dice.sides if least is None else least)


def _select(scanner: Scanner, dice: Dice, word: str) -> Dice:
    count = scanner.number()
    selection = Selection(word[0] == "k", word[-1] != "l", 1 if count is None else count)
    return replace(dice, selection=selection)


def _count(scanner: Scanner, dice: Dice, sign: str) -> Dice:
    return replace(
        dice, success=_target(scanner, sign, message("say what succeeds, as in 8d10>=7"))
    )


def _target(scanner: Scanner, sign: str, if_missing: str) -> Target:
    minus, number = scanner.take("-"), scanner.number()
    if number is None:
        raise scanner.fault(if_missing)
    number = -number if minus else number
    if sign == ">":
        return Target("≥", number + 1)
    if sign == "<":
        return Target("≤", number - 1)
    return Target({">=": "≥", "<=": "≤"}.get(sign, sign), number)


def _flaw(dice: Dice) -> str | None:
    """Why these dice would never stop, or could never do what was asked."""
    if dice.fudge and (dice.reroll or dice.explode_from is not None):
        return message("Fudge dice are neither rerolled nor exploded")
    for target in filter(None, (dice.reroll, dice.success)):
        if not any(value in target for value in dice.values):
            return message("no face of these dice meets that number")
    if dice.reroll and not dice.reroll_once and all(v in dice.reroll for v in dice.values):
        return message("every face would be rerolled for ever")
    if dice.explode_from is not None and dice.explode_from <= 1:
        return message("every face would explode for ever")
    if dice.explode_from is not None and dice.explode_from > dice.sides:
        return message("no face of these dice is that high")
    if dice.selection:
        most = dice.count if dice.selection.keep else dice.count - 1
        if not 1 <= dice.selection.count <= most:
            some = dice.selection.count
            if dice.selection.keep:
                return message("you cannot keep {some} of {all}", some=some, all=dice.count)
            return message("you cannot drop {some} of {all}", some=some, all=dice.count)
    return None
