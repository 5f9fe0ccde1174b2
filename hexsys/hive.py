"""The hive: 19 hexagons. Cell 0 is the archetype, 1 to 6 the qualities, 7 to 18 the abilities.

Both rings run clockwise from the top, so cell 7 touches quality 1, and cell 8 qualities 1 and 2.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from hexsys.errors import IllegalMove

Ring = Literal["archetype", "quality", "ability"]

CELLS = 19
NEW_HERO: dict[Ring, int] = {"archetype": 1, "quality": 3, "ability": 4}


@dataclass(frozen=True)
class Hive:
    # An empty cell is an empty string.
    cells: tuple[str, ...] = ("",) * CELLS

    def __post_init__(self) -> None:
        if len(self.cells) != CELLS:
            raise IllegalMove(
                "A hive has {cells} hexagons, not {given}.", cells=CELLS, given=len(self.cells)
            )
        if len({trait.casefold() for trait in self.traits}) < len(self.traits):
            raise IllegalMove("Two hexagons have the same name. Each trait needs its own.")

    @staticmethod
    def ring(cell: int) -> Ring:
        return "archetype" if cell == 0 else "quality" if cell <= 6 else "ability"

    @staticmethod
    def touches(cell: int) -> tuple[int, ...]:
        """Give the cells of the qualities that lie beside an ability's cell.

        >>> Hive.touches(7), Hive.touches(8), Hive.touches(18)
        ((1,), (1, 2), (6, 1))
        """
        if cell < 7:
            return ()
        quality, between = divmod(cell - 7, 2)
        return (quality + 1, (quality + 1) % 6 + 1)[: between + 1]

    @property
    def traits(self) -> tuple[str, ...]:
        return tuple(filter(None, self.cells))

    @property
    def fits_a_new_hero(self) -> bool:
        """Whether the hive has no more traits than a new hero may choose. Fewer will do."""
        return self.only_fills_gaps_of(Hive())

    def only_fills_gaps_of(self, old: "Hive", grown: Collection[int] = ()) -> bool:
        """Whether no ring has gained more than a new hero may choose. `grown` cells are extra."""
        before, after = (
            Counter(self.ring(c) for c, trait in enumerate(hive.cells) if trait and c not in grown)
            for hive in (old, self)
        )
        return all(after[ring] <= max(most, before[ring]) for ring, most in NEW_HERO.items())

    @property
    def adrift(self) -> tuple[str, ...]:
        """Abilities beside no filled quality. They are legal, and earn a hint."""
        return tuple(
            trait
            for cell, trait in enumerate(self.cells)
            if trait and cell > 6 and not any(self.cells[each] for each in self.touches(cell))
        )

    def placed(self, rings: Mapping[Ring, Sequence[str]], taken: Collection[int] = ()) -> "Hive":
        """Give each of these rings just these traits, and choose the hexagons of the new ones.

        A trait that stays keeps its hexagon, and a new one takes first that of one which goes.
        An ability lies beside a quality if it can. `taken` hexagons are left alone.

        >>> Hive().placed({"quality": ["Sly"], "ability": ["Sail", "Lie", "Row"]}).adrift
        ()
        """
        cells = list(self.cells)
        for ring in (each for each in NEW_HERO if each in rings):
            own = [cell for cell in range(CELLS) if self.ring(cell) == ring and cell not in taken]
            if len(rings[ring]) > len(own):
                raise IllegalMove("The hive has no hexagon left for {name}.", name=rings[ring][-1])
            known = {cells[cell].casefold(): cell for cell in own if cells[cell]}
            stay = {known[t.casefold()]: t for t in rings[ring] if t.casefold() in known}
            free = sorted(
                (cell for cell in own if cell not in stay),
                key=lambda cell: (not cells[cell], not any(cells[q] for q in self.touches(cell))),
            )
            new = (trait for trait in rings[ring] if trait.casefold() not in known)
            for cell in own:
                cells[cell] = stay.get(cell, "")
            for cell, trait in zip(free, new, strict=False):
                cells[cell] = trait
        return Hive(tuple(cells))

    def written(self, cell: int, trait: str) -> "Hive":
        if not 0 <= cell < CELLS:
            raise IllegalMove("The hexagons are numbered 0 to {last}.", last=CELLS - 1)
        return Hive((*self.cells[:cell], trait, *self.cells[cell + 1 :]))
