"""The narrator's things: the setting, challenge cards, goals, and corrections of a hand."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from hexsys import Challenge, Goal, Terms, depth
from pbp.posts.words import fold
from pbp.systems.not_the_end.fields import Danger, Difficulty, terms_text, tokens_text
from pbp.systems.not_the_end.spending import conclude
from pbp.systems.not_the_end.state import adventure
from pbp.table import NarratorAction, Part, Play, Refusal
from pbp.table.fields import Count, Label, Serial, Title, Words
from pbp.table.names import pick
from pbp.table.wording import counted

MOST_CARDS = 30

Prompts = Annotated[list[Title], Field(max_length=6)]


class SetSetting(NarratorAction):
    """The story's place and period, and how many misfortunes a sheet holds."""

    action: Literal["setting"] = "setting"
    place: Words = ""
    period: Words = ""
    misfortune_places: Annotated[int, Field(ge=1, le=9)] | None = None

    def apply(self, play: Play) -> None:
        game = adventure(play)
        game.place, game.period = self.place or game.place, self.period or game.period
        game.misfortune_places = self.misfortune_places or game.misfortune_places
        places = f"{counted(game.misfortune_places, 'place')} for misfortunes"
        told = ", ".join(filter(None, [game.place, game.period, places]))
        play.write("setting", f"{play.who} set the story, {told}")


class ExceptionFields(Part):
    when: Label
    difficulty: Difficulty
    danger: Danger = 0


class WriteChallenge(NarratorAction):
    """Write a challenge card, in place of any of that name. Secrets belong in a note."""

    action: Literal["challenge"] = "challenge"
    name: Label
    look: Words = ""
    difficulty: Difficulty = 3
    danger: Danger = 0
    exceptions: Annotated[list[ExceptionFields], Field(max_length=6)] = []
    misfortunes: Prompts = []
    complications: Prompts = []

    def apply(self, play: Play) -> None:
        game = adventure(play)
        others = [card for card in game.challenges if fold(card.name) != fold(self.name)]
        if len(others) >= MOST_CARDS:
            raise Refusal(f"At most {MOST_CARDS} challenges are kept. Put one away first.")
        card = Challenge(
            self.name,
            Terms(self.difficulty, self.danger),
            self.look,
            tuple(Terms(each.difficulty, each.danger, each.when) for each in self.exceptions),
            tuple(self.misfortunes),
            tuple(self.complications),
        )
        game.challenges = [*others, card]
        terms = terms_text(self.difficulty, self.danger)
        play.write("challenge", f"{play.who} wrote the card {self.name}, {terms}")


class SetGoal(NarratorAction):
    """Announce a goal. Its depth is `base`, and 1 more for each of `deepening`."""

    action: Literal["goal"] = "goal"
    name: Title
    base: Count
    deepening: Annotated[list[Label], Field(max_length=5)] = []

    def apply(self, play: Play) -> None:
        game, goal = adventure(play), self.preview(play)
        others = [each for each in game.goals if fold(each.name) != fold(self.name)]
        if len(others) >= MOST_CARDS:
            raise Refusal(f"At most {MOST_CARDS} goals are kept. Put one away first.")
        game.goals = [*others, goal]
        play.write("goal", f"{play.who} set a goal of depth {goal.depth}, {goal.name}")

    def preview(self, play: Play) -> Goal:
        return Goal(self.name, depth(self.base, self.deepening))


class Mark(NarratorAction):
    """Mark successes that count toward a goal. A negative number takes marks off."""

    action: Literal["mark"] = "mark"
    goal: Title
    successes: Annotated[int, Field(ge=-20, le=20)] = 1

    def apply(self, play: Play) -> None:
        goals = adventure(play).goals
        names = [goal.name for goal in goals]
        place = names.index(pick(self.goal, names, "goal"))
        marked = min(goals[place].depth, max(0, goals[place].marked + self.successes))
        goal = goals[place] = replace(goals[place], marked=marked)
        progress = f"{goal.marked} of {goal.depth}" + (
            ", and it is reached" if goal.reached else ""
        )
        play.write("mark", f"{play.who} marked {goal.name} at {progress}", label="Goal")


class PutAway(NarratorAction):
    """Remove a challenge card or a goal."""

    action: Literal["put_away"] = "put_away"
    name: Title

    def apply(self, play: Play) -> None:
        game = adventure(play)
        names = [*(card.name for card in game.challenges), *(goal.name for goal in game.goals)]
        name = pick(self.name, names, "card or goal")
        game.challenges = [card for card in game.challenges if card.name != name]
        game.goals = [goal for goal in game.goals if goal.name != name]
        play.write("put_away", f"{play.who} put away {name}", label="Card")


class CorrectHand(NarratorAction):
    """Set the tokens of an unspent hand. A corrected hand cannot be risked."""

    action: Literal["correct"] = "correct"
    draw: Serial
    holder: Serial
    hero: Serial | None = None
    successes: Annotated[int, Field(ge=0, le=5)]
    complications: Annotated[int, Field(ge=0, le=5)]

    def apply(self, play: Play) -> None:
        game, name = adventure(play), play.table.name(self.holder)
        hands = (held for held in game.held if (held.draw, held.holder) == (self.draw, self.holder))
        if (held := next((each for each in hands if self.hero in (None, each.hero)), None)) is None:
            raise Refusal(f"{name} holds no tokens from draw {self.draw}.")
        held.hand = None
        held.tokens = replace(
            held.tokens, successes=self.successes, complications=self.complications
        )
        play.enter(held.scene)
        now = tokens_text(self.successes, self.complications)
        sentence = f"{play.who} corrected what {name} has from draw {self.draw} to {now}"
        play.write("correct", sentence, label="Correction", of=self.draw)
        if not (self.successes or self.complications):
            game.held.remove(held)
            if held.decides:
                conclude(play, held, outcome=0)
