"""Finding the characters who share a scene, how far apart they are, and a weapon to suit."""

from dataclasses import dataclass

from pbp.systems.end_of_the_world.rules.ranges import BANDS, Band
from pbp.systems.end_of_the_world.rules.sheet import UNARMED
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
    return BANDS.index(game.band(one.id, other.id) or "medium")


def in_reach(game: World, attacker: Character, target: Character) -> bool:
    return attacker.sheet.can_attack_at(game.band(attacker.id, target.id))


@dataclass(frozen=True)
class Approach:
    """A move toward the range that a weapon needs, and the band that it ends in."""

    away: bool
    band: Band


def approach(game: World, attacker: Character, target: Character) -> Approach | None:
    """Find the move to make when none of the attacker's weapons suits the range."""
    gap = game.gap(attacker.id, target.id)
    if gap is None or in_reach(game, attacker, target):
        return None
    band = gap.range.band
    closer = (attacker.sheet.weapon_for(band) or UNARMED).falls_short(band)
    return Approach(not closer, gap.range.moved(closer=closer).band)
