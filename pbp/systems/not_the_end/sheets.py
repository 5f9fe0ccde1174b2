"""Writing, importing and correcting a hero's sheet."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from hexsys import Hero, Hive, Lesson, Misfortune, Resource, Scar
from pbp.systems.not_the_end import fields
from pbp.systems.not_the_end.fields import Labels, tokens_text
from pbp.systems.not_the_end.state import HERO, Adventure, adventure
from pbp.systems.not_the_end.tasks import MOST_LESSONS
from pbp.table import Action, Part, Play, Refusal, Table
from pbp.table.fields import Count, Label, OptionalLabel, Words
from pbp.table.wording import listed

_IN_PLAY = ("strengthened", "misfortunes", "adrenaline", "confusion", "scars", "lessons", "out")


class ResourceFields(Part):
    name: Label
    rare: bool = False


class MisfortuneFields(Part):
    name: Label
    tokens: Count = 1


class ScarFields(Part):
    name: Label
    cell: Count
    holding: bool = False


class LessonFields(Part):
    name: Label
    text: Words = ""
    successes: Count = 0
    complications: Count = 0


class WriteHero(Action):
    """Write or import the seat's sheet. What is left out stays. The narrator can change any of it.

    `hive` lists 19 cells: the archetype, 6 qualities, 12 abilities. `grown` brings in, as a
    first sheet, a hero with more traits than a new one has.
    """

    action: Literal["hero"] = "hero"
    concept: Words | None = None
    risks_for: Words | None = None
    hive: Annotated[list[OptionalLabel], Field(max_length=19)] | None = None
    resources: Annotated[list[ResourceFields], Field(max_length=9)] | None = None
    strengthened: Labels | None = None
    misfortunes: Annotated[list[MisfortuneFields], Field(max_length=9)] | None = None
    adrenaline: bool | None = None
    confusion: bool | None = None
    scars: Annotated[list[ScarFields], Field(max_length=11)] | None = None
    lessons: Annotated[list[LessonFields], Field(max_length=MOST_LESSONS)] | None = None
    out: bool | None = None
    grown: bool = False
    any_time = True

    def apply(self, play: Play) -> None:
        game = adventure(play)
        old = game.hero(play.table.player(play.seat).number)
        new = self._written(old)
        if not play.by_narrator:
            self._require_players_own(old, new, settled=play.seat in game.settled)
        game.heroes[play.seat] = new
        changed = [part for part in vars(new) if getattr(old, part) != getattr(new, part)]
        if not changed:
            raise Refusal("That changes nothing on the sheet.")
        sentence = f"{play.who} changed the sheet, {listed(changed).replace('risks_for', 'motive')}"
        if new.hive.traits and not old.hive.traits:
            hero = "a hero" if new.hive.fits_a_new_hero else "a grown hero"
            sentence = f"{play.who} made {hero} with {listed(new.hive.traits)}"
        if set(changed) & set(_IN_PLAY):
            sentence += f"; now {condition(new) or 'unburdened'}"
        play.write("hero", sentence)

    def _written(self, hero: Hero) -> Hero:
        given: dict[str, Any] = self.model_dump(exclude={"action", "grown"}, exclude_none=True)
        if self.hive is not None:
            given["hive"] = Hive((*self.hive, *[""] * (19 - len(self.hive))))
        kinds = {"resources": Resource, "misfortunes": Misfortune, "scars": Scar, "lessons": Lesson}
        for part in given.keys() & kinds.keys():
            given[part] = tuple(kinds[part](**each) for each in given[part])
        if given.get("misfortunes") == tuple(replace(m, grew_in=None) for m in hero.misfortunes):
            del given["misfortunes"]
        typed = given.pop("strengthened", None)
        hero = replace(hero, **given)
        if typed is None:
            typed = [t for t in hero.strengthened if t in (hero.hive.traits or hero.strengthened)]
        return replace(hero, strengthened=tuple(dict.fromkeys(fields.traits(hero, typed))))

    def _require_players_own(self, old: Hero, new: Hero, *, settled: bool) -> None:
        first = not old.hive.traits
        if len(new.hive.traits) > len(old.hive.traits) or not settled:
            unchanged = new.hive == old.hive
            if not (new.hive.fits_a_new_hero or unchanged or (first and self.grown)):
                raise Refusal("A new hero has 1 archetype, 3 qualities and 4 abilities.")
        pairs = zip(old.hive.cells, new.hive.cells, strict=True)
        if settled and any(before and before != after for before, after in pairs):
            raise Refusal("Once in play, a trait changes by a crucial test, or by the narrator.")
        for part in _IN_PLAY:
            before = getattr(old, part)
            dropped_with_its_trait = part == "strengthened" and self.strengthened is None
            if (
                before != getattr(new, part)
                and (before or not first)
                and not dropped_with_its_trait
            ):
                raise Refusal(f"Only play or the narrator changes that part of a sheet: {part}.")


class Recover(Action):
    """The story has ended a misfortune, or freed the token on a scar."""

    action: Literal["recover"] = "recover"
    misfortune: OptionalLabel = ""
    scar: OptionalLabel = ""

    def apply(self, play: Play) -> None:
        game = adventure(play)
        hero = game.hero(play.table.player(play.seat).number)
        if self.scar:
            [name] = fields.scars(hero, [self.scar])
            game.heroes[play.seat], told = hero.with_scar_holding(name, False), "freed the scar"
        else:
            [name] = fields.misfortunes(hero, [self.misfortune])
            game.heroes[play.seat], told = hero.with_misfortune(name, None), "ended the misfortune"
        play.write("recover", f"{play.who} {told} {name}", label="Recovery")


class UseLesson(Action):
    """Spend tokens that a lesson holds."""

    action: Literal["lesson"] = "lesson"
    name: Label
    successes: Count = 0
    complications: Count = 0
    story: Words = ""

    def apply(self, play: Play) -> None:
        game = adventure(play)
        hero = game.hero(play.seat)
        name = fields.lesson(hero, self.name)
        game.heroes[play.seat] = hero.with_lesson_tokens(name, -self.successes, -self.complications)
        sentence = f"{play.who} used {name}, with {tokens_text(self.successes, self.complications)}"
        play.write("lesson", sentence + (f"; {self.story}" if self.story else ""))


def condition(hero: Hero) -> str:
    return ", ".join(
        [
            *(["out of the scene"] if hero.out else []),
            *(f"{each.name} at {each.tokens}" for each in hero.misfortunes),
            *(["adrenaline"] if hero.adrenaline else []),
            *(["confusion"] if hero.confusion else []),
            *(f"{trait} strengthened" for trait in hero.strengthened),
            *(f"a token on {scar.name}" for scar in hero.scars if scar.holding),
        ]
    )


def cell_name(cell: int, hive: Hive | None = None) -> str:
    """
    >>> cell_name(2), cell_name(8)
    ('Quality 2', 'Ability by quality 1 and 2')
    """
    if cell < 7:
        return f"Quality {cell}" if cell else "Archetype"
    beside = [(hive and hive.cells[each]) or str(each) for each in Hive.touches(cell)]
    return f"Ability by {'quality ' * beside[0].isdigit()}{listed(beside)}"


def free_cells(hero: Hero) -> list[tuple[int, str]]:
    return [(cell, cell_name(cell, hero.hive)) for cell in hero.free_cells]


def export(table: Table, name: str) -> tuple[Mapping[str, Any], str] | None:
    seat = next((seat for seat in table.seats[1:] if seat.name == name), None)
    if seat is None:
        return None
    hero = table.game(Adventure).hero(seat.number)
    sheet = HERO.dump_python(hero, mode="json", exclude={"misfortunes": {"__all__": {"grew_in"}}})
    cells = hero.hive.cells
    sheet |= {"action": "hero", "hive": list(cells), "grown": not hero.hive.fits_a_new_hero}
    rows = {
        name: hero.concept or "a hero",
        "Takes risks for": hero.risks_for,
        "Archetype": cells[0],
        "Qualities": ", ".join(filter(None, cells[1:7])),
        "Abilities": ", ".join(filter(None, cells[7:])),
        "Resources": ", ".join(r.name + (" (rare)" if r.rare else "") for r in hero.resources),
        "Scars": ", ".join(scar.name for scar in hero.scars),
        "Lessons": "; ".join(
            f"{each.name} ({tokens_text(each.successes, each.complications)}) {each.text}".strip()
            for each in hero.lessons
        ),
        "Now": condition(hero),
    }
    return sheet, "\n".join(f"{label}: {text}" for label, text in rows.items() if text)
