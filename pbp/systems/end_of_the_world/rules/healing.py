"""Clinging to life, turning stress into trauma, and treatment on the story's clock."""

from dataclasses import replace
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from pbp.locales import ENGLISH
from pbp.messages import message, plural
from pbp.systems.end_of_the_world.rules import facts
from pbp.systems.end_of_the_world.rules.building_pools import Outlook, Ticks, outlook, prepare
from pbp.systems.end_of_the_world.rules.health import MOST_TRAUMAS, Health, Trauma
from pbp.systems.end_of_the_world.rules.rolling_pools import (
    Throw,
    excuse_the_fallen,
    require_able,
    set_health,
    track_of,
)
from pbp.systems.end_of_the_world.rules.sheet import Category
from pbp.systems.end_of_the_world.rules.state import (
    Attempt,
    Character,
    TestCall,
    own,
    round_of,
    world,
)
from pbp.systems.end_of_the_world.rules.terms import CATEGORY
from pbp.table import Action, NarratorAction, Play, Refusal
from pbp.table.fields import Count, Label, OptionalLabel, Words
from pbp.table.names import pick
from pbp.wording.cleaning import fold
from pbp.wording.default_names import default_name

# Signed and stored, so a change needs a new version of the rules.
_NEAR_DEATH = default_name(ENGLISH, "near_death")


def _defensive(play: Play, character: Character, ticks: Ticks, category: Category) -> Attempt:
    if ticks.target:
        raise Refusal("This test has no target.")
    call = TestCall(serial=0, seat=play.seat, scene=0, goal="", category=category, defensive=True)
    return prepare(play, character, ticks, call)


def _trauma(character: Character, typed: str) -> Trauma:
    traumas = {trauma.name: trauma for trauma in character.health.traumas}
    return traumas[pick(typed, traumas, message("trauma"))]


def _unused(health: Health, name: str) -> str:
    taken = {fold(trauma.name) for trauma in health.traumas}
    names = (name if n == 1 else f"{name[:36]} {n}" for n in count(1))
    return next(each for each in names if fold(each) not in taken)


def _dying(play: Play, typed: str) -> tuple[Character, Category]:
    character = own(play, typed)
    if not character.health.full:
        raise Refusal("{name} has no full track.", name=character.name(play.table))
    return character, character.health.full[0]


class Cling(Ticks, Action):
    """With a full track, test its defensive characteristic to stay alive."""

    action: Literal["cling"] = "cling"
    goal: Words = ""
    trauma: Label = _NEAR_DEATH

    def apply(self, play: Play) -> None:
        character, category = _dying(play, self.character)
        throw = Throw.begin(play)
        attempt = _defensive(play, character, self, category)
        lives = throw.roll(attempt, stressful=False).successes > 0
        is_default = self.trauma == _NEAR_DEATH
        trauma = default_name(play.table.language, "near_death") if is_default else self.trauma
        name = _unused(character.health, trauma)
        throw.change(character, character.health.clung(category, name, succeeded=lives))
        throw.record(facts.Clung(throw.thrown, throw.pools, character.foe_name, lives, name))

    def preview(self, play: Play) -> Outlook:
        character, category = _dying(play, self.character)
        return outlook(play, _defensive(play, character, self, category), stressful=False)


class Succumb(Action):
    """With a full track, die without a test."""

    action: Literal["succumb"] = "succumb"
    character: OptionalLabel = ""

    def apply(self, play: Play) -> None:
        character, _ = _dying(play, self.character)
        set_health(play, character, replace(character.health, standing="dead"))
        play.record(facts.Succumbed(character.foe_name))
        excuse_the_fallen(play)


class TakeTrauma(Action):
    """After a rest, turn a track's stress into a trauma. A fourth kills, and needs `confirm`."""

    action: Literal["trauma"] = "trauma"
    character: OptionalLabel = ""
    category: Category
    name: Label
    treat: bool = True
    confirm: bool = False

    def apply(self, play: Play) -> None:
        character = own(play, self.character)
        require_able(play, character)
        if round_of(play) is not None:
            raise Refusal("That takes five minutes of rest, so it waits for the encounter's end.")
        health = character.health.rested(self.category, _unused(character.health, self.name))
        if health.standing == "dead" and not self.confirm:
            raise Refusal(
                "{name} has {most} {category} traumas, and a fourth kills. "
                "Confirm if that is what you want: in a command, add the word confirm.",
                name=character.name(play.table),
                most=MOST_TRAUMAS,
                category=CATEGORY[self.category],
            )
        trauma = health.traumas[-1]
        if self.treat:
            health = health.with_trauma(trauma, trauma.in_treatment(world(play).day))
        set_health(play, character, health)
        foe, dies = character.foe_name, health.standing == "dead"
        play.record(facts.TraumaTaken(foe, self.category, trauma.name, trauma.severity, dies))
        excuse_the_fallen(play)


