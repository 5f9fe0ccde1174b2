"""The games that pbp plays. A new one is a package here, its templates, and a line below."""

from functools import cache

from pbp import locales
from pbp.messages import one_of
from pbp.systems.dice import DICE
from pbp.systems.dice.fight import FIGHT
from pbp.systems.end_of_the_world import END_OF_THE_WORLD
from pbp.systems.not_the_end import NOT_THE_END
from pbp.table import Malformed
from pbp.table.rules import Rules
from pbp.table.shared_system import CORE
from pbp.table.versions import LATEST

SYSTEMS = {system.name: system for system in (NOT_THE_END, END_OF_THE_WORLD, DICE)}


@cache
def rules_for(name: str, version: int = LATEST) -> Rules:
    """A thread runs its own game, plain dice, and the table's own rules."""
    if name not in SYSTEMS:
        raise Malformed(
            "There is no game called {name}. Choose {games}.",
            name=repr(name[:40]),
            games=one_of(SYSTEMS),
        )
    own = (DICE, FIGHT) if name == DICE.name else (SYSTEMS[name], DICE)
    return Rules((*own, CORE), version)


def labels() -> frozenset[str]:
    """Every label that can begin a signed line, of any system, language and version."""
    return frozenset(
        template.label
        for system in (CORE, FIGHT, *SYSTEMS.values())
        for language in locales.codes()
        for template in system.lines.templates(language)
    )
