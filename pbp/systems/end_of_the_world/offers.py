"""What the pages may offer. The rules take each of these as things stand."""

from dataclasses import dataclass
from itertools import cycle

from pbp.systems.end_of_the_world import lapsing
from pbp.systems.end_of_the_world.conflict import coming_round
from pbp.systems.end_of_the_world.describing import range_to
from pbp.systems.end_of_the_world.rolls import MOST_AT_ONCE
from pbp.systems.end_of_the_world.state import Character, Opposed, World
from pbp.table import Scene, Table


@dataclass(frozen=True)
class FoeRow:
    foe: Character
    ticked: bool
    target: str


@dataclass(frozen=True)
class FoesForm:
    rows: list[FoeRow]
    targets: list[str]
    # Whether rolling those who are ticked leaves nobody to act, and so ends the narrator's go.
    done: bool


@dataclass(frozen=True)
class Movement:
    # Each other character's name, and the range to them in words.
    ranges: list[tuple[str, str]]
    closer: bool
    away: bool


def foes_form(table: Table, scene_id: int | None) -> FoesForm:
    """For the narrator's go in a scene, or with no scene for a roll at any other time."""
    game = table.game(World)
    scene = None if scene_id is None else table.scene(scene_id)
    rounds = [game.round_in(each) for each in ([scene] if scene else game.fights(table))]
    ready = [foe for foe in game.foes if foe.health.able and foe.tested_in not in rounds]
    here = [foe for foe in ready if scene and game.is_in(table, foe, scene)]
    seats = table.cast(scene) if scene else [seat.number for seat in table.players]
    targets = [table.name(seat) for seat in seats if game.peek(seat).health.standing == "in"]
    ticked = zip(here[:MOST_AT_ONCE], cycle(targets or [""]))
    rows = [FoeRow(foe, True, target) for foe, target in ticked]
    rows += [FoeRow(foe, False, "") for foe in ready if foe not in here[:MOST_AT_ONCE]]
    return FoesForm(rows, targets, done=len(here) <= MOST_AT_ONCE)


def may_test(table: Table, seat: int, scene_id: int | None = None) -> bool:
    """Whether a player can roll a test of their own. Any call is to be answered first."""
    game = table.game(World)
    character = game.peek(seat)
    this_round = game.round_in(table.scene_of(seat) if scene_id is None else table.scene(scene_id))
    called = any(call.seat == seat for call in lapsing.open_calls(table, game))
    tested = this_round is not None and character.tested_in == this_round
    return character.health.able and not (called or tested)


def may_rest(table: Table, character: Character) -> bool:
    game, health = table.game(World), character.health
    in_a_round = game.round_in(game.scene_of(table, character)) is not None
    return bool(health.stressed) and health.able and not in_a_round


def may_remove(table: Table, character: Character) -> bool:
    needed = lapsing.is_needed(table, table.game(World), character.id)
    return bool(character.foe_name) and not needed


def movement(table: Table, character: Character) -> Movement | None:
    game = table.game(World)
    this_round = game.round_in(game.scene_of(table, character))
    moved = this_round is not None and character.moved_in == this_round
    gaps = {
        other.name(table): gap.range
        for other in near(table, character)
        if (gap := game.gap(character.id, other.id))
    }
    if moved or not (gaps and character.health.able):
        return None
    return Movement(
        [(name, range_to(name, gap)) for name, gap in gaps.items()],
        closer=any(gap.band != "engaged" for gap in gaps.values()),
        away=any(gap.band != "extreme" for gap in gaps.values()),
    )


def near(table: Table, character: Character) -> list[Character]:
    """The living who share a scene with a character."""
    game = table.game(World)
    scenes = [scene for scene in table.scenes if game.is_in(table, character, scene)]
    others = (other for other in living(table) if other.id != character.id)
    return [other for other in others if any(game.is_in(table, other, each) for each in scenes)]


def living(table: Table) -> list[Character]:
    return [each for each in table.game(World).everyone(table) if each.health.standing != "dead"]


def able(table: Table) -> list[Character]:
    return [each for each in table.game(World).everyone(table) if each.health.able]


def encounters(table: Table) -> list[Scene]:
    """The scenes with a fight to end, or somebody to bring round."""
    game = table.game(World)
    return [s for s in table.scenes if s.id in game.conflicts or coming_round(table, s)]


def awaiting_pools(table: Table) -> list[Opposed]:
    """The opposed tests that could be rolled without those who have yet to fix a pool."""
    game = table.game(World)
    called = {call.serial for call in lapsing.open_calls(table, game)}
    return [opposed for opposed in game.opposed if opposed.serial in called]


def may_roll_opposed(table: Table, serial: int) -> bool:
    game = table.game(World)
    return any(o.serial == serial and lapsing.is_contested(table, game, o) for o in game.opposed)
