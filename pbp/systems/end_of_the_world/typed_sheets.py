"""Reading what follows /sheet or /foe as changes to a character's sheet."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from pbp.messages import message
from pbp.systems.end_of_the_world import sheet_words
from pbp.systems.end_of_the_world.rules.ranges import BANDS
from pbp.systems.end_of_the_world.rules.sheet import CATEGORIES
from pbp.systems.end_of_the_world.rules.state import Character
from pbp.systems.end_of_the_world.sheet_words import word
from pbp.table import Malformed
from pbp.table.names import pick, unaccented

Fields = dict[str, Any]

_KINDS = ("features", "equipment", "weapons", "armour", "traumas")
_STANDINGS = {"in": "in play", "out": "out of the encounter", "dead": "dead"}
_GAP = r"[\s:=()]*"
_DIGITS = r"\+?([0-9]{1,3})(?!\w)"
_NUMBER = _GAP + _DIGITS
_SIX = r"[ ,/]+".join([_DIGITS] * 6)
_QUOTED = r'["“«]([^"”»]*)["”»]'
_BREAK = rf"{_GAP}(?:[,;]|\.?$)"


@dataclass(frozen=True)
class _Detail:
    """One way to give a field of a thing. With no `value`, the pattern's group has it."""

    field: str
    pattern: str
    value: object = None
    # Whether it is a lone word, which may as well be part of a name.
    is_plain: bool = False


def _figure(field: str, meaning: str) -> Iterator[_Detail]:
    yield _Detail(field, word(meaning) + _NUMBER)
    yield _Detail(field, f"{_DIGITS} {word(meaning)}")


def _either(field: str, yes: str, no: str) -> Iterator[_Detail]:
    yield _Detail(field, word(no), value=False, is_plain=True)
    yield _Detail(field, word(yes), value=True, is_plain=True)


@cache
def _details(kind: str) -> list[_Detail]:
    categories = [_Detail("category", word(each), each, is_plain=True) for each in CATEGORIES]
    bands = [
        _Detail("best_range", pattern, band)
        for band in (*BANDS, "any")
        for pattern in (word("range") + _GAP + word(band), f"{word(band)} {word('range')}")
    ]
    return {
        "features": [
            *categories,
            *_either("negative", "hinders", "helps"),
            *_either("temporary", "temporary", "lasting"),
            _Detail("text", word("notes") + _GAP + _QUOTED),
        ],
        "equipment": [*_either("superior", "superior", "ordinary")],
        "weapons": [
            *_figure("positive", "green"),
            *_figure("negative", "purple"),
            *_figure("damage", "damage"),
            *bands,
            *_either("heavy", "heavy", "not heavy"),
        ],
        "armour": [
            *categories,
            *_figure("resistance", "resistance"),
            _Detail("resistance", _DIGITS, is_plain=True),
        ],
        "traumas": [*categories, *_figure("severity", "severity")],
    }.get(kind, [])


