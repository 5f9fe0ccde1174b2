"""Deciding who wins a contest, and letting the narrator settle a tie."""

from typing import Literal

from hexsys import winners
from pbp.messages import all_of
from pbp.systems.not_the_end.rules import facts
from pbp.systems.not_the_end.rules.state import Adventure, Held, adventure
from pbp.table import NarratorAction, Play, Refusal
from pbp.table.fields import Serial


def in_contest(game: Adventure, held: Held) -> bool:
    return held.decides and any(contest.draw == held.draw for contest in game.contests)


def score(play: Play, draw: int, seat: int, outcome: int) -> None:
    """Note what a hero spent on the outcome, and tell the result once all have."""
    game = adventure(play)
    contest = next((each for each in game.contests if each.draw == draw), None)
    if contest is None:
        return
    contest.outcomes[seat] = outcome
    if any(held.draw == draw and held.decides for held in game.held):
        return
    best = winners(contest.outcomes)
    if len(best) > 1:
        contest.tied = best
    else:
        game.contests.remove(contest)
    rivals = tuple(map(play.table.name, sorted(contest.outcomes)))
    play.record(facts.ContestDecided(draw, tuple(map(play.table.name, best)), rivals))


class Settle(NarratorAction):
    """Settle a tied contest. With no winner, it stays a tie."""

    action: Literal["settle"] = "settle"
    of: Serial | None = None
    winner: Serial | None = None

    def apply(self, play: Play) -> None:
        game = adventure(play)
        contest = next((c for c in game.contests if c.tied and self.of in (None, c.draw)), None)
        if contest is None:
            raise Refusal("No tie is waiting to be settled.")
        if self.winner is not None and self.winner not in contest.tied:
            names = all_of(map(play.table.name, contest.tied))
            raise Refusal("The tie is between {names}.", names=names)
        game.contests.remove(contest)
        play.enter(contest.scene)
        winner = "" if self.winner is None else play.table.name(self.winner)
        play.record(facts.TieSettled(contest.draw, winner))
