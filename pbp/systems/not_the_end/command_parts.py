"""Splitting a command such as `/hero` at its semicolons, into parts that begin with a keyword.

Only a part's first words are read, in any language. All after them is the writer's own.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from pbp import locales
from pbp.table import Malformed
from pbp.table.names import unaccented


@dataclass(frozen=True)
class Keyed:
    """Some words, and the English keyword that stood before them, if one did."""

    keyword: str
    words: str


def pieces(words: str) -> list[str]:
    return [piece for each in words.split(";") if (piece := each.strip(" ,."))]


def keyed(words: str, keywords: Collection[str]) -> Keyed:
    """Take a keyword off the start of some words.

    >>> keyed("Quality: Sly", ["qualities"]), keyed("Outlaw", ["out"])
    (Keyed(keyword='qualities', words='Sly'), Keyed(keyword='', words='Outlaw'))
    """
    spellings = ((spelling, each) for each in keywords for spelling in _spellings(each))
    for spelling, keyword in sorted(spellings, key=lambda pair: -len(pair[0])):
        if found := re.match(rf"{re.escape(spelling)}(?:[ :=]+|$)", unaccented(words)):
            return Keyed(keyword, words[found.end() :])
    return Keyed("", words)


def keyed_parts(words: str, keywords: Collection[str], example: str) -> Iterator[Keyed]:
    """Read each part's keyword, and refuse a part that has none."""
    for piece in pieces(words):
        if not (part := keyed(piece, keywords)).keyword:
            raise not_understood(piece, example)
        yield part


def not_understood(words: str, example: str) -> Malformed:
    return Malformed(
        "“{words}” is not understood. Write it like {example}", words=words[:40], example=example
    )


@cache
def _spellings(keyword: str) -> tuple[str, ...]:
    tables = (locales.data(code, "commands").get("keywords", {}) for code in locales.codes())
    return (keyword, *(each for table in tables for each in table.get(keyword, ())))
