"""How each seat's draws compare with the average."""

from dataclasses import dataclass, field
from fractions import Fraction

from pbp.service.host import Host
from pbp.service.views.history import (
    IS_DRAW,
    everything,
)
from pbp.service.views.thread_view import ThreadView
from pbp.table import Luck


@dataclass
class Fortune:
    """A seat's total luck in one unit, with its running lead over the average after each draw."""

    got: Fraction = Fraction()
    mean: Fraction = Fraction()
    variance: float = 0
    steps: list[tuple[float, float]] = field(default_factory=list)

    def add(self, luck: Luck) -> None:
        self.got += luck.got
        # Exact sums of many unlike fractions grow without bound.
        self.mean = (self.mean + luck.mean).limit_denominator(10**12)
        self.variance += float(luck.variance)
        self.steps.append((float(self.got - self.mean), self.variance**0.5))


def fortunes(host: Host, view: ThreadView) -> dict[tuple[int, str], Fortune]:
    found: dict[tuple[int, str], Fortune] = {}
    for each in everything(host, view.id, view.table.next_serial, IS_DRAW):
        for pool in each.entry.facts["pools"]:
            for luck in filter(None, (system.luck(pool) for system in view.rules.systems)):
                found.setdefault((pool["for"], luck.unit), Fortune()).add(luck)
    return dict(sorted(found.items()))
