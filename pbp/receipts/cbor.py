"""A strict reader for the part of CBOR that payloads use.

A general decoder would run code for tags in a stranger's paste, and would accept several spellings
of one value. This one knows no tags or floats, and only the deterministic spelling.
"""

from typing import Any

from pbp.messages import message

MAX_DEPTH = 16
_SIMPLE = {0xF4: False, 0xF5: True, 0xF6: None}
_WIDE = {24: (1, 24), 25: (2, 1 << 8), 26: (4, 1 << 16), 27: (8, 1 << 32)}


class Damaged(ValueError):
    """The bytes or text are not a receipt; the message says why."""


def decode(data: bytes) -> Any:
    try:
        value, end = _item(data, 0, MAX_DEPTH)
    except IndexError:
        raise Damaged(message("it is cut short")) from None
    except UnicodeDecodeError:
        raise Damaged(message("its text is not UTF-8")) from None
    if end != len(data):
        raise Damaged("it is cut short" if end > len(data) else "something follows its end")
    return value


def _item(data: bytes, at: int, depth: int, numbered: bool = False) -> tuple[Any, int]:
    head = data[at]
    at += 1
    if head < 24:
        return head, at
    if head in _SIMPLE:
        return _SIMPLE[head], at
    major, size = head >> 5, head & 31
    if size > 23:
        size, at = _wide(data, at, size)
    if major == 3:
        return data[at : at + size].decode(), at + size
    if major == 2:
        return data[at : at + size], at + size
    if major < 2:
        return (-1 - size if major else size), at
    if major > 5 or not depth:
        raise Damaged(message("it holds a float, a tag or too deep a nesting"))
    if major == 5:
        return _map(data, at, size, depth - 1, numbered)
    items = []
    for _ in range(size):
        item, at = _item(data, at, depth - 1)
        items.append(item)
    return items, at


def _wide(data: bytes, at: int, form: int) -> tuple[int, int]:
    width, least = _WIDE.get(form, (0, 1))
    size = int.from_bytes(data[at : at + width])
    if size < least:
        raise Damaged(message("a number or length is not in its shortest form"))
    return size, at + width


def _map(data: bytes, at: int, size: int, depth: int, numbered: bool) -> tuple[dict[Any, Any], int]:
    pairs = {}
    before = b""
    for _ in range(size):
        key, end = _item(data, at, 0)
        spelling = data[at:end]
        if spelling <= before or type(key) is not (int if numbered else str):
            raise Damaged(message("a map's keys are repeated, out of order or not text"))
        before = spelling
        pairs[key], at = _item(data, end, depth, key == "seals")
    return pairs, at
