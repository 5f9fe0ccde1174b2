"""Structured time, and the range between characters."""

from dataclasses import replace
from typing import Literal

from pbp.systems.end_of_the_world.ranges import Band, Range
from pbp.systems.end_of_the_world.state import Gap, own, round_of, subject, world
from pbp.systems.end_of_the_world.throw import require_able
from pbp.table import NARRATOR, Action, NarratorAction, Play, Refusal
from pbp.table.actions.turns import begin_turn
from pbp.table.fields import Label, OptionalLabel
from pbp.table.wording import listed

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
        back = f"; back in play, {listed(each.name(play.table) for each in out)}" if out else ""
        play.write("encounter", f"{play.who} ended the encounter{back}")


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
        names = listed(other.name(table) for other in others)
        play.write("range", f"{play.who} put {one.name(table)} at {self.band} range from {names}")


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
            raise Refusal(f"The narrator has not said how far away {other} is.")
        if round_of(play) is not None and mover.moved_in == round_of(play):
            raise Refusal(f"{mover.name(play.table)} has moved this round already.")
        gap.range, mover.moved_in = gap.range.moved(closer=not self.away), round_of(play)
        way = "away from" if self.away else "toward"
        play.write("move", f"{subject(play, mover)} moved {way} {other}, now {gap.range}")
