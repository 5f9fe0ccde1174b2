"""Taking things back: a struck roll, a withdrawn call, a seat that leaves."""

from pbp.systems.end_of_the_world.state import FIRST_FOE, world
from pbp.systems.end_of_the_world.throw import set_health
from pbp.table import Play, Refusal
from pbp.table.actions import calls


def strike(play: Play, serial: int) -> None:
    game = world(play)
    trace = next(trace for trace in game.traces if trace.roll == serial)
    attempts = trace.opposed.attempts if trace.opposed else []
    involved = [
        *(number for number, _, _ in trace.changes),
        *(call.target for call in trace.calls),
        *(number for attempt in attempts for number in (attempt.character, attempt.target)),
    ]
    if any(n is not None and n > FIRST_FOE and n not in game.characters for n in involved):
        raise Refusal("A character in that roll has since left the story, so it cannot be undone.")
    for later in game.traces:
        same = later.opposed and trace.opposed and later.opposed.serial == trace.opposed.serial
        if same and later.roll > serial:
            raise Refusal("Roll {roll} is its reroll. Strike that one first.", roll=later.roll)
    for number, before, after in reversed(trace.changes):
        character = game.character(number)
        if character.health != after:
            raise Refusal(
                "The stress or traumas of {name} have changed since, "
                "so this cannot be undone. Strike the later roll first, or correct the sheet.",
                name=character.name(play.table),
            )
        set_health(play, character, before)
    for number in trace.tested:
        game.peek(number).tested_in = None
    game.traces.remove(trace)
    game.calls += [call for call in trace.calls if not play.table.seat(call.seat).left]
    if trace.opposed:
        others = [each for each in game.opposed if each.serial != trace.opposed.serial]
        game.opposed = [*others, trace.opposed]


def withdraw(play: Play, serial: int, seat: int) -> bool:
    return calls.drop(world(play).calls, serial, seat)


def dismiss(play: Play, seat: int) -> None:
    game = world(play)
    game.calls = [call for call in game.calls if call.seat != seat]
