"""Wording messages at a door: a page, the API or a mail."""

from dataclasses import dataclass, field
from gettext import NullTranslations
from typing import TypeVar

from babel.lists import format_list

from pbp.messages import Listing, Message, filled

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
        if isinstance(value, Message):
            values = {name: self.word(each) for name, each in value.values.items()}
            return filled(self._template(value), values)
        return value

    def _template(self, message: Message) -> str:
        count = message.values.get("count")
        if message.plural_key and isinstance(count, int):
            return self.catalogue.ngettext(message.key, message.plural_key, count)
        return self.catalogue.gettext(message.key) if message.key else ""


ENGLISH = Language("en_GB")
