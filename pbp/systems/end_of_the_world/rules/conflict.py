"""Starting and ending fights, which the book calls structured time, and setting ranges."""

from dataclasses import replace
from typing import Literal

from pbp.systems.end_of_the_world.rules import facts, lapsed_calls
from pbp.systems.end_of_the_world.rules.ranges import Band, Range
from pbp.systems.end_of_the_world.rules.rolling_pools import require_able
from pbp.systems.end_of_the_world.rules.state import Character, Gap, World, own, round_of, world
from pbp.table import NARRATOR, Action, NarratorAction, Play, Refusal, Scene, Table
from pbp.table.actions.turns import begin_turn
from pbp.table.fields import Label, OptionalLabel
from pbp.table.versions import OWED_CAN_BE_DONE, SCENES_APART

MOST_GAPS = 200


def begin_conflict(play: Play, *, players_first: bool, opening: tuple[int, ...] = ()) -> None:
    """Start a fight in the scene. `opening` are the standoff's rolls, if one chose who is first."""
    game, scene = world(play), play.scene
    open_scenes = {each.id for each in play.table.scenes}
    game.conflicts = sorted(open_scenes.intersection(game.conflicts) | {scene.id})
    sides = [play.table.cast(scene), [NARRATOR]]
    play.enter(scene.id)
    scene.turn = None
    game.began = {n: game.began[n] for n in game.conflicts if n in game.began}
    game.began[scene.id] = play.serial
    begin_turn(play, "sides", sides if players_first else sides[::-1])
    if turn := play.scene.turn:
        turn.opening = list(opening)


def coming_round(table: Table, scene: Scene) -> list[Character]:
    """List those who are out, and would be back in play if this scene's encounter ended."""
    game = table.game(World)
    return [
        each
        for each in game.characters.values()
        if each.health.standing == "out"
        and game.is_in(table, each, scene)
        and all(fight.id == scene.id for fight in game.fights_of(table, each))
    ]


def turns_stopped(play: Play) -> None:
    if play.scene.id in world(play).conflicts:
        _end_encounter(play, coming_round(play.table, play.scene))


def _end_encounter(play: Play, out: list[Character]) -> None:
    game, scene = world(play), play.scene
    if scene.id in game.conflicts:
        game.conflicts.remove(scene.id)
        game.began.pop(scene.id, None)
        scene.stop_turns(play.serial)
    for each in out:
        each.health = replace(each.health, standing="in")
        if play.version >= OWED_CAN_BE_DONE:
            lapsed_calls.excuse(game, each.id)
    play.record(facts.EncounterEnded(tuple(each.name(play.table) for each in out)))


class BeginConflict(NarratorAction):
    """Start structured time. Each turn of the scene is then a round."""

    action: Literal["conflict"] = "conflict"
    first: Literal["players", "foes"] = "players"

    def apply(self, play: Play) -> None:
        opening = _undecided_standoff(world(play), play.scene)
        begin_conflict(play, players_first=self.first == "players", opening=opening)


def _undecided_standoff(game: World, scene: Scene) -> tuple[int, ...]:
    """Find the rolls of a drawn standoff, if nothing has been rolled in the scene since."""
    since = game.began.get(scene.id, scene.stopped_at)
    last = next((each for each in reversed(game.traces) if each.scene == scene.id), None)
    if last and last.roll > since and last.opposed and last.opposed.standoff:
        return (*last.opposed.rolls, last.roll)
    return ()


class EndEncounter(NarratorAction):
    """End structured time. Those who clung to life come round."""

    action: Literal["end_encounter"] = "end_encounter"

    def apply(self, play: Play) -> None:
        game, table = world(play), play.table
        apart = play.version >= SCENES_APART
        if play.scene_id is None and apart:
            fights = [scene for scene in table.scenes if scene.id in game.conflicts]
            waiting = [scene for scene in table.scenes if coming_round(table, scene)]
            play.enter((fights or waiting or [play.scene])[-1].id)
        elif play.scene_id is None and game.conflicts:
            play.enter(game.conflicts[-1])
        scene = play.scene
        play.enter(scene.id)
        out = coming_round(table, scene)
        if not apart:
            cast = (each for each in game.characters.values() if scene.has(each.seat))
            out = [each for each in cast if each.health.standing == "out"]
        if not (out or scene.id in game.conflicts):
            raise Refusal("There is no encounter to end.")
        _end_encounter(play, out)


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
        if play.version >= SCENES_APART:
            chosen = table.scenes if play.scene_id is None else [play.scene]
            scenes = [scene for scene in chosen if game.is_in(table, one, scene)] or chosen
            side = [each for each in side if any(game.is_in(table, each, s) for s in scenes)]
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
            raise Refusal(
                "The narrator has not said how far away {name} is, "
                "as in /range {name} short from {mover}.",
                name=other,
                mover=mover.name(play.table),
            )
        if round_of(play) is not None and mover.moved_in == round_of(play):
            raise Refusal("{name} has moved this round already.", name=mover.name(play.table))
        gap.range, mover.moved_in = gap.range.moved(closer=not self.away), round_of(play)
        play.record(facts.Moved(mover.foe_name, other, self.away, gap.range))
