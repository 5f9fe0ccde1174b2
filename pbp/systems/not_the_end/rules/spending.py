"""The move that spends a hand: choosing which hand, and where each token goes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from hexsys import Lesson, Spend, Spent, Tokens
from pbp.messages import message, one_of
from pbp.systems.not_the_end.rules import fields
from pbp.systems.not_the_end.rules.advice import advising
from pbp.systems.not_the_end.rules.after_a_draw import plain_name
from pbp.systems.not_the_end.rules.fields import Labels
from pbp.systems.not_the_end.rules.lapsed_debts import keep_bounded
from pbp.systems.not_the_end.rules.settling import Ending, foresee, settle
from pbp.systems.not_the_end.rules.state import Held, adventure
from pbp.systems.not_the_end.rules.token_places import tally
from pbp.table import NARRATOR, Action, Part, Play, Refusal, Table
from pbp.table.fields import Count, Label, OptionalLabel, Serial, Words
from pbp.table.names import pick
from pbp.table.versions import OWED_CAN_BE_DONE
from pbp.wording.cleaning import fold


class OnLesson(Part):
    """Tokens to put on one lesson."""

    name: Label
    successes: Count = 0
    complications: Count = 0


class SpendTokens(Action):
    """Spend every token of a hand. `draw` and `hero` say which, where several are held.

    `extra` tells a helper's extra token from the hero's own hand of the same draw. With `told`,
    the narrator tells on the forum what their own tokens do to the scene, and owes no more.
    With `or_plain`, their new misfortune is called a setback unless it is given a name.

    `places` is another way to say the same, a token at a time: "outcome", "strengthen:Cunning",
    "scene", "misfortune", "worsen:Hunted", "adrenaline", "confusion", "park:Old burn",
    "lesson-success:Patience", "lesson-complication:Patience", or "ends:2:Bleeding".
    """

    action: Literal["spend"] = "spend"
    draw: Serial | None = None
    hero: Serial | None = None
    extra: bool | None = None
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
    told: bool = False
    or_plain: bool = False

    @classmethod
    def understood(
        cls, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
    ) -> Mapping[str, Any]:
        places = fields.get("places")
        has_no_token = isinstance(places, list) and "misfortune" not in places
        if ask and has_no_token and fields.get("misfortune_name"):
            raise Refusal("The new misfortune has a name and no token. Give it one, or empty it.")
        return fields

    @model_validator(mode="before")
    @classmethod
    def _token_by_token(cls, given: object) -> object:
        if isinstance(given, dict) and "places" in given:
            rest = {name: value for name, value in given.items() if name != "places"}
            return rest | tally(given["places"])
        return given

    def apply(self, play: Play) -> None:
        with advising(play):
            held = self._held(play)
            play.enter(held.scene)
            choice = self._choice(play, held)
            if len(self.ends) > max(0, self.outcome - 1):
                raise Refusal(
                    "Ending a misfortune takes a success on the outcome, after the first."
                )
            foresee(play, held, choice)
        story, told = self.story, self.told
        settle(play, held, choice, ends=self.ends, story=story, told=told, named=self.or_plain)
        keep_bounded(play)

    def preview(self, play: Play) -> Spent:
        held = self._held(play)
        play.enter(held.scene)
        return foresee(play, held, self._choice(play, held))

    def _held(self, play: Play) -> Held:
        found = [
            held
            for held in adventure(play).held
            if held.holder == play.seat
            if self.draw in (None, held.draw) and self.hero in (None, held.hero)
            if self.extra in (None, not held.decides)
        ]
        if not found:
            raise Refusal("{name} holds no tokens to spend.", name=play.name)
        if play.seat == NARRATOR and len(found) > 1 and self.draw is None:
            draws = one_of(str(held.draw) for held in found)
            raise Refusal(
                "{name} holds several hands. Say which: draw {draws}.", name=play.name, draws=draws
            )
        if play.version >= OWED_CAN_BE_DONE:
            found.sort(key=lambda held: (not self._fits(held.tokens), not held.decides))
        return found[0]

    def _fits(self, tokens: Tokens) -> bool:
        """Whether this spend places exactly these tokens."""
        good = self.outcome + len(self.strengthen) + sum(each.successes for each in self.lessons)
        bad = self.scene + self.misfortune + len(self.worsen) + self.adrenaline + self.confusion
        bad += sum(each.complications for each in self.lessons)
        return (good, bad) == (tokens.successes, tokens.to_place(len(self.park)))

    def _choice(self, play: Play, held: Held) -> Spend:
        hero, tokens = adventure(play).hero(held.hero), held.tokens
        plain = plain_name(hero, play.table.language) if self.or_plain and self.misfortune else ""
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
            misfortune_name=self.misfortune_name or plain,
            worsen=tuple(worsen),
            adrenaline=self.adrenaline,
            confusion=self.confusion,
            park=tuple(fields.scars(hero, self.park)),
            lessons=tuple(
                Lesson(fields.lesson(hero, each.name), "", each.successes, each.complications)
                for each in self.lessons
            ),
        )
