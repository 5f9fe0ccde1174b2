"""What can happen in The End of the World. Each language's `lines` folder words them.

A field called `foe` names the narrator's character whose move it is, and is empty for a player's.
"""

from dataclasses import dataclass
from typing import Any

from pbp.systems.end_of_the_world.rules.health import Health, Standing
from pbp.systems.end_of_the_world.rules.pool import PoolResult
from pbp.systems.end_of_the_world.rules.ranges import Band, Range
from pbp.systems.end_of_the_world.rules.sheet import Category
from pbp.systems.end_of_the_world.rules.state import Added
from pbp.table import Fact

# Names apart: a hit for a miss, damage and stress with the tracks that they fill, and what is bold.
_BYTES_A_THROW = 120
# Names apart: how the test ended, such as “out of the encounter with”.
_BYTES_AN_ENDING = 48


@dataclass(frozen=True)
class Tested:
    """The characteristic that a test uses. `name` is empty if only its category is known."""

    category: Category
    name: str
    value: int | None = None
    # Whether the name is the book's, and so needs no quotation marks as the narrator's own does.
    is_published: bool = False

    @property
    def verbatim(self) -> tuple[str, ...]:
        return ("category", "name") if self.is_published else ("category",)


@dataclass(frozen=True)
class Track:
    """One of a character's three stress tracks, just after a hit."""

    category: Category
    stress: int
    full: bool
    dead: bool

    verbatim = ("category",)


@dataclass(frozen=True)
class Attack:
    """Whom a roll attacked, and what damage it dealt before resistance."""

    target: str
    weapon: str
    damage: int
    # The target's track, unless the attack missed.
    track: Track | None
    # The range, unless the attack is known to reach it.
    beyond: Band | None = None
    # A damage bonus that was typed, although the sheet has weapons to take it from.
    typed_bonus: int = 0

    bare = ("target",)
    verbatim = ("beyond",)


@dataclass(frozen=True)
class Thrown:
    """One character's rolled pool, with the stress and damage that came of it."""

    name: str
    tested: Tested
    result: PoolResult
    stressful: bool
    # The character's own track, if the pool gave stress.
    track: Track | None
    attack: Attack | None
    goal: str
    added: Added
    # The sheet's value, if the narrator rolled on another.
    on_sheet: int | None = None

    bare = ("name",)

    @property
    def leeway(self) -> int:
        return _BYTES_A_THROW + _bytes(self.name, self.attack.target if self.attack else "")


@dataclass(frozen=True)
class PoolsRolled(Fact):
    """The base of every fact in which pools were rolled."""

    kind, signs, verbatim = "roll", ("pools",), ("pools",)
    bare = ("foe", "leaders")
    throws: tuple[Thrown, ...]
    pools: list[dict[str, Any]]

    @property
    def thrown(self) -> Thrown:
        """The only pool of a roll made by one character."""
        return self.throws[0]

    @property
    def leeway(self) -> int:
        return _BYTES_AN_ENDING + sum(thrown.leeway for thrown in self.throws)


@dataclass(frozen=True)
class CharacterRolled(PoolsRolled):
    foe: str
    own_difficulty: bool
    reaction: bool


class FoesRolled(PoolsRolled):
    pass


@dataclass(frozen=True)
class OpposedRolled(PoolsRolled):
    # None if it was rolled as soon as it was called.
    call: int | None
    reroll: bool
    # Empty if all died of the roll.
    leaders: tuple[str, ...]
    goal: str
    standoff: bool

    @property
    def leeway(self) -> int:
        return super().leeway + _bytes(*(f"{thrown.name}, " for thrown in self.throws))


@dataclass(frozen=True)
class Clung(PoolsRolled):
    foe: str
    lives: bool
    # What the character is left with, or would have been.
    trauma: str

    @property
    def leeway(self) -> int:
        return super().leeway + _bytes(self.trauma)


@dataclass(frozen=True)
class TreatmentTested(PoolsRolled):
    foe: str
    trauma: str
    severity_left: int


@dataclass(frozen=True)
class Called(Fact):
    kind = "call"
    bare = ("names", "target", "reacting")
    names: tuple[str, ...]
    tested: Tested
    difficulty: int
    target: str
    goal: str
    # Those of `names` for whom it is a reaction.
    reacting: tuple[str, ...]

    @property
    def all_react(self) -> bool:
        return self.reacting == self.names


