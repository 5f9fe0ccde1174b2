"""Plain dice, for any game. Every thread has them."""

import re
from collections.abc import Mapping
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from pbp.messages import message
from pbp.systems.dice.actions import NAME, CallRoll, Roll, Rolls, owed, strike
from pbp.systems.dice.lines import LINES
from pbp.systems.dice.parser import parse
from pbp.systems.dice.roller import roll
from pbp.table import Command, Luck, Malformed, Piece, Play, System, Table
from pbp.table.actions import calls
from pbp.table.commands import arguments
from pbp.table.commands.arguments import Arguments

_DICE = r"[-+]?(?:\d+ ?[-+] ?)*\d* ?d ?(?:\d|%|f\b)"


def _called(words: str, table: Table, seat: int) -> str | None:
    """The dice of the open call that a /roll with no dice of its own would answer."""
    serial = Arguments(words).number("call")
    for call in table.game(Rolls).calls:
        if call.seat == seat and (call.serial == serial or not words.strip(" .")):
            return call.dice
    return None


def _is_roll(words: str, table: Table, seat: int) -> bool:
    return bool(re.match(_DICE, words, re.IGNORECASE) or _called(words, table, seat))


def _read_roll(words: str, table: Table, seat: int) -> dict[str, Any]:
    args = Arguments(words)
    call = args.number("(?:on )?call")
    return {"action": "roll", "dice": args.rest or _called(words, table, seat), "call": call}


def _split_call(words: str) -> re.Match[str] | None:
    return re.fullmatch(rf"(?i)((?:(?!\b(?:to|for) )[^:])*?)(?:\bfor |\b|^)({_DICE}.*)", words)


def _read_call(words: str, table: Table, seat: int) -> dict[str, Any]:
    if not (match := _split_call(words)):
        raise Malformed("Say who rolls which dice, as in /call Ada d20+2 to spot the trap.")
    return {"action": "call", "seats": arguments.seats(match[1], table), "dice": match[2]}


def _dismiss(play: Play, seat: int) -> None:
    rolls = play.table.game(Rolls)
    rolls.calls = [call for call in rolls.calls if call.seat != seat]


def _luck(pool: Mapping[str, Any]) -> Luck | None:
    """Each die counts from 0 for its lowest face to 1 for its highest, so that all compare."""
    dice = [(sides, face) for sides, faces in pool.get("dice", []) for face in faces if sides > 1]
    if "roll" not in pool or not dice:
        return None
    got = sum((Fraction(face - 1, sides - 1) for sides, face in dice), Fraction())
    variance = sum((Fraction(sides + 1, 12 * (sides - 1)) for sides, _ in dice), Fraction())
    return Luck(message("dice points"), got, Fraction(len(dice), 2), variance)


def _pieces(pool: Mapping[str, Any]) -> list[Piece]:
    """Roll the expression again on its recorded faces, to learn the fate of each."""
    if "roll" not in pool:
        return []
    faces = [face for _, thrown in pool["dice"] for face in thrown]
    recorded = iter(faces)
    chance = SimpleNamespace(below=lambda sides: next(recorded) - 1)
    [result] = roll(parse(pool["roll"]), chance, most=len(faces))
    dice = (die for handful in result.handfuls for die in handful.shown)
    return [Piece("die", str(d.value), "" if d.fate == "kept" else d.fate) for d in dice]


DICE = System(
    name=NAME,
    title=message("Plain dice"),
    blurb=message("For any other game: 2d6+1, d20, 4dF and the rest."),
    templates="systems/dice",
    state=Rolls,
    actions=(CallRoll, Roll),
    commands=(
        Command(
            "roll", "/roll 2d6+1 for initiative", message("roll dice"), _read_roll, claims=_is_roll
        ),
        Command(
            "call",
            "/call Ada d20+2 to spot the trap",
            message("call for a roll of dice"),
            _read_call,
            narrators_only=True,
            claims=lambda words, table, seat: _split_call(words) is not None,
        ),
    ),
    owed=owed,
    withdraw=lambda play, serial, seat: calls.drop(play.table.game(Rolls).calls, serial, seat),
    strike=strike,
    dismiss=_dismiss,
    luck=_luck,
    pieces=_pieces,
    lines=LINES,
)
