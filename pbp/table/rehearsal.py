"""Sources of chance for trying a move out, and for noting what chance a move has used."""

from dataclasses import dataclass, field

from pbp.receipts.chance import ChanceSource


class Highest:
    """Always picks the highest number, so that a trial run tells nothing of the real result."""

    def below(self, n: int, /) -> int:
        return n - 1


@dataclass
class Watched:
    """Wraps a source of chance, and notes the size of each choice that it makes."""

    chance: ChanceSource = field(default_factory=Highest)
    # Among how many things it has chosen, each time.
    sides: list[int] = field(default_factory=list)

    def below(self, n: int, /) -> int:
        chosen = self.chance.below(n)
        self.sides.append(n)
        return chosen
