"""Wording messages at a door: a page, the API or a mail."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import TypeVar

from babel import Locale
from babel.dates import format_skeleton
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

from pbp.messages import Figure, Listing, Message, When, filled

Value = TypeVar("Value")


@dataclass(frozen=True)
class Language:
    locale: str
    # What it lacks is said in English.
    catalogue: NullTranslations = field(default_factory=NullTranslations)

    def word(self, value: Value) -> Value | str:
        """A message in this language. Anything else, such as a player's own words, is unchanged."""
        if isinstance(value, Listing):
            parts = [self.word(part) for part in value.parts]
            return format_list(parts, "or" if value.joint == "or" else "standard", self.locale)
        if isinstance(value, When):
            return self._when(value)
        if isinstance(value, Figure):
            return value.replace(".", get_decimal_symbol(self.locale))
        if isinstance(value, Message):
            values = {name: self.word(each) for name, each in value.values.items()}
            return filled(self._template(value), values)
        return value

    @property
    def code(self) -> str:
        return self.locale.partition("_")[0]

    @property
    def name(self) -> str:
        """As its speakers call it."""
        return (Locale.parse(self.code).display_name or self.code).capitalize()

    def _when(self, when: When) -> str:
        at = when.at
        told = format_skeleton(
            when.skeleton, datetime(at.year, at.month, at.day, tzinfo=UTC), locale=self.locale
        )
        return f"{told.replace(',', '')} {at:%H:%M %Z}" if isinstance(at, datetime) else told

    def _template(self, message: Message) -> str:
        count = message.values.get("count")
        if message.plural_key and isinstance(count, int):
            return self.catalogue.ngettext(message.key, message.plural_key, count)
        return self.catalogue.gettext(message.key) if message.key else ""


ENGLISH = Language("en_GB")
CATALOGUES = files("pbp") / "locales"
CODES = (
    "en",
    *sorted(each.name[:-3] for each in CATALOGUES.iterdir() if each.name.endswith(".po")),
)


@cache
def language_of(code: str) -> Language:
    """Its catalogue is compiled as it is first needed, so that no install has a step for that."""
    if code not in CODES[1:]:
        return ENGLISH
    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO((CATALOGUES / f"{code}.po").read_bytes())))
    return Language(code, GNUTranslations(BytesIO(compiled.getvalue())))
