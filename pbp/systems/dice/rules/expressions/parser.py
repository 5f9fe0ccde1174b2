"""Parsing typed dice text into expressions.

>>> [(str(each), each.purpose) for each in parse("D20 + 5 adv to hit, 2x (d6+1)*2 [fire]")]
[('1d20+5 adv', 'to hit'), ('(1d6+1)×2', 'fire'), ('(1d6+1)×2', 'fire')]
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from pbp.messages import message
from pbp.systems.dice.rules.expressions import ambiguous_forms as questions
from pbp.systems.dice.rules.expressions import total_bounds
from pbp.systems.dice.rules.expressions.modifiers import SIGN, read_target
from pbp.systems.dice.rules.expressions.notation import (
    MOST_DICE,
    Brackets,
    Dice,
    Expression,
    GameRoll,
    Selection,
    TargetNumber,
    Term,
)
from pbp.systems.dice.rules.expressions.scanner import Scanner, Words, bad_dice
from pbp.systems.dice.rules.expressions.sums import (
    ADVANTAGE,
    DICE,
    MOST_ROLLS,
    TARGET_IN_BRACKETS,
    WITH,
    Sum,
    edge_of,
)
from pbp.systems.dice.rules.expressions.symbols import SYMBOL_DICE, read_symbol_dice
from pbp.table import Malformed
from pbp.table.commands.own_words import MASK, masked
from pbp.table.versions import DICE_AS_TYPED, LABELS_ONLY, LATEST

LONGEST = 1000
REPEAT = rf"([0-9]{{1,6}}) *[x#] *(?=[-({{0-9]|{DICE})"
_NAMED = rf"(?!{DICE}|(?:for|to|per) )[^\W\d][\w' ]{{0,40}}: *"
_BRACE = r"(?:\{[-+*(), 0-9]{0,20})?"
STARTS = rf"(?:{REPEAT})?[-+( ]*(?:[0-9]+[ )]*[-+*×/÷][-( ]*){{0,20}}{_BRACE}{DICE}"
SIGNED_GAME_ROLL = r"@([a-z_]{1,20})\(((?: ?[a-z_]{1,20}=[-+0-9d]{1,14}){0,12})\)"
_AND_IN_ITALIAN = r"(?:e +poi|ed?|poi) +(?=(?:[0-9]+x +)?[({]*[0-9]*d[0-9%])"
_JOINT = rf"(?:, *(?:and +|then +|{_AND_IN_ITALIAN})?|\b(?:and|then) +|(?<= ){_AND_IN_ITALIAN})"
_NEXT_ROLL = rf"{_JOINT}(?![-+ ])(?=(?:{_NAMED})?{STARTS}(?!\S* (?:as|ottenendo)\b))"
_END = rf";|\Z|{_NEXT_ROLL}"
_LABEL = rf"(?:(?!{_END}|\+ *{_BRACE}{DICE}).)*"
_VERSUS = (
    r"(?:(?:vs?\.?|versus|against|contro(?: +la)?) *(?:dc|ac|tn|cd|ca|difficolt[aà]'?)?"
    r"|dc|ac|tn|cd|ca) *(?=-?[0-9]+\b)"
)
# In “vs 15 +2” the 2 may be meant for the roll.
_ADDED = r"[-+](?<! .)(?=[0-9]+\b)|[-+] +(?=[0-9]+ *(?:[-+;,]|\Z))|[-+] *(?=[0-9]+ +or? )"
# Taken for a label, these would be signed as a rule that was never applied.
_UNKNOWN_RULE = (
    r"[a-z]{1,3}[0-9<>=!]|(?![ai] )[a-z]\b(?![-'’][a-z])|(?:s[ad]|uo|c[sf])\b"
    r"|(?:keep|drop|reroll|explod|highest|lowest)\w*\b"
    r"|(?:plus|minus|times|twice|doubled?|halved?|half|min|max|best|worst|divided|or)\b"
    r"|(?:vs|versus|under|over|above|below|kh|kl|dh|dl|rr|ro|mi|ma)\b\W*[0-9]"
    r"|(?:pi[uù]|meno|volte|doppio|met[aà]|diviso|massimo|minimo|migliore?|peggiore?|oppure)\b"
    r"|(?:tieni|tenendo|scarta|scartando|ritira|ritirando|esplod\w+|esplosiv[oi])\b"
    r"|(?:raddoppi|dimezz)a(?:t[oi]|ndo)?\b|(?:sopra|sotto|almeno)\b\W*[0-9]"
)


@dataclass(frozen=True)
class _Read:
    expressions: tuple[Expression, ...]
    questions: tuple[str, ...]


def parse(text: str, version: int = LATEST, joint: str = "and") -> tuple[Expression, ...]:
    """Read one roll, or several parted by semicolons, commas or lines.

    Where one roll has several labels, `joint` stands between them in its purpose.
    """
    return _read(text, version, joint).expressions


def require_unmistakable(text: str) -> None:
    """Refuse dice text that rollers read in different ways, and give a spelling for each."""
    for question in _read(text, LATEST, "and").questions:
        raise Malformed(question)


@lru_cache(maxsize=256)
def _read(text: str, version: int, joint: str) -> _Read:
    if len(text) > LONGEST:
        raise bad_dice(
            text, LONGEST + 1, message("dice text has at most {most} characters", most=LONGEST)
        )
    scanner = Scanner(text, masked(text) if version >= LABELS_ONLY else text)
    expressions: list[Expression] = []
    scanner.take("[; ]+")
    while not expressions or not scanner.sees(r"\Z"):
        scanner.take(r"[/!.]r(?:oll)?\b|roll ")
        start = scanner.at
        name = scanner.words(_NAMED).stripped(":： ")
        repeat = scanner.sees(REPEAT)
        scanner.take(REPEAT)
        times = int(repeat[1]) if repeat else 1
        if times == 0:
            raise scanner.fault(message("roll at least 1 die"), start)
        if len(expressions) + times > MOST_ROLLS:
            raise scanner.fault(message("at most {most} rolls go together", most=MOST_ROLLS), start)
        expressions += [_expression(Sum(scanner, [name]), version, joint)] * times
        if sum(dice.count for each in expressions for dice in each.as_rolled.dice) > MOST_DICE:
            raise scanner.fault(
                message("at most {most} dice are rolled in all", most=MOST_DICE), start
            )
        scanner.take(f"[; ]+|{_NEXT_ROLL}")
    return _Read(tuple(expressions), tuple(scanner.questions))


def _expression(parts: Sum, version: int, joint: str) -> Expression:
    scanner, start = parts.scanner, parts.scanner.at
    if found := scanner.sees(SIGNED_GAME_ROLL):
        scanner.take(SIGNED_GAME_ROLL)
        label = _joined([scanner.words(f"{MASK}*")], joint)
        game = GameRoll(found[1], tuple(re.findall(r"(\w+)=(\S+)", found[2])))
        return Expression((), label.text, unquoted=label.unquoted, game=game)
    if version != DICE_AS_TYPED and scanner.sees(SYMBOL_DICE):
        game = read_symbol_dice(scanner)
        parts.notes()
        _label(parts, version)
        if parts.edges or not scanner.sees(_END):
            raise scanner.fault(message("dice with words on their faces take only a label"))
        label = _joined(parts.labels, joint)
        return Expression((), label.text, unquoted=label.unquoted, game=game)
    is_signed = scanner.sees(rf"[-+][-+ ]*{DICE}")
    terms = parts.terms()
    typed = scanner.since(start)
    if is_signed:
        scanner.questions.append(questions.sign_or_advantage(typed, terms))
    target = _versus(scanner, terms, start)
    parts.notes()
    _label(parts, version)
    while target is None and scanner.sees(r"\+"):
        terms += parts.terms()
        _label(parts, version)
    if not scanner.sees(_END):
        raise _unexpected(scanner, typed)
    names = tuple(parts.names)
    if len(names) == 1:
        # With no other dice to tell them from, their name is only a label.
        parts.labels.append(Words(names[0], names[0]))
        names = ()
    label = _joined(parts.labels, joint)
    expression = Expression(terms, label.text, target, unquoted=label.unquoted, names=names)
    # Rules 2 read the labels of older calls for dice. The first rules read back all that is signed.
    if version == DICE_AS_TYPED and _is_newer(expression):
        raise _unexpected(scanner, typed)
    expression = _with_edge(expression, parts, start)
    _require_a_total(expression, scanner, start)
    if parts.has_a_slash and expression.rounds_midway:
        scanner.questions.append(questions.when_to_round(typed, expression))
    if expression.adds_to_a_count and version >= DICE_AS_TYPED:
        question = questions.bonus_or_successes(typed, expression)
        if sum(dice.kept for dice in expression.dice if dice.success) == 1:
            raise Malformed(question)
        scanner.questions.append(question)
    return expression


def _is_newer(roll: Expression) -> bool:
    return roll.has_rivals or any(roll.names) or any(d.failure or d.compounds for d in roll.dice)


def _joined(labels: list[Words], joint: str) -> Words:
    """Make one label of a roll's several. A person's own words only follow the others."""
    text = unquoted = ""
    for each in dict.fromkeys(labels):
        is_own = set(each.unquoted) == {MASK}
        words = each[1 : None if each.text[0] == "#" else -1] if is_own else each
        gap = " " if is_own or unquoted.endswith(MASK) else f" {joint} "
        gap *= bool(text and words.text)
        text, unquoted = text + gap + words.text, unquoted + gap + words.unquoted
    return Words(text, unquoted)


def _unexpected(scanner: Scanner, typed: str) -> Malformed:
    if scanner.sees(r"\*"):
        return Malformed(questions.star(typed))
    return scanner.fault(
        message("expected + or -, a comma and another roll, or “for” and a purpose")
    )


def _versus(scanner: Scanner, terms: tuple[Term, ...], start: int) -> TargetNumber | None:
    missing = message("say what the total needs, as in 2d6+2 vs 7")
    if sign := scanner.take(SIGN):
        return read_target(scanner, sign, missing)
    if scanner.take(TARGET_IN_BRACKETS):
        target = _versus(scanner, terms, start)
        scanner.take(r"[)\]]")
        return target
    is_stuck = not scanner.after_a_gap and scanner.sees(r"v *[0-9]")
    if not scanner.take(_VERSUS):
        return None
    number = read_target(scanner, "≥", missing).number
    if is_stuck:
        scanner.questions.append(questions.target_or_drop(scanner.since(start), terms, number))
    while sign := scanner.take(_ADDED):
        number += int(f"{sign}{scanner.number()}")
    scanner.take("%")
    if scanner.sees(rf"[-+*×/÷] *[0-9({{]|[-+] *{DICE}"):
        raise scanner.fault(message("give the target as one number, or as a sum such as 45+20"))
    if scanner.take(r"or +(less|lower|under|below)\b|o +(meno|inferiore)\b"):
        return TargetNumber("≤", number)
    if scanner.take(r"(exactly|esatt[oi])\b"):
        return TargetNumber("=", number)
    said = scanner.take(
        r"or +(more|higher|over|above)\b|o +(pi[uù]'?|superiore)(?!\w)|\+(?! *[0-9({d])"
    )
    if not said and any(dice.sides == 100 for dice in Expression(terms).dice):
        raise Malformed(questions.over_or_under(scanner.since(start), terms, number))
    return TargetNumber("≥", number)


def _label(parts: Sum, version: int) -> None:
    scanner = parts.scanner
    if scanner.sees(_END):
        return
    scanner.take(rf"[.,] *(?=;|\Z|[^\W\d]|#|{MASK})")
    if scanner.take("#|//|:") or scanner.sees(r"(for|to|per)\b"):
        words = scanner.words(_LABEL if version >= DICE_AS_TYPED else "[^;]*")
        parts.labels.append(words.stripped(", ") if scanner.sees(r"\+") else words)
    elif scanner.sees(MASK) or (
        scanner.after_a_gap and scanner.sees(rf"(?!{_UNKNOWN_RULE})(?:[^\W\d]|[\"“'])")
    ):
        label = scanner.words(_LABEL)
        if edge := re.search(rf"(?i) [(\[]?{WITH}?({ADVANTAGE})[)\]]?$", label.unquoted):
            parts.edges.append(edge_of(edge[1]))
            label = label[: edge.start()]
        parts.labels.append(label.stripped(", "))


def _with_edge(expression: Expression, parts: Sum, start: int) -> Expression:
    """Note “adv” or “dis”, which needs one die to roll twice, and a side that is the better."""
    if not parts.edges:
        return expression
    term, edge = expression.doubled, parts.edges[0]
    die = term.amount if term and len(set(parts.edges)) == 1 else None
    if (
        not (term and isinstance(die, Dice))
        or die.count > (2 if die.sides == 20 else 1)
        or die.selection not in (None, Selection(keep=True, highest=edge == "adv", count=1))
        or die.explode_from is not None
        or any(test and test.sign == "=" for test in (expression.target, die.success))
    ):
        raise parts.scanner.fault(
            message("“adv” or “dis” goes with one die, as in d20+5 adv; or write as in 3d6kh2"),
            start,
        )
    once = Term(term.sign, replace(die, count=1, selection=None))
    terms = tuple(once if each is term else each for each in expression.terms)
    return replace(expression, terms=terms, edge=edge)


def _require_a_total(expression: Expression, scanner: Scanner, start: int) -> None:
    if not expression.dice:
        raise scanner.fault(message("there are no dice here; write them as in 2d6+1"), start)
    try:
        total_bounds.reach(Brackets(expression.terms))
    except ZeroDivisionError:
        raise scanner.fault(message("this could divide by zero"), start) from None
    except OverflowError:
        raise scanner.fault(message("the total could have more than nine digits"), start) from None
