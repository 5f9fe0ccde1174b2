"""The table's own actions and commands, in the shape of a system that every thread runs."""

import re
from typing import Any

from pbp.table import phrases, turns
from pbp.table.calls import Withdraw
from pbp.table.oversight import Hidden, Hide, Show, Shown, Strike
from pbp.table.phrases import Phrase
from pbp.table.refusal import Malformed
from pbp.table.scenes import CloseScene, OpenScene, SetScene
from pbp.table.seats import AddSeat, Away, Invite, Leave, Rename
from pbp.table.state import Table
from pbp.table.system import Command, System
from pbp.table.thread import NewKey, Open, Restored, SetOptions, SetStatus


def bare(name: str, purpose: str, action: str = "", *, narrators_only: bool = False) -> Command:
    """A command that takes no words."""

    def read(words: str, table: Table, seat: int) -> dict[str, Any]:
        Phrase(words).finish(f"/{name}, with nothing after it.")
        return {"action": action or name}

    return Command(name, f"/{name}", purpose, read, narrators_only)


def _away(words: str, table: Table, seat: int) -> dict[str, Any]:
    if not (day := re.search(r"(\d{4})\W(\d\d?)\W(\d\d?)", words)):
        raise Malformed("Give the day of your return as year-month-day: /away until 2031-07-15.")
    return {"action": "away", "until": f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}"}


def _turn(words: str, table: Table, seat: int) -> dict[str, Any]:
    if (order := words.lower().strip(" .")) in ("", "any", "fixed", "sides", "none"):
        return {"action": "turn", "order": order or None}
    groups = [phrases.seats(group, table) for group in re.split(r"(?i)\bthen\b", words)]
    if len(groups) == 1:
        return {"action": "turn", "order": "any", "seats": groups[0]}
    return {"action": "turn", "sides": groups}


def _scene(words: str, table: Table, seat: int) -> dict[str, Any]:
    title, _, cast = words.partition(";")
    cast = re.sub(r"(?i)^\s*with\b", "", cast)
    return {"action": "scene", "title": title, "cast": phrases.seats(cast, table)}


def _pace(words: str, table: Table, seat: int) -> dict[str, Any]:
    phrase = Phrase(words)
    weekends_off = phrase.flag("weekends off")
    days = phrase.take(rf"({phrases.NUMBER}) ?days?") or "0"
    hours = phrase.take(rf"({phrases.NUMBER}) ?hours?") or "0"
    phrase.take("none|a turn")
    phrase.finish("/pace 2 days, weekends off")
    pace_hours = 24 * phrases.number(days) + phrases.number(hours)
    return {"action": "set_scene", "pace_hours": pace_hours, "weekends_off": weekends_off}


def _strike(words: str, table: Table, seat: int) -> dict[str, Any]:
    serial, _, reason = words.partition(" ")
    return {"action": "strike", "of": phrases.number(serial.rstrip(":")), "reason": reason}


def _hide(words: str, table: Table, seat: int) -> dict[str, Any]:
    return {"action": "hide", "dice": words}


def _show(words: str, table: Table, seat: int) -> dict[str, Any]:
    return {"action": "show", "of": phrases.number(words)}


def _withdraw(words: str, table: Table, seat: int) -> dict[str, Any]:
    phrase = Phrase(words)
    name = phrase.tail("from")
    phrase.take("call")
    whose = table.seat_called(name) if name else None
    return {"action": "withdraw", "call": phrases.number(phrase.rest), "seat": whose}


CORE = System(
    name="table",
    title="The table",
    templates="table",
    actions=(
        *(Open, SetOptions, SetStatus, NewKey, Restored),
        *(AddSeat, Invite, Rename, Leave, Away),
        *(OpenScene, SetScene, CloseScene),
        *(turns.StartTurn, turns.Post, turns.Pass, turns.TickOff, turns.Deadline),
        *(Withdraw, Strike, Hide, Hidden, Show, Shown),
    ),
    commands=(
        bare("posted", "say that your post is on the forum", "post"),
        bare("pass", "let this turn go by"),
        Command("away", "/away until 2031-07-15", "have turns go on without you", _away),
        bare("back", "return early", "away"),
        bare("retire", "leave the game", "leave"),
        Command("turn", "/turn", "start a turn; add any, none, or Ada then Bo, Cy", _turn, True),
        Command("scene", "/scene The docks; with Ada, Bo", "open a scene", _scene, True),
        bare("close", "close the scene", "close_scene", narrators_only=True),
        Command("pace", "/pace 2 days, weekends off", "give the scene deadlines", _pace, True),
        Command("withdraw", "/withdraw 7 from Ada", "take back a call", _withdraw, True),
        Command("strike", "/strike 12 wrong difficulty", "strike a draw", _strike, True),
        Command("hide", "/hide d20 to notice the thief", "roll in secret", _hide, True),
        Command("show", "/show 12", "show a hidden roll", _show, True),
        bare("pause", "stop the clock and the reminders", narrators_only=True),
        bare("resume", "play on", narrators_only=True),
        bare("end", "end the game", narrators_only=True),
    ),
    owed=turns.owed,
)
