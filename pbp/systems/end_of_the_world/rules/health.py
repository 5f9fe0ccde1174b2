"""A character's stress tracks and traumas, and how hits, rest and treatment change them."""

from dataclasses import dataclass, replace
from typing import Literal

from pbp.systems.end_of_the_world.rules.sheet import CATEGORIES, Category
from pbp.systems.end_of_the_world.rules.terms import CATEGORY
from pbp.table import Refusal

TIER = 3
FULL = 9
MOST_TRAUMAS = 3
TREATMENT_DAYS = {1: 1, 2: 7, 3: 30}

Standing = Literal["in", "out", "dead"]


@dataclass(frozen=True)
class Trauma:
    name: str
    category: Category
    severity: int
    # The story day on which its treatment can be tested, once that has begun.
    ready_on: int | None = None

    def in_treatment(self, today: int) -> "Trauma":
        return replace(self, ready_on=today + TREATMENT_DAYS[self.severity])


@dataclass(frozen=True)
class Health:
    tracks: tuple[int, ...] = (0, 0, 0)
    traumas: tuple[Trauma, ...] = ()
    standing: Standing = "in"

    def stress(self, category: Category) -> int:
        return self.tracks[CATEGORIES.index(category)]

    def traumas_in(self, category: Category) -> list[Trauma]:
        return [trauma for trauma in self.traumas if trauma.category == category]

    @property
    def full(self) -> list[Category]:
        """The categories whose track is full, so that the character must cling to life."""
        return [c for c in CATEGORIES if self.stress(c) == FULL and self.standing != "dead"]

    @property
    def able(self) -> bool:
        return self.standing == "in" and not self.full

    @property
    def stressed(self) -> list[Category]:
        return [category for category in CATEGORIES if self.stress(category)]

    def resistance(self, category: Category, protection: int = 0) -> int:
        return self.stress(category) // TIER + protection

    def hit(self, category: Category, stress: int, protection: int = 0) -> "Health":
        """Add stress to a track, less resistance. A full track with three traumas kills.

        >>> Health(tracks=(6, 0, 0)).hit("physical", 4, protection=1).stress("physical")
        7
        """
        taken = max(0, stress - self.resistance(category, protection))
        health = self._with(category, min(FULL, self.stress(category) + taken))
        if category in health.full and len(self.traumas_in(category)) >= MOST_TRAUMAS:
            return replace(health, standing="dead")
        return health

    def clung(self, category: Category, name: str, *, succeeded: bool) -> "Health":
        """Apply a roll to cling to life: death, or a severe trauma and leaving the encounter."""
        if not succeeded:
            return replace(self, standing="dead")
        traumas = (*self.traumas, Trauma(name, category, 3))
        return replace(self._with(category, TIER), traumas=traumas, standing="out")

    def rested(self, category: Category, name: str) -> "Health":
        """Turn a track's stress into a trauma. A fourth in one category kills."""
        if not self.stress(category):
            raise Refusal("The {category} track is empty already.", category=CATEGORY[category])
        trauma = Trauma(name, category, (self.stress(category) - 1) // TIER + 1)
        fatal = len(self.traumas_in(category)) >= MOST_TRAUMAS
        health = replace(self._with(category, 0), traumas=(*self.traumas, trauma))
        return replace(health, standing="dead") if fatal else health

    def treated(self, trauma: Trauma, today: int, *, succeeded: bool) -> "Health":
        """Apply a treatment's test. Success eases the trauma, and what is left is treated anew."""
        severity = trauma.severity - succeeded
        left = replace(trauma, severity=severity).in_treatment(today) if severity else None
        return self.with_trauma(trauma, left)

    def with_trauma(self, old: Trauma, new: Trauma | None) -> "Health":
        traumas = (new if each == old else each for each in self.traumas)
        return replace(self, traumas=tuple(filter(None, traumas)))

    def _with(self, category: Category, stress: int) -> "Health":
        tracks = tuple(stress if each == category else self.stress(each) for each in CATEGORIES)
        return replace(self, tracks=tracks)
