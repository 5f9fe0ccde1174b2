"""The form in which a pool is built, for each kind of test."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pbp.messages import message
from pbp.systems.end_of_the_world.rules import lapsed_calls
from pbp.systems.end_of_the_world.rules.building_pools import USUAL_VALUE
from pbp.systems.end_of_the_world.rules.describing import reach
from pbp.systems.end_of_the_world.rules.nearby_characters import (
    approach,
    distance,
    in_reach,
    near,
)
from pbp.systems.end_of_the_world.rules.sheet import WHATEVER_SUITS, Sheet, slot
from pbp.systems.end_of_the_world.rules.state import Character, TestCall, World
from pbp.systems.end_of_the_world.rules.terms import BAND
from pbp.table import Owed, Scene, Side, Table


@dataclass(frozen=True)
class Carried:
    """The names of the things on a sheet that can be ticked for a pool."""

    helping: list[str]
    hindering: list[str]
    equipment: list[str]
    # Each name, and the same with its best range.
    weapons: list[tuple[str, str]]

    @property
    def usual_weapon(self) -> str:
        return WHATEVER_SUITS if self.weapons else ""

    @classmethod
    def on(cls, sheet: Sheet) -> "Carried":
        return cls(
            helping=[each.name for each in sheet.features if not each.negative],
            hindering=[each.name for each in sheet.features if each.negative],
            equipment=[each.name for each in sheet.equipment],
            weapons=[(each.name, reach(each)) for each in sheet.weapons],
        )


@dataclass(frozen=True)
class OutOfReach:
    """What a go leads with when no weapon suits the range to any foe."""

    # A message that says so.
    notice: str
    # The move to make, unless this round's is made.
    move: Mapping[str, Any] | None


@dataclass(frozen=True)
class PoolForm:
    action: Mapping[str, Any]
    carried: Carried
    assistants: list[str]
    button: str = message("Roll")
    # To choose from, in a test that nobody called.
    characteristics: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    # To choose from, where the sheet may lack the value. With no `value`, it may also have it.
    values: tuple[int, ...] = ()
    value: int | None = None
    value_label: str = message("Its value")
    # Whom the call says to attack, or else who is chosen at first.
    target: str = ""
    out_of_reach: OutOfReach | None = None

    @property
    def initial(self) -> dict[str, object]:
        """The values that the form's fields start with."""
        fields = {
            "characteristic": next(iter(self.characteristics), None),
            "value": self.value,
            "target": self.target if self.targets else None,
            "weapon": self.carried.usual_weapon if self.targets or self.target else None,
        }
        return {name: value for name, value in fields.items() if value}


@dataclass(frozen=True)
class OwedTest:
    """The form for clinging to life or ending a treatment, with the move that gives up instead."""

    pool: PoolForm
    give_up: Mapping[str, Any]
    # A message that says what giving up does.
    warning: str


def may_test(table: Table, seat: int, scene_id: int | None = None) -> bool:
    """Whether a player can roll a test of their own. Any call is to be answered first."""
    game = table.game(World)
    character = game.peek(seat)
    this_round = game.round_in(table.scene_of(seat) if scene_id is None else table.scene(scene_id))
    called = any(call.seat == seat for call in lapsed_calls.open_calls(table, game))
    tested = this_round is not None and character.tested_in == this_round
    return character.health.able and not (called or tested)


def own_test(table: Table, seat: int) -> PoolForm:
    """Build the form for a test or attack that nobody called."""
    game = table.game(World)
    character = game.peek(seat)
    written = character.sheet.characteristics
    return replace(
        _plain(table, character, {"action": "roll"}),
        characteristics=game.names,
        targets=tuple(other.name(table) for other in near(table, character)),
        values=() if all(written) else tuple(range(1, game.highest + 1)),
        value=None if any(written) else USUAL_VALUE,
    )


def go_in_a_round(table: Table, owed: Owed, side: Side) -> PoolForm | None:
    """Build the form for a player's turn in a fight, preset to attack the nearest foe in reach."""
    game, scene = table.game(World), table.scene(owed.scene)
    if side.is_narrator or game.round_in(scene) is None:
        return None
    if not (side.may_draw_uncalled(table) and may_test(table, owed.seat, scene.id)):
        return None
    character = game.peek(owed.seat)
    foes = [foe for foe in game.foes if foe.health.able and game.is_in(table, foe, scene)]
    foe = min(
        foes,
        key=lambda each: (not in_reach(game, character, each), distance(game, character, each)),
        default=None,
    )
    return replace(
        own_test(table, owed.seat),
        action={"action": "roll", "scene_id": scene.id},
        target=foe.foe_name if foe else "",
        out_of_reach=_out_of_reach(game, scene, character, foe) if foe else None,
    )


def _out_of_reach(
    game: World, scene: Scene, character: Character, foe: Character
) -> OutOfReach | None:
    band, step = game.band(character.id, foe.id), approach(game, character, foe)
    if band is None or step is None:
        return None
    notice = (
        message(
            "The range to {name} is {band}, and none of your weapons suits it.",
            name=foe.foe_name,
            band=BAND[band],
        )
        if character.sheet.weapons
        else message(
            "The range to {name} is {band}, and you have no weapon.",
            name=foe.foe_name,
            band=BAND[band],
        )
    )
    move = {"action": "move", "to": foe.foe_name, "away": step.away, "scene_id": scene.id}
    return OutOfReach(notice, None if character.moved_in == game.round_in(scene) else move)


def answering(table: Table, call: TestCall) -> PoolForm:
    game = table.game(World)
    character = game.peek(call.seat)
    form = _plain(table, character, {"action": "roll", "call": call.serial})
    if not call.value:
        form = _with_value(form, game, character, slot(call.category, defensive=call.defensive))
    if call.target is not None:
        form = replace(form, target=game.peek(call.target).name(table))
    return replace(form, button=message("Fix my pool")) if call.opposed else form


def clinging(table: Table, character: Character) -> OwedTest:
    whose = {"character": character.foe_name}
    form = _plain(table, character, {"action": "cling", **whose})
    place = slot(character.health.full[0], defensive=True)
    return OwedTest(
        _with_value(form, table.game(World), character, place),
        {"action": "succumb", **whose},
        message("{name} dies, and no dice are rolled.", name=character.name(table)),
    )


def healing(table: Table, character: Character, name: str) -> OwedTest:
    which = {"character": character.foe_name, "trauma": name}
    form = _plain(table, character, {"action": "heal", **which})
    trauma = next(each for each in character.health.traumas if each.name == name)
    return OwedTest(
        _with_value(form, table.game(World), character, slot(trauma.category, defensive=True)),
        {"action": "treat", "stop": True, **which},
        message("The days spent treating {trauma} are lost.", trauma=name),
    )


def _plain(table: Table, character: Character, action: Mapping[str, Any]) -> PoolForm:
    standing = [other for other in near(table, character) if other.health.standing == "in"]
    return PoolForm(action, Carried.on(character.sheet), [each.name(table) for each in standing])


def _with_value(form: PoolForm, game: World, character: Character, place: int) -> PoolForm:
    if character.sheet.characteristics[place]:
        return form
    label = message("Value of {characteristic}", characteristic=game.names[place])
    values = tuple(range(1, game.highest + 1))
    return replace(form, values=values, value=USUAL_VALUE, value_label=label)
