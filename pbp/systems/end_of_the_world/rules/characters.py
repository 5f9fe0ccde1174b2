"""Writing, importing and removing characters, and naming the six characteristics."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from pbp.messages import message
from pbp.systems.end_of_the_world.rules import facts, lapsed_calls, sheet_changes
from pbp.systems.end_of_the_world.rules.health import Health, Standing, Trauma
from pbp.systems.end_of_the_world.rules.ranges import Band
from pbp.systems.end_of_the_world.rules.rolling_pools import excuse_the_fallen, set_health
from pbp.systems.end_of_the_world.rules.sheet import (
    CATEGORIES,
    Armour,
    Category,
    Equipment,
    Feature,
    Weapon,
)
from pbp.systems.end_of_the_world.rules.sheet_edits import MOST, Edit, Few, edited
from pbp.systems.end_of_the_world.rules.state import FIRST_FOE, Character, own, world
from pbp.table import NARRATOR, Action, NarratorAction, Part, Play, Refusal
from pbp.table.fields import Label, Name, Serial, Words
from pbp.table.shared_system import CORE
from pbp.table.versions import KNOWN_BY_IDENTITY, LINES_TELL_ALL, OWED_CAN_BE_DONE
from pbp.wording.cleaning import fold
from pbp.wording.default_names import default_names

MOST_FOES = 30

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

    The narrator names a `character` of their own, which is made if it is new. With `new`, it
    must be. A player who imports a whole export keeps the stress and traumas that play has given.
    A characteristic or a track that is null stays too, and `edits` change single things.
    """

    action: Literal["sheet"] = "sheet"
    character: Name | None = None
    characteristics: Annotated[list[Few | None], Field(min_length=6, max_length=6)] | None = None
    features: Annotated[list[FeatureFields], Field(max_length=MOST["features"])] | None = None
    equipment: Annotated[list[EquipmentFields], Field(max_length=MOST["equipment"])] | None = None
    weapons: Annotated[list[WeaponFields], Field(max_length=MOST["weapons"])] | None = None
    armour: Annotated[list[ArmourFields], Field(max_length=MOST["armour"])] | None = None
    mob: bool | None = None
    tracks: Annotated[list[Few | None], Field(min_length=3, max_length=3)] | None = None
    traumas: Annotated[list[TraumaFields], Field(max_length=MOST["traumas"])] | None = None
    standing: Standing | None = None
    edits: Annotated[list[Edit], Field(max_length=sum(MOST.values()))] = []
    new: bool = False
    # More new characters, who get the same sheet.
    copies: Annotated[list[Name], Field(max_length=MOST_FOES)] = []
    any_time = True

    def apply(self, play: Play) -> None:
        game, character = world(play), self._character(play)
        given: dict[str, Any] = self.model_dump(
            exclude={"action", "character", "new", "edits", "copies"}, exclude_none=True
        )
        given |= edited(character, given, self.edits)
        numbers = {
            "characteristics": character.sheet.characteristics,
            "tracks": character.health.tracks,
        }
        for part in numbers.keys() & given.keys():
            pairs = zip(given[part], numbers[part], strict=True)
            given[part] = [had if number is None else number for number, had in pairs]
        kinds = {"features": Feature, "equipment": Equipment, "weapons": Weapon, "armour": Armour}
        for part, kind in (kinds | {"traumas": Trauma}).items():
            rows = given.get(part, [])
            if len({fold(row["name"]) for row in rows}) < len(rows):
                raise Refusal(_NAMED_TWICE[part])
            given |= {part: [kind(**row) for row in rows]} if part in given else {}
        given = {part: tuple(v) if isinstance(v, list) else v for part, v in given.items()}
        harm = {part: given.pop(part) for part in vars(character.health) if part in given}
        sheet, health = replace(character.sheet, **given), replace(character.health, **harm)
        values = zip(sheet.characteristics, character.sheet.characteristics, strict=True)
        if any(value > max(game.highest, had) for value, had in values):
            raise Refusal(
                "A characteristic is at most {highest} in this game.", highest=game.highest
            )
        harm_kept = not play.by_narrator and character.health not in (health, Health())
        if harm_kept:
            if not (given and harm.keys() == vars(health).keys()):
                raise Refusal("Only play or the narrator changes stress and traumas.")
            health = character.health
        changed = None if health == character.health else health
        for category in CATEGORIES:
            health = health.hit(category, 0)
        self._bring_back(play, character, health)
        old, character.sheet = replace(character), sheet
        set_health(play, character, health)
        told = sheet_changes.between(game.names, old, character, play.table.language)
        if self.copies and not (self.new and character.foe_name):
            raise Refusal("Only a new character of the narrator's can have copies.")
        for name in self.copies:
            copy = self._new_foe(play, name)
            copy.sheet = sheet
            set_health(play, copy, health)
        foe, copies = character.foe_name, tuple(self.copies)
        play.record(facts.SheetWritten(foe, game.written(sheet), changed, told, harm_kept, copies))
        excuse_the_fallen(play)

    def _bring_back(self, play: Play, character: Character, health: Health) -> None:
        """Drop the old calls of a character whom a correction puts back into play."""
        was, game = character.health.standing, world(play)
        stays_dead = was == health.standing == "dead" and self.standing in ("in", "out")
        if stays_dead and play.version >= LINES_TELL_ALL:
            raise Refusal(
                "A full track with three traumas is death. "
                "To bring {name} back, lower that stress or remove a trauma too.",
                name=character.name(play.table),
            )
        if was in ("in", health.standing) or play.version < OWED_CAN_BE_DONE:
            return
        lapsed_calls.excuse(game, character.id)
        if was == "dead":
            lapsed_calls.forget(game, character.id)
            for system in play.systems:
                if system is not CORE and not character.foe_name:
                    system.dismiss(play, character.seat)

    def _character(self, play: Play) -> Character:
        game = world(play)
        if play.seat != NARRATOR:
            return game.character(play.seat)
        known = {fold(each.name(play.table)) for each in game.everyone(play.table)}
        if self.character is None or (fold(self.character) in known and not self.new):
            return own(play, self.character or "")
        return self._new_foe(play, self.character)

    @staticmethod
    def _new_foe(play: Play, name: str) -> Character:
        game = world(play)
        known = {fold(each.name(play.table)) for each in game.everyone(play.table)}
        if play.version >= KNOWN_BY_IDENTITY:
            known |= {fold(seat.name) for seat in play.table.seats}
        if fold(name) in known:
            raise Refusal(
                "The name {name} is taken. Choose another, or edit that character's sheet, "
                "as in /sheet {name} value 3.",
                name=name,
            )
        if len(game.foes) >= MOST_FOES:
            raise Refusal(
                "The narrator keeps at most {most} characters. Remove one first.", most=MOST_FOES
            )
        game.foes_made += 1
        foe = game.character(FIRST_FOE + game.foes_made)
        foe.foe_name = name
        return foe


