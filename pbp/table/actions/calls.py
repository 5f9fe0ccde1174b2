"""Making, answering and withdrawing calls, the narrator's requests for a draw, in any game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from pbp.messages import message, one_of
from pbp.table.action import NarratorAction
from pbp.table.actions import facts
from pbp.table.fields import Serial
from pbp.table.play import Play
from pbp.table.refusal import Refusal
from pbp.table.state import Scene, Table
from pbp.table.system import Shortcut
from pbp.table.versions import OWED_CAN_BE_DONE, SCENES_APART
from pbp.wording.cleaning import fold

MOST_OPEN = 100


@dataclass(kw_only=True)
class Call:
    serial: int
    seat: int
    scene: int
    goal: str


AnyCall = TypeVar("AnyCall", bound=Call)


def shared_scene(table: Table, seats: Sequence[int]) -> Scene | None:
    """Find a scene that has all these seats, if there is one."""
    scenes = [*map(table.scene_of, seats), *reversed(table.scenes)] if seats else []
    return next((scene for scene in scenes if all(map(scene.has, seats))), None)


def called_seats(play: Play, seat: int | None, seats: Sequence[int], open_now: int) -> list[int]:
    """Work out whom a call is for: those named, or else all of the scene's cast in play."""
    table = play.table
    named = list(dict.fromkeys([*seats] if seat is None else [seat, *seats]))
    for number in named:
        table.player(number)
    if play.scene_id is None:
        if len(named) == 1:
            play.enter(table.scene_of(named[0]).id)
        elif play.version >= SCENES_APART and (scene := shared_scene(table, named)):
            play.enter(scene.id)
    chosen = named or table.cast(play.scene)
    if not chosen:
        raise Refusal("There is nobody to call yet. Add a player first.")
    if play.version >= OWED_CAN_BE_DONE:
        for number in named:
            if any(system.is_dead(table, number) for system in play.systems):
                raise Refusal("{name} is dead.", name=table.name(number))
        chosen = named or [
            each for each in chosen if not any(s.sits_out(table, each) for s in play.systems)
        ]
        if not chosen:
            raise Refusal("Nobody in {scene} is in play just now.", scene=play.scene.title)
    require_room(open_now + len(chosen))
    return chosen


def require_room(calls: int) -> None:
    if calls > MOST_OPEN:
        raise Refusal("At most {most} calls can be open. Withdraw some first.", most=MOST_OPEN)


def answered(play: Play, calls: Sequence[AnyCall], serial: int | None) -> AnyCall:
    """Find the call that the seat answers: the one of that serial, or else its only one."""
    own = [call for call in calls if call.seat == play.seat and serial in (None, call.serial)]
    if not own and serial is None:
        raise Refusal(
            "No test is called for {name}. Give the difficulty to set your own.", name=play.name
        )
    if not own:
        raise Refusal(
            "Call {call} is not open for {name}. It may have been answered.",
            call=serial,
            name=play.name,
        )
    if len(own) > 1:
        numbers = one_of(str(call.serial) for call in own)
        raise Refusal(
            "{name} has several calls open. Say which: call {numbers}.",
            name=play.name,
            numbers=numbers,
        )
    play.enter(own[0].scene)
    return own[0]


def require_same_goal(call: Call, goal: object) -> None:
    """Refuse a draw that names no call, if its goal shares no word with the open call's."""
    ours, theirs = (set(re.findall(r"\w{4,}", fold(str(each or "")))) for each in (goal, call.goal))
    if ours and theirs and not ours & theirs:
        raise not_meant(call)


def not_meant(call: Call) -> Refusal:
    return Refusal(
        "This would answer call {call}, which is for something else: “{goal}”. "
        "If that is what you mean, add: call {call}. Otherwise answer the call first.",
        call=call.serial,
        goal=call.goal,
    )


def drop(calls: list[AnyCall], serial: int, seat: int) -> bool:
    """Take a seat's call off the list, and say whether it was there."""
    found = [call for call in calls if (call.serial, call.seat) == (serial, seat)]
    for call in found:
        calls.remove(call)
    return bool(found)


def withdrawal(serial: int, seat: int) -> Shortcut:
    return Shortcut(message("Withdraw"), {"action": "withdraw", "call": serial, "seat": seat})


class Withdraw(NarratorAction):
    """Take back a call, from one seat or from all who have not answered."""

    action: Literal["withdraw"] = "withdraw"
    call: Serial
    seat: Serial | None = None

    def apply(self, play: Play) -> None:
        seats = play.table.seats if self.seat is None else [play.table.seat(self.seat)]
        names = [
            seat.name
            for seat in seats
            if any(system.withdraw(play, self.call, seat.number) for system in play.systems)
        ]
        if not names:
            raise Refusal("Call {call} is not open.", call=self.call)
        play.record(facts.Withdrew(self.call, tuple(names)))
