"""A hero's sheet. It never changes: each method gives a new one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from hexsys.errors import IllegalMove
from hexsys.hive import CELLS, Hive

MOST_ON_A_MISFORTUNE = 3
MOST_RESOURCES = 5
PLACES = 4


@dataclass(frozen=True)
class Misfortune:
    name: str
    tokens: int = 1
    # The turn, or outside turns the test, in which it last grew. Any number that names it will do.
    grew_in: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.tokens <= MOST_ON_A_MISFORTUNE:
            raise IllegalMove("A misfortune holds 1 to {most} tokens.", most=MOST_ON_A_MISFORTUNE)

    def can_grow(self, period: int) -> bool:
        return self.tokens < MOST_ON_A_MISFORTUNE and self.grew_in != period


@dataclass(frozen=True)
class Scar:
    name: str
    cell: int
    holding: bool = False


@dataclass(frozen=True)
class Lesson:
    name: str
    text: str = ""
    successes: int = 0
    complications: int = 0


@dataclass(frozen=True)
class Resource:
    name: str
    rare: bool = False


Named = TypeVar("Named", Misfortune, Scar, Lesson)


def named(things: Iterable[Named], name: str, kind: type[Named]) -> Named:
    for thing in things:
        if thing.name == name:
            return thing
    if kind is Misfortune:
        raise IllegalMove("This hero has no misfortune called {name}.", name=name)
    if kind is Scar:
        raise IllegalMove("This hero has no scar called {name}.", name=name)
    raise IllegalMove("This hero has no lesson called {name}.", name=name)


def _swapped(things: tuple[Named, ...], old: Named, new: Named) -> tuple[Named, ...]:
    return tuple(new if thing == old else thing for thing in things)


@dataclass(frozen=True)
class Hero:
    """A hero's character sheet. With an empty hive, the traits are whatever the player names."""

    concept: str = ""
    risks_for: str = ""
    hive: Hive = field(default_factory=Hive)
    resources: tuple[Resource, ...] = ()
    strengthened: tuple[str, ...] = ()
    misfortunes: tuple[Misfortune, ...] = ()
    adrenaline: bool = False
    confusion: bool = False
    scars: tuple[Scar, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    out: bool = False

    def __post_init__(self) -> None:
        if len(self.resources) > MOST_RESOURCES or sum(each.rare for each in self.resources) > 1:
            raise IllegalMove(
                "A hero has at most {most} resources, and 1 rare one.", most=MOST_RESOURCES
            )
        for things in (self.misfortunes, self.scars, self.lessons):
            if len({thing.name.casefold() for thing in things}) < len(things):
                raise IllegalMove("That name is on the sheet already. Choose another.")
        cells = [scar.cell for scar in self.scars]
        free = {cell for cell in range(CELLS) if not self.hive.cells[cell]}
        if len(set(cells)) < len(cells) or not free.issuperset(cells):
            raise IllegalMove("A scar takes a free hexagon, and shares it with nothing.")

    @property
    def free_cells(self) -> list[int]:
        scarred = {scar.cell for scar in self.scars}
        return [c for c, trait in enumerate(self.hive.cells) if not trait and c not in scarred]

    def suffer(self, name: str, tokens: int = 1, *, places: int = PLACES) -> "Hero":
        """Take a new misfortune."""
        if len(self.misfortunes) >= places:
            raise IllegalMove("The sheet has no place for another misfortune. Worsen one instead.")
        return replace(self, misfortunes=(*self.misfortunes, Misfortune(name, tokens)))

    def worsen(self, name: str, period: int) -> "Hero":
        """Add a token to a misfortune. It can grow only once in each `period`.

        >>> Hero().suffer("Hunted").worsen("Hunted", period=1).misfortunes[0].tokens
        2
        """
        old = named(self.misfortunes, name, Misfortune)
        if old.tokens == MOST_ON_A_MISFORTUNE:
            raise IllegalMove.plural(
                "{name} holds {count} token already, which is the most.",
                "{name} holds {count} tokens already, which is the most.",
                old.tokens,
                name=name,
            )
        if not old.can_grow(period):
            raise IllegalMove(
                "{name} has just grown. A misfortune grows by at most 1 a turn.", name=name
            )
        return self.with_misfortune(name, Misfortune(name, old.tokens + 1, period))

    def with_misfortune(self, name: str, new: Misfortune | None) -> "Hero":
        """Replace the named misfortune, or with `None` remove it."""
        old = named(self.misfortunes, name, Misfortune)
        kept = _swapped(self.misfortunes, old, new) if new else self.misfortunes
        return replace(self, misfortunes=tuple(each for each in kept if new or each != old))

    def with_scar_holding(self, name: str, holding: bool) -> "Hero":
        scar = named(self.scars, name, Scar)
        if holding and scar.holding:
            raise IllegalMove("{name} holds a token already.", name=name)
        if not (holding or scar.holding):
            raise IllegalMove("{name} holds no token.", name=name)
        return replace(self, scars=_swapped(self.scars, scar, replace(scar, holding=holding)))

    def with_lesson_tokens(self, name: str, successes: int, complications: int) -> "Hero":
        """Put tokens on a lesson, or with negative numbers use them."""
        old = named(self.lessons, name, Lesson)
        new = Lesson(name, old.text, old.successes + successes, old.complications + complications)
        if min(new.successes, new.complications) < 0:
            raise IllegalMove("{name} does not hold that many tokens.", name=name)
        return replace(self, lessons=_swapped(self.lessons, old, new))

    def with_trait(self, cell: int, trait: str) -> "Hero":
        """Add or change a trait. A token on the old one goes with it."""
        hive = self.hive.written(cell, trait)
        strengthened = tuple(each for each in self.strengthened if each != self.hive.cells[cell])
        return replace(self, hive=hive, strengthened=strengthened)
