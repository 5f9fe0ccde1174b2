"""Who is in the scene, and so which calls can be answered now.

A call to a hero who is out is kept and not owed, so it is back when the hero is.
"""

from pbp.systems.not_the_end.rules.state import Adventure, TestCall, adventure
from pbp.table import Play, Table
from pbp.table.versions import OWED_CAN_BE_DONE

MOST_IN_A_TEST = 8


def standing(table: Table) -> list[int]:
    game = table.game(Adventure)
    return [seat.number for seat in table.players if not game.hero(seat.number).out]


def fallen(table: Table) -> list[int]:
    game = table.game(Adventure)
    return [seat.number for seat in table.players if game.hero(seat.number).out]


def beside(table: Table, seat: int) -> list[int]:
    """The other heroes who stand in a scene with this one."""
    scenes = [scene for scene in table.scenes if scene.has(seat)] or [table.scene_of(seat)]
    others = (other for other in standing(table) if other != seat)
    return [other for other in others if any(scene.has(other) for scene in scenes)]


def is_elsewhere(table: Table, call: TestCall, seat: int) -> bool:
    """Whether the test is in a scene that this hero is no part of."""
    return any(scene.id == call.scene and not scene.has(seat) for scene in table.scenes)


def takes_part(game: Adventure, call: TestCall, seat: int) -> bool:
    """A hero who is out takes part only in the test for their own return."""
    return seat == call.returns or not game.hero(seat).out


def is_live(game: Adventure, call: TestCall) -> bool:
    if call.returns is not None and not game.hero(call.returns).out:
        return False
    sides = (seat for seat in (call.seat, call.defender) if seat is not None)
    return all(takes_part(game, call, seat) for seat in sides)


def live_calls(game: Adventure) -> list[TestCall]:
    return [call for call in game.calls if is_live(game, call)]


def fixed_bags(game: Adventure) -> list[TestCall]:
    return [call for call in live_calls(game) if call.ready]


def answerable(game: Adventure) -> list[TestCall]:
    """A bag that is fixed for a contest comes before its hero's other calls."""
    fixed = {call.seat for call in fixed_bags(game)}
    return [call for call in live_calls(game) if call.seat not in fixed]


def open_to_help(table: Table, seat: int) -> list[TestCall]:
    """The tests in this hero's scenes that they are no part of, and could help or hinder."""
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
