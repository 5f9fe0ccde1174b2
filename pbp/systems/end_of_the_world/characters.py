"""Writing, importing and correcting characters, and the names that a thread uses."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from pbp.posts.words import fold
from pbp.systems.end_of_the_world.health import FULL, Health, Standing, Trauma
from pbp.systems.end_of_the_world.ranges import Band
from pbp.systems.end_of_the_world.sheet import (
    CATEGORIES,
    NAMES,
    Armour,
    Category,
    Equipment,
    Feature,
    Sheet,
    Weapon,
)
from pbp.systems.end_of_the_world.state import FIRST_FOE, Character, World, own, subject, world
from pbp.systems.end_of_the_world.throw import excuse_the_fallen, set_health
from pbp.table import NARRATOR, Action, NarratorAction, Part, Play, Refusal, Table
from pbp.table.fields import Label, Name, Serial, Words

MOST_FOES = 30

Few = Annotated[int, Field(ge=0, le=9)]


class FeatureFields(Part):
    name: Label
    category: Category = "physical"
    negative: bool = False
    temporary: bool = False
    text: Words = ""


class EquipmentFields(Part):
    name: Label
    superior: bool = False


class WeaponFields(Part):
    name: Label
    positive: Few = 1
    negative: Few = 0
    damage: Few = 0
    best_range: Band | None = None
    heavy: bool = False


class ArmourFields(Part):
    name: Label
    category: Category = "physical"
    resistance: Few = 1


class TraumaFields(Part):
    name: Label
    category: Category = "physical"
    severity: Annotated[int, Field(ge=1, le=3)] = 1
    ready_on: Serial | None = None


class WriteSheet(Action):
    """Write or import a sheet. What is left out stays. Only the narrator eases harm this way.

    The narrator names a `character` of their own, which is made if it is new.
    """

    action: Literal["sheet"] = "sheet"
    character: Name | None = None
    characteristics: Annotated[list[Few], Field(min_length=6, max_length=6)] | None = None
    features: Annotated[list[FeatureFields], Field(max_length=16)] | None = None
    equipment: Annotated[list[EquipmentFields], Field(max_length=16)] | None = None
    weapons: Annotated[list[WeaponFields], Field(max_length=6)] | None = None
    armour: Annotated[list[ArmourFields], Field(max_length=6)] | None = None
    mob: bool | None = None
    tracks: Annotated[list[Few], Field(min_length=3, max_length=3)] | None = None
    traumas: Annotated[list[TraumaFields], Field(max_length=10)] | None = None
    standing: Standing | None = None
    any_time = True

    def apply(self, play: Play) -> None:
        game, character = world(play), self._character(play)
        given: dict[str, Any] = self.model_dump(exclude={"action", "character"}, exclude_none=True)
        kinds = {"features": Feature, "equipment": Equipment, "weapons": Weapon, "armour": Armour}
        for part, kind in (kinds | {"traumas": Trauma}).items():
            rows = given.get(part, [])
            if len({fold(row["name"]) for row in rows}) < len(rows):
                raise Refusal(f"Two of the {part} have one name. Each needs its own.")
            given |= {part: [kind(**row) for row in rows]} if part in given else {}
        given = {part: tuple(v) if isinstance(v, list) else v for part, v in given.items()}
        harm = {part: given.pop(part) for part in vars(character.health) if part in given}
        sheet, health = replace(character.sheet, **given), replace(character.health, **harm)
        if max(sheet.characteristics) > game.highest:
            raise Refusal(f"A characteristic is at most {game.highest} in this thread.")
        if not play.by_narrator and character.health not in (health, Health()):
            raise Refusal("Only play or the narrator changes stress and traumas.")
        note = "" if health == character.health else f"; now {condition(health)}"
        for category in CATEGORIES:
            health = health.hit(category, 0)
        character.sheet = sheet
        set_health(play, character, health)
        values = zip(game.names, sheet.characteristics, strict=True)
        told = "".join(f", {name} {value}" for name, value in values if value)
        play.write("sheet", f"{subject(play, character)} wrote the sheet{told}{note}")
        excuse_the_fallen(play)

    def _character(self, play: Play) -> Character:
        game = world(play)
        if play.seat != NARRATOR:
            return game.character(play.seat)
        known = {fold(each.name(play.table)) for each in game.everyone(play.table)}
        if self.character is None or fold(self.character) in known:
            return own(play, self.character or "")
        if len(game.foes) >= MOST_FOES:
            raise Refusal(f"The narrator keeps at most {MOST_FOES} characters. Remove one first.")
        game.foes_made += 1
        foe = game.character(FIRST_FOE + game.foes_made)
        foe.foe_name = self.character
        return foe


class RemoveFoe(NarratorAction):
    """Take one of the narrator's characters out of the story."""

    action: Literal["remove"] = "remove"
    character: Label

    def apply(self, play: Play) -> None:
        game, foe = world(play), own(play, self.character)
        attempts = [attempt for opposed in game.opposed for attempt in opposed.attempts]
        involved = {call.target for call in game.calls} | {a.character for a in attempts}
        if foe.id in involved | {attempt.target for attempt in attempts}:
            raise Refusal(
                f"{foe.foe_name} has a part in an open test. Finish or withdraw it first."
            )
        del game.characters[foe.id]
        game.gaps = [gap for gap in game.gaps if foe.id not in gap.between]
        play.write("remove", f"{play.who} took {foe.foe_name} out of the story", label="Gone")


