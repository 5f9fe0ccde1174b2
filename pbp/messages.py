"""Sentences for people, kept as a key and its values until they are translated. Pure.

The key is the whole English sentence, as gettext expects. A message is also a string, its English
wording, so a log or a test can read it as it is. `pbp.language` words it for anybody else.

>>> plural("{name} holds {count} token.", "{name} holds {count} tokens.", 2, name="Ada")
'Ada holds 2 tokens.'
>>> refusal = message("Choose {traits}.", traits=one_of(["Archery", "Cunning", "Veteran"]))
>>> refusal, refusal.key
('Choose Archery, Cunning or Veteran.', 'Choose {traits}.')
"""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Literal, Protocol, SupportsFloat, runtime_checkable


class Message(str):
    key: str
    # The English for any count but one, where the sentence depends on `values["count"]`.
    plural_key: str
    values: Mapping[str, object]


class Listing(str):
    """A list of things, which each language joins with its own “and” or “or”."""

    parts: tuple[str, ...]
    joint: Literal["and", "or"]


class When(str):
    """A day or a moment, which each language writes in its own way."""

    at: date
    # Which of its parts are told, as a CLDR skeleton.
    skeleton: str


class DecimalNumber(str):
    """A number with decimals, which each language writes with its own decimal mark."""


def message(key: str, /, **values: object) -> Message:
    """Make a sentence that can be translated. Values, even messages, fill its `{places}`."""
    if isinstance(key, Message):
        return key
    return _message(key, key, "", values)


def plural(one: str, many: str, count: int, /, **values: object) -> Message:
    """Make a sentence that depends on a number, which fills `{count}`."""
    return _message(one if count == 1 else many, one, many, values | {"count": count})


def all_of(parts: Iterable[str]) -> Listing:
    return _listing(parts, "and")


def one_of(parts: Iterable[str]) -> Listing:
    return _listing(parts, "or")


def figure(number: SupportsFloat, places: int = 1) -> DecimalNumber:
    """Round a number for display, dropping trailing zeros.

    >>> figure(2.25, 2), figure(10.01)
    ('2.25', '10')
    """
    return DecimalNumber(f"{float(number):z.{places}f}".rstrip("0").rstrip("."))


def day(at: date) -> When:
    """Make a date that each language can write in its own way.

    >>> day(date(2031, 7, 4))
    '4 Jul 2031'
    """
    return _when(f"{at.day} {at:%b %Y}", at, "yMMMd")


def moment(at: datetime) -> When:
    """Make a date and time for display, in its own zone and with no year."""
    return _when(f"{at:%a} {at.day} {at:%b %H:%M %Z}", at, "MMMEd")


@runtime_checkable
class _Keyed(Protocol):
    """An error of a rules library, which keeps the parts of a message without importing pbp."""

    key: str
    plural_key: str
    values: Mapping[str, object]


def message_of(error: Exception) -> str:
    """What an error says, as a message if it was raised with one, or with its parts."""
    if isinstance(error, _Keyed):
        many = error.plural_key and error.values["count"] != 1
        english = error.plural_key if many else error.key
        return _message(english, error.key, error.plural_key, error.values)
    said = error.args[0] if error.args else None
    return said if isinstance(said, Message) else str(error)


def filled(template: str, values: Mapping[str, object]) -> str:
    # A sentence with no values may be any text, braces and all.
    return template.format_map(values) if values else template


def _message(english: str, key: str, plural_key: str, values: Mapping[str, object]) -> Message:
    made = Message(filled(english, values))
    made.key, made.plural_key, made.values = key, plural_key, values
    return made


def _when(english: str, at: date, skeleton: str) -> When:
    made = When(english)
    made.at, made.skeleton = at, skeleton
    return made


def _listing(parts: Iterable[str], joint: Literal["and", "or"]) -> Listing:
    kept = tuple(part for part in parts if part)
    *first, final = kept or ("",)
    made = Listing(f"{', '.join(first)} {joint} {final}" if first else final)
    made.parts, made.joint = kept, joint
    return made
