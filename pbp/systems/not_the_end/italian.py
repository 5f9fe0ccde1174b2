"""The commands of Not the End in Italian, in the published game's terms."""

from collections.abc import Iterator
from functools import partial

from pbp.systems.not_the_end.rules.state import Adventure
from pbp.table import Table
from pbp.table.aliases import Alias
from pbp.table.commands.italian import CALL, NUMBERS, SEATS

_DANGERS = {
    "slightly": ("basso", "lieve"),
    "fairly": ("medio", "moderato"),
    "very": ("alto", "grave"),
    "extremely": ("estremo",),
}
_TERMS = {
    **{f"{at}difficolta": "difficulty" for at in ("", "a ", "con ", "di ")},
    "facilissima": "very easy",
    "molto facile": "very easy",
    "facile": "easy",
    "normale": "normal",
    "difficile": "difficult",
    "difficilissima": "very difficult",
    "molto difficile": "very difficult",
    "quasi impossibile": "almost impossible",
    "impossibile": "impossible",
    "elementare": "elementary",
    **{f"{at}pericolo": "danger" for at in ("", "con ")},
    **{
        f"{at}pericolo {word}": f"{how} dangerous"
        for at in ("", "con ")
        for how, words in _DANGERS.items()
        for word in words
    },
    "senza pericolo": "no danger",
    "poco pericolosa": "slightly dangerous",
    "abbastanza pericolosa": "fairly dangerous",
    "molto pericolosa": "very dangerous",
    "estremamente pericolosa": "extremely dangerous",
}
_WITH = {"con": "with", "usando": "using"}
_DRAW = {"estrazione": "draw", "dell'estrazione": "draw"}
_BACK = {"riportando": "bringing back"}
_HELP = {"con l'aiuto di": "helped by", "aiuto di": "helped by"}
_PLACES = {
    **dict.fromkeys(("esito", "all'esito", "sull'esito"), "outcome"),
    **dict.fromkeys(("scena", "alla scena", "sulla scena"), "scene"),
    **{f"{on}sventura": "misfortune" for on in ("", "alla ", "sulla ", "in ")},
    **{f"{on}adrenalina": "adrenaline" for on in ("", "all'", "sull'", "in ")},
    **{f"{on}confusione": "confusion" for on in ("", "alla ", "sulla ", "in ")},
    "potenzia": "strengthen",
    "aggrava": "worsen",
    "posa": "park",
    "termina": "end",
    "lezione-successo": "lesson-success",
    "lezione-complicazione": "lesson-complication",
    "su": "on",
}
_FOR_SUCCESSES = ("outcome", "on")
_FOR_COMPLICATIONS = ("scene", "misfortune", "adrenaline", "confusion")
_TOKENS = {"successo": "success", "successi": "successes"}
_TOKENS |= {"complicazione": "complication", "complicazioni": "complications"}
# As in “1 successo sull'esito”. A token goes only with the places that take its kind.
_TOKENS_ON_PLACES = {
    f"{token} {place}": english
    for token, kind in _TOKENS.items()
    for place, english in _PLACES.items()
    if english in (_FOR_SUCCESSES if kind.startswith("success") else _FOR_COMPLICATIONS)
}
_GROWTHS = {"tratto": "trait", "cicatrice": "scar", "lezione": "lesson", "niente": "none"}
_TOLD = {
    "complicazioni": "complications",
    "uscita": "leaving",
    "obiezione": "objection",
    "di": "of",
}
_ORDERS = {"aiuta con": "help with", "difendi con": "defend with", "extra su": "extra on"}


def _names(table: Table, seat: int) -> Iterator[str]:
    game = table.game(Adventure)
    yield from (card.name for card in game.challenges)
    yield from (goal.name for goal in game.goals)
    for hero in game.heroes.values():
        yield from hero.hive.traits
        for things in (hero.misfortunes, hero.scars, hero.lessons):
            yield from (each.name for each in things)


_alias = partial(Alias, names=_names)
_JOINING = _WITH | CALL | {"niente": "nothing"}

ALIASES = (
    _alias(
        "estrai",
        "draw",
        _TERMS
        | _HELP
        | _BACK
        | CALL
        | NUMBERS
        | {"con": "with", "cruciale": "crucial", "prova cruciale": "crucial"},
        {"usando": "using"},
        goal="per",
    ),
    _alias("rischia", "risk"),
    _alias(
        "spendi",
        "spend",
        _DRAW | {"token extra": "extra token", "per": "for"},
        leading=_PLACES | _TOKENS_ON_PLACES | NUMBERS | {"un": "1"},
    ),
    _alias("aiuta", "join", _JOINING),
    _alias("ostacola", "hinder", _JOINING),
    _alias("obietta", "object"),
    _alias("attacca", "attack", goal="per"),
    _alias("difendi", "defend", _WITH | CALL),
    _alias("nomina", "name", _DRAW | {"aggravando": "worsening"}),
    _alias("cresci", "grow", {"al posto di": "replacing", "cella": "cell"}, leading=_GROWTHS),
    _alias("ordini", "orders", _ORDERS | {"nessuno": "none"}, _PLACES),
    _alias("recupera", "recover"),
    _alias("lezione", "lesson", _TOKENS, NUMBERS),
    _alias(
        "chiama",
        "call",
        _TERMS
        | _BACK
        | SEATS
        | {
            "con": "with",
            **dict.fromkeys(("gruppo", "di gruppo", "prova di gruppo"), "group"),
            "sfida": "facing",
            "tramite": "by",
        },
        goal="per",
    ),
    _alias("gara", "contest", _TERMS, goal="per"),
    _alias("via", "go"),
    _alias("modifica", "amend", _TERMS | CALL | {"con": "with"}),
    _alias("narrato", "told", _TOLD),
    _alias("decidi", "settle", {"pari": "tie"}),
    _alias("riporta", "return"),
    _alias("obiettivo", "goal", {"profondita": "depth"}),
    _alias("segna", "mark", NUMBERS | {"su": "on"}),
)
