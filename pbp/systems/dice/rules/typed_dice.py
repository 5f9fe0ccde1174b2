"""Preparing the dice that somebody typed: expanding saved names, and refusing what is unclear."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pbp.systems.dice.recipes import shelf
from pbp.systems.dice.rules import characters, game_rolls
from pbp.systems.dice.rules.expressions.notation import GameRoll
from pbp.systems.dice.rules.expressions.parser import require_unmistakable
from pbp.systems.dice.rules.expressions.spelling import read_back, spelled, understood
from pbp.systems.dice.rules.expressions.targets import require_uncertain
from pbp.systems.dice.rules.saved_names import after_a_name, expanded, with_numbers
from pbp.systems.dice.rules.state import Rolls
from pbp.table import NARRATOR, Table
from pbp.table.actions.secret_rolls import Hide
from pbp.table.commands.secret_roll_words import require_no_wish_for_secrecy
from pbp.table.refusal import Forbidden, Malformed, Refusal, explained


def as_meant(fields: Mapping[str, Any], table: Table, seat: int) -> Mapping[str, Any]:
    """Give an action's fields with the dice as they are to be recorded."""
    if not isinstance(typed := fields.get("dice"), str):
        return fields
    character = characters.peek(table, seat)
    saved = characters.rollable(table, character)
    if fields.get("action") != "hide":
        rest = after_a_name(typed, saved)
        require_no_wish_for_secrecy(typed if rest is None else f"d1 {rest}")
    try:
        dice = game_rolls.spelled_out(table, character, typed)
        dice = expanded(with_numbers(dice, character.values), saved, table.language)
        require_unmistakable(dice)
        game_rolls.require_playable(table, dice)
        rolls = understood(dice, table.language)
    except ValueError as error:
        raise Malformed("What the roll is for: {cause}", cause=error.args[0]) from None
    for each in set(rolls):
        require_uncertain(each)
    return {**fields, "dice": spelled(rolls)}


def as_thrown(fields: Mapping[str, Any], table: Table, seat: int) -> Mapping[str, Any]:
    """Give a roll's fields, with any `by` and `at` as a throw, and each throw's dice as meant."""
    fields = game_rolls.from_its_form(table, fields)
    if fields.get("action") == "hide":
        return _as_hidden(fields, table, seat)
    throws = fields.get("throws") or []
    if "by" in fields or "at" in fields:
        throws = [{name: fields[name] for name in ("by", "at", "dice") if fields.get(name)}]
        fields = {**{k: v for k, v in fields.items() if k not in ("by", "at")}, "dice": None}
    if throws and isinstance(throws, list):
        meant = [_throw(each, table, seat) if isinstance(each, dict) else each for each in throws]
        fields = {**fields, "throws": meant}
    return as_meant(fields, table, seat)


def _as_hidden(fields: Mapping[str, Any], table: Table, seat: int) -> Mapping[str, Any]:
    """Give a secret roll's fields. One for everyone has a throw for each player."""
    fields = {name: each for name, each in fields.items() if name != "no_call"}
    with explained():
        typed = Hide.model_validate(fields)
    if not (typed.everyone and typed.dice):
        return as_meant(fields, table, seat)
    if seat != NARRATOR:
        raise Forbidden("Only the narrator can do that.")
    if not table.players:
        raise Refusal("Nobody has a seat yet.")
    throws = [{"dice": _dice_of(each.number, typed.dice, table)} for each in table.players]
    return {**fields, "dice": None, "throws": throws}


def _dice_of(seat: int, typed: str, table: Table) -> str:
    """Spell dice by a player's sheet, under their name. Lacking the number, they add nothing."""
    name, rest = characters.at_start(typed, players_numbers(table))
    if name and not characters.value_of(characters.peek(table, seat), name):
        typed = f"{table.game(Rolls).house.die} {rest}"
    rolls = read_back(as_meant({"action": "hide", "dice": typed}, table, seat)["dice"])
    labels = (", ".join(filter(None, [table.name(seat), each.purpose or name])) for each in rolls)
    return spelled([replace(each, purpose=next(labels)) for each in rolls])


def _throw(fields: Mapping[str, Any], table: Table, seat: int) -> Mapping[str, Any]:
    """Spell out whose dice these are, and at whom. With no dice, take their first saved roll."""
    named = {k: characters.called(table, str(fields[k])) for k in ("by", "at") if fields.get(k)}
    who = named["by"].id if "by" in named else seat
    saved = [each.name for each in table.game(Rolls).saved_by(who)]
    if not (dice := fields.get("dice") or (saved[0] if saved else "")):
        raise Malformed("Say which dice, as in /attack Wolf with d20+5, d8+3.")
    if name := characters.at_start(str(dice), saved)[0]:
        # The row names the weapon, unless other words follow.
        dice = f'{dice} "{name}"' if characters.key_in([name], dice) else dice
    names = {key: characters.name_of(table, each) for key, each in named.items()}
    return as_meant({**fields, **names, "dice": dice}, table, who)


def as_called(fields: Mapping[str, Any], table: Table) -> Mapping[str, Any]:
    """Turn a call for a named number, as in “Dex vs 13”, into the usual roll with that."""
    typed, game = fields.get("dice"), table.game(Rolls)
    if not isinstance(typed, str) or after_a_name(typed, game.saved_by(NARRATOR)) is not None:
        return fields
    name, rest = characters.at_start(typed, players_numbers(table))
    recipe = shelf.recipe_of(table)
    rule = next(iter(recipe.rolls.values())) if recipe else None
    usual = GameRoll(rule.name) if rule and rule.lead else game.house.die
    return {**fields, "dice": f"{usual} {rest}", "plus": name} if name else fields


def players_numbers(table: Table) -> set[str]:
    players = (each for each in characters.everyone(table) if not each.name)
    return {name for each in players for name, value in each.values.items() if "/" not in value}
