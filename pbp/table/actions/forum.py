"""Actions for scenes whose forum the host reads, where posts take turns and must show draws."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from pbp.messages import message
from pbp.table.action import Action, NarratorAction
from pbp.table.actions import facts
from pbp.table.fields import Link, Serial
from pbp.table.play import Play
from pbp.table.refusal import Refusal
from pbp.table.state import Table
from pbp.table.system import Owed, Shortcut

Serials = Annotated[list[Serial], Field(max_length=200)]
_KINDS = {"draw": message("draw"), "roll": message("roll")}


def owed(table: Table) -> Iterator[Owed]:
    for draw in table.unshown:
        kind = _KINDS.get(draw.kind, message("result"))
        text = message("show {kind} {serial} in a post", kind=kind, serial=draw.serial)
        waive = Shortcut(message("Need not be shown"), {"action": "waive", "of": draw.serial})
        yield Owed(draw.seat, "show", draw.serial, draw.scene, text, shortcuts=(waive,))


def dismiss(play: Play, seat: int) -> None:
    play.table.unshown = [draw for draw in play.table.unshown if draw.seat != seat]


class Watch(Action):
    """Say which scenes' topics the host can read just now."""

    action: Literal["watch"] = "watch"
    everywhere: bool = False
    scenes: Serials = []
    internal = any_time = True

    def apply(self, play: Play) -> None:
        table = play.table
        table.watched_everywhere, table.watched = self.everywhere, self.scenes
        table.unshown = [draw for draw in table.unshown if table.watches(draw.scene)]
        titles = tuple(scene.title for scene in table.scenes if scene.id in self.scenes)
        play.record(facts.Watching(self.everywhere, titles))


class SeePost(Action):
    """Record a post that the host has read, which takes a turn, or shows draws, or both."""

    action: Literal["seen"] = "seen"
    seat: Serial
    url: Link = ""
    takes_turn: bool = False
    shows: Serials = []
    # The draws that its commands made. It is the host that shows those.
    asked: Serials = []
    internal = any_time = True

    def apply(self, play: Play) -> None:
        turn = play.scene.running_turn if self.takes_turn else None
        if self.takes_turn and not (turn and turn.awaits(self.seat)):
            raise Refusal("No turn is waiting for {name}.", name=play.table.name(self.seat))
        shown = play.table.take_as_shown(self.shows)
        play.table.take_as_shown(self.asked)
        name = play.table.name(self.seat)
        play.record(facts.PostSeen(name, turn.number if turn else None, tuple(shown)))
        if turn:
            turn.by_post.append(self.seat)
            play.excuse(self.seat, play.scene)


class NotYet(Action):
    """Say that the post which the host saw was not the seat's turn yet."""

    action: Literal["not_yet"] = "not_yet"

    def apply(self, play: Play) -> None:
        scenes = play.table.scenes if play.scene_id is None else [play.scene]
        for scene in reversed(scenes):
            if scene.turn and play.seat in scene.turn.by_post:
                play.enter(scene.id)
                play.record(facts.TurnTakenBack(scene.turn.number))
                scene.turn.by_post.remove(play.seat)
                scene.turn.give_back(play.seat)
                return
        raise Refusal("No post of {name} has been taken for this turn.", name=play.name)


class Waive(NarratorAction):
    """Let a draw go without being shown in a post."""

    action: Literal["waive"] = "waive"
    of: Serial

    def apply(self, play: Play) -> None:
        if not (waived := play.table.take_as_shown([self.of])):
            raise Refusal("Nobody is asked to show entry {serial}.", serial=self.of)
        play.record(facts.ShowingWaived(self.of, waived[0].kind))