class SetNames(NarratorAction):
    """The six characteristics' names, and whether a value of 6 is allowed."""

    action: Literal["names"] = "names"
    names: Literal["original", "galaxy", "own"] = "original"
    own: Annotated[list[Name], Field(max_length=6)] = []
    allow_six: bool = False

    def apply(self, play: Play) -> None:
        game = world(play)
        game.names = NAMES.get(self.names, tuple(self.own))
        if len(set(map(fold, game.names))) != 6:
            raise Refusal("Give six different names: offensive, then defensive, for each category.")
        game.highest = 6 if self.allow_six else 5
        play.write("names", f"{play.who} chose {', '.join(game.names)}, up to {game.highest}")


def condition(health: Health) -> str:
    if health.standing == "dead":
        return "dead"
    return ", ".join(
        [
            *(f"{category} {health.stress(category)}/{FULL}" for category in CATEGORIES),
            *(f"{trauma.name} at severity {trauma.severity}" for trauma in health.traumas),
            *(["out of the encounter"] if health.standing == "out" else []),
        ]
    )


def status(table: Table) -> Iterator[str]:
    for character in table.game(World).everyone(table):
        yield f"{character.name(table)}: {condition(character.health)}"


def export(table: Table, name: str) -> tuple[Mapping[str, Any], str] | None:
    game = table.game(World)
    character = next((each for each in game.everyone(table) if each.name(table) == name), None)
    if character is None:
        return None
    fields = {"action": "sheet", "character": name} | asdict(character.sheet)
    lines = [f"{name}: {condition(character.health)}", *described(game, character.sheet)]
    return fields | asdict(character.health), "\n".join(lines)


def described(game: World, sheet: Sheet) -> Iterator[str]:
    values = zip(game.names, sheet.characteristics, strict=True)
    rows = {
        "Characteristics": [f"{name} {value}" for name, value in values if value],
        "Features": [
            f"{f.name} ({'-' if f.negative else '+'}{f.category})" for f in sheet.features
        ],
        "Equipment": [item.name + " (superior)" * item.superior for item in sheet.equipment],
        "Weapons": [
            f"{w.name} ({w.positive} green, {w.negative} purple, damage {w.damage})"
            for w in sheet.weapons
        ],
        "Armour": [f"{each.name} ({each.resistance} {each.category})" for each in sheet.armour],
    }
    yield from (f"{label}: {', '.join(items)}" for label, items in rows.items() if items)
