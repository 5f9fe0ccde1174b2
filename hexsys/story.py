"""The narrator's measures: difficulty, danger, challenges, goals, and who wins a contest."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeVar

from hexsys.errors import IllegalMove

# Complications in the bag. An elementary test succeeds, and an impossible one fails, with no draw.
DIFFICULTY = {
    "very easy": 1,
    "easy": 2,
    "normal": 3,
    "difficult": 4,
    "very difficult": 5,
    "almost impossible": 6,
}
# Complications in hand that put a hero out of the scene; 0 is never.
DANGER = {"none": 0, "slightly": 4, "fairly": 3, "very": 2, "extremely": 1}
DEEPENING = ("hostile place", "surprise", "major challenge", "plot at stake", "personal stake")

Contestant = TypeVar("Contestant")


@dataclass(frozen=True)
class Terms:
    """A difficulty and a danger. As an exception on a challenge, `when` says where they apply."""

    difficulty: int
    danger: int = 0
    when: str = ""


@dataclass(frozen=True)
class Challenge:
    name: str
    usual: Terms
    look: str = ""
    exceptions: tuple[Terms, ...] = ()
    misfortunes: tuple[str, ...] = ()
    complications: tuple[str, ...] = ()

    def terms(self, exception: str = "") -> Terms:
        for terms in (self.usual, *self.exceptions):
            if terms.when == exception:
                return terms
        raise IllegalMove(
            "{name} has no exception called {exception}.", name=self.name, exception=exception
        )


@dataclass(frozen=True)
class Goal:
    name: str
    depth: int
    marked: int = 0

    @property
    def reached(self) -> bool:
        return self.marked >= self.depth


def depth(base: int, deepening: Collection[str] = ()) -> int:
    """Work out the successes that a goal needs: its base, and one for each complicating factor.

    >>> depth(2, ["hostile place", "surprise"])
    4
    """
    if not 1 <= base <= 9:
        raise IllegalMove("A goal starts from 1 to 3 if low, 4 to 6 if medium, 6 to 9 if high.")
    if unknown := set(deepening) - set(DEEPENING):
        raise IllegalMove(
            "“{given}” is not one of: {choices}.", given=min(unknown), choices=", ".join(DEEPENING)
        )
    return base + len(set(deepening))


def winners(outcomes: Mapping[Contestant, int]) -> list[Contestant]:
    """Find who wins a contest by spending most on the outcome. Several tie; none means all fail."""
    best = max(outcomes.values(), default=0)
    return [each for each, spent in outcomes.items() if spent == best > 0]
