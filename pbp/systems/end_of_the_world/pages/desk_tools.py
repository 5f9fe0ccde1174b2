"""Listing the tools on the narrator's Desk page, such as adding a foe or setting a range."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pbp.messages import message
from pbp.systems.end_of_the_world.pages.foes_form import foes_form
from pbp.systems.end_of_the_world.rules.characters import MOST_FOES
from pbp.systems.end_of_the_world.rules.nearby_characters import able, living
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.systems.end_of_the_world.rules.terms import BAND, CATEGORY
from pbp.table import Offer, Table
from pbp.wording.default_names import default_names

_EDITIONS = {
    "original": message("Use the names of The End of the World"),
    "galaxy": message("Use the names of The End of the Galaxy"),
}
_PLACES = (
    *(message("Physical, offensive"), message("Physical, defensive")),
    *(message("Mental, offensive"), message("Mental, defensive")),
    *(message("Social, offensive"), message("Social, defensive")),
)


@dataclass(frozen=True)
class Sides:
    players: list[str]
    foes: list[str]

    @classmethod
    def among(cls, table: Table, characters: list[Character]) -> "Sides":
        players = [each.name(table) for each in characters if not each.foe_name]
        return cls(players, [each.foe_name for each in characters if each.foe_name])


@dataclass(frozen=True)
class CallOpposedForm:
    sides: Sides
    characteristics: tuple[str, ...]


@dataclass(frozen=True)
class RangeForm:
    sides: Sides
    bands: Mapping[str, str]


@dataclass(frozen=True)
class HarmForm:
    sides: Sides
    categories: Mapping[str, str]


@dataclass(frozen=True)
class NamesForm:
    # What each of the six is, and its name.
    names: list[tuple[str, str]]
    allow_six: bool
    # The published sets of names that are not in use, with the words that choose each.
    editions: Mapping[str, str]


def tools(table: Table) -> Iterator[Offer]:
    yield from _conflict(table)
    yield from _characters(table)
    game = table.game(World)
    group = message("The world, on day {day}", day=game.day)
    yield Offer("time", message("Let time pass"), group=group)
    editions = {
        key: words
        for key, words in _EDITIONS.items()
        if default_names(table.language, key) != game.names
    }
    form = NamesForm(list(zip(_PLACES, game.names, strict=True)), game.highest == 6, editions)
    yield Offer("names", message("Names of the characteristics"), form, group=group)


def _conflict(table: Table) -> Iterator[Offer]:
    group = message("Tests and conflict")
    ready, alive = Sides.among(table, able(table)), Sides.among(table, living(table))
    yield Offer("conflict", message("Start a conflict"), group=group)
    if ready.players and ready.foes:
        yield Offer("standoff", message("Call a standoff"), ready, group=group)
    if len(ready.players + ready.foes) > 1:
        form = CallOpposedForm(ready, table.game(World).names)
        yield Offer("opposed", message("Call an opposed test"), form, group=group)
    if (foes := foes_form(table, None)).others:
        yield Offer("foes", message("Roll for your characters"), foes, group=group)
    if len(alive.players + alive.foes) > 1:
        yield Offer("range", message("Set a range"), RangeForm(alive, BAND), group=group)
    if alive.players or alive.foes:
        text = message("Deal stress from the story")
        yield Offer("harm", text, HarmForm(alive, CATEGORY), group=group)


def _characters(table: Table) -> Iterator[Offer]:
    group, foes = message("Your characters"), table.game(World).foes
    for foe in foes:
        yield Offer("sheet", foe.foe_name, sheet=foe.id, group=group, about=str(foe.id))
    if len(foes) < MOST_FOES:
        yield Offer("foe", message("Add a character of your own"), BAND, group=group)
