"""Clinging to life, turning stress into trauma, and treatment on the story's clock."""

from dataclasses import replace
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from pbp.posts.words import fold
from pbp.systems.end_of_the_world.attempts import Outlook, Ticks, outlook, prepare
from pbp.systems.end_of_the_world.health import MOST_TRAUMAS, Health, Trauma
from pbp.systems.end_of_the_world.sheet import Category
from pbp.systems.end_of_the_world.state import (
    Attempt,
    Character,
    TestCall,
    own,
    round_of,
    subject,
    world,
)
from pbp.systems.end_of_the_world.throw import Throw, excuse_the_fallen, require_able, set_health
from pbp.table import Action, NarratorAction, Play, Refusal
from pbp.table.fields import Count, Label, OptionalLabel
from pbp.table.names import pick
from pbp.table.wording import counted


def _defensive(play: Play, character: Character, ticks: Ticks, category: Category) -> Attempt:
    if ticks.target:
        raise Refusal("This test has no target.")
    call = TestCall(serial=0, seat=play.seat, scene=0, goal="", category=category, defensive=True)
    return prepare(play, character, ticks, call)


def _trauma(character: Character, typed: str) -> Trauma:
    traumas = {trauma.name: trauma for trauma in character.health.traumas}
    return traumas[pick(typed, traumas, "trauma")]


def _unused(health: Health, name: str) -> str:
    taken = {fold(trauma.name) for trauma in health.traumas}
    names = (name if n == 1 else f"{name[:36]} {n}" for n in count(1))
    return next(each for each in names if fold(each) not in taken)


def _dying(play: Play, typed: str) -> tuple[Character, Category]:
    character = own(play, typed)
    if not character.health.full:
        raise Refusal(f"{character.name(play.table)} has no full track.")
    return character, character.health.full[0]


class Cling(Ticks, Action):
    """With a full track, test its defensive characteristic to stay alive."""

    action: Literal["cling"] = "cling"
    trauma: Label = "Near death"

    def apply(self, play: Play) -> None:
        character, category = _dying(play, self.character)
        throw = Throw.begin(play)
        attempt = _defensive(play, character, self, category)
        lives = throw.roll(attempt, stressful=False, alone=True).successes > 0
        name = _unused(character.health, self.trauma)
        throw.change(character, character.health.clung(category, name, succeeded=lives))
        throw.add(f", and lives, out of the encounter with {name}" if lives else ", and dies")
        throw.write("cling to life")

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
        play.write("death", f"{subject(play, character)} did not cling to life")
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
                f"{character.name(play.table)} has {MOST_TRAUMAS} {self.category} traumas, "
                "and a fourth kills. Confirm if that is what you want."
            )
        trauma = health.traumas[-1]
        if self.treat:
            health = health.with_trauma(trauma, trauma.in_treatment(world(play).day))
        set_health(play, character, health)
        sentence = f"{subject(play, character)} turned {self.category} stress into {trauma.name}"
        fate = ", and dies of it" if health.standing == "dead" else ""
        play.write("trauma", f"{sentence}, severity {trauma.severity}{fate}")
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
        if (old.ready_on is None) == self.stop:
            raise Refusal(f"{old.name} is {'not' if self.stop else 'already'} being treated.")
        new = replace(old, ready_on=None) if self.stop else old.in_treatment(world(play).day)
        set_health(play, character, character.health.with_trauma(old, new))
        told = (
            f"stopped treating {old.name}"
            if self.stop
            else f"treats {old.name} until day {new.ready_on}"
        )
        play.write("treat", f"{subject(play, character)} {told}", label="Treatment")


class Heal(Ticks, Action):
    """The test at the end of a treatment."""

    action: Literal["heal"] = "heal"
    trauma: Label

    def apply(self, play: Play) -> None:
        character, trauma, attempt = self._attempt(play)
        throw = Throw.begin(play)
        eased = throw.roll(attempt, alone=True).successes > 0
        throw.change(character, character.health.treated(trauma, world(play).day, succeeded=eased))
        left = trauma.severity - eased
        throw.add(f", {trauma.name} " + (f"now severity {left}" if left else "is gone"))
        throw.write("recover")

    def preview(self, play: Play) -> Outlook:
        return outlook(play, self._attempt(play)[2])

    def _attempt(self, play: Play) -> tuple[Character, Trauma, Attempt]:
        character = own(play, self.character)
        require_able(play, character)
        trauma, today = _trauma(character, self.trauma), world(play).day
        if trauma.ready_on is None:
            raise Refusal(f"Begin treating {trauma.name} first.")
        if trauma.ready_on > today:
            raise Refusal(f"{trauma.name} needs {counted(trauma.ready_on - today, 'day')} more.")
        return character, trauma, _defensive(play, character, self, trauma.category)


class PassTime(NarratorAction):
    """Move the story's clock."""

    action: Literal["time"] = "time"
    days: Annotated[int, Field(ge=1, le=3650)]

    def apply(self, play: Play) -> None:
        game = world(play)
        game.day += self.days
        play.write("time", f"{play.who} let {counted(self.days, 'day')} pass, to day {game.day}")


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
        notes = f", now called {name}" * (name != old.name) + ", ready for its test" * self.medic
        sentence = f"{play.who} tended {old.name} of {character.name(play.table)}{notes}"
        play.write("tend", sentence, label="Treatment")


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
        health = character.health
        now = f"now at {health.stress(self.category)} {self.category}"
        now += " and dead" * (health.standing == "dead")
        sentence = f"{play.who} hit {character.name(play.table)} for {self.stress}, {now}"
        play.write("harm", sentence, label="Stress")
        excuse_the_fallen(play)
