"""Undoing a struck roll, withdrawing a call, and clearing up after a seat that leaves."""

from pbp.systems.end_of_the_world.rules import lapsed_calls
from pbp.systems.end_of_the_world.rules.rolling_pools import set_health
from pbp.systems.end_of_the_world.rules.state import FIRST_FOE, Interrupted, Trace, World, world
from pbp.table import Play, Refusal
from pbp.table.actions import calls
from pbp.table.actions.turns import present
from pbp.table.versions import OWED_CAN_BE_DONE, STRIKE_UNDOES_ALL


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
    undoes_all = play.version >= STRIKE_UNDOES_ALL
    for character in map(game.peek, trace.tested):
        # A test in a later round than the struck one's still counts.
        if not (undoes_all and (character.tested_in or 0) > serial):
            character.tested_in = None
    if undoes_all and trace.interrupted:
        _undo_fight(play, trace, trace.interrupted)
    if undoes_all and trace.opposed:
        unfixed = {call.seat for call in trace.unfixed}
        trace.opposed.attempts = [each for each in attempts if each.character not in unfixed]
        trace.calls += trace.unfixed
    game.traces.remove(trace)
    game.calls += [call for call in trace.calls if not play.table.seat(call.seat).left]
    if trace.opposed:
        others = [each for each in game.opposed if each.serial != trace.opposed.serial]
        game.opposed = [*others, trace.opposed]
    if undoes_all:
        _send_back(game, trace)
        _forget_the_departed(play)


def _forget_the_departed(play: Play) -> None:
    for seat in play.table.seats:
        if seat.left:
            lapsed_calls.forget(world(play), seat.number)


def _send_back(game: World, struck: Trace) -> None:
    """Return a struck roll's foes to their earlier scenes, unless a later roll involves them."""
    for number, scene in struck.foes_from.items():
        later = [each for each in game.traces if each.roll > struck.roll]
        if next_roll := next((each for each in later if number in each.foes_from), None):
            next_roll.foes_from[number] = scene
        elif number in game.characters:
            game.characters[number].scene = scene


def _undo_fight(play: Play, standoff: Trace, before: Interrupted) -> None:
    """End the fight that a struck standoff began, and restore the turn that it interrupted."""
    game, table = world(play), play.table
    scene = next((each for each in table.scenes if each.id == before.scene), None)
    if scene is None or game.began.get(scene.id) != standoff.roll + 1:
        return
    for later in reversed(game.traces):
        if later.roll > standoff.roll and later.scene == scene.id and later.tested:
            raise Refusal(
                "Roll {roll} was made in the fight that it began. Strike that one first.",
                roll=later.roll,
            )
    if before.fight is None:
        game.conflicts.remove(scene.id)
        del game.began[scene.id]
    else:
        game.began[scene.id] = before.fight
    scene.turn = before.turn
    for seat in [seat for group in (scene.turn.waiting if scene.turn else []) for seat in group]:
        if not (scene.has(seat) and present(table, play.systems, [[seat]], play.time)):
            play.leave_out(seat, scene)


def withdraw(play: Play, serial: int, seat: int) -> bool:
    return calls.drop(world(play).calls, serial, seat)


def dismiss(play: Play, seat: int) -> None:
    game = world(play)
    game.calls = [call for call in game.calls if call.seat != seat]
    if play.version >= OWED_CAN_BE_DONE:
        lapsed_calls.forget(game, seat)
