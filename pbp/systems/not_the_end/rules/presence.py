"""Finding who is in the scene, and so which calls can be answered now.

A call to a hero who is out is kept and not owed, so it is back when the hero is.
"""

from pbp.systems.not_the_end.rules.state import Adventure, DrawCall, adventure
from pbp.table import Play, Table
from pbp.table.versions import OWED_CAN_BE_DONE

MOST_IN_A_TEST = 8


def standing(table: Table) -> list[int]:
    """List the heroes who are in the scene."""
    game = table.game(Adventure)
    return [seat.number for seat in table.players if not game.hero(seat.number).out]


def fallen(table: Table) -> list[int]:
    """List the heroes who are out of the scene."""
    game = table.game(Adventure)
    return [seat.number for seat in table.players if game.hero(seat.number).out]


def beside(table: Table, seat: int) -> list[int]:
    """List the other heroes who share a scene with this one, and are not out of it."""
    scenes = [scene for scene in table.scenes if scene.has(seat)] or [table.scene_of(seat)]
    others = (other for other in standing(table) if other != seat)
    return [other for other in others if any(scene.has(other) for scene in scenes)]


def is_elsewhere(table: Table, call: DrawCall, seat: int) -> bool:
    """Whether the test is in a scene that this hero is no part of."""
    return any(scene.id == call.scene and not scene.has(seat) for scene in table.scenes)


def takes_part(game: Adventure, call: DrawCall, seat: int) -> bool:
    """Whether a hero can join this test. One who is out joins only that for their return."""
    return seat == call.returns or not game.hero(seat).out


def is_live(game: Adventure, call: DrawCall) -> bool:
    """Whether a call can be answered now, given who is out of the scene."""
    if call.returns is not None and not game.hero(call.returns).out:
        return False
    sides = (seat for seat in (call.seat, call.defender) if seat is not None)
    return all(takes_part(game, call, seat) for seat in sides)


def live_calls(game: Adventure) -> list[DrawCall]:
    return [call for call in game.calls if is_live(game, call)]


def fixed_bags(game: Adventure) -> list[DrawCall]:
    """List the calls whose bags are filled, and wait for the rest of a contest."""
    return [call for call in live_calls(game) if call.ready]


def answerable(game: Adventure) -> list[DrawCall]:
    """List the live calls of heroes who have no bag waiting in a contest."""
    fixed = {call.seat for call in fixed_bags(game)}
    return [call for call in live_calls(game) if call.seat not in fixed]


def open_to_help(table: Table, seat: int) -> list[DrawCall]:
    """List the others' tests in this hero's scenes that they could help or hinder."""
    game = table.game(Adventure)
    return [
        call
        for call in live_calls(game)
        if not call.ready and takes_part(game, call, seat) and not is_elsewhere(table, call, seat)
        if seat not in (call.seat, call.defender, *call.members)
        if len({seat, *call.members, *(aid.seat for aid in call.aid)}) < MOST_IN_A_TEST
    ]


def close_needless_returns(play: Play, draw: int = -1) -> None:
    """Drop the tests to bring back a hero who is back, or has retired."""
    if play.version < OWED_CAN_BE_DONE:
        return
    game, wanted = adventure(play), (None, *fallen(play.table))
    if trace := game.trace(draw):
        trace.closed += [call for call in game.calls if call.returns not in wanted]
    game.calls = [call for call in game.calls if call.returns in wanted]