class Treat(Action):
    """Begin a trauma's treatment, or with `stop` give it up."""

    action: Literal["treat"] = "treat"
    character: OptionalLabel = ""
    trauma: Label
    stop: bool = False

    def apply(self, play: Play) -> None:
        character = own(play, self.character)
        old = _trauma(character, self.trauma)
        if self.stop and old.ready_on is None:
            raise Refusal("{trauma} is not being treated.", trauma=old.name)
        if not self.stop and old.ready_on is not None:
            raise Refusal("{trauma} is already being treated.", trauma=old.name)
        new = replace(old, ready_on=None) if self.stop else old.in_treatment(world(play).day)
        set_health(play, character, character.health.with_trauma(old, new))
        if new.ready_on is None:
            play.record(facts.TreatmentStopped(character.foe_name, old.name))
        else:
            play.record(facts.TreatmentBegun(character.foe_name, old.name, new.ready_on))


class Heal(Ticks, Action):
    """The test at the end of a treatment."""

    action: Literal["heal"] = "heal"
    goal: Words = ""
    trauma: Label

    def apply(self, play: Play) -> None:
        character, trauma, attempt = self._attempt(play)
        throw = Throw.begin(play)
        eased = throw.roll(attempt).successes > 0
        throw.change(character, character.health.treated(trauma, world(play).day, succeeded=eased))
        foe, left = character.foe_name, trauma.severity - eased
        throw.record(facts.TreatmentTested(throw.thrown, throw.pools, foe, trauma.name, left))

    def preview(self, play: Play) -> Outlook:
        return outlook(play, self._attempt(play)[2])

    def _attempt(self, play: Play) -> tuple[Character, Trauma, Attempt]:
        character = own(play, self.character)
        require_able(play, character)
        trauma, today = _trauma(character, self.trauma), world(play).day
        if trauma.ready_on is None:
            raise Refusal(
                "Begin treating {trauma} first, with /treat {trauma}.", trauma=trauma.name
            )
        if trauma.ready_on > today:
            raise Refusal(
                plural(
                    "{trauma} needs {count} day more.",
                    "{trauma} needs {count} days more.",
                    trauma.ready_on - today,
                    trauma=trauma.name,
                )
            )
        return character, trauma, _defensive(play, character, self, trauma.category)


class PassTime(NarratorAction):
    """Move the story's clock."""

    action: Literal["time"] = "time"
    days: Annotated[int, Field(ge=1, le=3650)]

    def apply(self, play: Play) -> None:
        game = world(play)
        game.day += self.days
        play.record(facts.TimePassed(self.days, game.day))


class Tend(NarratorAction):
    """Rename a trauma, or have a medic cut its wait to nothing."""

    action: Literal["tend"] = "tend"
    character: Label
    trauma: Label
    rename: OptionalLabel = ""
    medic: bool = False

    def apply(self, play: Play) -> None:
        character = world(play).called(play.table, self.character)
        old = _trauma(character, self.trauma)
        if not (self.rename or self.medic):
            raise Refusal("Give the trauma a new name, or bring in a medic.")
        name = _unused(character.health.with_trauma(old, None), self.rename or old.name)
        new = replace(old, name=name, ready_on=world(play).day if self.medic else old.ready_on)
        set_health(play, character, character.health.with_trauma(old, new))
        renamed = "" if name == old.name else name
        play.record(facts.Tended(character.name(play.table), old.name, renamed, self.medic))


class Harm(NarratorAction):
    """Stress from the story, such as a fall. Resistance counts."""

    action: Literal["harm"] = "harm"
    character: Label
    category: Category = "physical"
    stress: Count

    def apply(self, play: Play) -> None:
        character = world(play).called(play.table, self.character)
        protection = character.sheet.protection(self.category, own_test=False)
        set_health(play, character, character.health.hit(self.category, self.stress, protection))
        track = track_of(character, self.category)
        play.record(facts.Harmed(character.name(play.table), self.stress, track))
        excuse_the_fallen(play)
