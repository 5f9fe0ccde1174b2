"""Who must do what."""

from collections.abc import Iterator

from pbp.systems.end_of_the_world.sheet import slot
from pbp.systems.end_of_the_world.state import Character, Opposed, TestCall, World
from pbp.table import NARRATOR, Owed, Shortcut, Table
from pbp.table.actions.calls import withdrawal
from pbp.table.wording import purpose


def owed(table: Table) -> Iterator[Owed]:
    game = table.game(World)
    for character in game.everyone(table):
        yield from _health(table, game, character)
    yield from (_answer(game, call) for call in game.calls)
    for opposed in game.opposed:
        if not any(call.serial == opposed.serial for call in game.calls):
            yield _decide(opposed)


def _health(table: Table, game: World, character: Character) -> Iterator[Owed]:
    seat, health, foe = character.seat, character.health, character.foe_name
    scene, whose = table.scene_of(seat).id, f" for {foe}" if foe else ""
    prefix = f" {foe}" if foe else ""
    if health.full:
        text = f"cling to life{whose}, with a full {health.full[0]} track"
        cling = (Shortcut("Roll", {"action": "cling", "character": foe}),)
        hints = (f"/cling{prefix}", f"/succumb{prefix}")
        yield Owed(seat, "cling", character.since, scene, text, hints, cling, str(character.id))
    elif health.standing == "in":
        for trauma in health.traumas:
            if trauma.ready_on is not None and trauma.ready_on <= game.day:
                text = f"test the treatment of {trauma.name}{whose}"
                heal = (
                    Shortcut("Roll", {"action": "heal", "character": foe, "trauma": trauma.name}),
                )
                about = f"{character.id}.{trauma.name}"
                hint = f"/heal {trauma.name}" + (f" of {foe}" if foe else "")
                yield Owed(seat, "heal", character.since, scene, text, (hint,), heal, about)


def _answer(game: World, call: TestCall) -> Owed:
    place = slot(call.category, defensive=call.defensive)
    name = f"{call.category} {call.value}" if call.value else game.names[place]
    kind = "an opposed test" if call.opposed else "a test"
    text = f"roll {kind} of {name} at difficulty {call.difficulty}{purpose(call.goal)}"
    plainly = Shortcut("Roll a plain pool", {"action": "roll", "call": call.serial})
    known = call.value or game.peek(call.seat).sheet.characteristics[place]
    hint = f"/roll call {call.serial}" + ("" if known else " value 3")
    shortcuts = (plainly, withdrawal(call.serial, call.seat))
    return Owed(call.seat, "test", call.serial, call.scene, text, (hint,), shortcuts)


def _decide(opposed: Opposed) -> Owed:
    serial = opposed.serial
    verb = "reroll" if opposed.drawn_at else "roll"
    text = f"{verb} the opposed test of call {serial}, or let it go"
    hints = (f"/go {serial}", f"/stand {serial}")
    ref = opposed.drawn_at or serial
    return Owed(NARRATOR, "opposed", ref, opposed.scene, text, hints, about=str(serial))
