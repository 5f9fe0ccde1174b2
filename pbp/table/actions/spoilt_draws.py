"""Recording a draw whose move failed after its chance was used, so that it is not lost."""

from typing import Annotated, Literal

from pydantic import Field

from pbp.table.action import Action
from pbp.table.actions import facts
from pbp.table.play import Play


class Spoil(Action):
    """Take the same chance again, and record it as plain dice, so that no result is thrown away."""

    action: Literal["spoilt"] = "spoilt"
    # The name of the action that failed.
    tried: str
    # Among how many things it chose, each time.
    sides: Annotated[list[Annotated[int, Field(ge=1, le=2**32)]], Field(min_length=1)]
    internal = any_time = True

    def apply(self, play: Play) -> None:
        dice = [[sides, [play.chance.below(sides) + 1]] for sides in self.sides]
        play.record(facts.DrawSpoilt([{"for": play.seat, "dice": dice}]))
