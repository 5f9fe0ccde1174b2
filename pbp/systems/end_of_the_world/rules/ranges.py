"""Range bands, and moving between them.

>>> turns_between("extreme", "engaged")
6
"""

from dataclasses import dataclass
from typing import Literal

from pbp.systems.end_of_the_world.rules.terms import BAND
from pbp.table import Refusal

Band = Literal["engaged", "short", "medium", "long", "extreme"]

# How many turns of movement each band is from engaged.
_TURNS: dict[Band, int] = {"engaged": 0, "short": 1, "medium": 2, "long": 4, "extreme": 6}
BANDS = tuple(_TURNS)


def turns_between(one: Band, other: Band) -> int:
    return abs(_TURNS[one] - _TURNS[other])


@dataclass(frozen=True)
class Range:
    """The range between two characters. It stays in its band until the next one is reached."""

    band: Band
    heading: Band | None = None

    def moved(self, *, closer: bool) -> "Range":
        place = BANDS.index(self.band) + (-1 if closer else 1)
        if not 0 <= place < len(BANDS):
            raise Refusal("The range is {band} already.", band=BAND[self.band])
        goal = BANDS[place]
        if self.heading not in (None, goal):
            return Range(self.band)
        if self.heading or turns_between(self.band, goal) == 1:
            return Range(goal)
        return Range(self.band, heading=goal)


def awkward(band: Band, best: Band, *, heavy: bool) -> bool:
    """Whether a target is far enough from a weapon's best range to offer a purple die."""
    beyond = BANDS.index(band) - BANDS.index(best)
    return beyond >= 2 or (heavy and beyond <= -2)