class TypedSheet:
    """Reads a command's words from left to right. What they leave out stays as it is.

    >>> typed = TypedSheet("Dex 4; weapon Heavy pistol damage 3", ("Dexterity",), "")
    >>> typed.changes(Character(1))["weapons"]
    [{'name': 'Heavy pistol', 'damage': '3'}]
    """

    def __init__(self, words: str, names: tuple[str, ...], example: str) -> None:
        self._typed, self._plain, self._at = words, unaccented(words), 0
        self._example = example
        self._values = [each + _NUMBER for each in sheet_words.characteristics(names)]
        self._character = Character(0)
        self._fields: Fields = {}
        # The list that is being read, and the thing in it that details would be about.
        self._kind = ""
        self._thing: Fields | None = None

    def whose(self) -> str:
        """Take the name of the narrator's character, with which the words begin."""
        return self._name(*map(word, (*_KINDS, "remove")), _SIX)

    def changes(self, character: Character, unnamed_weapon: str = "") -> Fields:
        """Give the fields of the action. Figures with no weapon are `unnamed_weapon`'s, if any."""
        self._character = character
        while not self._take(r"\.?$"):
            if self._take(";"):
                self._kind, self._thing = "", None
            elif not (self._take(",") or self._value() or self._heading() or self._detail()):
                if self._kind and self._plain[: self._at].rstrip().endswith(","):
                    self._item()
                elif unnamed_weapon and self._looks_at(*self._figures("weapons")):
                    self._kind = "weapons"
                    self._thing = self._row(unnamed_weapon)
                else:
                    raise self._not_understood()
        return self._fields

    def _value(self) -> bool:
        """Take something that is said of the whole character."""
        sheet, health = self._character.sheet, self._character.health
        if six := self._take(rf"(?:{word('value')}{_GAP})?{_SIX}"):
            self._fields["characteristics"] = six
            return True
        if same := self._take(word("value") + _NUMBER):
            self._fields["characteristics"] = same * 6
            return True
        for field, held, patterns in (
            ("characteristics", sheet.characteristics, self._values),
            ("tracks", health.tracks, [word(f"{each} stress") + _NUMBER for each in CATEGORIES]),
        ):
            for place, pattern in enumerate(patterns):
                if number := self._take(pattern):
                    self._fields.setdefault(field, list(held))[place] = number[0]
                    return True
        flags = [("mob", True, "mob"), ("mob", False, "not a mob")]
        for field, value, meaning in [*flags, *(("standing", *s) for s in _STANDINGS.items())]:
            if self._take(rf"{word(meaning)}(?={self._end_of_name()})"):
                self._fields[field] = value
                return True
        return False

    def _heading(self) -> bool:
        for kind in (*_KINDS, "remove"):
            if self._take(word(kind)):
                self._kind = kind
                self._item()
                return True
        return False

    def _item(self) -> None:
        if self._kind == "remove":
            self._remove(self._name())
            return
        sign = self._take("([-+])") if self._kind == "features" else None
        self._thing = self._row(self._name())
        if sign:
            self._thing["negative"] = sign == ["-"]

    def _detail(self) -> bool:
        if self._thing is None:
            return False
        for each in _details(self._kind):
            ends = f"(?={self._end_of_name()})" if each.is_plain else ""
            if found := self._take(each.pattern + ends):
                value = found[0] if each.value is None else each.value
                self._thing[each.field] = None if each.value == "any" else value
                return True
        return False

    def _held(self, kind: str) -> list[Fields]:
        holder = self._character.health if kind == "traumas" else self._character.sheet
        rows: list[Fields] = self._fields.get(kind, list(map(asdict, getattr(holder, kind))))
        return rows

    def _row(self, name: str) -> Fields:
        """Find the thing of this name in the list that is being read, or add it."""
        rows = self._fields[self._kind] = self._held(self._kind)
        for row in rows:
            if unaccented(row["name"]) == unaccented(name):
                return row
        rows.append({"name": name})
        return rows[-1]

    def _remove(self, typed: str) -> None:
        kinds = {row["name"]: kind for kind in _KINDS for row in self._held(kind)}
        name = pick(typed, kinds, message("feature, equipment or weapon"))
        self._fields[kinds[name]] = [row for row in self._held(kinds[name]) if row["name"] != name]
        self._thing = None

    def _name(self, *others: str) -> str:
        if quoted := self._take(_QUOTED):
            return quoted[0]
        ends = "|".join([self._end_of_name(), *(rf"\s{_GAP}{each}" for each in others)])
        no_names = (_BREAK, _DIGITS + _BREAK, *self._figures(*_KINDS), *self._values)
        if not self._looks_at(*no_names) and (name := self._take(rf"([^,;]+?)(?={ends})")):
            is_open = name[0].count("(") > name[0].count(")")
            return name[0] + ")" * is_open
        raise Malformed("A name is missing. Write it like {example}", example=self._example)

    def _end_of_name(self) -> str:
        """A name ends at a comma or a figure, or at lone words such as “heavy” just before one."""
        figures = [*self._figures(*_KINDS), *self._values, word("value") + _NUMBER]
        figures += [word(f"{each} stress") + _NUMBER for each in CATEGORIES]
        plain = [each.pattern for each in _details(self._kind) if each.is_plain]
        run = rf"(?:[\s:=(]+(?:{'|'.join(plain)})){{0,4}}" if plain else ""
        return rf"{run}(?:{_BREAK}|[\s:=()]+(?:{'|'.join(figures)}))"

    @staticmethod
    def _figures(*kinds: str) -> list[str]:
        return [each.pattern for kind in kinds for each in _details(kind) if not each.is_plain]

    def _looks_at(self, *patterns: str) -> bool:
        return (
            re.compile(f"{_GAP}(?:{'|'.join(patterns)})").match(self._plain, self._at) is not None
        )

    def _take(self, pattern: str) -> list[str] | None:
        """Pass over the pattern if it comes next, and give its groups, or itself, as typed."""
        if not (found := re.compile(f"{_GAP}(?:{pattern})").match(self._plain, self._at)):
            return None
        self._at = found.end()
        groups = range(1, found.re.groups + 1) or [0]
        return [self._typed[found.start(n) : found.end(n)] for n in groups]

    def _not_understood(self) -> Malformed:
        return Malformed(
            "“{words}” is not understood. Write it like {example}",
            words=self._typed[self._at :].strip()[:40],
            example=self._example,
        )
