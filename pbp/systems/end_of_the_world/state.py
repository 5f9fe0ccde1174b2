"""All that a game of The End of the World remembers."""

from dataclasses import dataclass, field
from typing import Literal

from pbp.messages import message
from pbp.systems.end_of_the_world.health import Health
from pbp.systems.end_of_the_world.ranges import Range
from pbp.systems.end_of_the_world.sheet import NAMES, Category, Sheet
from pbp.table import NARRATOR, Play, Refusal, Table
from pbp.table.actions.calls import Call
from pbp.table.names import pick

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

    @property
    def seat(self) -> int:
        return NARRATOR if self.foe_name else self.id

    def name(self, table: Table) -> str:
        return self.foe_name or table.name(self.id)


@dataclass(frozen=True)
class Die:
    """Some dice of a pool, and why they are there."""

    reason: str
    positive: int = 0
    negative: int = 0


@dataclass(frozen=True)
class Attempt:
    """A pool that is fixed, and not yet rolled."""

    character: int
    category: Category
    # Empty where a value was given, and not which of the category's two it is.
    characteristic: str
    value: int
    dice: tuple[Die, ...]
    goal: str = ""
    target: int | None = None
    damage: int = 0
    weapon: str = ""


@dataclass(kw_only=True)
class TestCall(Call):
    __test__ = False

    category: Category
    defensive: bool = False
    value: int | None = None
    difficulty: int = 0
    target: int | None = None
    opposed: bool = False


@dataclass
class Opposed:
    serial: int
    scene: int
    goal: str
    standoff: bool
    attempts: list[Attempt] = field(default_factory=list)
    # The roll that ended in a draw between those who are left in `attempts`.
    drawn_at: int | None = None


@dataclass
class Gap:
    between: tuple[int, int]
    range: Range


@dataclass
class Trace:
    """What a roll did, so that a strike can undo it."""

    roll: int
    calls: list[TestCall] = field(default_factory=list)
    opposed: Opposed | None = None
    tested: list[int] = field(default_factory=list)
    changes: list[tuple[int, Health, Health]] = field(default_factory=list)


@dataclass
class World:
    names: tuple[str, ...] = NAMES["original"]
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

    @property
    def foes(self) -> list[Character]:
        return [each for each in self.characters.values() if each.foe_name]

    def peek(self, number: int) -> Character:
        return self.characters.get(number) or Character(number)

    def character(self, number: int) -> Character:
        return self.characters.setdefault(number, Character(number))

    def everyone(self, table: Table) -> list[Character]:
        return [*(self.peek(seat.number) for seat in table.players), *self.foes]

    def called(self, table: Table, typed: str) -> Character:
        numbers = {each.name(table): each.id for each in reversed(self.everyone(table))}
        return self.character(numbers[pick(typed, sorted(numbers), message("character"))])

    def written(self, sheet: Sheet) -> tuple[tuple[str, int], ...]:
        """The name and value of each characteristic that a sheet fills in."""
        values = zip(self.names, sheet.characteristics, strict=True)
        return tuple((name, value) for name, value in values if value)

    def gap(self, one: int, other: int) -> Gap | None:
        return next((gap for gap in self.gaps if set(gap.between) == {one, other}), None)


def world(play: Play) -> World:
    return play.table.game(World)


def own(play: Play, typed: str) -> Character:
    """The character whose move it is: the seat's own, or one of the narrator's by name."""
    if not typed:
        if play.seat == NARRATOR:
            raise Refusal("Say which of the narrator's characters this is for.")
        return world(play).character(play.seat)
    character = world(play).called(play.table, typed)
    if character.seat != play.seat:
        raise Refusal(
            "{character} is not a character of {name}.",
            character=character.name(play.table),
            name=play.name,
        )
    return character


def round_of(play: Play) -> int | None:
    """The serial that began the scene's round, if it is in structured time."""
    scene = play.scene
    return scene.turn.serial if scene.turn and scene.id in world(play).conflicts else None
