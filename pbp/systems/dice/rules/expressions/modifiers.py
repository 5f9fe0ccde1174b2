"""Parsing dice of one kind with their rules for rerolling, exploding and keeping: `4d6r1kh3`."""

from dataclasses import replace

from pbp.messages import message
from pbp.systems.dice.rules.expressions import ambiguous_forms
from pbp.systems.dice.rules.expressions.notation import (
    DIGIT_DICE,
    MOST_SIDES,
    Dice,
    Selection,
    TargetNumber,
)
from pbp.systems.dice.rules.expressions.scanner import Scanner

SIGN = "> *=|< *=|==|[<>=≥≤]"
# The letters before this are a rule, and not the start of a label such as “reflex” or “ki”.
_WHOLE = r"(?![a-z](?!(?: +o)? *[\d<>=≥≤]))"
_IN_WORDS = r"(keep|drop) +(the +)?(high|low)(est)?\b"
# After a space, any “d” and number but d1 is another die.
SELECTION = rf"{_IN_WORDS}|(k(?: *[hl])?|d *[hl]){_WHOLE}|(?<! )d(?=[0-9])|d(?=1\b)"


def read_dice(scanner: Scanner, count: int, start: int) -> Dice:
    """Parse all that follows the “d”: the number of sides, and any rules."""
    if scanner.take(r"f(?!or\b)"):
        return _modified(scanner, Dice(count, 3, fudge=True), start)
    at = scanner.at
    bracketed = scanner.take(r"\((?= *[0-9]+ *\))")
    sides = 100 if scanner.take("%") else scanner.number()
    if bracketed:
        scanner.take(r"\)")
    if sides is None:
        raise scanner.fault(message("“d” needs a number of sides, % or F after it"))
    if not 1 <= sides <= MOST_SIDES:
        raise scanner.fault(message("a die has 1 to {most} sides", most=MOST_SIDES), at)
    if sides in DIGIT_DICE and not bracketed:
        scanner.questions.append(
            ambiguous_forms.digits_or_sides(scanner.since(start), Dice(count, sides))
        )
    return _modified(scanner, Dice(count, sides), start)


def _modified(scanner: Scanner, dice: Dice, first: int) -> Dice:
    unused = {
        f"r(?: *o|r)?{_WHOLE}": _reroll,
        "!!?": _explode,
        SELECTION: _select,
        f"(count *)?({SIGN})": _count,
        f"f(?= *(?:{SIGN}|-?[0-9]))": _take_away,
    }
    patterns = list(unused)
    before_a_sign = counts_in_words = False
    while pattern := next(filter(scanner.sees, patterns), None):
        start = scanner.at
        if pattern not in unused:
            raise scanner.fault(message("these dice already have a rule of that kind"))
        before_a_sign |= bool(scanner.sees(f"!!? *({SIGN})"))
        counts_in_words |= bool(scanner.sees("count"))
        dice = unused.pop(pattern)(scanner, dice, scanner.take(pattern))
        if cause := _flaw(dice):
            raise scanner.fault(cause, start)
    if dice.success and dice.always_succeeds and dice.kept > 1 and not counts_in_words:
        scanner.questions.append(
            ambiguous_forms.total_or_count(scanner.since(first), dice, dice.success)
        )
    elif dice.success and before_a_sign:
        typed = scanner.since(first)
        scanner.questions.append(ambiguous_forms.explode_or_count(typed, dice, dice.success))
    return dice


def _reroll(scanner: Scanner, dice: Dice, word: str) -> Dice:
    target = read_target(
        scanner, scanner.take(SIGN) or "=", message("say what to reroll, as in 4d6r1")
    )
    return replace(dice, reroll=target, reroll_once=word == "ro")


def _explode(scanner: Scanner, dice: Dice, word: str) -> Dice:
    least = scanner.number()
    return replace(
        dice, explode_from=dice.sides if least is None else least, compounds=word == "!!"
    )


def _select(scanner: Scanner, dice: Dice, word: str) -> Dice:
    return replace(dice, selection=read_selection(scanner, word))


def read_selection(scanner: Scanner, word: str) -> Selection:
    count = scanner.number()
    lowest = word == "d" or "l" in word
    return Selection(word[0] == "k", not lowest, 1 if count is None else count)


def _count(scanner: Scanner, dice: Dice, word: str) -> Dice:
    sign = word.removeprefix("count")
    return replace(
        dice, success=read_target(scanner, sign, message("say what succeeds, as in 8d10>=7"))
    )


def _take_away(scanner: Scanner, dice: Dice, word: str) -> Dice:
    start, how = scanner.at, message("say what succeeds and then what fails, as in 7d10>=6f1")
    if not dice.success:
        raise scanner.fault(how)
    failure = read_target(scanner, scanner.take(SIGN) or "=", how)
    if failure.number in dice.success or dice.success.number in failure:
        raise scanner.fault(message("a face cannot both succeed and fail"), start)
    return replace(dice, failure=failure)


def read_target(scanner: Scanner, sign: str, if_missing: str) -> TargetNumber:
    minus, number = scanner.take("-"), scanner.number()
    if number is None:
        raise scanner.fault(if_missing)
    number = -number if minus else number
    if sign == ">":
        return TargetNumber("≥", number + 1)
    if sign == "<":
        return TargetNumber("≤", number - 1)
    return TargetNumber({">=": "≥", "<=": "≤", "==": "="}.get(sign, sign), number)


def _flaw(dice: Dice) -> str | None:
    """Say why these dice would never stop or never do what was asked, or None if they are sound."""
    if dice.fudge and (dice.reroll or dice.explode_from is not None):
        return message("Fudge dice are neither rerolled nor exploded")
    if dice.compounds and dice.reroll:
        return message("dice that explode into themselves are not rerolled")
    asked = dice.reroll, None if dice.compounds else dice.failure
    if any(faces and not any(value in faces for value in dice.values) for faces in asked):
        return message("no face of these dice meets that number")
    if (
        dice.success
        and not dice.compounds
        and not any(value in dice.success for value in dice.values)
    ):
        return message("no face of these dice meets that number; for a total, write as in 2d6 vs 7")
    if dice.reroll and not dice.reroll_once and all(v in dice.reroll for v in dice.values):
        return message("every face would be rerolled for ever")
    if dice.explode_from is not None and dice.explode_from <= 1:
        return message("every face would explode for ever")
    if dice.explode_from is not None and dice.explode_from > dice.sides:
        return message("no face of these dice is that high")
    return selection_flaw(dice.selection, dice.count) if dice.selection else None


def selection_flaw(selection: Selection, among: int) -> str | None:
    if 1 <= selection.count <= (among if selection.keep else among - 1):
        return None
    if selection.keep:
        return message("you cannot keep {some} of {all}", some=selection.count, all=among)
    return message("you cannot drop {some} of {all}", some=selection.count, all=among)
