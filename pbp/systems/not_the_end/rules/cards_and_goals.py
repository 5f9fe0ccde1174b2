"""The narrator's moves for the setting, challenge cards and goals, and to correct a hand."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from hexsys import Challenge, Goal, Terms, depth
from pbp.messages import message
from pbp.systems.not_the_end.rules import facts
from pbp.systems.not_the_end.rules.fields import Danger, Difficulty
from pbp.systems.not_the_end.rules.goal_marks import unmarked_successes
from pbp.systems.not_the_end.rules.settling import conclude
from pbp.systems.not_the_end.rules.state import GoalMarks, adventure
from pbp.table import NarratorAction, Part, Play, Refusal
from pbp.table.fields import Count, Label, Serial, Title, Words
from pbp.table.names import pick
from pbp.table.versions import KNOWN_BY_IDENTITY, OWED_CAN_BE_DONE
from pbp.wording.cleaning import fold

MOST_CARDS = 30
MOST_EXCEPTIONS = 6

Prompts = Annotated[list[Title], Field(max_length=6)]


class SetSetting(NarratorAction):
    """Set the story's place and period, and how many misfortunes a sheet holds.

    A place or a period that is left out stays as it is, or with `whole` is emptied.
    """

    action: Literal["setting"] = "setting"
    place: Words = ""
    period: Words = ""
    misfortune_places: Annotated[int, Field(ge=1, le=9)] | None = None
    whole: bool = False

    def apply(self, play: Play) -> None:
        game = adventure(play)
        if self.whole:
            game.place = game.period = ""
        game.place, game.period = self.place or game.place, self.period or game.period
        game.misfortune_places = self.misfortune_places or game.misfortune_places
        play.record(facts.SettingSet(game.place, game.period, game.misfortune_places))


class ExceptionFields(Part):
    """The difficulty and danger of a challenge when it is faced in one particular way."""

    when: Label
    difficulty: Difficulty
    danger: Danger = 0


class WriteChallenge(NarratorAction):
    """Write a challenge card, or rewrite the one of that very name. Secrets belong in a note.

    With `new`, a name that is taken is refused.
    """

    action: Literal["challenge"] = "challenge"
    name: Label
    look: Words = ""
    difficulty: Difficulty = 3
    danger: Danger = 0
    exceptions: Annotated[list[ExceptionFields], Field(max_length=MOST_EXCEPTIONS)] = []
    misfortunes: Prompts = []
    complications: Prompts = []
    new: bool = False

    def apply(self, play: Play) -> None:
        game = adventure(play)
        others = [card for card in game.challenges if fold(card.name) != fold(self.name)]
        old = next((card for card in game.challenges if card not in others), None)
        if play.version >= KNOWN_BY_IDENTITY:
            self._require_own_names(old)
        if len(others) >= MOST_CARDS:
            raise Refusal(
                "At most {most} challenges are kept. Put one away first.", most=MOST_CARDS
            )
        card = Challenge(
            self.name,
            Terms(self.difficulty, self.danger),
            self.look,
            tuple(Terms(each.difficulty, each.danger, each.when) for each in self.exceptions),
            tuple(self.misfortunes),
            tuple(self.complications),
        )
        game.challenges = [*others, card]
        play.record(facts.ChallengeWritten(self.name, self.difficulty, self.danger, bool(old)))

    def _require_own_names(self, old: Challenge | None) -> None:
        if old and (self.new or old.name != self.name):
            raise Refusal(
                "There is a card called {name} already. Edit that one, or choose another name.",
                name=old.name,
            )
        if len({fold(each.when) for each in self.exceptions}) < len(self.exceptions):
            raise Refusal("Two exceptions have the same name. Each needs its own.")


class SetGoal(NarratorAction):
    """Announce a goal. Its depth is `base`, and 1 more for each of `deepening`."""

    action: Literal["goal"] = "goal"
    name: Title
    base: Count
    deepening: Annotated[list[Label], Field(max_length=5)] = []

    def apply(self, play: Play) -> None:
        game, goal = adventure(play), self.preview(play)
        others = [each for each in game.goals if fold(each.name) != fold(self.name)]
        if play.version >= KNOWN_BY_IDENTITY and len(others) < len(game.goals):
            raise Refusal(
                "There is a goal called {name} already. Put it away, or choose another name.",
                name=self.name,
            )
        if len(others) >= MOST_CARDS:
            raise Refusal("At most {most} goals are kept. Put one away first.", most=MOST_CARDS)
        game.goals = [*others, goal]
        game.marks[goal.name] = GoalMarks(play.serial)
        play.record(facts.GoalSet(goal))

    def preview(self, play: Play) -> Goal:
        return Goal(self.name, depth(self.base, self.deepening))


class Mark(NarratorAction):
    """Mark successes that count toward a goal. A negative number takes marks off.

    `draw` says which draw they came from. Left out, they are the newest not yet counted.
    """

    action: Literal["mark"] = "mark"
    goal: Title
    successes: Annotated[int, Field(ge=-20, le=20)] = 1
    draw: Serial | None = None

    def apply(self, play: Play) -> None:
        game = adventure(play)
        if self.draw is not None and not game.trace(self.draw):
            raise Refusal("Entry {serial} is not a recent draw, or is struck.", serial=self.draw)
        goals = game.goals
        names = [goal.name for goal in goals]
        place = names.index(pick(self.goal, names, message("goal")))
        marked = min(goals[place].depth, max(0, goals[place].marked + self.successes))
        marks, more = game.marks[names[place]], max(0, marked - goals[place].marked)
        draws = [self.draw] * more if self.draw else unmarked_successes(game, marks)[:more]
        marks.draws = [*marks.draws, *[None] * (more - len(draws)), *draws[::-1]][:marked]
        goals[place] = replace(goals[place], marked=marked)
        play.record(facts.GoalMarked(goals[place], tuple(sorted(set(draws)))))


class PutAway(NarratorAction):
    """Remove a challenge card or a goal. `kind` says which, where both have the name."""

    action: Literal["put_away"] = "put_away"
    name: Title
    kind: Literal["card", "goal"] | None = None

    def apply(self, play: Play) -> None:
        game = adventure(play)
        cards = [card.name for card in game.challenges if self.kind != "goal"]
        goals = [goal.name for goal in game.goals if self.kind != "card"]
        name = pick(self.name, [*cards, *goals], message("card or goal"))
        if play.version >= KNOWN_BY_IDENTITY and name in cards and name in goals:
            raise Refusal("{name} is both a card and a goal. Say which kind.", name=name)
        if name in cards:
            game.challenges = [card for card in game.challenges if card.name != name]
        if name in goals:
            game.goals = [goal for goal in game.goals if goal.name != name]
            del game.marks[name]
        play.record(facts.CardPutAway(name, name in goals))


class CorrectHand(NarratorAction):
    """Set the tokens of an unspent hand. A corrected hand cannot be risked."""

    action: Literal["correct"] = "correct"
    draw: Serial
    holder: Serial
    hero: Serial | None = None
    extra: bool | None = None
    successes: Annotated[int, Field(ge=0, le=5)]
    complications: Annotated[int, Field(ge=0, le=5)]

    def apply(self, play: Play) -> None:
        game, name = adventure(play), play.table.name(self.holder)
        hands = [held for held in game.held if (held.draw, held.holder) == (self.draw, self.holder)]
        hands = [held for held in hands if self.extra in (None, not held.decides)]
        if play.version >= OWED_CAN_BE_DONE:
            hands.sort(key=lambda held: not held.decides)
        if (held := next((each for each in hands if self.hero in (None, each.hero)), None)) is None:
            raise Refusal("{name} holds no tokens from draw {draw}.", name=name, draw=self.draw)
        held.hand, before = None, (held.tokens.successes, held.tokens.complications)
        held.tokens = replace(
            held.tokens, successes=self.successes, complications=self.complications
        )
        play.enter(held.scene)
        play.record(
            facts.HandCorrected(self.draw, name, self.successes, self.complications, before)
        )
        if not (self.successes or self.complications):
            game.held.remove(held)
            if held.decides:
                conclude(play, held, outcome=0)
