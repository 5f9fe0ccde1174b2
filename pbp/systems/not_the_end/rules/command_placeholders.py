"""Refusing a suggested command that was sent with its placeholder, as in `/name A name`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pbp.table import Command, Malformed, Table

_BLANKS = {
    *("a name", "a trait", "another", "a card", "an exception"),
    *("un nome", "un tratto", "un altro", "una carta", "un'eccezione"),
}
_NAMING_FIELDS = ("name", "trait", "traits", "scar", "lesson", "challenge", "exception")


def refusing_blanks(command: Command) -> Command:
    """Wrap a command so that it refuses a placeholder in place of a name."""

    def read(words: str, table: Table, seat: int) -> Mapping[str, Any]:
        fields = command.read(words, table, seat)
        for given in (fields.get(each) or [] for each in _NAMING_FIELDS):
            for name in [given] if isinstance(given, str) else given:
                _require_filled_in(name)
        return fields

    return replace(command, read=read)


def _require_filled_in(name: str) -> None:
    if name.lower().replace("’", "'") in _BLANKS:
        raise Malformed(
            "“{blank}” stands for your own words. Put them in its place, and send it again.",
            blank=name,
        )
