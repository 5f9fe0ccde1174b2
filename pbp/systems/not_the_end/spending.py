"""Spending tokens, and all that follows from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, model_validator

from hexsys import Hero, IllegalMove, Lesson, Spend, Spent, Tokens, spend
from hexsys.misfortunes import UNNAMED
from pbp.messages import message, one_of
from pbp.posts.words import fold
from pbp.systems.not_the_end import facts, fields
from pbp.systems.not_the_end.calling import bring_back
from pbp.systems.not_the_end.contests import score
from pbp.systems.not_the_end.fields import Mention, Mentions
from pbp.systems.not_the_end.places import tally
from pbp.systems.not_the_end.state import Held, Task, adventure, period
from pbp.systems.not_the_end.tasks import add_task
from pbp.table import NARRATOR, Action, Part, Play, Refusal
from pbp.table.fields import Count, OptionalLabel, Serial, Words
from pbp.table.names import pick


class OnLesson(Part):
    name: Mention
    successes: Count = 0
    complications: Count = 0


class Ending(Part):
    """A misfortune that a further success on the outcome ends."""

    name: Mention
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
    strengthen: Mentions = []
    scene: Count = 0
    misfortune: Count = 0
    misfortune_name: OptionalLabel = ""
    worsen: Mentions = []
    adrenaline: bool = False
    confusion: bool = False
    park: Mentions = []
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
        settle(play, held, choice, ends=self.ends, story=self.story)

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
            raise Refusal("{name} holds no tokens to spend.", name=play.name)
        if play.seat == NARRATOR and len(found) > 1 and self.draw is None:
            draws = one_of(str(held.draw) for held in found)
            raise Refusal(
                "{name} holds several hands. Say which: draw {draws}.", name=play.name, draws=draws
            )
        return found[0]

    def _choice(self, hero: Hero, tokens: Tokens) -> Spend:
        worsen, misfortune = fields.misfortunes(hero, self.worsen), self.misfortune
        for old in hero.misfortunes:
            if fold(old.name) == fold(self.misfortune_name):
                worsen, misfortune = worsen + [old.name] * misfortune, 0
        return Spend(
            outcome=self.outcome,
            strengthen=tuple(
                pick(t, tokens.traits, message("trait in this test")) for t in self.strengthen
            ),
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
    play: Play,
    held: Held,
    choice: Spend,
    *,
    ends: Sequence[Ending] = (),
    story: str = "",
    by_order: bool = False,
) -> None:
    spent, narrators = _spent(play, held, choice), held.holder == NARRATOR
    adventure(play).held.remove(held)
    take_effect(play, held, spent, told=bool(story) and narrators)
    ended = tuple(_end(play, held, ending) for ending in ends)
    returned = ""
    if spent.succeeded and held.returns is not None:
        bring_back(play, held.returns, held.draw)
        returned = play.table.name(held.returns)
    play.record(
        facts.TokensSpent(
            of=held.draw,
            hero=play.table.name(held.hero),
            spender="standing order" if by_order else "narrator" if narrators else "hero",
            choice=_as_placed(choice, spent),
            succeeded=spent.succeeded if held.decides else None,
            ended=ended,
            left_the_scene=spent.left_the_scene,
            returned=returned,
            story=story,
        )
    )
    if held.decides:
        conclude(play, held, choice.outcome)


def _end(play: Play, held: Held, ending: Ending) -> facts.EndedMisfortune:
    game = adventure(play)
    seat = held.hero if ending.seat is None else play.table.player(ending.seat).number
    [name] = fields.misfortunes(game.hero(seat), [ending.name])
    game.change(seat, game.hero(seat).with_misfortune(name, None), held.draw)
    return facts.EndedMisfortune(name, play.table.name(seat))


def _as_placed(choice: Spend, spent: Spent) -> Spend:
    """On a full sheet, the tokens for a new misfortune go on old ones, and its name is unused."""
    if choice.misfortune and spent.misfortunes[len(choice.worsen)].name == choice.misfortune_name:
        return choice
    return replace(choice, misfortune_name="")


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
        settle(play, held, choice, by_order=True)
