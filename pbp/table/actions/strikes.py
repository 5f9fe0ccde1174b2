"""The action by which the narrator cancels a draw."""

from typing import Literal

from pbp.table import turns_by_draw
from pbp.table.action import NarratorAction
from pbp.table.actions import facts
from pbp.table.fields import Reason, Serial
from pbp.table.play import STRIKABLE, Play
from pbp.table.refusal import Refusal
from pbp.table.versions import STRIKE_UNDOES_ALL


class Strike(NarratorAction):
    """Strike a draw. It stays visible, and is undone if nothing has built on it."""

    action: Literal["strike"] = "strike"
    of: Serial
    reason: Reason

    def apply(self, play: Play) -> None:
        drawn = next((each for each in play.table.drawn if each.serial == self.of), None)
        if drawn is None:
            raise Refusal(
                "Entry {serial} is not one of the last {most} draws, or is struck already.",
                serial=self.of,
                most=STRIKABLE,
            )
        play.table.drawn.remove(drawn)
        system = next(system for system in play.systems if system.name == drawn.system)
        system.strike(play, self.of)
        if play.version >= STRIKE_UNDOES_ALL:
            turns_by_draw.give_back(play, self.of)
        play.table.take_as_shown([self.of])
        play.record(facts.Struck(self.of, drawn.kind, self.reason))
