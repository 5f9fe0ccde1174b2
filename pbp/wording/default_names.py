"""Looking up the names that the rules give by default, in each language's `names.toml`."""

from typing import Any

from pbp import locales


def default_name(language: str, key: str) -> str:
    """Give a default name in a language, or in English if the language lacks it.

    >>> default_name(locales.ENGLISH, "first_scene")
    'The first scene'
    """
    return str(_look_up(language, key))


def default_names(language: str, key: str) -> tuple[str, ...]:
    return tuple(_look_up(language, key))


def _look_up(language: str, key: str) -> Any:
    return locales.data(language, "names").get(key) or locales.data(locales.ENGLISH, "names")[key]
