"""All that a game of The End of the World remembers."""

from dataclasses import dataclass, field
from typing import Literal

from pbp.locales import ENGLISH
from pbp.messages import message
from pbp.systems.end_of_the_world.rules.health import Health
from pbp.systems.end_of_the_world.rules.ranges import Band, Range
from pbp.systems.end_of_the_world.rules.sheet import Category, Sheet
from pbp.table import NARRATOR, Play, Refusal, Scene, Table
from pbp.table.actions.calls import Call
from pbp.table.names import pick
from pbp.table.state import Turn
from pbp.table.versions import SCENES_APART
from pbp.wording.cleaning import fold
from pbp.wording.default_names import default_names

NAME = "end-of-the-world"
# A player's character has its seat's number, and the narrator's are numbered from here.
FIRST_FOE = 100


@dataclass
class Character:
    id: int
    # Empty for a player's character, which goes by its seat's name.
    foe_name: str = ""
    sheet: Sheet = field(default_factory=Sheet)
    health: Health = field(default_factory=Health)
    # The serial of the last entry that left it something to do, such as clinging to life.
    since: int = 0
    # Each is the serial that began a round.
    tested_in: int | None = None
    moved_in: int | None = None
    # For one of the narrator's: the scene in which it last rolled or was attacked.
    scene: int | None = None

    @property
    def seat(self) -> int:
        return NARRATOR if self.foe_name else self.id

    @property
    def in_a_command(self) -> str:
        """What follows a command's name to say that it is for this character."""
        return f" {self.foe_name}".rstrip()

    def name(self, table: Table) -> str:
        return self.foe_name or table.name(self.id)


@dataclass(frozen=True)
class DiceSource:
    """One thing that adds dice to a pool, such as a feature or a push, and how many."""

    reason: str
    positive: int = 0
    negative: int = 0


@dataclass(frozen=True)
class Added:
    """What went into a pool beyond its one green die and its difficulty, for the signed line."""

    helps: tuple[str, ...] = ()
    hinders: tuple[str, ...] = ()
    assistants: tuple[str, ...] = ()
    green: int = 0
    purple: int = 0
    awkward_range: bool = False
    push: bool = False

    bare = ("assistants",)


@dataclass(frozen=True)
class Attempt:
    """A character's pool, chosen and ready to roll, with its goal and any target."""

    character: int
    category: Category
    # Empty where a value was given, and not which of the category's two it is.
    characteristic: str
    value: int
    dice: tuple[DiceSource, ...]
    goal: str = ""
    target: int | None = None
    damage: int = 0
    weapon: str = ""
    added: Added = Added()
    # The range to the target, unless the attack is known to reach it.
    beyond: Band | None = None
    # What the sheet gives for the characteristic, if the narrator gave another value.
    on_sheet: int | None = None


@dataclass(kw_only=True)
class TestCall(Call):
    __test__ = False

    category: Category
    defensive: bool = False
    value: int | None = None
    difficulty: int = 0
    target: int | None = None
    opposed: bool = False
    # A reaction is not the character's one test of a round, and uses up no turn.
    reaction: bool = False


@dataclass
class Opposed:
    """An opposed test or a standoff that has no winner yet."""

    serial: int
    scene: int
    goal: str
    standoff: bool
    attempts: list[Attempt] = field(default_factory=list)
    # The roll that ended in a draw between those who are left in `attempts`.
    drawn_at: int | None = None
    rolls: tuple[int, ...] = ()


@dataclass
class Gap:
    """The range between two characters."""

    between: tuple[int, int]
    range: Range


@dataclass
class Interrupted:
    """A scene's turn before a standoff began a fight there, kept for a strike to restore."""

    scene: int
    turn: Turn | None
    # The serial that began the fight that it was in already.
    fight: int | None


@dataclass
class Trace:
    """What a roll did, so that a strike can undo it."""

    roll: int
    calls: list[TestCall] = field(default_factory=list)
    opposed: Opposed | None = None
    tested: list[int] = field(default_factory=list)
    changes: list[tuple[int, Health, Health]] = field(default_factory=list)
    scene: int = 0
    # The calls of an opposed test that were still open when it was rolled.
    unfixed: list[TestCall] = field(default_factory=list)
    interrupted: Interrupted | None = None
    # For each foe who rolled or was attacked, the scene that it was in before.
    foes_from: dict[int, int | None] = field(default_factory=dict)


