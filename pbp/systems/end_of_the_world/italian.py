"""The commands of The End of the World in Italian."""

from collections.abc import Iterator
from functools import partial

from pbp.systems.end_of_the_world.rules.state import World
from pbp.table import Table
from pbp.table.aliases import Alias
from pbp.table.commands.italian import CALL, NUMBERS, SEATS

_CATEGORIES = {"fisico": "physical", "fisica": "physical", "mentale": "mental", "sociale": "social"}
_TESTED = _CATEGORIES | {
    "destrezza": "Dexterity",
    "vitalita": "Vitality",
    "logica": "Logic",
    "volonta": "Willpower",
    "carisma": "Charisma",
    "empatia": "Empathy",
    "agilita": "Agility",
    "vigore": "Brawn",
    "intelletto": "Intellect",
    "presenza": "Presence",
    "astuzia": "Cunning",
    "offensiva": "offensive",
    "difensiva": "defensive",
    "difficolta": "difficulty",
}
_POOL = {
    "con": "with",
    "usando": "using",
    "con l'aiuto di": "helped by",
    "aiuto di": "helped by",
    "sforzo": "push",
    "scomodo": "awkward",
    "verdi": "green",
    "viola": "purple",
    "favorevoli": "favourable",
    "sfavorevoli": "unfavourable",
    "danno": "damage",
    "valore": "value",
    "difficolta": "difficulty",
}
_AGAINST = {"contro": "against"}
_BANDS = {
    "ravvicinata": "engaged",
    "corpo a corpo": "engaged",
    "corta": "short",
    "media": "medium",
    "lunga": "long",
    "estrema": "extreme",
}
_TIMES = {"giorno": "days", "giorni": "days", "settimana": "weeks", "settimane": "weeks"}
_TIMES |= {"mese": "months", "mesi": "months", "un": "1"}
_SIDES = {
    "prima i nemici": "foes",
    "prima i giocatori": "players",
    "nemici": "foes",
    "giocatori": "players",
}


def _names(table: Table, seat: int) -> Iterator[str]:
    game = table.game(World)
    for character in (game.peek(seat), *game.foes):
        sheet = character.sheet
        yield character.name(table)
        for things in (sheet.features, sheet.equipment, sheet.weapons, character.health.traumas):
            yield from (each.name for each in things)


_alias = partial(Alias, names=_names)

ALIASES = (
    _alias("tira", "roll", _TESTED | _POOL | _AGAINST | CALL, goal="per"),
    _alias("attacca", "attack", _TESTED | _POOL | {"da parte di": "by"}, goal="per"),
    _alias("muovi", "move", {"verso": "toward", "lontano da": "away from", "via da": "away from"}),
    _alias("resisti", "cling", _POOL),
    _alias("soccombi", "succumb"),
    _alias("subisci", "trauma", _CATEGORIES | {"conferma": "confirm"}),
    _alias("cura", "treat"),
    _alias("guarisci", "heal", _POOL | {"di": "of"}),
    _alias(
        "chiama",
        "call",
        _TESTED | _AGAINST | SEATS | {"in reazione": "in reaction", "come turno": "as a turn"},
        goal="per",
    ),
    _alias("contrasto", "opposed", _TESTED | _AGAINST, goal="per"),
    _alias("stallo", "standoff", _TESTED | _AGAINST, goal="per"),
    _alias("via", "go"),
    _alias("pareggio", "stand"),
    _alias("conflitto", "conflict", _SIDES),
    _alias("tregua", "peace"),
    _alias("nemico", "foe", {"valore": "value"}),
    _alias("distanza", "range", _BANDS | {"da": "from"}),
    _alias("ferisci", "harm", _CATEGORIES | {"per": "for"}),
    _alias("tempo", "time", _TIMES | NUMBERS),
)
