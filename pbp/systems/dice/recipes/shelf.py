"""The recipes that come with pbp, and the one that a game has chosen."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pbp.messages import message
from pbp.systems.dice.recipes.reading import recipe_from
from pbp.systems.dice.recipes.recipe import Recipe
from pbp.systems.dice.rules.state import Rolls
from pbp.table import Table
from pbp.table.names import pick
from pbp.wording.cleaning import clean


@cache
def built_in() -> dict[str, str]:
    """Give each recipe's text by its id."""
    found = sorted((files("pbp.systems.dice.recipes") / "games").iterdir(), key=lambda f: f.name)
    return {
        f.name.removesuffix(".toml"): f.read_text("utf-8")
        for f in found
        if f.name.endswith(".toml")
    }


def recipe_of(table: Table) -> Recipe | None:
    source = table.game(Rolls).recipe
    return recipe_from(source) if source else None


def source_of(typed: str, known: Mapping[str, str]) -> str:
    """Find a recipe's text by its id, or by how that begins."""
    return known[pick("-".join(typed.split()), known, message("game"))]


def name_in(source: str) -> str:
    """Give a recipe's name, for far less than it costs to read all of it."""
    return clean(str(tomllib.loads(source)["name"]))
