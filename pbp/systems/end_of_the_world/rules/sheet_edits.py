"""Changing one thing on a sheet, as the sheet stands when the change is made."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from pbp.messages import message
from pbp.systems.end_of_the_world.rules.health import Trauma
from pbp.systems.end_of_the_world.rules.ranges import Band
from pbp.systems.end_of_the_world.rules.sheet import Armour, Category, Equipment, Feature, Weapon
from pbp.systems.end_of_the_world.rules.state import Character
from pbp.table import Part, Refusal
from pbp.table.fields import Label, Words
from pbp.table.names import pick, unaccented

Few = Annotated[int, Field(ge=0, le=9)]
Kind = Literal["features", "equipment", "weapons", "armour", "traumas"]
Rows = list[dict[str, Any]]

KINDS: tuple[Kind, ...] = get_args(Kind)
MOST = {"features": 16, "equipment": 16, "weapons": 6, "armour": 6, "traumas": 10}
_PLAIN: dict[str, dict[str, Any]] = {
    "features": asdict(Feature("")),
    "equipment": asdict(Equipment("")),
    "weapons": asdict(Weapon("")),
    "armour": asdict(Armour("")),
    "traumas": asdict(Trauma("", "physical", 1)),
}


class Edit(Part):
    """Add a thing, change the details that are given of it, or remove it."""

    kind: Kind | Literal["remove"]
    name: Label
    category: Category | None = None
    hinders: bool | None = None
    temporary: bool | None = None
    text: Words | None = None
    superior: bool | None = None
    green: Few | None = None
    purple: Few | None = None
    damage: Few | None = None
    best_range: Band | Literal["any"] | None = None
    heavy: bool | None = None
    resistance: Few | None = None
    severity: Annotated[int, Field(ge=1, le=3)] | None = None

    def details(self) -> dict[str, Any]:
        """Give what is to change, as the sheet's own fields."""
        details = self.model_dump(exclude={"kind", "name"}, exclude_none=True)
        own = {"hinders": "negative"} if self.kind == "features" else {}
        own |= {"green": "positive", "purple": "negative"} if self.kind == "weapons" else {}
        details = {own.get(part, part): value for part, value in details.items()}
        if not details.keys() <= _PLAIN[self.kind].keys():
            raise Refusal("{name} is given a detail of another kind of thing.", name=self.name)
        return details | ({"best_range": None} if self.best_range == "any" else {})


def held(character: Character) -> dict[str, Rows]:
    parts = asdict(character.sheet) | asdict(character.health)
    return {kind: list(parts[kind]) for kind in KINDS}


def edited(character: Character, given: dict[str, Any], edits: Iterable[Edit]) -> dict[str, Rows]:
    """Give each list that the edits touch. A list in `given` stands for the character's own."""
    lists = {kind: list(given.get(kind, rows)) for kind, rows in held(character).items()}
    touched: dict[str, Rows] = {}
    for edit in edits:
        if edit.kind == "remove":
            things = {row["name"]: (kind, row) for kind, rows in lists.items() for row in rows}
            kind, row = things[pick(edit.name, things, message("feature, equipment or weapon"))]
            touched.setdefault(kind, lists[kind]).remove(row)
            continue
        rows = touched.setdefault(edit.kind, lists[edit.kind])
        same = [row for row in rows if unaccented(row["name"]) == unaccented(edit.name)]
        if not same:
            rows += (same := [_PLAIN[edit.kind] | {"name": edit.name}])
        same[0].update(edit.details())
    for kind, rows in touched.items():
        if len(rows) > MOST[kind]:
            raise Refusal(
                "There is no room for {name}: a sheet has at most {most} of its kind.",
                name=rows[-1]["name"],
                most=MOST[kind],
            )
    return touched
