"""The actions that open, change and close scenes. Each scene has its own cast, turn and pace."""

from typing import Annotated, Literal

from pydantic import Field

from pbp.table.action import NarratorAction
from pbp.table.actions import facts
from pbp.table.actions.seats import MOST_SEATS
from pbp.table.fields import Serial, Title
from pbp.table.play import Play
from pbp.table.refusal import Refusal
from pbp.table.state import NARRATOR, Scene, Table
from pbp.table.versions import OWED_CAN_BE_DONE

MOST_SCENES = 12

Seats = Annotated[list[Serial], Field(max_length=MOST_SEATS)]
Hours = Annotated[int, Field(ge=0, le=24 * 60)]


def _described(table: Table, scene: Scene, *, is_new: bool) -> facts.SceneSet:
    cast = tuple(map(table.name, scene.cast))
    return facts.SceneSet(scene.title, cast, scene.pace_hours, scene.weekends_off, is_new)


def _cast(table: Table, seats: list[int]) -> list[int]:
    return sorted({table.player(seat).number for seat in seats})


class OpenScene(NarratorAction):
    """Open a scene beside the others. With no cast, everyone is in it."""

    action: Literal["scene"] = "scene"
    title: Title
    cast: Seats = []
    pace_hours: Hours | None = None
    weekends_off: bool | None = None

    def apply(self, play: Play) -> None:
        table, last = play.table, play.table.scenes[-1]
        if len(table.scenes) >= MOST_SCENES:
            raise Refusal("At most {most} scenes can be open. Close one first.", most=MOST_SCENES)
        table.scenes_opened += 1
        scene = Scene(
            table.scenes_opened,
            self.title,
            _cast(table, self.cast),
            last.pace_hours if self.pace_hours is None else self.pace_hours,
            last.weekends_off if self.weekends_off is None else self.weekends_off,
        )
        table.scenes.append(scene)
        play.enter(scene.id)
        play.record(_described(table, scene, is_new=True))


class SetScene(NarratorAction):
    """Change a scene's title, cast or pace. What is left out stays."""

    action: Literal["set_scene"] = "set_scene"
    title: Title | None = None
    cast: Seats | None = None
    pace_hours: Hours | None = None
    weekends_off: bool | None = None

    def apply(self, play: Play) -> None:
        scene = play.scene
        scene.title = self.title or scene.title
        if self.cast is not None:
            scene.cast = _cast(play.table, self.cast)
        if self.pace_hours is not None:
            scene.pace_hours = self.pace_hours
        if self.weekends_off is not None:
            scene.weekends_off = self.weekends_off
        play.record(_described(play.table, scene, is_new=False))
        for seat in play.table.seats:
            if not scene.has(seat.number):
                play.leave_out(seat.number, scene)


class CloseScene(NarratorAction):
    """Close a scene. Calls and hands from it stay owed."""

    action: Literal["close_scene"] = "close_scene"

    def apply(self, play: Play) -> None:
        scene = play.table.scene(play.scene_id or play.table.scene_of(NARRATOR).id)
        if len(play.table.scenes) == 1:
            raise Refusal("Open the next scene before closing the last one.")
        play.record(facts.SceneClosed(scene.title))
        for system in play.systems if play.version >= OWED_CAN_BE_DONE else ():
            play.enter(scene.id)
            system.turns_stopped(play)
        play.table.scenes.remove(scene)
