"""Laying out a hero's hive, the 19 hexagons that hold their traits, as a picture."""

from dataclasses import dataclass
from typing import Literal

from hexsys import Hero
from pbp.messages import message
from pbp.systems.not_the_end.pages.hive_lettering import Lettering, lettered

# The 19 hexagons, as columns and half rows from the centre.
_PLACES = (
    *((0, 0), (0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1), (0, -4), (1, -3), (2, -2)),
    *((2, 0), (2, 2), (1, 3), (0, 4), (-1, 3), (-2, 2), (-2, 0), (-2, -2), (-1, -3)),
)
_COLUMN, _HALF_ROW = 69, 40
_HALF_WIDTH, _HALF_HEIGHT = 47, 41


@dataclass(frozen=True)
class Cell:
    """One hexagon of the picture, with its trait or scar."""

    x: int
    y: int
    kind: Literal["archetype", "quality", "ability", "scar", "empty"]
    name: str = ""
    lettering: Lettering | None = None
    # A message that says all that the picture shows of it.
    spoken: str = ""
    holds_token: bool = False
    # The field of a draw that puts it in play, where it can be.
    field: str = ""


@dataclass(frozen=True)
class HivePicture:
    cells: list[Cell]
    left: int
    top: int
    width: int
    height: int


def picture(hero: Hero, *, to_tap: bool = False) -> HivePicture | None:
    """Lay out a hero's hive. One `to_tap` is cropped to its filled part, to be drawn larger."""
    if not hero.hive.traits:
        return None
    cells = [_cell(hero, number, to_tap=to_tap) for number in range(len(_PLACES))]
    framed = [cell for cell in cells if cell.name or not to_tap]
    xs, ys = sorted(cell.x for cell in framed), sorted(cell.y for cell in framed)
    return HivePicture(
        [cell for cell in cells if xs[0] <= cell.x <= xs[-1] and ys[0] <= cell.y <= ys[-1]],
        left=xs[0] - _HALF_WIDTH,
        top=ys[0] - _HALF_HEIGHT,
        width=xs[-1] - xs[0] + 2 * _HALF_WIDTH,
        height=ys[-1] - ys[0] + 2 * _HALF_HEIGHT,
    )


def _cell(hero: Hero, number: int, *, to_tap: bool) -> Cell:
    column, row = _PLACES[number]
    x, y = column * _COLUMN, row * _HALF_ROW
    if scar := next((each for each in hero.scars if each.cell == number), None):
        name, holds = scar.name, scar.holding
        spoken = message("{name}, scar", name=name)
        spoken = message("{name}, holding a token", name=spoken) if holds else spoken
        field = "scars" if to_tap and not holds else ""
        return Cell(x, y, "scar", name, lettered(name), spoken, holds, field)
    if not (name := hero.hive.cells[number]):
        return Cell(x, y, "empty")
    ring, holds = hero.hive.ring(number), name in hero.strengthened
    spoken = {
        "archetype": message("{name}, archetype", name=name),
        "quality": message("{name}, quality", name=name),
        "ability": message("{name}, ability", name=name),
    }[ring]
    spoken = message("{name}, strengthened", name=spoken) if holds else spoken
    return Cell(x, y, ring, name, lettered(name), spoken, holds, "traits" if to_tap else "")