class RemoveFoe(NarratorAction):
    """Take one of the narrator's characters out of the story."""

    action: Literal["remove"] = "remove"
    character: Label

    def apply(self, play: Play) -> None:
        game, foe = world(play), own(play, self.character)
        if lapsed_calls.is_needed(play.table, game, foe.id):
            raise Refusal(
                "{name} has a part in an open test. Finish or withdraw it first.", name=foe.foe_name
            )
        lapsed_calls.forget(game, foe.id)
        del game.characters[foe.id]
        game.gaps = [gap for gap in game.gaps if foe.id not in gap.between]
        play.record(facts.FoeRemoved(foe.foe_name))


def opened(play: Play) -> None:
    """Give a new game the characteristics' names in its own language."""
    world(play).names = default_names(play.table.language, "original")


class SetNames(NarratorAction):
    """Choose the six characteristics' names, and whether a value of 6 is allowed."""

    action: Literal["names"] = "names"
    names: Literal["original", "galaxy", "own"] = "original"
    own: Annotated[list[Name], Field(max_length=6)] = []
    allow_six: bool = False

    def apply(self, play: Play) -> None:
        game = world(play)
        is_own = self.names == "own"
        game.names = tuple(self.own) if is_own else default_names(play.table.language, self.names)
        if len(set(map(fold, game.names))) != 6:
            raise Refusal("Give six different names: offensive, then defensive, for each category.")
        game.highest = 6 if self.allow_six else 5
        play.record(facts.NamesChosen(game.names, game.highest))
