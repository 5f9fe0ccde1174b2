"""Listing the optional moves on a seat's Now page, such as a test or a change of range."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbp.messages import message
from pbp.systems.end_of_the_world.pages import desk_tools, pool_form
from pbp.systems.end_of_the_world.rules import lapsed_calls
from pbp.systems.end_of_the_world.rules.describing import range_to
from pbp.systems.end_of_the_world.rules.nearby_characters import near
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.table import Offer, Side, Table

# It keeps the page light. The rest are offered once these are done.
_MOST_OF_A_KIND = 4


@dataclass(frozen=True)
class MoveForm:
    # Empty for a player's own character.
    foe: str
    # Each other character's name, and the range to them in words.
    ranges: list[tuple[str, str]]
    closer: bool
    away: bool


def offers(table: Table, side: Side) -> Iterator[Offer]:
    if side.is_narrator:
        yield from _narrators(table)
        yield from desk_tools.tools(table)
    else:
        yield from _players(table, side)


def move_form(table: Table, character: Character) -> MoveForm | None:
    game = table.game(World)
    this_round = game.round_in(game.scene_of(table, character))
    moved = this_round is not None and character.moved_in == this_round
    gaps = {
        other.name(table): gap.range
        for other in near(table, character)
        if (gap := game.gap(character.id, other.id))
    }
    if moved or not (gaps and character.health.able):
        return None
    return MoveForm(
        character.foe_name,
        [(name, range_to(name, gap)) for name, gap in gaps.items()],
        closer=any(gap.band != "engaged" for gap in gaps.values()),
        away=any(gap.band != "extreme" for gap in gaps.values()),
    )


def _players(table: Table, side: Side) -> Iterator[Offer]:
    game, seat = table.game(World), side.seat
    character = game.peek(seat)
    if not any(character.sheet.characteristics):
        yield Offer("sheet", message("Fill in your sheet, to build a pool with a tap"), sheet=seat)
    has_the_go = any(scene.turn and seat in scene.turn.now for scene in game.fights(table))
    if side.may_draw_uncalled(table) and not has_the_go and pool_form.may_test(table, seat):
        yield Offer("test", message("Test or attack"), pool_form.own_test(table, seat))
    if form := move_form(table, character):
        yield Offer("move", message("Move"), form)


def _narrators(table: Table) -> Iterator[Offer]:
    game = table.game(World)
    for foe in [each for each in game.foes if each.health.full][:_MOST_OF_A_KIND]:
        text = message("Roll for {foe} to cling to life", foe=foe.foe_name)
        yield Offer("cling", text, pool_form.clinging(table, foe), about=str(foe.id))
    called = {call.serial for call in lapsed_calls.open_calls(table, game)}
    for serial in [each.serial for each in game.opposed if each.serial in called][:_MOST_OF_A_KIND]:
        text = message("Roll call {call} now, with plain pools for the absent", call=serial)
        action = {"action": "roll_opposed", "call": serial}
        yield Offer("roll_opposed", text, action=action, about=str(serial))
