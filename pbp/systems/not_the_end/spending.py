"""Spending tokens, and all that follows from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, model_validator

from hexsys import Hero, IllegalMove, Lesson, Spend, Spent, Tokens, spend
from hexsys.misfortunes import UNNAMED
from pbp.posts.words import fold
from pbp.systems.not_the_end import fields
from pbp.systems.not_the_end.calling import bring_back
from pbp.systems.not_the_end.contests import score
from pbp.systems.not_the_end.fields import Labels
from pbp.systems.not_the_end.places import tally
from pbp.systems.not_the_end.state import Held, Task, adventure, period
from pbp.systems.not_the_end.tasks import add_task
from pbp.table import NARRATOR, Action, Part, Play, Refusal
from pbp.table.fields import Count, Label, OptionalLabel, Serial, Words
from pbp.table.names import pick
from pbp.table.wording import listed


class OnLesson(Part):
    name: Label
    successes: Count = 0
    complications: Count = 0


class Ending(Part):
    """A misfortune that a further success on the outcome ends."""

    name: Label
    seat: Serial | None = None


class SpendTokens(Action):
    """Spend every token of a hand. `draw` and `hero` say which, where several are held.

    `places` is another way to say the same, a token at a time: "outcome", "strengthen:Cunning",
    "scene", "misfortune", "worsen:Hunted", "adrenaline", "confusion", "park:Old burn",
    "lesson-success:Patience", "lesson-complication:Patience", or "ends:2:Bleeding".
    """

    action: Literal["spend"] = "spend"
    draw: Serial | None = None
    hero: Serial | None = None
    outcome: Count = 0
    ends: Annotated[list[Ending], Field(max_length=4)] = []
    strengthen: Labels = []
    scene: Count = 0
    misfortune: Count = 0
    misfortune_name: OptionalLabel = ""
    worsen: Labels = []
    adrenaline: bool = False
    confusion: bool = False
    park: Labels = []
    lessons: Annotated[list[OnLesson], Field(max_length=5)] = []
    story: Words = ""

    @model_validator(mode="before")
    @classmethod
    def _token_by_token(cls, given: object) -> object:
        if isinstance(given, dict) and "places" in given:
            rest = {name: value for name, value in given.items() if name != "places"}
            return rest | tally(given["places"])
        return given

    def apply(self, play: Play) -> None:
        held = self._held(play)
        play.enter(held.scene)
        choice = self._choice(adventure(play).hero(held.hero), held.tokens)
        if len(self.ends) > max(0, self.outcome - 1):
            raise Refusal("Ending a misfortune takes a success on the outcome, after the first.")
        settle(play, held, choice, play.who, self.ends, self.story)

    def preview(self, play: Play) -> Spent:
        held = self._held(play)
        play.enter(held.scene)
        return _spent(play, held, self._choice(adventure(play).hero(held.hero), held.tokens))

    def _held(self, play: Play) -> Held:
        found = [
            held
            for held in adventure(play).held
            if held.holder == play.seat
            if self.draw in (None, held.draw) and self.hero in (None, held.hero)
        ]
        if not found:
            raise Refusal(f"{play.name} holds no tokens to spend.")
        if play.seat == NARRATOR and len(found) > 1 and self.draw is None:
            draws = listed((str(held.draw) for held in found), "or")
            raise Refusal(f"{play.name} holds several hands. Say which: draw {draws}.")
        return found[0]

    def _choice(self, hero: Hero, tokens: Tokens) -> Spend:
        worsen, misfortune = fields.misfortunes(hero, self.worsen), self.misfortune
        for old in hero.misfortunes:
            if fold(old.name) == fold(self.misfortune_name):
                worsen, misfortune = worsen + [old.name] * misfortune, 0
        return Spend(
            outcome=self.outcome,
            strengthen=tuple(pick(t, tokens.traits, "trait in this test") for t in self.strengthen),
            scene=self.scene,
            misfortune=misfortune,
            misfortune_name=self.misfortune_name,
            worsen=tuple(worsen),
            adrenaline=self.adrenaline,
            confusion=self.confusion,
            park=tuple(fields.scars(hero, self.park)),
            lessons=tuple(
                Lesson(fields.lesson(hero, each.name), "", each.successes, each.complications)
                for each in self.lessons
            ),
        )


def _spent(play: Play, held: Held, choice: Spend) -> Spent:
    game = adventure(play)
    hero, places = game.hero(held.hero), game.misfortune_places
    return spend(hero, held.tokens, choice, period=period(play, held.draw), places=places)


def settle(
    play: Play, held: Held, choice: Spend, who: str, ends: Sequence[Ending] = (), words: str = ""
) -> None:
    game = adventure(play)
    spent = _spent(play, held, choice)
    game.held.remove(held)
    take_effect(play, held, spent, told=bool(words) and held.holder == NARRATOR)
    name = play.table.name(held.hero)
    whose = f"draw {held.draw}" + (f" of {name}" if held.holder == NARRATOR else "")
    clauses = [f"{who} spent {whose}, {_places(choice, spent)}"]
    if held.decides:
        clauses.append("the test succeeds" if spent.succeeded else "the test fails")
    for ending in ends:
        seat = held.hero if ending.seat is None else play.table.player(ending.seat).number
        [ended] = fields.misfortunes(game.hero(seat), [ending.name])
        game.change(seat, game.hero(seat).with_misfortune(ended, None), held.draw)
        clauses.append(f"{ended} ends for {play.table.name(seat)}")
    if spent.left_the_scene:
        clauses.append(f"{name} leaves the scene")
    if spent.succeeded and held.returns is not None:
        clauses.append(bring_back(play, held.returns, held.draw))
    play.write("spend", "; ".join(filter(None, [*clauses, words])), of=held.draw)
    if held.decides:
        conclude(play, held, choice.outcome)


def _places(choice: Spend, spent: Spent) -> str:
    new = spent.misfortunes[len(choice.worsen)].name if choice.misfortune else ""
    places = [
        (choice.outcome, "the outcome"),
        *((1, trait) for trait in choice.strengthen),
        (choice.scene, "the scene"),
        (
            choice.misfortune,
            f"the misfortune {new}" if new == choice.misfortune_name else "misfortune",
        ),
        *((1, f"the misfortune {name}") for name in choice.worsen),
        (int(choice.adrenaline), "adrenaline"),
        (int(choice.confusion), "confusion"),
        *((1, f"the scar {name}") for name in choice.park),
        *(
            (each.successes + each.complications, f"the lesson {each.name}")
            for each in choice.lessons
        ),
    ]
    told = listed(f"{tokens} on {place}" for tokens, place in places if tokens)
    return told or "with no token to place"


def take_effect(play: Play, held: Held, spent: Spent, *, told: bool = False) -> None:
    """Call it just before writing the entry, which all that it leaves owed refers to."""
    game = adventure(play)
    game.change(held.hero, spent.hero, held.draw)
    task = Task("describe", play.serial, held.draw, held.scene, held.hero, NARRATOR)
    if spent.on_the_scene and not told:
        add_task(game, replace(task, tokens=spent.on_the_scene))
    if spent.left_the_scene:
        add_task(game, replace(task, what="leaving"))
    for placed in spent.misfortunes:
        named_by_narrator = held.holder == NARRATOR and not placed.name.startswith(UNNAMED)
        if not named_by_narrator:
            add_task(game, replace(task, what="name", name=placed.name, tokens=placed.tokens))
    if spent.for_the_narrator:
        share = Held(
            draw=held.draw,
            ref=play.serial,
            scene=held.scene,
            hero=held.hero,
            holder=NARRATOR,
            tokens=Tokens(0, spent.for_the_narrator),
        )
        game.held.append(share)


def conclude(play: Play, held: Held, outcome: int) -> None:
    """The hero's part in the test is over."""
    if held.crucial:
        ref = play.serial - 1
        add_task(adventure(play), Task("grow", ref, held.draw, held.scene, held.hero, held.hero))
    score(play, held.draw, held.hero, outcome)
    for seat in (held.hero, *held.members):
        play.acted(seat)


def give_extra_tokens(play: Play, draw: int, seats: Sequence[int]) -> None:
    game = adventure(play)
    for seat in seats:
        if play.table.seat(seat).left:
            continue
        ref, scene = play.serial - 1, play.scene.id
        held = Held(draw=draw, ref=ref, scene=scene, hero=seat, holder=seat, tokens=Tokens(0, 1))
        game.held.append(held)
        if (place := game.orders_of(seat).extra_token) is None:
            continue
        choice = Spend(
            scene=int(place == "scene"),
            misfortune=int(place == "misfortune"),
            adrenaline=place == "adrenaline",
            confusion=place == "confusion",
        )
        try:
            _spent(play, held, choice)
        except IllegalMove:
            continue  # The order cannot be followed, so the token stays the player's to spend.
        settle(play, held, choice, f"{play.table.name(seat)}, by standing order,")
