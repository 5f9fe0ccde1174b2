"""The actions that put a condition on a character and take it off, and its ending by itself."""

from typing import Annotated, Literal

from pydantic import Field

from pbp.messages import message
from pbp.systems.dice.rules import characters, order
from pbp.systems.dice.rules.fight_facts import ConditionsEnded, Ended, Marked
from pbp.systems.dice.rules.state import Character
from pbp.table import Action, Play, Refusal
from pbp.table.fields import Label, OptionalLabel
from pbp.table.names import pick

MOST_CONDITIONS, _MOST_MARKED = 12, 20


class OnCharacters(Action):
    """The base of actions about a condition of a `character` and any `others`, or one's own."""

    character: OptionalLabel = ""
    others: Annotated[list[Label], Field(max_length=_MOST_MARKED)] = []
    condition: Label

    def _whose(self, play: Play) -> list[Character]:
        names = self.character, *self.others
        found = (characters.named_or_own(play.table, name, play.seat) for name in names)
        return list({each.id: characters.stored(play.table, each) for each in found}.values())


class Mark(OnCharacters):
    """Put a condition on a `character` and any `others`, or one's own, for `rounds` or for good."""

    action: Literal["mark"] = "mark"
    rounds: Annotated[int, Field(ge=0, le=999)] = 0

    def apply(self, play: Play) -> None:
        for each in self._whose(play):
            self._mark(play, each)
        order.keep_up(play)

    def _mark(self, play: Play, marked: Character) -> None:
        table = play.table
        name = characters.key_in(marked.conditions, self.condition) or self.condition
        marked.conditions[name] = self.rounds
        if len(marked.conditions) > MOST_CONDITIONS:
            raise Refusal("A character has at most {most} conditions.", most=MOST_CONDITIONS)
        scenes = (each for each in table.scenes if marked in characters.everyone(table, each))
        is_late = any(not s.running_turn or marked.id in order.have_gone(table, s) for s in scenes)
        marked.fresh = [each for each in marked.fresh if each != name] + [name] * is_late
        play.record(Marked(characters.name_of(table, marked), name, self.rounds))


class Unmark(OnCharacters):
    """Take a condition off a `character` and any `others`, or off one's own."""

    action: Literal["unmark"] = "unmark"

    def apply(self, play: Play) -> None:
        for each in self._whose(play):
            del each.conditions[name := pick(self.condition, each.conditions, message("condition"))]
            play.record(Marked(characters.name_of(play.table, each), name, 0, is_on=False))
        order.keep_up(play)


def count_a_round(play: Play) -> None:
    """As a turn begins, end each condition that has lasted its number of the character's goes."""
    ended = []
    for each in characters.everyone(play.table, play.scene):
        for name, rounds in list(each.conditions.items()):
            if rounds == 1 and name not in each.fresh:
                del each.conditions[name]
                ended.append(Ended(characters.name_of(play.table, each), name))
            elif rounds and name not in each.fresh:
                each.conditions[name] -= 1
        each.fresh = []
    if ended:
        play.record(ConditionsEnded(tuple(ended)))
        order.keep_up(play)
