"""Leaving absent players out of a turn, and putting back those who return in time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pbp.table.play import Hooks, Play
from pbp.table.state import NARRATOR, Scene, Table, Turn
from pbp.table.versions import NOBODY_LEFT_OUT


def is_present(table: Table, systems: Sequence[Hooks], seat: int, time: int) -> bool:
    """Whether a turn would wait for the seat, which has not left, gone away or fallen."""
    sitting = table.seat(seat)
    out = sitting.left or any(system.sits_out(table, seat) for system in systems)
    return seat == NARRATOR or not (out or sitting.is_away(time))


def returned(
    table: Table, systems: Sequence[Hooks], scene: Scene, groups: list[list[int]], time: int
) -> list[int]:
    """List the seats of these groups that the turn left out, and that are now back."""
    left_out = scene.turn.left_out if scene.turn else []
    seats = (seat for group in groups for seat in group if seat in left_out)
    return [seat for seat in seats if scene.has(seat) and is_present(table, systems, seat, time)]


@contextmanager
def taking_back(play: Play) -> Iterator[None]:
    """Around a move, put returned players back into the running turns.

    It looks before the move, since an absence ends by the clock, and again after it.
    """
    running = [(s, turn, turn.later) for s in play.table.scenes if (turn := s.running_turn)]
    for each in running:
        _take_back(play, *each)
    yield
    for each in running:
        _take_back(play, *each)


def come_back(play: Play, seat: int) -> None:
    """Put a seat that says it is back into its turns, even if its group is acting now."""
    for scene in play.table.scenes:
        if (turn := scene.running_turn) and seat in turn.groups[turn.place]:
            _take_back(play, scene, turn, [[seat]])


def _take_back(play: Play, scene: Scene, turn: Turn, groups: list[list[int]]) -> None:
    if play.version >= NOBODY_LEFT_OUT and scene.turn is turn:
        for seat in returned(play.table, play.systems, scene, groups, play.time):
            turn.give_back(seat)
