"""Comparing a character before and after an edit, so that the signed line can say what changed."""

from collections.abc import Iterator, Sequence

from pbp.systems.end_of_the_world.rules.facts import NewThing, SheetChange, SheetChanges
from pbp.systems.end_of_the_world.rules.health import Health, Trauma
from pbp.systems.end_of_the_world.rules.sheet import (
    CATEGORIES,
    Armour,
    Equipment,
    Feature,
    Sheet,
    Weapon,
    is_published,
)
from pbp.systems.end_of_the_world.rules.state import Character

Thing = Feature | Equipment | Weapon | Armour | Trauma
_TOLD_IF_NONE: dict[type, tuple[str, ...]] = {
    Feature: ("negative",),
    Weapon: ("positive", "damage", "best_range"),
    Armour: ("resistance",),
}


def between(names: Sequence[str], old: Character, new: Character, language: str) -> SheetChanges:
    before, after = _things(old.sheet), _things(new.sheet)
    values = zip(names, old.sheet.characteristics, new.sheet.characteristics, strict=True)
    kept = [key for key in after if key in before]
    had = {trauma.name for trauma in old.health.traumas}
    traumas = [trauma for trauma in new.health.traumas if trauma.name not in had]
    return SheetChanges(
        values=tuple(
            SheetChange(name, "", str(a or ""), str(b or ""), is_published(name, language))
            for name, a, b in values
            if a != b
        ),
        added=tuple(thing.name for key, thing in after.items() if key not in before),
        removed=tuple(thing.name for key, thing in before.items() if key not in after),
        altered=tuple(change for key in kept for change in _altered(before[key], after[key])),
        harm=tuple(_harm(old.health, new.health)),
        mob=None if old.sheet.mob == new.sheet.mob else new.sheet.mob,
        standing=None if old.health.standing == new.health.standing else new.health.standing,
        detailed=tuple(
            map(_new, [*(thing for key, thing in after.items() if key not in before), *traumas])
        ),
    )


def _new(thing: Thing) -> NewThing:
    figures = (
        SheetChange(thing.name, part, "", "" if part == "text" else _shown(value))
        for part, value in vars(thing).items()
        if part not in ("name", "ready_on")
        and (value or part in _TOLD_IF_NONE.get(type(thing), ()))
    )
    return NewThing(type(thing).__name__.lower(), thing.name, tuple(figures))


def _things(sheet: Sheet) -> dict[tuple[type, str], Thing]:
    things: list[Thing] = [*sheet.features, *sheet.equipment, *sheet.weapons, *sheet.armour]
    return {(type(thing), thing.name): thing for thing in things}


def _altered(old: Thing, new: Thing) -> Iterator[SheetChange]:
    for part, value in vars(new).items():
        if value != (was := getattr(old, part)):
            shown = ("", "") if part == "text" else (_shown(was), _shown(value))
            yield SheetChange(new.name, part, *shown)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def _harm(old: Health, new: Health) -> Iterator[SheetChange]:
    for category in CATEGORIES:
        if old.stress(category) != new.stress(category):
            was_at, now_at = str(old.stress(category)), str(new.stress(category))
            yield SheetChange(category, "stress", was_at, now_at, is_published=True)
    before = {trauma.name: trauma for trauma in old.traumas}
    for trauma in new.traumas:
        if was := before.pop(trauma.name, None):
            yield from _altered(was, trauma)
        else:
            yield SheetChange(trauma.name, "severity", "", str(trauma.severity))
    yield from (
        SheetChange(each.name, "severity", str(each.severity), "") for each in before.values()
    )
