"""Finding the characters who share a scene, how far apart they are, and a weapon to suit."""

from pbp.systems.end_of_the_world.rules.ranges import BANDS, awkward
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.table import Table


def living(table: Table) -> list[Character]:
    return [each for each in table.game(World).everyone(table) if each.health.standing != "dead"]


def able(table: Table) -> list[Character]:
    return [each for each in table.game(World).everyone(table) if each.health.able]


def near(table: Table, character: Character) -> list[Character]:
    """List the living characters who share a scene with this one."""
    game = table.game(World)
    scenes = [scene for scene in table.scenes if game.is_in(table, character, scene)]
    others = (other for other in living(table) if other.id != character.id)
    return [other for other in others if any(game.is_in(table, other, each) for each in scenes)]


def distance(game: World, one: Character, other: Character) -> int:
    """How many range bands apart two characters are. A range never set counts as medium."""
    gap = game.gap(one.id, other.id)
    return BANDS.index(gap.range.band if gap else "medium")


def weapon_against(game: World, attacker: Character, target: Character | None) -> str:
    """Choose the attacker's first weapon that suits the range, or else their first of all."""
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
