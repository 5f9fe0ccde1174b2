"""The moves that write, import or correct a sheet, end a misfortune, or use a lesson."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from hexsys import Hero, Hive, Lesson, Misfortune, Resource, Scar
from pbp.messages import message
from pbp.systems.not_the_end.rules import describing, facts, fields
from pbp.systems.not_the_end.rules.after_a_draw import MOST_LESSONS
from pbp.systems.not_the_end.rules.fields import Labels
from pbp.systems.not_the_end.rules.presence import close_needless_returns
from pbp.systems.not_the_end.rules.renaming import (
    Renames,
    change_sheet,
    follow,
    misfortune_names,
    renamed,
)
from pbp.systems.not_the_end.rules.sheet_changes import edits
from pbp.systems.not_the_end.rules.state import HERO, Adventure, adventure
from pbp.table import Action, Part, Play, Refusal, Table
from pbp.table.fields import Count, Label, OptionalLabel, Words
from pbp.table.versions import KNOWN_BY_IDENTITY, SHEETS_KEEP_ALL

_IN_PLAY = ("strengthened", "misfortunes", "adrenaline", "confusion", "scars", "lessons", "out")


class ResourceFields(Part):
    name: Label
    rare: bool = False


class MisfortuneFields(Part):
    name: Label
    tokens: Count = 1
    # Its name so far, or empty for a new one. Left out, it is known by its name or its place.
    was: OptionalLabel | None = None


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
    first sheet, a hero with more traits than a new one has. When a player imports a whole
    sheet, what play has left on their hero stays as it is.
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
        new = self._written(old, self._left_to_play(play, old))
        renames = self._renames(old, new)
        if play.version >= KNOWN_BY_IDENTITY:
            new = self._carried_over(old, new, renames)
        if not play.by_narrator:
            self._require_players_own(play, old, new)
        grown = game.grown.pop(play.seat, [])
        if grown := [cell for cell in grown if old.hive.cells[cell] and new.hive.cells[cell]]:
            game.grown[play.seat] = grown
        close_needless_returns(play)
        change_sheet(play, play.seat, new)
        close_needless_returns(play)
        if play.version >= KNOWN_BY_IDENTITY:
            follow(play, play.seat, renames)
        changed = tuple(part for part in vars(new) if getattr(old, part) != getattr(new, part))
        if not changed:
            raise Refusal("That changes nothing on the sheet.")
        now = facts.Condition.of(new) if set(changed) & set(_IN_PLAY) else None
        if new.hive.traits and not old.hive.traits:
            play.record(facts.HeroMade(new.hive.traits, not new.hive.fits_a_new_hero, now))
        else:
            play.record(facts.SheetChanged(changed, now, tuple(edits(old, new, renames))))

    def _left_to_play(self, play: Play, old: Hero) -> set[str]:
        """Name the parts of an imported sheet to ignore, since play may have changed them."""
        whole = all(getattr(self, part) is not None for part in _IN_PLAY)
        if play.by_narrator or not whole or play.version < SHEETS_KEEP_ALL:
            return set()
        return {part for part in _IN_PLAY if old.hive.traits or getattr(old, part)}

    def _renames(self, old: Hero, new: Hero) -> Renames:
        rows, guessed = self.misfortunes or [], Renames.between(old, new)
        if all(row.was is None for row in rows):
            return guessed
        said = {row.was: row.name for row in rows if row.was and row.was in misfortune_names(old)}
        return replace(guessed, misfortunes=said)

    def _carried_over(self, old: Hero, new: Hero, renames: Renames) -> Hero:
        """Keep a renamed trait's token, and the turn in which each misfortune last grew."""
        grew_in = {renames.misfortunes.get(m.name, m.name): m.grew_in for m in old.misfortunes}
        misfortunes = tuple(replace(m, grew_in=grew_in.get(m.name)) for m in new.misfortunes)
        new = replace(new, misfortunes=misfortunes)
        if self.strengthened is not None:
            return new
        kept = renamed(old.strengthened, renames.traits)
        return replace(new, strengthened=tuple(t for t in kept if t in (new.hive.traits or kept)))

    def _written(self, hero: Hero, ignored: set[str]) -> Hero:
        given: dict[str, Any] = self.model_dump(
            exclude={"action", "grown", *ignored}, exclude_none=True
        )
        for row in given.get("misfortunes", ()):
            row.pop("was", None)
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

    def _require_players_own(self, play: Play, old: Hero, new: Hero) -> None:
        """Refuse changes that only play or the narrator may make."""
        game, first = adventure(play), not old.hive.traits
        settled = play.seat in game.settled
        grown = [cell for cell in game.grown.get(play.seat, []) if old.hive.cells[cell]]
        if not (new.hive.only_fills_gaps_of(old.hive, grown) or (first and self.grown)):
            if first:
                raise Refusal(
                    "A new hero has 1 archetype, 3 qualities and 4 abilities. For one from "
                    "earlier play, tick that they have grown, or end the command with “; grown”."
                )
            raise Refusal("A new hero has 1 archetype, 3 qualities and 4 abilities.")
        pairs = zip(old.hive.cells, new.hive.cells, strict=True)
        if settled and any(before and before != after for before, after in pairs):
            raise Refusal(
                "Once in play, a trait changes by a crucial test, or by the narrator. "
                "One that was left open can be added, as in {example}.",
                example=message("/hero add abilities Climb"),
            )
        for part in _IN_PLAY:
            before = getattr(old, part)
            dropped_with_its_trait = part == "strengthened" and self.strengthened is None
            if (
                before != getattr(new, part)
                and (before or not first)
                and not dropped_with_its_trait
            ):
                raise Refusal(
                    "Only play or the narrator changes that part of a sheet: {part}.",
                    part=describing.SHEET_PARTS[part],
                )


class Recover(Action):
    """End a misfortune, or free the token on a scar, because the story has done so."""

    action: Literal["recover"] = "recover"
    misfortune: OptionalLabel = ""
    scar: OptionalLabel = ""

    def apply(self, play: Play) -> None:
        game = adventure(play)
        hero = game.hero(play.table.player(play.seat).number)
        if self.scar:
            [name] = fields.scars(hero, [self.scar])
            game.heroes[play.seat] = hero.with_scar_holding(name, False)
            play.record(facts.ScarFreed(name))
        else:
            [name] = fields.misfortunes(hero, [self.misfortune])
            game.heroes[play.seat] = hero.with_misfortune(name, None)
            play.record(facts.Recovered(name))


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
        play.record(facts.LessonUsed(name, self.successes, self.complications, self.story))


def export(table: Table, name: str) -> tuple[Mapping[str, Any], str] | None:
    """Give a hero's sheet as an action that imports it, and as text."""
    seat = next((seat for seat in table.seats[1:] if seat.name == name), None)
    if seat is None:
        return None
    hero = table.game(Adventure).hero(seat.number)
    sheet = HERO.dump_python(hero, mode="json", exclude={"misfortunes": {"__all__": {"grew_in"}}})
    cells = hero.hive.cells
    sheet |= {"action": "hero", "hive": list(cells), "grown": not hero.hive.fits_a_new_hero}
    return sheet, describing.sheet(name, hero)
