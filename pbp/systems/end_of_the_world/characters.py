"""Writing, importing and correcting characters, and the names that a thread uses."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from pbp.messages import message
from pbp.posts.words import fold
from pbp.systems.end_of_the_world import facts
from pbp.systems.end_of_the_world.health import Health, Standing, Trauma
from pbp.systems.end_of_the_world.ranges import Band
from pbp.systems.end_of_the_world.sheet import (
    CATEGORIES,
    NAMES,
    Armour,
    Category,
    Equipment,
    Feature,
    Weapon,
)
from pbp.systems.end_of_the_world.state import FIRST_FOE, Character, own, world
from pbp.systems.end_of_the_world.throw import excuse_the_fallen, set_health
from pbp.table import NARRATOR, Action, NarratorAction, Part, Play, Refusal
from pbp.table.fields import Label, Name, Remark, Serial

MOST_FOES = 30

Few = Annotated[int, Field(ge=0, le=9)]

_NAMED_TWICE = {
    "features": message("Two of the features have one name. Each needs its own."),
    "equipment": message("Two of the equipment have one name. Each needs its own."),
    "weapons": message("Two of the weapons have one name. Each needs its own."),
    "armour": message("Two of the armour have one name. Each needs its own."),
    "traumas": message("Two of the traumas have one name. Each needs its own."),
}


class FeatureFields(Part):
    name: Label
    category: Category = "physical"
    negative: bool = False
    temporary: bool = False
    text: Remark = ""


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
                raise Refusal(_NAMED_TWICE[part])
            given |= {part: [kind(**row) for row in rows]} if part in given else {}
        given = {part: tuple(v) if isinstance(v, list) else v for part, v in given.items()}
        harm = {part: given.pop(part) for part in vars(character.health) if part in given}
        sheet, health = replace(character.sheet, **given), replace(character.health, **harm)
        if max(sheet.characteristics) > game.highest:
            raise Refusal(
                "A characteristic is at most {highest} in this thread.", highest=game.highest
            )
        if not play.by_narrator and character.health not in (health, Health()):
            raise Refusal("Only play or the narrator changes stress and traumas.")
        changed = None if health == character.health else health
        for category in CATEGORIES:
            health = health.hit(category, 0)
        character.sheet = sheet
        set_health(play, character, health)
        play.record(facts.SheetWritten(character.foe_name, game.written(sheet), changed))
        excuse_the_fallen(play)

    def _character(self, play: Play) -> Character:
        game = world(play)
        if play.seat != NARRATOR:
            return game.character(play.seat)
        known = {fold(each.name(play.table)) for each in game.everyone(play.table)}
        if self.character is None or fold(self.character) in known:
            return own(play, self.character or "")
        if len(game.foes) >= MOST_FOES:
            raise Refusal(
                "The narrator keeps at most {most} characters. Remove one first.", most=MOST_FOES
            )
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
                "{name} has a part in an open test. Finish or withdraw it first.", name=foe.foe_name
            )
        del game.characters[foe.id]
        game.gaps = [gap for gap in game.gaps if foe.id not in gap.between]
        play.record(facts.FoeRemoved(foe.foe_name))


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
        play.record(facts.NamesChosen(game.names, game.highest))
