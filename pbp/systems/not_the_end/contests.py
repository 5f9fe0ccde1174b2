"""Who wins a competition or conflicting goals."""

from typing import Literal

from hexsys import winners
from pbp.systems.not_the_end.state import adventure
from pbp.table import NarratorAction, Play, Refusal
from pbp.table.fields import Serial
from pbp.table.wording import listed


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
    names = listed(map(play.table.name, best))
    if len(best) > 1:
        contest.tied, verdict = best, f"{names} tie in"
    else:
        game.contests.remove(contest)
        verdict = f"{names or 'nobody'} wins"
    play.write("result", f"{verdict} the contest of draw {draw}", of=draw)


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
            raise Refusal(f"The tie is between {listed(map(play.table.name, contest.tied))}.")
        game.contests.remove(contest)
        play.enter(contest.scene)
        verdict = "as a tie" if self.winner is None else f"for {play.table.name(self.winner)}"
        sentence = f"{play.who} settled the contest of draw {contest.draw} {verdict}"
        play.write("result", sentence, of=contest.draw)
