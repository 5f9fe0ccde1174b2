"""The lines of plain dice in Italian. They are signed: see docs/changing-the-rules.md."""

import re

from pbp.systems.dice.rules.expressions.notation import MOST_DICE
from pbp.systems.dice.rules.expressions.roller import Result
from pbp.systems.dice.rules.facts import DiceCalled, Outcome, Rolled, RollSaved, Spelled
from pbp.table import Lines
from pbp.table.italian_wording import counted, joined, listed, purpose, to

LINES = Lines(language="it")
_FATES = {"dropped": " scartato", "rerolled": " ritirato"}
_TARGETS = {"or more": "o più", "or less": "o meno", "exactly": "esatto", "vs": "contro"}


@LINES.of(DiceCalled, label="Chiamata")
def called(fact: DiceCalled, who: str) -> str:
    asked = f"{who} ha chiesto {to(listed(fact.names))} di tirare {named(fact.rolls)}"
    return asked + purpose(fact.goal)


@LINES.of(Rolled, label="Tiro")
def rolled(fact: Rolled, who: str) -> str:
    notes = joined(
        ", ",
        f"{who} ha tirato {'; '.join(map(_outcome, fact.outcomes))}",
        "" if fact.call is None else f"sulla chiamata {fact.call}",
        f"che chiedeva {named(fact.asked)}" if fact.asked else "",
    )
    return notes + purpose(fact.goal)


@LINES.of(RollSaved, label="Promemoria")
def saved(fact: RollSaved, who: str) -> str:
    if not fact.rolls:
        return f"{who} ha dimenticato il tiro salvato {fact.name}"
    verb = "cambiato il tiro salvato" if fact.replaces else "salvato il tiro"
    return f"{who} ha {verb} {fact.name}, che è {named(fact.rolls)}"


def named(rolls: tuple[Spelled, ...]) -> str:
    """
    >>> named((Spelled("2d6 vs 7 or more", "per saltare"), Spelled("1d4", "")))
    '2d6 contro 7 o più per saltare; 1d4'
    """
    return "; ".join(joined(" ", _with_target(each.dice), each.purpose) for each in rolls)


def _with_target(dice: str) -> str:
    return re.sub("|".join(_TARGETS), lambda words: _TARGETS[words[0]], dice)


def _verdict(result: Result) -> str:
    if (target := result.expression.target) is None:
        return ""
    verdict = "riesce" if result.total in target else "fallisce"
    return f"serviva {_with_target(target.in_words)}, la prova {verdict}"


def _outcome(outcome: Outcome) -> str:
    result = outcome.result
    faces = " e ".join(
        ", ".join(f"{die.value}{_FATES.get(die.fate, '')}" for die in handful.shown)
        for handful in result.handfuls
    )
    counts = result.expression.counts_successes
    return joined(
        ", ",
        f"{result.expression.sum} ottenendo {faces}",
        counted(result.total, "successo") if counts else f"totale {result.total}",
        _verdict(result),
        f"fermo a {MOST_DICE} dadi" if any(each.cut_short for each in result.handfuls) else "",
        outcome.purpose,
    )
