"""The action by which a game takes a recipe, and how typed dice are read under one."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from pbp.systems.dice.recipes import reading, rolling, shelf, symbol_dice, typed_rolls
from pbp.systems.dice.recipes.recipe import Recipe
from pbp.systems.dice.recipes.typed_takes import joined
from pbp.systems.dice.rules import characters
from pbp.systems.dice.rules.expressions.notation import Expression, GameRoll, Term
from pbp.systems.dice.rules.expressions.parser import LONGEST, STARTS
from pbp.systems.dice.rules.expressions.spelling import read_back
from pbp.systems.dice.rules.fight_facts import RecipeTaken
from pbp.systems.dice.rules.state import Character, Rolls
from pbp.table import NarratorAction, Play, Refusal, Table


class TakeRecipe(NarratorAction):
    """Play on by this `recipe`, a text that is signed whole, or by pbp's own for a `game`."""

    action: Literal["recipe"] = "recipe"
    recipe: Annotated[str, Field(max_length=4 * reading.LONGEST)] = ""
    # The service puts its host's text in the place of this, so that a ledger never has only an id.
    game: Annotated[str, Field(max_length=60)] = ""

    @classmethod
    def understood(
        cls, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
    ) -> Mapping[str, Any]:
        text = fields.get("recipe")
        return {**fields, "recipe": _tidied(text)} if isinstance(text, str) else fields

    def apply(self, play: Play) -> None:
        source = shelf.source_of(self.game, shelf.built_in()) if self.game else self.recipe
        game, recipe = play.table.game(Rolls), reading.recipe_from(source)
        if game.recipe == source:
            raise Refusal("This game has that very recipe already.")
        old = shelf.recipe_of(play.table)
        game.recipe, game.last_rolls = source, {}
        if not old or (old.die, old.initiative) != (recipe.die, recipe.initiative):
            dice, name = recipe.initiative
            game.house = replace(game.house, die=recipe.die, initiative=name, initiative_die=dice)
        play.record(RecipeTaken(recipe.name, replaces=old is not None))


def _tidied(text: str) -> str:
    """Undo what a paste does to a file: its line ends, hard spaces and curled quotation marks."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\xa0", " ")
    return (text if '"' in text else re.sub("[“”]", '"', text)).strip() + "\n"


def spelled_out(table: Table, character: Character, text: str) -> str:
    """Replace each of the game's own rolls, between semicolons, with its signed form."""
    recipe = shelf.recipe_of(table)
    if recipe is None or len(text) > LONGEST:
        return text
    numbers = {name: int(each.partition("/")[0]) for name, each in character.values.items()}
    saved = {each.name: each for each in table.game(Rolls).saved_by(character.id)}
    pieces, has_one = [], False
    for piece in typed_rolls.pieces(text):
        name, rest = characters.at_start(piece, saved)
        first, *others = read_back(saved[name].dice) if name else [None]
        typed = f"{first.game} {rest}" if first and first.game else piece
        found = (
            None
            if first and not first.game
            else typed_rolls.read(recipe, typed, numbers, table.language)
        )
        if found is None:
            pieces.append(piece)
            continue
        found = replace(found, purpose=found.purpose or (first and first.purpose) or name)
        pieces += [each.unmistakable() for each in (found, *others) if each]
        has_one = True
    return "\n".join(pieces) if has_one else text


