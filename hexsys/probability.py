"""The exact odds of a draw or a risk, as fractions."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb

from hexsys.bag import RISK_TO, Bag, Hand
from hexsys.errors import IllegalMove


@dataclass(frozen=True)
class Odds:
    # The chances of ending with 0, 1, 2 … successes in hand.
    successes: tuple[Fraction, ...]
    leaving: Fraction

    @property
    def success(self) -> Fraction:
        return 1 - self.successes[0]


def odds(bag: Bag, count: int, *, danger: int = 0, scars: int = 0) -> Odds:
    """Work out the exact odds of drawing `count` tokens from the bag.

    `scars` counts those in play, each taken to park a complication. The bag has their tokens.

    >>> [str(chance) for chance in odds(Bag(4, 4), 2).successes]
    ['3/14', '4/7', '3/14']
    >>> odds(Bag(4, 4), 3, danger=2, scars=1).leaving
    Fraction(1, 14)
    """
    bag.require(count, most=RISK_TO)
    return _judged(_successes(bag, count), danger, scars)


def risk_odds(hand: Hand, *, danger: int = 0, scars: int = 0) -> Odds:
    """The odds of the whole hand after a risk.

    >>> risk_odds(Hand("CCC", left=Bag(4, 1))).success
    Fraction(1, 1)
    """
    if not hand.risk_count:
        raise IllegalMove("This hand cannot be risked.")
    never = (Fraction(),)
    new = _successes(hand.left, hand.risk_count)
    return _judged(never * hand.successes + new + never * hand.complications, danger, scars)


def _judged(successes: tuple[Fraction, ...], danger: int, scars: int) -> Odds:
    size = len(successes) - 1
    leaving = (p for held, p in enumerate(successes) if danger and size - held - scars >= danger)
    return Odds(successes, sum(leaving, Fraction()))


@lru_cache(maxsize=4096)
def _successes(bag: Bag, count: int) -> tuple[Fraction, ...]:
    chances = [Fraction()] * (count + 1)
    for sure in range(count + 1):
        for random in range(count - sure + 1):
            ways = comb(bag.successes, sure) * comb(bag.random, random)
            ways *= comb(bag.complications, count - sure - random)
            hands = comb(len(bag), count) * 2**random
            for lucky in range(random + 1):
                chances[sure + lucky] += Fraction(ways * comb(random, lucky), hands)
    return tuple(chances)
