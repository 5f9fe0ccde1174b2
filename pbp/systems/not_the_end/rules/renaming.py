"""Carrying a renamed trait, scar or misfortune over to the calls, hands and orders naming it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from hexsys import Hero
from pbp.systems.not_the_end.rules import misfortune_aliases
from pbp.systems.not_the_end.rules.state import Adventure, DrawCall, adventure
from pbp.table import Play
from pbp.table.versions import KNOWN_BY_IDENTITY


@dataclass(frozen=True)
class Renames:
    """The new name of each thing on a sheet that has one, by its old name."""

    traits: Mapping[str, str] = field(default_factory=dict)
    scars: Mapping[str, str] = field(default_factory=dict)
    misfortunes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def between(cls, old: Hero, new: Hero) -> "Renames":
        """Find what was renamed: a name that is gone, where a new one stands in its place."""
        return cls(
            in_place(old.hive.cells, new.hive.cells),
            in_place(_scar_cells(old), _scar_cells(new)),
            in_place(misfortune_names(old), misfortune_names(new)),
        )


def in_place(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """
    >>> in_place(["Hunted", "Lame", "Ill"], ["Hounded", "Ill"])
    {'Hunted': 'Hounded'}
    """
    pairs = zip(old, new, strict=False)
    return {was: now for was, now in pairs if was and now and was not in new and now not in old}


def misfortune_names(hero: Hero) -> list[str]:
    return [each.name for each in hero.misfortunes]


def _scar_cells(hero: Hero) -> list[str]:
    names = {scar.cell: scar.name for scar in hero.scars}
    return [names.get(cell, "") for cell in range(len(hero.hive.cells))]


def renamed(names: Iterable[str], renames: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(renames.get(name, name) for name in names)


def change_sheet(play: Play, seat: int, hero: Hero, draw: int = -1) -> None:
    """Replace a sheet, so that a new misfortune inherits nothing from an ended one of its name."""
    game = adventure(play)
    new = set(misfortune_names(hero)) - set(misfortune_names(game.hero(seat)))
    misfortune_aliases.note_change(game, seat, hero, draw)
    game.change(seat, hero, draw)
    game.tasks = [
        replace(task, lapsed=True) if task.hero == seat and task.name in new else task
        for task in game.tasks
    ]
    if play.version >= KNOWN_BY_IDENTITY:
        for call in _calls(play, seat):
            call.misfortunes = [name for name in call.misfortunes if name not in new]


def follow(play: Play, seat: int, renames: Renames) -> None:
    """Put the new names into all that refers to this hero's traits, scars and misfortunes."""
    game = adventure(play)
    misfortune_aliases.note_renames(game, seat, renames.misfortunes)
    game.tasks = [
        replace(task, name=renames.misfortunes.get(task.name, task.name))
        if task.hero == seat
        else task
        for task in game.tasks
    ]
    for call in _calls(play, seat):
        call.misfortunes = list(renamed(call.misfortunes, renames.misfortunes))
    if play.version >= KNOWN_BY_IDENTITY:
        _follow_hive(game, seat, renames)


def _calls(play: Play, seat: int) -> list[DrawCall]:
    """List the hero's open calls, and those that a strike could open again."""
    game = adventure(play)
    traces = game.traces if play.version >= KNOWN_BY_IDENTITY else []
    past = (call for trace in traces for call in (*trace.calls, *trace.closed))
    return [call for call in (*game.calls, *past) if call.seat == seat]


def _follow_hive(game: Adventure, seat: int, renames: Renames) -> None:
    hero = game.hero(seat)

    def traits(names: Iterable[str]) -> tuple[str, ...]:
        now = renamed(names, renames.traits)
        return tuple(name for name in now if name in (hero.hive.traits or now))

    for held in game.held:
        if held.hero == seat:
            scars = renamed(held.tokens.scars, renames.scars)
            held.tokens = replace(held.tokens, traits=traits(held.tokens.traits), scars=scars)
    by_origin = {"trait": renames.traits, "strengthened": renames.traits, "scar": renames.scars}
    for call in game.calls:
        if call.seat == seat and (ready := call.ready):
            sources = tuple(
                replace(each, name=by_origin.get(each.origin, {}).get(each.name, each.name))
                for each in ready.filling.sources
            )
            call.ready = replace(ready, filling=replace(ready.filling, sources=sources))
    if orders := game.orders.get(seat):
        game.orders[seat] = replace(
            orders,
            help_with=next(iter(traits([orders.help_with])), ""),
            defend_with=traits(orders.defend_with),
        )
