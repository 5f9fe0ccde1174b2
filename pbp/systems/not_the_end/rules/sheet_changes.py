"""Listing the differences between two sheets, for the line that tells of a change."""

from collections.abc import Iterator, Mapping

from hexsys import Hero
from pbp.systems.not_the_end.rules.facts import Edit
from pbp.systems.not_the_end.rules.renaming import Renames, in_place, renamed


def edits(old: Hero, new: Hero, renames: Renames) -> Iterator[Edit]:
    for part, noun in (("concept", "concept"), ("risks_for", "motive")):
        if getattr(old, part) != getattr(new, part):
            yield Edit(noun, "rewritten")
    yield from _of("trait", _traits(old), _traits(new), renames.traits, "moved")
    yield from _of("resource", _resources(old), _resources(new), {}, "changed")
    yield from _misfortunes(old, new, renames)
    yield from _scars(old, new, renames)
    yield from _lessons(old, new)
    was = dict.fromkeys(renamed(old.strengthened, renames.traits))
    yield from _of("token on", was, dict.fromkeys(new.strengthened), {})
    for part in ("adrenaline", "confusion"):
        if getattr(old, part) != getattr(new, part):
            yield Edit(part, "added" if getattr(new, part) else "removed")
    if old.out != new.out:
        yield Edit("now out of the scene" if new.out else "back in the scene", "")


def _traits(hero: Hero) -> dict[str, int]:
    return {trait: cell for cell, trait in enumerate(hero.hive.cells) if trait}


def _resources(hero: Hero) -> dict[str, bool]:
    return {each.name: each.rare for each in hero.resources}


def _of(
    noun: str,
    old: Mapping[str, object],
    new: Mapping[str, object],
    renames: Mapping[str, str],
    otherwise: str = "",
) -> Iterator[Edit]:
    """List the things that came, went or were renamed. `otherwise` words any other change."""
    for was in old:
        now = renames.get(was, was)
        if now not in new:
            yield Edit(noun, "removed", was)
        elif now != was:
            yield Edit(noun, "changed to", was, now)
        elif otherwise and old[was] != new[now]:
            yield Edit(noun, otherwise, was)
    kept = renamed(old, renames)
    yield from (Edit(noun, "added", name) for name in new if name not in kept)


def _misfortunes(old: Hero, new: Hero, renames: Renames) -> Iterator[Edit]:
    before, after = ({m.name: m.tokens for m in hero.misfortunes} for hero in (old, new))
    for edit in _of("misfortune", before, after, renames.misfortunes):
        added = edit.how == "added"
        yield Edit(edit.noun, "added at", edit.name, now=after[edit.name]) if added else edit
    for now, tokens in zip(renamed(before, renames.misfortunes), before.values(), strict=True):
        if after.get(now, tokens) != tokens:
            yield Edit("misfortune", "recounted", now, was=tokens, now=after[now])


def _scars(old: Hero, new: Hero, renames: Renames) -> Iterator[Edit]:
    before, after = ({scar.name: scar.cell for scar in hero.scars} for hero in (old, new))
    yield from _of("scar", before, after, renames.scars, "moved")
    held, holds = ([scar.name for scar in hero.scars if scar.holding] for hero in (old, new))
    was = dict.fromkeys(renamed(held, renames.scars))
    yield from _of("token on", was, dict.fromkeys(holds), {})


def _lessons(old: Hero, new: Hero) -> Iterator[Edit]:
    before, after = ({each.name: each.text for each in hero.lessons} for hero in (old, new))
    renames = in_place(list(before), list(after))
    yield from _of("lesson", before, after, renames, "rewritten")
    held = {renames.get(e.name, e.name): (e.successes, e.complications) for e in old.lessons}
    for lesson in new.lessons:
        was, now = held.get(lesson.name, (0, 0)), (lesson.successes, lesson.complications)
        for colour, a, b in zip(("successes", "complications"), was, now, strict=True):
            if a != b:
                yield Edit(f"{colour} on", "recounted", lesson.name, was=a, now=b)
