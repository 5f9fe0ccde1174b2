"""Finding a misfortune that was made or renamed after the page that offers it was drawn.

A round's call is chosen before its earlier steps have run. So it knows a misfortune by the name
that it had then, or by the draw that is to give it.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from hexsys import Hero
from pbp.systems.not_the_end.rules.state import Adventure, MisfortuneAlias
from pbp.table import Refusal, Table

_MOST_KEPT = 60


def from_draw(draw: int, seat: int) -> str:
    """Make the alias of what a draw gives a hero. No name can be the same, as it holds a tab."""
    return f"{draw}\t{seat}"


def note_change(game: Adventure, seat: int, hero: Hero, draw: int) -> None:
    """Note what a draw is about to add to a sheet, and forget the misfortunes that have ended."""
    old = {each.name: each.tokens for each in game.hero(seat).misfortunes}
    kept = [each for each in game.aliases if each.seat != seat or each.name in old]
    grown = (m.name for m in hero.misfortunes if draw >= 0 and m.tokens > old.get(m.name, 0))
    _keep(game, [*kept, *(MisfortuneAlias(seat, from_draw(draw, seat), name) for name in grown)])


def note_renames(game: Adventure, seat: int, renames: Mapping[str, str]) -> None:
    followed = [
        replace(each, name=renames.get(each.name, each.name)) if each.seat == seat else each
        for each in game.aliases
    ]
    _keep(game, [*followed, *(MisfortuneAlias(seat, *pair) for pair in renames.items())])


def _keep(game: Adventure, aliases: Iterable[MisfortuneAlias]) -> None:
    game.aliases = list(dict.fromkeys(aliases))[-_MOST_KEPT:]


def present_names(table: Table, chosen: Iterable[object]) -> list[object]:
    """Turn each alias into the names that it stands for now, and leave all else as it is."""
    names: list[object] = []
    for each in chosen:
        found = _standing_for(table.game(Adventure), each, table.game(Adventure).heroes)
        if not found and (awaited := re.fullmatch(r"(\d+)\t\d+", str(each))):
            raise Refusal("Draw {draw} has left no misfortune to put in play.", draw=awaited[1])
        names += found or [each]
    return names


def present_name(table: Table, seat: str, chosen: object) -> object:
    """Give the name that one hero's misfortune has now."""
    game = table.game(Adventure)
    found = _standing_for(game, chosen, (each for each in game.heroes if str(each) == seat))
    return found[-1] if found else chosen


def _standing_for(game: Adventure, alias: object, seats: Iterable[int]) -> list[str]:
    present = [(seat, each.name) for seat in seats for each in game.hero(seat).misfortunes]
    if any(name == alias for _, name in present):
        return []
    return [e.name for e in game.aliases if e.alias == alias and (e.seat, e.name) in present]
