"""The slash commands of plain dice."""

import re
from typing import Any

from pbp.messages import message
from pbp.systems.dice.rules.expressions.parser import STARTS
from pbp.systems.dice.rules.expressions.sums import ADVANTAGE, WITH
from pbp.systems.dice.rules.saved_names import after_a_name
from pbp.systems.dice.rules.state import Rolls
from pbp.table import NARRATOR, Command, Malformed, Table
from pbp.table.commands import arguments
from pbp.table.commands.arguments import Arguments
from pbp.table.commands.command_words import pattern_for

_FOR, _AGAINST = pattern_for("for"), pattern_for("against")
# Any other word after a saved name may belong to the game's own /roll.
_AFTER_A_NAME = rf"\.?$|[-+*/,;#(\[]|{WITH}?{ADVANTAGE}|(?:to|{_FOR}|{_AGAINST}|call|on call)\b"


def _called(words: str, table: Table, seat: int) -> str | None:
    """Find the dice of the open call that a /roll with no dice of its own would answer."""
    serial = Arguments(words).number("call")
    for call in table.game(Rolls).calls:
        if call.seat == seat and (call.serial == serial or not words.strip(" .")):
            return call.offered
    return None


def _is_saved(words: str, table: Table, seat: int) -> bool:
    rest = after_a_name(words, table.game(Rolls).saved_by(seat))
    return rest is not None and re.match(_AFTER_A_NAME, rest, re.IGNORECASE) is not None


def _is_roll(words: str, table: Table, seat: int) -> bool:
    typed = re.match(STARTS, words, re.IGNORECASE)
    return bool(typed or _is_saved(words, table, seat) or _called(words, table, seat))


def _read_roll(words: str, table: Table, seat: int) -> dict[str, Any]:
    args = Arguments(words)
    call = args.number("(?:on )?call")
    return {"action": "roll", "dice": args.rest or _called(words, table, seat), "call": call}


def _split_call(words: str, table: Table) -> tuple[str, str] | None:
    """Split the words of a /call into who is called and which dice, if it has dice."""
    who = rf"(?i)((?:(?!\b(?:to|{_FOR}) )[^:])*?)"
    if found := re.fullmatch(rf"{who}(?:\b{_FOR} |\b|^|(?<= ))(?! )(?P<dice>{STARTS}.*)", words):
        return found[1], found["dice"]
    for start in re.finditer(r"(?<!\S)\S", words):
        before, dice = words[: start.start()], words[start.start() :]
        named = re.fullmatch(rf"{who}(?:\b{_FOR} )?", before)
        if named and _is_saved(dice, table, NARRATOR):
            return named[1], dice
    return None


def _read_call(words: str, table: Table, seat: int) -> dict[str, Any]:
    if not (parts := _split_call(words, table)):
        raise Malformed("Say who rolls which dice, as in /call Ada d20+2 to spot the trap.")
    return {"action": "call", "seats": arguments.seats(parts[0], table), "dice": parts[1]}


def _read_save(words: str, table: Table, seat: int) -> dict[str, Any]:
    found = re.fullmatch(rf"(?i)([^:=]+?)(?: ?[:=] ?| (?:as )?(?={STARTS}))(?P<dice>.+)", words)
    if not found:
        raise Malformed("Give a name and then dice, as in /save sword d20+5 to hit.")
    return {"action": "save_roll", "name": found[1], "dice": found["dice"]}


COMMANDS = (
    Command(
        "roll",
        message("/roll 2d6+1 for initiative"),
        message("roll dice, or a saved roll by its name; /r is short for it"),
        _read_roll,
        claims=_is_roll,
    ),
    Command(
        "call",
        message("/call Ada d20+2 to spot the trap"),
        message("call for a roll of dice"),
        _read_call,
        narrators_only=True,
        claims=lambda words, table, seat: _split_call(words, table) is not None,
    ),
    Command(
        "save", message("/save sword d20+5 to hit"), message("save a roll by name"), _read_save
    ),
    Command(
        "forget",
        message("/forget sword"),
        message("forget a saved roll"),
        lambda words, table, seat: {"action": "forget_roll", "name": words.strip(" .")},
    ),
)
