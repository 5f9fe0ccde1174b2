"""Translating messages into the reader's language, for a page, the API or a mail."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from typing import TypeVar

from babel.dates import format_skeleton
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

from pbp import locales
from pbp.messages import DecimalNumber, Listing, Message, When, filled

Value = TypeVar("Value")


@dataclass(frozen=True)
class Language:
    code: str
    locale: str
    # What it lacks is said in English.
    catalogue: NullTranslations = field(default_factory=NullTranslations)

    def word(self, value: Value) -> Value | str:
        """Translate a message. Anything else, such as a player's own words, is unchanged."""
        if isinstance(value, Listing):
            parts = [self.word(part) for part in value.parts]
            return format_list(parts, "or" if value.joint == "or" else "standard", self.locale)
        if isinstance(value, When):
            return self._when(value)
        if isinstance(value, DecimalNumber):
            return value.replace(".", get_decimal_symbol(self.locale))
        if isinstance(value, Message):
            values = {name: self.word(each) for name, each in value.values.items()}
            return filled(self._template(value), values)
        return value

    @property
    def name(self) -> str:
        """The language's name, as its speakers call it."""
        name: str = locales.data(self.code, "language").get("name", self.code)
        return name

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


@cache
def language_of(code: str) -> Language:
    """Load a language. Its catalogue is compiled here, so that no install has a step for that."""
    code = code if code in locales.codes() else locales.ENGLISH
    locale, file = locales.data(code, "language")["locale"], locales.folder(code) / "messages.po"
    if not file.is_file():
        return Language(code, locale)
    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO(file.read_bytes())))
    return Language(code, locale, GNUTranslations(BytesIO(compiled.getvalue())))


ENGLISH = language_of(locales.ENGLISH)
CODES = locales.codes()
