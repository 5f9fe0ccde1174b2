"""A pool of green and purple dice, and how it is read.

>>> result = PoolResult(characteristic=3, positive=(2, 2, 5), negative=(2, 6))
>>> result.successes, result.stress
(1, 1)
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from pbp.table import ChanceSource, Refusal

SIDES = 6
MOST_DICE = 20

Fate = Literal["cancelled", "success", "miss", "stress"]


@dataclass(frozen=True)
class PoolResult:
    """The faces that a pool showed, and the successes and stress that they come to."""

    characteristic: int
    positive: tuple[int, ...]
    negative: tuple[int, ...]

    @property
    def positive_fates(self) -> list[tuple[int, Fate]]:
        return [
            (face, "cancelled" if paired else "success" if face <= self.characteristic else "miss")
            for face, paired in _pair(self.positive, self.negative)
        ]

    @property
    def negative_fates(self) -> list[tuple[int, Fate]]:
        return [
            (face, "cancelled" if paired else "stress")
            for face, paired in _pair(self.negative, self.positive)
        ]

    @property
    def successes(self) -> int:
        return sum(fate == "success" for _, fate in self.positive_fates)

    @property
    def stress(self) -> int:
        """The number of purple dice that were not cancelled, before any resistance."""
        return sum(fate == "stress" for _, fate in self.negative_fates)


@dataclass(frozen=True)
class Pool:
    characteristic: int
    positive: int
    negative: int

    def __post_init__(self) -> None:
        require_characteristic(self.characteristic)
        if not 1 <= self.positive <= MOST_DICE:
            raise Refusal(
                "A pool has 1 to {most} positive dice, not {dice}.",
                most=MOST_DICE,
                dice=self.positive,
            )
        if not 0 <= self.negative <= MOST_DICE:
            raise Refusal(
                "A pool has 0 to {most} negative dice, not {dice}.",
                most=MOST_DICE,
                dice=self.negative,
            )

    def roll(self, chance: ChanceSource) -> PoolResult:
        positive = tuple(chance.below(SIDES) + 1 for _ in range(self.positive))
        negative = tuple(chance.below(SIDES) + 1 for _ in range(self.negative))
        return PoolResult(self.characteristic, positive, negative)


def require_characteristic(value: int, highest: int = SIDES) -> None:
    if not 1 <= value <= highest:
        raise Refusal(
            "A characteristic is from 1 to {highest}, not {value}.", highest=highest, value=value
        )


def _pair(faces: tuple[int, ...], others: tuple[int, ...]) -> list[tuple[int, bool]]:
    """Pair each face with whether an equal die of the other colour cancels it."""
    unpaired = Counter(others)
    pairs = []
    for face in faces:
        pairs.append((face, unpaired[face] > 0))
        unpaired[face] -= 1
    return pairs
