"""The exact odds of a pool.

>>> odds(Pool(characteristic=3, positive=1, negative=1)).success
Fraction(5, 12)
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from math import comb

from pbp.systems.end_of_the_world.rules.pool import SIDES, Pool


@dataclass(frozen=True)
class PoolChances:
    """The chance of each number of successes, and of each amount of stress, counting from 0."""

    successes: tuple[Fraction, ...]
    stress: tuple[Fraction, ...]

    @property
    def success(self) -> Fraction:
        return 1 - self.successes[0]

    @property
    def any_stress(self) -> Fraction:
        return 1 - self.stress[0]

    def resisted(self, resistance: int) -> "PoolChances":
        """The odds of the stress that gets past this much resistance."""
        none = sum(self.stress[: resistance + 1], Fraction())
        return PoolChances(self.successes, (none, *self.stress[resistance + 1 :]))


@lru_cache(maxsize=1024)
def odds(pool: Pool) -> PoolChances:
    # Stress is success seen from the purple side, with every face counting.
    return PoolChances(
        successes=_survivors(pool.positive, pool.negative, pool.characteristic),
        stress=_survivors(pool.negative, pool.positive, SIDES),
    )


def _survivors(own: int, other: int, counting: int) -> tuple[Fraction, ...]:
    """Work out the chance that 0, 1, 2 … of `own` dice are left uncancelled on a counting face.

    Dice are dealt to one face at a time. The ways to reach 0, 1, 2 … survivors are packed side by
    side in one integer, so that adding survivors is a shift and merging two tallies is a sum.
    """
    outcomes = SIDES ** (own + other)
    width = outcomes.bit_length()

    @cache
    def ways(faces: int, mine: int, theirs: int) -> int:
        if faces == 0:
            return int((SIDES - counting) ** (mine + theirs))
        return sum(
            comb(mine, m) * comb(theirs, t) * ways(faces - 1, mine - m, theirs - t)
            << (width * (m - t) if m > t else 0)
            for m in range(mine + 1)
            for t in range(theirs + 1)
        )

    packed = ways(counting, own, other)
    return tuple(Fraction((packed >> width * n) % (1 << width), outcomes) for n in range(own + 1))
