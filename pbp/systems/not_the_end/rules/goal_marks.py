"""Remembering which draw each mark on a goal came from, so that a strike can take it off."""

from dataclasses import replace

from pbp.systems.not_the_end.rules import facts
from pbp.systems.not_the_end.rules.state import Adventure, GoalMarks, adventure
from pbp.table import Play


def unmarked_successes(game: Adventure, marks: GoalMarks) -> list[int]:
    """Give a draw's number for each success that a goal has not counted, the newest first.

    A goal counts the draws since it was set, or else the last one before.
    """
    found = []
    for trace in [each for each in game.traces if each.draw > marks.since] or game.traces[-1:]:
        in_hand = sum(held.tokens.successes for held in game.held if held.draw == trace.draw)
        found += [trace.draw] * (trace.outcome + in_hand - marks.draws.count(trace.draw))
    return found[::-1]


def unmark(play: Play, draw: int) -> None:
    """Take off each goal the marks that came from a draw."""
    game = adventure(play)
    for place, goal in enumerate(game.goals):
        marks = game.marks[goal.name]
        if draw in marks.draws:
            marks.draws = [each for each in marks.draws if each != draw]
            game.goals[place] = replace(goal, marked=len(marks.draws))
            play.record(facts.GoalUnmarked(game.goals[place], draw))
