"""The lines of plain dice. They are signed: to change one, see docs/changing-the-rules.md."""

from pbp.systems.dice import italian_lines
from pbp.systems.dice.rules.expressions.notation import MOST_DICE
from pbp.systems.dice.rules.expressions.roller import Result
from pbp.systems.dice.rules.expressions.spelling import led
from pbp.systems.dice.rules.facts import DiceCalled, Outcome, Rolled, RollSaved, Spelled
from pbp.table import Lines
from pbp.table.wording import counted, listed

LINES = Lines(translations=[italian_lines.LINES])
_FATES = {"dropped": " dropped", "rerolled": " rerolled"}


@LINES.of(DiceCalled)
def called(fact: DiceCalled, who: str) -> str:
    return f"{who} asked {listed(fact.names)} for {_named(fact.rolls)} {led(fact.goal)}".strip()


@LINES.of(Rolled)
def rolled(fact: Rolled, who: str) -> str:
    notes = [
        f"{who} rolled {'; '.join(map(_outcome, fact.outcomes))}",
        "" if fact.call is None else f"on call {fact.call}",
        f"which asked for {_named(fact.asked)}" if fact.asked else "",
        led(fact.goal),
    ]
    return ", ".join(filter(None, notes))


@LINES.of(RollSaved)
def saved(fact: RollSaved, who: str) -> str:
    if not fact.rolls:
        return f"{who} forgot the saved roll {fact.name}"
    verb = "changed the saved roll" if fact.replaces else "saved the roll"
    return f"{who} {verb} {fact.name}, which is {_named(fact.rolls)}"


def _named(rolls: tuple[Spelled, ...]) -> str:
    return "; ".join(f"{each.dice} {each.purpose}" if each.purpose else each.dice for each in rolls)


def _verdict(result: Result) -> str:
    if (target := result.expression.target) is None:
        return ""
    return (
        f"needing {target.in_words}, the test {'succeeds' if result.total in target else 'fails'}"
    )


def _outcome(outcome: Outcome) -> str:
    result = outcome.result
    faces = " and ".join(
        ", ".join(f"{die.value}{_FATES.get(die.fate, '')}" for die in handful.shown)
        for handful in result.handfuls
    )
    counts = result.expression.counts_successes
    notes = [
        f"{result.expression.sum} as {faces}",
        counted(result.total, "success") if counts else f"total {result.total}",
        _verdict(result),
        f"stopped at {MOST_DICE} dice" if any(each.cut_short for each in result.handfuls) else "",
        outcome.purpose,
    ]
    return ", ".join(filter(None, notes))
