"""Remembering which draw took a seat's turn, so that striking the draw gives the turn back."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pbp.table.absences import is_present
from pbp.table.play import Play


@contextmanager
def tying_goes(play: Play, shown: Iterable[int]) -> Iterator[None]:
    """Around a move, note for each seat whose turn it takes which draws it made, used or showed."""
    turns = [turn for scene in play.table.scenes if (turn := scene.running_turn)]
    awaited = [(turn, seat) for turn in turns for group in turn.waiting for seat in group]
    yield
    concerned = {
        *shown,
        *(n for draft in play.drafts for n in (draft.serial, draft.facts.get("of"))),
    }
    draws = [drawn.serial for drawn in play.table.drawn if drawn.serial in concerned]
    for turn, seat in awaited:
        if not turn.awaits(seat):
            turn.by_draw[seat] = draws


def give_back(play: Play, draw: int) -> None:
    """Wait again for each seat whose turn was taken by this draw, which is being struck."""
    for scene in play.table.scenes:
        if (turn := scene.turn) is None:
            continue
        for seat in [seat for seat, draws in turn.by_draw.items() if draw in draws]:
            del turn.by_draw[seat]
            turn.by_post = [each for each in turn.by_post if each != seat]
            if scene.has(seat) and is_present(play.table, play.systems, seat, play.time):
                turn.give_back(seat)
            elif seat not in turn.left_out:
                turn.left_out.append(seat)
