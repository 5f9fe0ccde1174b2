"""The bag, and the hand drawn from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from hexsys.errors import IllegalMove

MOST_DRAWN = 4
RISK_TO = 5


class Chance(Protocol):
    def below(self, n: int, /) -> int:
        """Pick a whole number from 0 to n - 1, each as likely as the others."""
        ...


@dataclass(frozen=True)
class _Function:
    function: Callable[[int], int]

    def below(self, n: int, /) -> int:
        return self.function(n)


def chance_from(below: Callable[[int], int]) -> Chance:
    """Wrap a function such as `secrets.randbelow` as a source of chance."""
    return _Function(below)


@dataclass(frozen=True)
class Bag:
    successes: int
    complications: int
    # Tokens that become a success or a complication only when they are drawn.
    random: int = 0

    def __post_init__(self) -> None:
        if min(self.successes, self.complications, self.random) < 0:
            raise IllegalMove("A bag cannot hold fewer than 0 tokens of a kind.")

    def __len__(self) -> int:
        return self.successes + self.complications + self.random

    def require(self, count: int, most: int = MOST_DRAWN) -> None:
        """Raise `IllegalMove` unless this many tokens can be drawn."""
        if not 1 <= count <= most:
            raise IllegalMove(
                "Draw 1 to {most} tokens. Only a risk takes a hand to 5.", most=MOST_DRAWN
            )
        if count > len(self):
            raise IllegalMove(
                "The bag holds only {size}, so {count} cannot be drawn.",
                size=len(self),
                count=count,
            )

    def draw(self, count: int, chance: Chance) -> "Hand":
        """Draw this many tokens at random, as a new hand.

        >>> Bag(1, 3).draw(2, chance_from(lambda n: 0))
        Hand(drawn='SC', left=Bag(successes=0, complications=2, random=0), risked=False)
        """
        self.require(count)
        return Hand(*take(self, count, chance))


@dataclass(frozen=True)
class Hand:
    # S and C in the order drawn, or s and c for random tokens.
    drawn: str
    left: Bag
    risked: bool = False

    @property
    def successes(self) -> int:
        return self.drawn.upper().count("S")

    @property
    def complications(self) -> int:
        return self.drawn.upper().count("C")

    @property
    def risk_count(self) -> int:
        """How many tokens a risk would add."""
        return 0 if self.risked else min(RISK_TO - len(self.drawn), len(self.left))

    def risk(self, chance: Chance) -> "Hand":
        """Draw on to 5 tokens. The narrator then spends every complication."""
        if self.risked:
            raise IllegalMove("A hand can be risked only once.")
        if not self.left:
            raise IllegalMove("The bag is empty, so there is nothing to risk.")
        more, left = take(self.left, self.risk_count, chance)
        return Hand(self.drawn + more, left, risked=True)


def take(bag: Bag, count: int, chance: Chance) -> tuple[str, Bag]:
    tokens = ["S"] * bag.successes + ["C"] * bag.complications + ["?"] * bag.random
    drawn = ""
    for _ in range(count):
        token = tokens.pop(chance.below(len(tokens)))
        drawn += "sc"[chance.below(2)] if token == "?" else token
    return drawn, Bag(*map(tokens.count, "SC?"))