@dataclass
class World:
    """The stored state of one game: its characters, open calls, fights and ranges."""

    names: tuple[str, ...] = default_names(ENGLISH, "original")
    highest: Literal[5, 6] = 5
    day: int = 1
    characters: dict[int, Character] = field(default_factory=dict)
    foes_made: int = 0
    calls: list[TestCall] = field(default_factory=list)
    opposed: list[Opposed] = field(default_factory=list)
    # Scenes in structured time.
    conflicts: list[int] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    # For each scene in structured time, the serial that began its first round.
    began: dict[int, int] = field(default_factory=dict)

    @property
    def foes(self) -> list[Character]:
        return [each for each in self.characters.values() if each.foe_name]

    def peek(self, number: int) -> Character:
        """Get a character for reading. One who has no sheet yet is blank, and is not stored."""
        return self.characters.get(number) or Character(number)

    def character(self, number: int) -> Character:
        return self.characters.setdefault(number, Character(number))

    def everyone(self, table: Table) -> list[Character]:
        return [*(self.peek(seat.number) for seat in table.players), *self.foes]

    def called(self, table: Table, typed: str) -> Character:
        """Find the character whose name was typed."""
        numbers = {each.name(table): each.id for each in reversed(self.everyone(table))}
        return self.character(numbers[pick(typed, sorted(numbers), message("character"))])

    def foe_named_as(self, table: Table, character: Character) -> Character:
        """Find the foe who has this character's name, or else give the character.

        The first rules let a player take a foe's name.
        """
        name = fold(character.name(table))
        return next((foe for foe in self.foes if fold(foe.foe_name) == name), character)

    def written(self, sheet: Sheet) -> tuple[tuple[str, int], ...]:
        """The name and value of each characteristic that a sheet fills in."""
        values = zip(self.names, sheet.characteristics, strict=True)
        return tuple((name, value) for name, value in values if value)

    def gap(self, one: int, other: int) -> Gap | None:
        return next((gap for gap in self.gaps if set(gap.between) == {one, other}), None)

    def band(self, one: int, other: int) -> Band | None:
        gap = self.gap(one, other)
        return gap.range.band if gap else None

    def round_in(self, scene: Scene) -> int | None:
        """The serial of the entry that began the scene's round, or None if no fight is on there."""
        return scene.turn.serial if scene.turn and scene.id in self.conflicts else None

    def fights(self, table: Table) -> list[Scene]:
        return [scene for scene in table.scenes if self.round_in(scene) is not None]

    def fights_of(self, table: Table, character: Character) -> list[Scene]:
        if character.foe_name:
            return [scene for scene in self.fights(table) if scene.id == character.scene]
        return [scene for scene in self.fights(table) if scene.has(character.seat)]

    def scene_of(self, table: Table, character: Character) -> Scene:
        """Choose the scene for a character's move that names none."""
        fights = self.fights_of(table, character) if character.foe_name else []
        return fights[0] if fights else table.scene_of(character.seat)

    def is_in(self, table: Table, character: Character, scene: Scene) -> bool:
        """Whether a character is in a scene. One in no fight or cast counts as in every scene."""
        if character.foe_name:
            places = self.fights_of(table, character)
        else:
            places = [each for each in table.scenes if each.has(character.seat)]
        return not places or any(each.id == scene.id for each in places)


def world(play: Play) -> World:
    return play.table.game(World)


def own(play: Play, typed: str) -> Character:
    """Find the character who makes this move: the seat's own, or the narrator's by name."""
    if not typed:
        if play.seat == NARRATOR:
            raise Refusal(
                "Say which of the narrator's characters this is for, "
                "as in /attack Ada by Guards or /cling Guards."
            )
        return world(play).character(play.seat)
    character = world(play).called(play.table, typed)
    if character.seat != play.seat == NARRATOR:
        character = world(play).foe_named_as(play.table, character)
    if character.seat != play.seat:
        raise Refusal(
            "{character} is not a character of {name}.",
            character=character.name(play.table),
            name=play.name,
        )
    if character.foe_name and play.scene_id is None and play.version >= SCENES_APART:
        for scene in world(play).fights_of(play.table, character):
            play.enter(scene.id)
    return character


def round_of(play: Play) -> int | None:
    """The serial of the entry that began this move's round, or None outside a fight."""
    return world(play).round_in(play.scene)
