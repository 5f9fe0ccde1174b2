"""The lines of plain dice. They are signed: to change one, see docs/changing-the-rules.md."""

from pbp.systems.dice.facts import DiceCalled, Outcome, Rolled
from pbp.systems.dice.notation import MOST_DICE
from pbp.systems.dice.spelling import led
from pbp.table import Lines
from pbp.table.wording import counted, listed

LINES = Lines()
_FATES = {"dropped": " dropped", "rerolled": " rerolled"}


@LINES.of(DiceCalled)
def called(fact: DiceCalled, who: str) -> str:
    return f"{who} asked {listed(fact.names)} for {'; '.join(fact.rolls)} {led(fact.goal)}".strip()


@LINES.of(Rolled)
def rolled(fact: Rolled, who: str) -> str:
    notes = [
        f"{who} rolled {'; '.join(map(_outcome, fact.outcomes))}",
        "" if fact.call is None else f"on call {fact.call}",
        f"which asked for {'; '.join(fact.asked)}" if fact.asked else "",
        led(fact.goal),
    ]
    return ", ".join(filter(None, notes))


def _outcome(outcome: Outcome) -> str:
    result = outcome.result
    faces = " and ".join(
        ", ".join(f"{die.value}{_FATES.get(die.fate, '')}" for die in handful.shown)
        for handful in result.handfuls
    )
    counts = result.expression.counts_successes
    notes = [
        f"{result.expression} as {faces}",
        counted(result.total, "success") if counts else f"total {result.total}",
        f"stopped at {MOST_DICE} dice" if any(each.cut_short for each in result.handfuls) else "",
        outcome.purpose,
    ]
    return ", ".join(filter(None, notes))
