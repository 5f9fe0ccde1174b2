"""Chance for trying a move out, and for keeping count of what a move has taken."""

from dataclasses import dataclass, field

from pbp.receipts.chance import Chance


class Highest:
    """No chance at all: a rehearsal with it tells nothing of the real result."""

    def below(self, n: int, /) -> int:
        return n - 1


@dataclass
class Watched:
    chance: Chance = field(default_factory=Highest)
    # Among how many things it has chosen, each time.
    sides: list[int] = field(default_factory=list)

    def below(self, n: int, /) -> int:
        chosen = self.chance.below(n)
        self.sides.append(n)
        return chosen
