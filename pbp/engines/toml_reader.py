"""Reading TOML into frozen dataclasses, with errors that name the key at fault."""

import re
import tomllib
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, NewType, TypeVar, Union, get_args, get_origin

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from pbp.engines.selectors import Pick

Selector = NewType("Selector", str)
T = TypeVar("T")

_EMPTY = LexborHTMLParser("")


def described(kind: type[T], text: str) -> T:
    """Build a dataclass of this kind from TOML text, or raise ValueError."""
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"The description is not TOML: {error}") from None
    made: T = _table(kind, table, "")
    return made


def check_selector(selector: str, key: str) -> None:
    try:
        if selector:
            _EMPTY.css_first(selector)
    except SelectolaxError:
        raise ValueError(f"`{key}` is not a CSS selector: {selector}") from None


def _table(kind: Any, table: object, key: str) -> Any:
    if not isinstance(table, dict):
        raise ValueError(f"`{key}` must be a table")
    known = {each.name: each for each in fields(kind)}
    prefix = f"{key}." if key else ""
    if unknown := table.keys() - known.keys():
        raise ValueError(f"`{prefix}{min(unknown)}` is not a key. The keys: {', '.join(known)}")
    for name, each in known.items():
        if each.default is MISSING and each.default_factory is MISSING and not table.get(name):
            raise ValueError(f"`{prefix}{name}` is missing")
    values = {name: _value(known[name].type, table[name], prefix + name) for name in table}
    try:
        return kind(**values)
    except ValueError as error:
        raise ValueError(f"{f'`{key}`' if key else 'The description'}: {error}") from None


def _value(kind: Any, value: object, key: str) -> Any:
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _value(inner[0], value, key)
    if origin is tuple:
        if not isinstance(value, list):
            return (_value(inner[0], value, key),)
        return tuple(_value(inner[0], each, f"{key}[{n}]") for n, each in enumerate(value, 1))
    if origin is Literal:
        if value not in inner:
            raise ValueError(f"`{key}` must be one of: {', '.join(inner)}")
        return value
    if kind is int:
        if type(value) is not int or value < 1:
            raise ValueError(f"`{key}` must be a whole number above 0")
        return value
    if is_dataclass(kind) and kind is not Pick:
        return _table(kind, value, key)
    return _text(kind, value, key)


def _text(kind: Any, value: object, key: str) -> object:
    if not isinstance(value, str):
        raise ValueError(f"`{key}` must be text")
    if kind is Selector:
        check_selector(value, key)
    try:
        if get_origin(kind) is re.Pattern:
            return re.compile(value)
        return Pick.parse(value) if kind is Pick else value
    except re.error as error:
        raise ValueError(f"`{key}` has a faulty pattern: {error}") from None
