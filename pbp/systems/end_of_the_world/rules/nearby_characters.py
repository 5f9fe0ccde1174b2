"""Who is around a character, and how far off."""

from pbp.systems.end_of_the_world.rules.ranges import BANDS, awkward
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.table import Table


def living(table: Table) -> list[Character]:
    return [each for each in table.game(World).everyone(table) if each.health.standing != "dead"]


def able(table: Table) -> list[Character]:
    return [each for each in table.game(World).everyone(table) if each.health.able]


def near(table: Table, character: Character) -> list[Character]:
    """The living who share a scene with a character."""
    game = table.game(World)
    scenes = [scene for scene in table.scenes if game.is_in(table, character, scene)]
    others = (other for other in living(table) if other.id != character.id)
    return [other for other in others if any(game.is_in(table, other, each) for each in scenes)]


def distance(game: World, one: Character, other: Character) -> int:
    """In bands. A range that was never set counts as medium."""
    gap = game.gap(one.id, other.id)
    return BANDS.index(gap.range.band if gap else "medium")


def weapon_against(game: World, attacker: Character, target: Character | None) -> str:
    """The first weapon on the sheet that suits the range, or else the first of all."""
    gap = game.gap(attacker.id, target.id) if target else None
    weapons = attacker.sheet.weapons
    suited = [
        each
        for each in weapons
        if not (
            gap and each.best_range and awkward(gap.range.band, each.best_range, heavy=each.heavy)
        )
    ]
    return next((each.name for each in (*suited, *weapons)), "")
