"""Structured time, and the range between characters."""

from dataclasses import replace
from typing import Literal

from pbp.systems.end_of_the_world import facts
from pbp.systems.end_of_the_world.ranges import Band, Range
from pbp.systems.end_of_the_world.state import Gap, own, round_of, world
from pbp.systems.end_of_the_world.throw import require_able
from pbp.table import NARRATOR, Action, NarratorAction, Play, Refusal
from pbp.table.actions.turns import begin_turn
from pbp.table.fields import Label, OptionalLabel

MOST_GAPS = 200


def begin_conflict(play: Play, *, players_first: bool) -> None:
    game, scene = world(play), play.scene
    open_scenes = {each.id for each in play.table.scenes}
    game.conflicts = sorted(open_scenes.intersection(game.conflicts) | {scene.id})
    sides = [play.table.cast(scene), [NARRATOR]]
    play.enter(scene.id)
    scene.turn = None
    begin_turn(play, "sides", sides if players_first else sides[::-1])


class BeginConflict(NarratorAction):
    """Start structured time. Each turn of the scene is then a round."""

    action: Literal["conflict"] = "conflict"
    first: Literal["players", "foes"] = "players"

    def apply(self, play: Play) -> None:
        begin_conflict(play, players_first=self.first == "players")


class EndEncounter(NarratorAction):
    """End structured time. Those who clung to life come round."""

    action: Literal["end_encounter"] = "end_encounter"

    def apply(self, play: Play) -> None:
        game = world(play)
        if game.conflicts and play.scene_id is None:
            play.enter(game.conflicts[-1])
        scene = play.scene
        play.enter(scene.id)
        out = [
            each
            for each in game.characters.values()
            if each.health.standing == "out" and scene.has(each.seat)
        ]
        if scene.id in game.conflicts:
            game.conflicts.remove(scene.id)
            scene.turn = None
        elif not out:
            raise Refusal("There is no encounter to end.")
        for each in out:
            each.health = replace(each.health, standing="in")
        play.record(facts.EncounterEnded(tuple(each.name(play.table) for each in out)))


class SetRange(NarratorAction):
    """Say how far apart two characters are. With no `to`, it holds for the whole other side."""

    action: Literal["range"] = "range"
    character: Label
    to: OptionalLabel = ""
    band: Band

    def apply(self, play: Play) -> None:
        game, table = world(play), play.table
        one = game.called(table, self.character)
        side = [each for each in game.everyone(table) if bool(each.foe_name) != bool(one.foe_name)]
        others = [game.called(table, self.to)] if self.to else side
        if not others or one in others:
            raise Refusal("A range is between two different characters.")
        for other in others:
            if old := game.gap(one.id, other.id):
                game.gaps.remove(old)
            game.gaps = [*game.gaps, Gap((one.id, other.id), Range(self.band))][-MOST_GAPS:]
        names = tuple(other.name(table) for other in others)
        play.record(facts.RangeSet(one.name(table), self.band, names))


class MoveRange(Action):
    """Spend a turn's movement on closing with another character, or on getting away."""

    action: Literal["move"] = "move"
    character: OptionalLabel = ""
    to: Label
    away: bool = False

    def apply(self, play: Play) -> None:
        game, mover = world(play), own(play, self.character)
        require_able(play, mover)
        target = game.called(play.table, self.to)
        other = target.name(play.table)
        if (gap := game.gap(mover.id, target.id)) is None:
            raise Refusal("The narrator has not said how far away {name} is.", name=other)
        if round_of(play) is not None and mover.moved_in == round_of(play):
            raise Refusal("{name} has moved this round already.", name=mover.name(play.table))
        gap.range, mover.moved_in = gap.range.moved(closer=not self.away), round_of(play)
        play.record(facts.Moved(mover.foe_name, other, self.away, gap.range))
