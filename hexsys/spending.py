"""Spending a hand: every token goes somewhere, once."""

from dataclasses import dataclass, replace

from hexsys.errors import IllegalMove
from hexsys.hero import MOST_ON_A_MISFORTUNE, PLACES, Hero, Lesson
from hexsys.misfortunes import UNNAMED, Placed, place


@dataclass(frozen=True)
class Tokens:
    """The tokens to be spent, with the terms of their test that limit where they can go."""

    successes: int
    complications: int
    traits: tuple[str, ...] = ()
    scars: tuple[str, ...] = ()
    danger: int = 0
    risked: bool = False
    group: bool = False

    def discarded(self, parked: int = 0) -> int:
        """How many complications are discarded because the hero leaves the scene."""
        return self.danger if self.complications - parked >= self.danger else 0

    def to_place(self, parked: int = 0) -> int:
        """How many complications the player still has to spend, after parking and discarding."""
        return 0 if self.risked else self.complications - parked - self.discarded(parked)


@dataclass(frozen=True)
class Spend:
    outcome: int = 0
    strengthen: tuple[str, ...] = ()
    scene: int = 0
    misfortune: int = 0
    misfortune_name: str = ""
    worsen: tuple[str, ...] = ()
    adrenaline: bool = False
    confusion: bool = False
    park: tuple[str, ...] = ()
    # The lessons to spend on, each with the tokens that go on it now.
    lessons: tuple[Lesson, ...] = ()

    @property
    def successes(self) -> int:
        return self.outcome + len(self.strengthen) + sum(each.successes for each in self.lessons)

    @property
    def complications(self) -> int:
        """How many complications this spends, not counting those parked on scars."""
        on_hero = self.misfortune + len(self.worsen) + self.adrenaline + self.confusion
        return self.scene + on_hero + sum(each.complications for each in self.lessons)


@dataclass(frozen=True)
class Spent:
    hero: Hero
    succeeded: bool
    left_the_scene: bool
    misfortunes: tuple[Placed, ...]
    # Complications spent on the scene, with any forced ones that fitted on no misfortune.
    on_the_scene: int
    for_the_narrator: int


def spend(
    hero: Hero,
    tokens: Tokens,
    choice: Spend,
    *,
    period: int = 0,
    places: int = PLACES,
    unnamed: str = UNNAMED,
) -> Spent:
    """Spend a hand as the player chose, and give the changed hero and the outcome.

    `period` names the turn, or outside turns the test: a misfortune grows once in each.

    `unnamed` is what a new misfortune is called when it is given no name.

    >>> spent = spend(Hero(), Tokens(1, 1), Spend(outcome=1, adrenaline=True))
    >>> spent.succeeded, spent.hero.adrenaline
    (True, True)
    """
    _require_exact(tokens, choice)
    hero = _on_the_sheet(hero, tokens, choice)
    placed = []
    for name in choice.worsen:
        hero = hero.worsen(name, period)
        placed.append(Placed(name, 1))
    if choice.misfortune:
        hero, new, unplaced = place(
            hero,
            choice.misfortune,
            choice.misfortune_name,
            places=places,
            period=period,
            unnamed=unnamed,
        )
        if unplaced:
            raise IllegalMove("No misfortune has room for that. Spend the token another way.")
        placed += new
    parked, overflow = len(choice.park), 0
    if discarded := tokens.discarded(parked):
        forced = min(discarded, MOST_ON_A_MISFORTUNE)
        hero, new, overflow = place(
            replace(hero, out=True), forced, places=places, period=None, unnamed=unnamed
        )
        placed += new
    return Spent(
        hero=hero,
        succeeded=choice.outcome > 0,
        left_the_scene=discarded > 0,
        misfortunes=tuple(placed),
        on_the_scene=choice.scene + overflow,
        for_the_narrator=tokens.complications - parked - discarded if tokens.risked else 0,
    )


def _require_exact(tokens: Tokens, choice: Spend) -> None:
    parked = len(choice.park)
    on_lessons = (n for each in choice.lessons for n in (each.successes, each.complications))
    if min(choice.outcome, choice.scene, choice.misfortune, *on_lessons) < 0:
        raise IllegalMove("A place cannot take fewer than 0 tokens.")
    if parked > tokens.complications:
        raise IllegalMove("There are not that many complications to park.")
    if tokens.risked and choice.complications:
        raise IllegalMove("After a risk, the narrator spends the complications.")
    _require_all_placed(tokens, choice)
    if tokens.group and tokens.successes and not choice.outcome:
        raise IllegalMove("In a group test the first success goes to the outcome.")


def _require_all_placed(tokens: Tokens, choice: Spend) -> None:
    if choice.successes != tokens.successes:
        raise IllegalMove(
            "Successes: the hand has {held} to spend, and this places {placed}.",
            held=tokens.successes,
            placed=choice.successes,
        )
    held, placed = tokens.to_place(len(choice.park)), choice.complications
    if placed == held:
        return
    if gone := tokens.discarded(len(choice.park)):
        raise IllegalMove(
            "Complications: the hand has {held} to spend, and this places {placed}. "
            "The danger is met, so {gone} went with leaving the scene.",
            held=held,
            placed=placed,
            gone=gone,
        )
    raise IllegalMove(
        "Complications: the hand has {held} to spend, and this places {placed}.",
        held=held,
        placed=placed,
    )


def _on_the_sheet(hero: Hero, tokens: Tokens, choice: Spend) -> Hero:
    for trait in choice.strengthen:
        if trait not in tokens.traits:
            raise IllegalMove(
                "{trait} was not used in this test, so it cannot be strengthened.", trait=trait
            )
        if trait in hero.strengthened:
            raise IllegalMove("{trait} can hold only one token.", trait=trait)
        hero = replace(hero, strengthened=(*hero.strengthened, trait))
    for scar in choice.park:
        if scar not in tokens.scars:
            raise IllegalMove("{scar} was not in play, so nothing can be parked on it.", scar=scar)
        hero = hero.with_scar_holding(scar, True)
    for lesson in choice.lessons:
        hero = hero.with_lesson_tokens(lesson.name, lesson.successes, lesson.complications)
    if choice.adrenaline and hero.adrenaline:
        raise IllegalMove("Adrenaline holds a token already.")
    if choice.confusion and hero.confusion:
        raise IllegalMove("Confusion holds a token already.")
    hero = replace(hero, adrenaline=True) if choice.adrenaline else hero
    return replace(hero, confusion=True) if choice.confusion else hero
