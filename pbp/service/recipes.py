"""The recipes that this host offers: its operator's own, and those that come with pbp."""

from dataclasses import replace
from functools import lru_cache

from pbp.settings import Settings
from pbp.systems.dice.recipes import shelf
from pbp.systems.dice.recipes.reading import recipe_from
from pbp.systems.dice.rules.game_rolls import TakeRecipe
from pbp.table import Move, Refusal

_name_in = lru_cache(maxsize=256)(shelf.name_in)


def sources_of(settings: Settings) -> dict[str, str]:
    """Give each recipe's text by its id. One of the host's replaces pbp's own of that id."""
    return shelf.built_in() | of_the_host(settings)[0]


def of_the_host(settings: Settings) -> tuple[dict[str, str], list[str]]:
    """Give the host's own recipes by id, and what is wrong with each file that is left out."""
    sources, faults = dict[str, str](), []
    for file in sorted((settings.instance / "recipes").glob("*.toml")):
        try:
            source = file.read_text("utf-8-sig")
            if sources.setdefault(game := recipe_from(source).id, source) != source:
                faults.append(f"{file} is not offered. Another file has the id {game}.")
        except (Refusal, OSError, ValueError) as flaw:
            faults.append(f"{file} is not offered. {flaw}")
    return sources, faults


def names_of(settings: Settings) -> list[tuple[str, str]]:
    """List each recipe's id and name, by name."""
    named = ((game, _name_in(source)) for game, source in sources_of(settings).items())
    return sorted(named, key=lambda each: each[1].casefold())


def taking(settings: Settings, game: str) -> TakeRecipe:
    """Make the action that takes a recipe by its id, with its text, since rules read no files."""
    return TakeRecipe(recipe=shelf.source_of(game, sources_of(settings)))


def with_its_text(settings: Settings, move: Move) -> Move:
    if isinstance(move.action, TakeRecipe) and move.action.game:
        return replace(move, action=taking(settings, move.action.game))
    return move