def from_its_form(table: Table, fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """Turn the fields of a game's form, `game_roll` and a `take_…` for each take, into dice."""
    recipe = shelf.recipe_of(table)
    if recipe is None or "game_roll" not in fields:
        return fields
    rule = typed_rolls.rule_of(recipe, GameRoll(str(fields["game_roll"])))
    given = ((key, str(fields.get(f"take_{key}") or "").strip()) for key in rule.takes)
    words = [str(GameRoll(rule.name))]
    for key, value in sorted(given, key=lambda each: each[0] != rule.lead):
        if value and key in (rule.lead, "plus"):
            words.append(value if key == rule.lead else f", {'+' * (value[0] not in '+-')}{value}")
        elif value:
            words.append(f", {key.replace('_', ' ')} {'' if rule.takes[key] is False else value}")
    rest = {k: v for k, v in fields.items() if k != "game_roll" and not k.startswith("take_")}
    return rest | {"dice": " ".join(words)}


def require_playable(table: Table, dice: str) -> None:
    if recipe := shelf.recipe_of(table):
        typed_rolls.require_none_of_its_words(recipe, dice, table.language)


def with_takes(roll: Expression, **given: object) -> Expression:
    """Give a game's roll with more that it takes, in place of any that it has."""
    assert roll.game
    takes = dict(roll.game.takes) | {key: str(value) for key, value in given.items()}
    return replace(roll, game=replace(roll.game, takes=tuple(takes.items())))


def by_the_sheet(table: Table, seat: int, called: Expression, names: list[str]) -> Expression:
    """Add to a called roll the seat's numbers, or its saved roll, of these names."""
    assert called.game
    recipe, sheet = shelf.recipe_of(table), characters.peek(table, seat)
    game, saved = called.game, {each.name: each for each in table.game(Rolls).saved_by(seat)}
    for name in names:
        rule, own = typed_rolls.rule_of(recipe, game), dict[str, str]()
        if rule.lead and (value := characters.value_of(sheet, name)):
            is_a_die = rule.takes[rule.lead] == "dice"
            own = {rule.lead: f"1d{max(value.now, 1)}" if is_a_die else str(value.now)}
        elif (key := characters.key_in(saved, name)) and (
            kept := read_back(saved[key].dice)[0].game
        ):
            rule, own = typed_rolls.rule_of(recipe, kept), dict(kept.takes)
        game = GameRoll(rule.name, tuple(joined(rule, own, dict(game.takes)).items()))
    typed_rolls.rule_of(recipe, game)
    return replace(called, game=game)


def bonus_in(table: Table, dice: str) -> int:
    """Give the number that is added to the first of these rolls."""
    roll = read_back(dice)[0]
    if roll.game is None:
        return sum(each.sign * each.amount for each in roll.terms if isinstance(each.amount, int))
    lead = dict(roll.game.takes).get(typed_rolls.rule_of(shelf.recipe_of(table), roll.game).lead)
    return int(lead) if lead and "d" not in lead else 0


def with_bonus(table: Table, roll: Expression, bonus: int) -> Expression:
    if not bonus:
        return roll
    if roll.game is None:
        return replace(roll, terms=(*roll.terms, Term(-1 if bonus < 0 else 1, abs(bonus))))
    rule = typed_rolls.rule_of(shelf.recipe_of(table), roll.game)
    more = {rule.lead: str(bonus)} if rule.lead else {}
    return with_takes(roll, **joined(rule, dict(roll.game.takes), more))


def require_no_bare_addition(table: Table, seat: int, typed: str) -> None:
    """Ask whether a lone number adds to what a call has from the sheet, or stands for it."""
    for call in table.game(Rolls).calls:
        called = call.rolls[0] if call.seat == seat and call.plus else None
        if called and called.game and re.match(r" *[-+0-9]", typed) and not re.match(STARTS, typed):
            raise Refusal(
                "Call {call} asks for {dice}. Answer it with /roll alone, or write all of that "
                "roll with your change.",
                call=call.serial,
                dice=as_typed(table, called),
            )


def could_pass_for(table: Table, called: Expression, roll: Expression) -> bool:
    """Whether one is a game's own roll, and the other is plain dice of that game's usual kind."""
    if bool(called.game) == bool(roll.game) or not shelf.recipe_of(table):
        return False
    usual = read_back(table.game(Rolls).house.die)[0].dice
    plain = (*called.dice, *roll.dice)
    return any(u.sides == d.sides and u.kept in (1, d.kept) for u in usual for d in plain)


def as_typed(table: Table, roll: Expression) -> str:
    """Write a roll's dice for a person to read or type, without its label."""
    recipe = shelf.recipe_of(table)
    if recipe and roll.game and roll.game.name in recipe.rolls:
        with suppress(Refusal):
            return typed_rolls.typed(recipe, roll.game, table.language)
    return str(roll)


def recipe_for(table: Table, roll: Expression) -> Recipe:
    """Give the recipe by which a game's roll can be made, or refuse the roll."""
    assert roll.game
    if roll.game.has_own_faces:
        return symbol_dice.recipe_of(roll.game.name)
    recipe = shelf.recipe_of(table)
    typed_rolls.rule_of(recipe, roll.game)
    assert recipe
    rolling.taken(recipe, roll.game, table.language)
    return recipe
