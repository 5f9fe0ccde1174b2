"""The form in which the narrator's characters all roll at once."""

from collections import Counter
from dataclasses import dataclass

from pbp.systems.end_of_the_world.pages.pool_form import Carried
from pbp.systems.end_of_the_world.rules.nearby_characters import distance, weapon_against
from pbp.systems.end_of_the_world.rules.rolls import MOST_AT_ONCE
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.table import Table


@dataclass(frozen=True)
class FoeRow:
    name: str
    carried: Carried
    weapon: str
    target: str = ""


@dataclass(frozen=True)
class FoesForm:
    # Those who are ticked at first, and all others who could roll.
    acting: list[FoeRow]
    others: list[FoeRow]
    targets: list[str]
    characteristics: tuple[str, ...]
    # Whether rolling those who are ticked leaves nobody in the scene to act.
    done: bool


def foes_form(
    table: Table,
    scene_id: int | None,
    absent: frozenset[int] = frozenset(),
    *,
    next_round: bool = False,
) -> FoesForm:
    """Build the form for the foes' turn in a scene or, with no scene, for a roll at any time."""
    game = table.game(World)
    scene = None if scene_id is None else table.scene(scene_id)
    fights = [] if next_round else [scene] if scene else game.fights(table)
    rounds = {game.round_in(each) for each in fights} - {None}
    ready = [foe for foe in game.foes if foe.health.able and foe.tested_in not in rounds]
    here = [foe for foe in ready if scene and game.is_in(table, foe, scene)]
    seats = table.cast(scene) if scene else [seat.number for seat in table.players]
    players = [each for each in map(game.peek, seats) if each.health.standing == "in"]
    present = [each for each in players if each.health.able and each.id not in absent]
    acting = here[:MOST_AT_ONCE]
    targets = _targets(game, acting, present)
    return FoesForm(
        acting=[_row(table, foe, targets.get(foe.id)) for foe in acting],
        others=[_row(table, foe, None) for foe in ready if foe not in acting],
        targets=[each.name(table) for each in players],
        characteristics=game.names,
        done=len(here) <= MOST_AT_ONCE,
    )


def _targets(game: World, foes: list[Character], players: list[Character]) -> dict[int, Character]:
    """Give each foe the nearest player as a target, spreading them over those equally near."""
    chosen: dict[int, Character] = {}
    attacks: Counter[int] = Counter()
    for foe in foes if players else ():
        _, _, seat = min((distance(game, foe, p), attacks[p.id], p.id) for p in players)
        chosen[foe.id] = game.peek(seat)
        attacks[seat] += 1
    return chosen


def _row(table: Table, foe: Character, target: Character | None) -> FoeRow:
    weapon = weapon_against(table.game(World), foe, target)
    return FoeRow(foe.foe_name, Carried.on(foe.sheet), weapon, target.name(table) if target else "")
