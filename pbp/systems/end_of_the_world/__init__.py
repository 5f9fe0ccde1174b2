"""The End of the World, and its reskin The End of the Galaxy: pools of green and purple dice."""

from collections.abc import Iterable, Mapping
from typing import Any

from pbp.messages import message
from pbp.systems.end_of_the_world.commands import COMMANDS, typed_names
from pbp.systems.end_of_the_world.pages.offers import offers
from pbp.systems.end_of_the_world.pages.overview import glance
from pbp.systems.end_of_the_world.pages.owed_forms import owed_form
from pbp.systems.end_of_the_world.pages.round_steps import steps
from pbp.systems.end_of_the_world.pages.sheet_form import sheet_form
from pbp.systems.end_of_the_world.rules import (
    characters,
    conflict,
    describing,
    facts,
    healing,
    opposed,
    rolls,
    undoing,
)
from pbp.systems.end_of_the_world.rules.odds import odds
from pbp.systems.end_of_the_world.rules.owed import owed
from pbp.systems.end_of_the_world.rules.pool import Pool, PoolResult
from pbp.systems.end_of_the_world.rules.state import NAME, World
from pbp.table import Lines, Luck, Piece, System


def _result(pool: Mapping[str, Any]) -> PoolResult:
    positive, *negative = (tuple(faces) for _, faces in pool["dice"])
    return PoolResult(pool["characteristic"], positive, negative[0] if negative else ())


def _pieces(pool: Mapping[str, Any]) -> Iterable[Piece]:
    if "characteristic" not in pool:
        return
    result = _result(pool)
    for face, fate in result.positive_fates:
        yield Piece("green", str(face), fate if fate in ("success", "cancelled") else "")
    for face, fate in result.negative_fates:
        yield Piece("purple", str(face), "cancelled" if fate == "cancelled" else "")


def _luck(pool: Mapping[str, Any]) -> Luck | None:
    if "characteristic" not in pool:
        return None
    result = _result(pool)
    rolled = Pool(result.characteristic, len(result.positive), len(result.negative))
    return Luck.of(message("successes"), result.successes, odds(rolled).successes)


END_OF_THE_WORLD = System(
    name=NAME,
    title=message("The End of the World"),
    blurb=message("Green and purple dice, stress and trauma. Also The End of the Galaxy."),
    templates="systems/end_of_the_world",
    state=World,
    actions=(
        *(rolls.CallTest, rolls.RollTest, rolls.Foes),
        *(opposed.CallOpposed, opposed.RollOpposed, opposed.DropOpposed),
        *(conflict.BeginConflict, conflict.EndEncounter, conflict.SetRange, conflict.MoveRange),
        *(healing.Cling, healing.Succumb, healing.TakeTrauma, healing.Treat, healing.Heal),
        *(healing.PassTime, healing.Tend, healing.Harm),
        *(characters.WriteSheet, characters.RemoveFoe, characters.SetNames),
    ),
    commands=COMMANDS,
    typed_names=typed_names,
    owed=owed,
    withdraw=undoing.withdraw,
    strike=undoing.strike,
    dismiss=undoing.dismiss,
    sits_out=lambda table, seat: table.game(World).peek(seat).health.standing != "in",
    is_dead=lambda table, seat: table.game(World).peek(seat).health.standing == "dead",
    turns_stopped=conflict.turns_stopped,
    status=describing.status,
    characters=lambda table: {c.id: c.name(table) for c in table.game(World).everyone(table)},
    export=describing.export,
    pieces=_pieces,
    luck=_luck,
    offers=offers,
    steps=steps,
    owed_form=owed_form,
    sheet_form=sheet_form,
    glance=glance,
    glance_leads=lambda table, scene: scene.id in table.game(World).conflicts,
    lines=Lines("end_of_the_world", facts=facts),
    opened=characters.opened,
    events=("harm", "trauma", "death", "encounter", "time"),
)