@dataclass(frozen=True)
class OpposedCalled(Fact):
    kind = "call"
    bare = ("names",)
    names: tuple[str, ...]
    tested: Tested
    difficulty: int
    standoff: bool
    goal: str

    @property
    def characteristic(self) -> str:
        return self.tested.name


@dataclass(frozen=True)
class PoolFixed(Fact):
    kind, signs = "ready", ("of",)
    of: int
    positive: int
    negative: int


@dataclass(frozen=True)
class OpposedDropped(Fact):
    kind = "result"
    call: int


@dataclass(frozen=True)
class EncounterEnded(Fact):
    kind = "encounter"
    bare = ("back_in_play",)
    back_in_play: tuple[str, ...]


@dataclass(frozen=True)
class RangeSet(Fact):
    kind = "range"
    bare = ("name", "others")
    verbatim = ("band",)
    name: str
    band: Band
    others: tuple[str, ...]


@dataclass(frozen=True)
class Moved(Fact):
    kind = "move"
    bare = ("foe", "other")
    verbatim = ("range",)
    foe: str
    other: str
    away: bool
    range: Range


@dataclass(frozen=True)
class Succumbed(Fact):
    kind = "death"
    bare = ("foe",)
    foe: str


@dataclass(frozen=True)
class TraumaTaken(Fact):
    kind = "trauma"
    bare = ("foe",)
    verbatim = ("category",)
    foe: str
    category: Category
    trauma: str
    severity: int
    dies: bool


@dataclass(frozen=True)
class TreatmentBegun(Fact):
    kind = "treat"
    bare = ("foe",)
    foe: str
    trauma: str
    ready_on: int


@dataclass(frozen=True)
class TreatmentStopped(Fact):
    kind = "treat"
    bare = ("foe",)
    foe: str
    trauma: str


@dataclass(frozen=True)
class TimePassed(Fact):
    kind = "time"
    days: int
    today: int


@dataclass(frozen=True)
class Tended(Fact):
    kind = "tend"
    bare = ("name",)
    name: str
    trauma: str
    # Empty if the trauma keeps its name.
    renamed: str
    medic: bool


@dataclass(frozen=True)
class Harmed(Fact):
    kind = "harm"
    bare = ("name",)
    name: str
    stress: int
    track: Track


@dataclass(frozen=True)
class SheetChange:
    """One value of a sheet, before and after an edit. `part` is empty for a characteristic."""

    name: str
    part: str
    before: str
    after: str
    # Whether the name is the book's, as that of a track is.
    is_published: bool = False

    @property
    def verbatim(self) -> tuple[str, ...]:
        return ("part", "before", "after", *(["name"] if self.is_published else []))

    @property
    def is_flaw(self) -> bool:
        """Whether this is a feature's `negative` flag, and not a weapon's count of purple dice."""
        return self.part == "negative" and not self.after.isdecimal()


@dataclass(frozen=True)
class NewThing:
    """Something added to a sheet, with its kind and its figures."""

    kind: str
    name: str
    figures: tuple[SheetChange, ...]

    verbatim = ("kind",)


@dataclass(frozen=True)
class SheetChanges:
    """All that one edit changed on a sheet."""

    values: tuple[SheetChange, ...]
    # Features, equipment, weapons and armour by name.
    added: tuple[str, ...]
    removed: tuple[str, ...]
    altered: tuple[SheetChange, ...]
    # Stress and traumas.
    harm: tuple[SheetChange, ...]
    # Each is None if it stays as it was.
    mob: bool | None
    standing: Standing | None
    # All of `added`, and any new traumas.
    detailed: tuple[NewThing, ...] = ()

    verbatim = ("standing",)


@dataclass(frozen=True)
class SheetWritten(Fact):
    kind = "sheet"
    bare = ("foe",)
    foe: str
    # The name and value of each that is filled in.
    characteristics: tuple[tuple[str, int], ...]
    # The stress and traumas as written, if they changed.
    health: Health | None
    changes: SheetChanges
    # Whether an import's own stress and traumas were set aside.
    harm_kept: bool
    # Other new foes who get the same sheet.
    copies: tuple[str, ...] = ()


@dataclass(frozen=True)
class FoeRemoved(Fact):
    kind = "remove"
    bare = ("name",)
    name: str


@dataclass(frozen=True)
class NamesChosen(Fact):
    kind = "names"
    names: tuple[str, ...]
    highest: int


def _bytes(*names: str) -> int:
    return sum(len(name.encode()) for name in names)
