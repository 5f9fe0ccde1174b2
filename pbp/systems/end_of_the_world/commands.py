"""Reading the slash commands of The End of the World into actions."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from pbp.messages import message
from pbp.systems.end_of_the_world.rules.ranges import BANDS
from pbp.systems.end_of_the_world.rules.sheet import CATEGORIES, english_names
from pbp.systems.end_of_the_world.rules.state import World
from pbp.table import NARRATOR, Command, Table
from pbp.table.commands import arguments
from pbp.table.commands.arguments import NUMBER, Arguments
from pbp.table.commands.shared import bare, final
from pbp.table.names import matches, pick

Fields = dict[str, Any]
Reader = Callable[[str, Table, int], Fields]
_CATEGORY = "|".join(CATEGORIES)


def _tested(args: Arguments, table: Table) -> Fields:
    own = table.game(World).names
    names = "|".join(map(re.escape, [*own, *english_names(own), "offensive", "defensive"]))
    category = args.take(_CATEGORY)
    return {"category": category and category.lower(), "characteristic": args.take(names)}


def _ticks(args: Arguments) -> Fields:
    """Take the words that any kind of roll may have, and leave the rest in `args`."""
    ticks: Fields = {"goal": args.goal(), "push": args.flag("push(?:ing|ed)?")}
    ticks["awkward_range"] = args.flag("awkward")
    words = {"positive": "green|positive", "negative": "purple|negative|difficulty"}
    for field in ("positive", "negative", "favourable", "unfavourable", "damage", "value"):
        if (number := args.number(words.get(field, field))) is not None:
            ticks[field] = number
    ticks["assistants"] = arguments.parts(args.tail("helped by"))
    ticks["carried"] = arguments.parts(args.tail("with|using"))
    return ticks


def _sorted(ticks: Fields, table: Table, seat: int) -> Fields:
    """Sort the things named after “with” into features, equipment and a weapon, by the sheet."""
    game = table.game(World)
    foe = ticks.get("character")
    sheet = (game.called(table, foe) if foe else game.peek(seat)).sheet
    kinds = {
        **{each.name: "features" for each in sheet.features},
        **{each.name: "equipment" for each in sheet.equipment},
        **{each.name: "weapon" for each in sheet.weapons},
    }
    for typed in ticks.pop("carried"):
        name = pick(typed, kinds, message("feature, equipment or weapon"))
        kind = kinds[name]
        ticks[kind] = name if kind == "weapon" else [*ticks.get(kind, []), name]
    return ticks


def _roll(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    roll = {"action": "roll", "call": args.number("(?:on )?call")} | _ticks(args)
    roll["target"] = args.tail("at|against")
    roll |= _tested(args, table)
    if seat == NARRATOR:
        return _sorted(roll | {"character": args.rest}, table, seat)
    if value := args.take("[0-9]"):
        roll["value"] = value
    args.finish(message("/roll Logic with Toolkit difficulty 2 to slice the door"))
    return _sorted(roll, table, seat)


def _attack(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    roll = {"action": "roll"} | _ticks(args) | _tested(args, table)
    roll["character"] = args.tail("by")
    return _sorted(roll | {"target": args.rest or "?"}, table, seat)


def _cling(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    cling = {"action": "cling"} | _ticks(args)
    return _sorted(cling | {"character": args.rest}, table, seat)


def _heal(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    heal = {"action": "heal"} | _ticks(args)
    heal["character"] = args.tail("of") if seat == NARRATOR else ""
    return _sorted(heal | {"trauma": args.rest}, table, seat)


def _trauma(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    category, confirm = args.take(_CATEGORY) or "", args.flag("confirm")
    return {
        "action": "trauma",
        "category": category.lower(),
        "confirm": confirm,
        "name": args.rest,
    }


def _move(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    away = args.tail("away from|from")
    to = away or args.tail("towards?|to")
    return {"action": "move", "to": to, "away": bool(away), "character": args.rest}


def _call(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    call = {"action": "call", "goal": args.goal(), "difficulty": args.number("difficulty") or 0}
    if args.flag("(?:in |as a )?reaction"):
        call["reaction"] = True
    elif args.flag("as (?:a|the|their|her|his) turn"):
        call["reaction"] = False
    call |= {"target": args.tail("at|against")} | _tested(args, table)
    return call | {"seats": arguments.seats(args.rest, table)}


def _opposed(words: str, table: Table, seat: int, *, standoff: bool = False) -> Fields:
    args = Arguments(words)
    opposed = {"action": "opposed", "standoff": standoff, "goal": args.goal()}
    opposed |= {"difficulty": args.number("difficulty") or 0} | _tested(args, table)
    return opposed | {"characters": arguments.parts(args.rest.replace(" against ", ","))}


def _numbered(action: str) -> Reader:
    def read(words: str, table: Table, seat: int) -> Fields:
        return {"action": action, "call": arguments.number(words) if words.strip(" .") else None}

    return read


def _foe_sheet(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    value = args.number("value")
    sheet = {"action": "sheet", "new": True, "character": args.rest}
    return sheet | {"characteristics": value and [value] * 6}


def _range(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    to, band = args.tail("from"), args.take("|".join(BANDS)) or ""
    return {"action": "range", "to": to, "band": band.lower(), "character": args.rest}


def _harm(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    harm = {"action": "harm", "stress": args.number("for")}
    category = args.take(_CATEGORY) or "physical"
    return harm | {"category": category.lower(), "character": args.rest}


def _time(words: str, table: Table, seat: int) -> Fields:
    args = Arguments(words)
    count = arguments.number(args.take(NUMBER) or "1")
    unit = pick(args.rest or "days", ["days", "weeks", "months"], message("unit of time"))
    return {"action": "time", "days": count * {"days": 1, "weeks": 7, "months": 30}[unit]}


def _conflict(words: str, table: Table, seat: int) -> Fields:
    first = matches(words.lower().removesuffix(" first") or "players", ["players", "foes"])
    return {"action": "conflict", "first": first[0] if first else words}


def _named(action: str, field: str) -> Reader:
    return lambda words, table, seat: {"action": action, field: words.strip(" .")}


COMMANDS = (
    Command(
        "roll",
        message("/roll Logic with Toolkit difficulty 2 to slice the door"),
        message("answer a call, or test; add push, green 3, value 3, or helped by Bo"),
        _roll,
    ),
    Command(
        "attack",
        message("/attack Guards with Blaster"),
        message("attack; the narrator adds by Guards"),
        _attack,
    ),
    Command("move", message("/move toward Guards"), message("or away from Guards"), _move),
    Command("cling", message("/cling"), message("cling to life"), _cling),
    Command(
        "succumb",
        message("/succumb"),
        message("die without the test"),
        _named("succumb", "character"),
        is_final=True,
    ),
    Command(
        "trauma",
        message("/trauma physical Cracked ribs"),
        message("turn stress into a trauma"),
        _trauma,
    ),
    Command(
        "treat",
        message("/treat Cracked ribs"),
        message("begin a treatment"),
        _named("treat", "trauma"),
    ),
    Command(
        "heal", message("/heal Cracked ribs"), message("test at the end of a treatment"), _heal
    ),
    Command(
        "call",
        message("/call Ada Logic difficulty 2 to slice the door"),
        message("call a test; in a round, add in reaction or as a turn"),
        _call,
        True,
    ),
    Command(
        "opposed",
        message("/opposed Ada, Guards Charisma"),
        message("call an opposed test"),
        _opposed,
        True,
    ),
    Command(
        "standoff",
        message("/standoff Ada, Guards"),
        message("roll for who goes first"),
        lambda *given: _opposed(*given, standoff=True),
        True,
    ),
    Command(
        "go",
        message("/go 7"),
        message("roll or reroll an opposed test now"),
        _numbered("roll_opposed"),
        True,
    ),
    Command(
        "stand", message("/stand 7"), message("let a draw stand"), _numbered("let_stand"), True
    ),
    Command(
        "conflict",
        message("/conflict foes first"),
        message("start structured time"),
        _conflict,
        True,
    ),
    final(
        bare(message("/peace"), message("end the encounter"), "end_encounter", narrators_only=True)
    ),
    Command(
        "foe",
        message("/foe Guards value 3"),
        message("add a character of your own"),
        _foe_sheet,
        True,
    ),
    Command(
        "range", message("/range Guards medium from Ada"), message("set a range"), _range, True
    ),
    Command(
        "harm",
        message("/harm Ada for 3 mental"),
        message("deal stress from the story"),
        _harm,
        True,
    ),
    Command("time", message("/time 2 weeks"), message("move the story's clock"), _time, True),
)


def typed_names(table: Table, seat: int) -> Iterator[str]:
    """List the names of characters and their things that this seat's commands may mention."""
    game = table.game(World)
    for character in (game.peek(seat), *game.foes):
        sheet = character.sheet
        yield character.name(table)
        for things in (sheet.features, sheet.equipment, sheet.weapons, character.health.traumas):
            yield from (each.name for each in things)
