"""A hero's sheet with the forms that change it, and all the heroes at a glance."""

from dataclasses import dataclass

from hexsys import Goal, Hero, Lesson, Misfortune, Resource, Scar
from hexsys.hero import MOST_RESOURCES
from pbp.messages import message
from pbp.systems.not_the_end.pages.hive import HivePicture, picture
from pbp.systems.not_the_end.pages.shared_fields import Options, TraitForm, usual_trait
from pbp.systems.not_the_end.rules import describing
from pbp.systems.not_the_end.rules.after_a_draw import MOST_LESSONS
from pbp.systems.not_the_end.rules.state import Adventure
from pbp.table import Side, Table

_EXTRA_PLACES: Options = (
    ("", message("Ask me each time")),
    ("scene", message("The scene")),
    ("misfortune", message("A misfortune")),
    ("adrenaline", message("Adrenaline")),
    ("confusion", message("Confusion")),
)


@dataclass(frozen=True)
class CellField:
    """The field for the trait in one hexagon of the hive."""

    number: int
    label: str
    trait: str
    # A scar has the hexagon, or only growth and the narrator can change its trait.
    is_fixed: bool


@dataclass(frozen=True)
class HeroForm:
    """The form in which a player writes their hero's traits and resources."""

    archetype: CellField
    qualities: list[CellField]
    abilities: list[CellField]
    other_cells: list[CellField]
    # Those with no name are still free.
    resources: list[Resource]


@dataclass(frozen=True)
class OrdersForm:
    joins_groups: bool
    help_with: TraitForm
    defend_with: TraitForm
    extra_token: str
    extra_places: Options = _EXTRA_PLACES


@dataclass(frozen=True)
class MarksForm:
    """The narrator's form to correct what play has left on a sheet. A blank row adds one."""

    strengthened: TraitForm
    misfortunes: list[Misfortune]
    scars: list[Scar]
    lessons: list[Lesson]


@dataclass(frozen=True)
class HeroSheet:
    """All that a hero's page shows, with the forms that its reader may use."""

    hero: Hero
    hive: HivePicture | None
    adrift: tuple[str, ...]
    condition: str
    # Each is there for a reader who may use it.
    writing: HeroForm | None = None
    orders: OrdersForm | None = None
    correcting: MarksForm | None = None


@dataclass(frozen=True)
class HeroRow:
    seat: int
    name: str
    condition: str


@dataclass(frozen=True)
class HeroesAtAGlance:
    """The summary of a game: its setting, each hero's condition, and the goals."""

    setting: list[str]
    heroes: list[HeroRow]
    goals: list[Goal]


def sheet_form(table: Table, who: int, side: Side | None) -> HeroSheet:
    game = table.game(Adventure)
    hero = game.hero(who)
    shown = (hero, picture(hero), hero.hive.adrift, describing.condition(hero))
    if side is None:
        return HeroSheet(*shown)
    orders = game.orders_of(who)
    defence = TraitForm(hero.hive.traits, orders.defend_with)
    return HeroSheet(
        *shown,
        _hero_form(hero, is_settled=who in game.settled and not side.by_narrator),
        OrdersForm(orders.joins_groups, usual_trait(game, who), defence, orders.extra_token or ""),
        _marks_form(game, hero) if side.by_narrator else None,
    )


def _hero_form(hero: Hero, *, is_settled: bool) -> HeroForm:
    cells = [
        CellField(
            n, describing.cell_name(n), trait, is_settled if trait else n not in hero.free_cells
        )
        for n, trait in enumerate(hero.hive.cells)
    ]
    free = [Resource("")] * (MOST_RESOURCES - len(hero.resources))
    others = cells[4:7] + cells[11:]
    return HeroForm(cells[0], cells[1:4], cells[7:11], others, [*hero.resources, *free])


def _marks_form(game: Adventure, hero: Hero) -> MarksForm:
    has_place = len(hero.misfortunes) < game.misfortune_places
    return MarksForm(
        TraitForm(hero.hive.traits, hero.strengthened),
        [*hero.misfortunes, *[Misfortune("")] * has_place],
        [*hero.scars, *(Scar("", cell) for cell in hero.free_cells[-1:])],
        [*hero.lessons, Lesson("")][:MOST_LESSONS],
    )


def glance(table: Table) -> HeroesAtAGlance:
    game = table.game(Adventure)
    heroes = ((seat, game.hero(seat.number)) for seat in table.players)
    return HeroesAtAGlance(
        [each for each in (game.place, game.period) if each],
        [HeroRow(s.number, s.name, describing.condition(hero)) for s, hero in heroes],
        game.goals,
    )
