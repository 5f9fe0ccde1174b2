"""Summarising every character's stress, traumas and ranges for the top of a page."""

from dataclasses import dataclass

from pbp.messages import all_of, message
from pbp.systems.end_of_the_world.rules.health import Health
from pbp.systems.end_of_the_world.rules.ranges import BANDS, Range
from pbp.systems.end_of_the_world.rules.sheet import CATEGORIES
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.systems.end_of_the_world.rules.terms import BAND, CATEGORY
from pbp.table import Table

# Beyond this many at one range, the rest are only counted.
_MOST_NAMED = 5


@dataclass(frozen=True)
class StressBar:
    category: str
    stress: int


@dataclass(frozen=True)
class Distance:
    band: str
    names: str


@dataclass(frozen=True)
class Figure:
    id: int
    name: str
    is_foe: bool
    is_mob: bool
    # A message, for one who cannot act.
    state: str
    is_dead: bool
    tracks: list[StressBar]
    traumas: list[str]
    # The nearest first.
    distances: list[Distance]


@dataclass(frozen=True)
class Glance:
    heading: str
    figures: list[Figure]


def glance(table: Table) -> Glance:
    game = table.game(World)
    everyone = game.everyone(table)
    living = {each.id: each.name(table) for each in everyone if each.health.standing != "dead"}
    heading = message("Day {day}", day=game.day)
    if game.fights(table):
        heading = message("Day {day}, in a fight", day=game.day)
    return Glance(heading, [_figure(table, each, living) for each in everyone])


def tracks_of(health: Health) -> list[StressBar]:
    return [StressBar(CATEGORY[category], health.stress(category)) for category in CATEGORIES]


def state_of(health: Health) -> str:
    if health.standing == "dead":
        return message("Dead")
    if health.full:
        return message("Dying")
    return message("Out of the encounter") if health.standing == "out" else ""


def _figure(table: Table, character: Character, living: dict[int, str]) -> Figure:
    health = character.health
    return Figure(
        character.id,
        character.name(table),
        bool(character.foe_name),
        character.sheet.mob,
        state_of(health),
        health.standing == "dead",
        tracks_of(health),
        [trauma.name for trauma in health.traumas],
        _distances(table.game(World), character.id, living),
    )


def _distances(game: World, number: int, living: dict[int, str]) -> list[Distance]:
    at: dict[Range, list[str]] = {}
    for gap in game.gaps:
        if number in gap.between and living.keys() >= set(gap.between):
            at.setdefault(gap.range, []).extend(living[n] for n in gap.between if n != number)
    nearest_first = sorted(at, key=lambda each: BANDS.index(each.band))
    return [Distance(_band(each), _some(at[each])) for each in nearest_first]


def _band(gap: Range) -> str:
    if gap.heading is None:
        return BAND[gap.band]
    return message("{band}, halfway to {heading}", band=BAND[gap.band], heading=BAND[gap.heading])


def _some(names: list[str]) -> str:
    if len(names) <= _MOST_NAMED + 1:
        return all_of(names)
    return all_of([*names[:_MOST_NAMED], message("{count} more", count=len(names) - _MOST_NAMED)])
