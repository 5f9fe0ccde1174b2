"""The form in which the narrator's characters all roll at once."""

from collections import Counter
from dataclasses import dataclass

from pbp.systems.end_of_the_world.pages.pool_form import Carried
from pbp.systems.end_of_the_world.rules.nearby_characters import approach, distance, in_reach
from pbp.systems.end_of_the_world.rules.rolls import MOST_AT_ONCE
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.table import Table


@dataclass(frozen=True)
class FoeRow:
    name: str
    carried: Carried
    target: str = ""


@dataclass(frozen=True)
class FoeMove:
    """The move of a foe who has no weapon for the range to their target."""

    foe: Character
    to: str
    away: bool


@dataclass(frozen=True)
class FoesForm:
    # These come before the rolls, whose weapons are chosen for where the foes then stand.
    moves: list[FoeMove]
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
    targets = _targets(game, here, present)
    moves, attacks = [], {}
    for foe in here:
        target = targets.get(foe.id)
        band = game.band(foe.id, target.id) if target else None
        name = target.name(table) if target else ""
        if target and foe.moved_in not in rounds and (step := approach(game, foe, target)):
            moves.append(FoeMove(foe, name, step.away))
            band = step.band
        if foe.sheet.can_attack_at(band):
            attacks[foe.id] = _row(foe, name)
    acting = list(attacks)[:MOST_AT_ONCE]
    return FoesForm(
        moves=moves,
        acting=[attacks[number] for number in acting],
        others=[_row(foe) for foe in ready if foe.id not in acting],
        targets=[each.name(table) for each in players],
        characteristics=game.names,
        done=len(attacks) <= MOST_AT_ONCE,
    )


def _targets(game: World, foes: list[Character], players: list[Character]) -> dict[int, Character]:
    """Give each foe the nearest player in reach, spreading them over those equally near."""
    chosen: dict[int, Character] = {}
    attacks: Counter[int] = Counter()
    for foe in foes if players else ():
        *_, seat = min(
            (not in_reach(game, foe, p), distance(game, foe, p), attacks[p.id], p.id)
            for p in players
        )
        chosen[foe.id] = game.peek(seat)
        attacks[seat] += 1
    return chosen


def _row(foe: Character, target: str = "") -> FoeRow:
    return FoeRow(foe.foe_name, Carried.on(foe.sheet), target)
