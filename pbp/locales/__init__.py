"""The languages. Each is a folder of data here, named by its code: see docs/languages.md."""

import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

# What another language's folder lacks is taken from this one's.
ENGLISH = "en"


@cache
def codes() -> tuple[str, ...]:
    """The code of every language, with English first."""
    found = (each.name for each in files(__name__).iterdir() if (each / "language.toml").is_file())
    return tuple(sorted(found, key=lambda code: (code != ENGLISH, code)))


def folder(code: str) -> Traversable:
    return files(__name__) / code


@cache
def data(code: str, name: str) -> dict[str, Any]:
    """Read one of a language's TOML files. One that it lacks is empty."""
    file = folder(code) / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
