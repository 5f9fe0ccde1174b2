"""Choosing the form with which a seat does each thing that it owes, such as a called test."""

from dataclasses import dataclass

from pbp.systems.end_of_the_world.pages import pool_form
from pbp.systems.end_of_the_world.rules import lapsed_calls
from pbp.systems.end_of_the_world.rules.state import World
from pbp.table import Owed, Side, Table


@dataclass(frozen=True)
class OpposedForm:
    call: int
    may_roll: bool
    standoff: bool


def owed_form(table: Table, owed: Owed, side: Side) -> object:
    game = table.game(World)
    match owed.what:
        case "turn":
            return pool_form.go_in_a_round(table, owed, side)
        case "test":
            call = next(c for c in game.calls if (c.serial, c.seat) == (owed.ref, owed.seat))
            return pool_form.answering(table, call)
        case "cling":
            return pool_form.clinging(table, game.peek(int(owed.about)))
        case "heal":
            return heal_form(table, owed)
        case "opposed":
            return opposed_form(table, owed)
    return None


def heal_form(table: Table, owed: Owed) -> pool_form.OwedTest:
    number, _, trauma = owed.about.partition(".")
    return pool_form.healing(table, table.game(World).peek(int(number)), trauma)


def opposed_form(table: Table, owed: Owed) -> OpposedForm:
    game = table.game(World)
    opposed = next(each for each in game.opposed if each.serial == int(owed.about))
    return OpposedForm(
        opposed.serial, lapsed_calls.is_contested(table, game, opposed), opposed.standoff
    )
