"""Not the End, as a system that pbp can run. The game's arithmetic is in `hexsys`."""

from collections.abc import Iterator, Mapping
from typing import Any

import hexsys
from pbp.messages import message
from pbp.systems.not_the_end.commands import PLAYERS, typed_names
from pbp.systems.not_the_end.desk_commands import DESK
from pbp.systems.not_the_end.hero_command import HERO
from pbp.systems.not_the_end.narrator_commands import NARRATORS
from pbp.systems.not_the_end.pages import offers, owed_forms, round_steps, sheet_form
from pbp.systems.not_the_end.rules import (
    after_a_draw,
    calling,
    cards_and_goals,
    describing,
    facts,
    helping,
    sheets,
    undoing,
)
from pbp.systems.not_the_end.rules.command_placeholders import refusing_blanks
from pbp.systems.not_the_end.rules.contests import Settle
from pbp.systems.not_the_end.rules.drawing import Draw, DrawContest
from pbp.systems.not_the_end.rules.owed import owed
from pbp.systems.not_the_end.rules.risking import Risk
from pbp.systems.not_the_end.rules.spending import SpendTokens
from pbp.systems.not_the_end.rules.state import NAME, Adventure
from pbp.table import Lines, Luck, Piece, System, Table


def _status(table: Table) -> Iterator[str]:
    game = table.game(Adventure)
    for seat in table.players:
        if condition := describing.condition(game.hero(seat.number)):
            yield message("{name}: {condition}", name=seat.name, condition=condition)
    for goal in game.goals:
        yield message(
            "Goal, {name}: {marked} of {depth}",
            name=goal.name,
            marked=goal.marked,
            depth=goal.depth,
        )


def _pieces(pool: Mapping[str, Any]) -> Iterator[Piece]:
    held = pool.get("held", "")
    for place, token in enumerate(held + pool.get("drawn", "")):
        yield Piece(
            "success" if token in "Ss" else "complication",
            fate="held" if place < len(held) else "random" if token.islower() else "",
        )


def _luck(pool: Mapping[str, Any]) -> Luck | None:
    if "bag" not in pool:
        return None
    chances = hexsys.odds(hexsys.Bag(*pool["bag"]), len(pool["drawn"])).successes
    return Luck.of(message("successes"), pool["drawn"].upper().count("S"), chances)


NOT_THE_END = System(
    name=NAME,
    title=message("Not the End"),
    blurb=message("Heroes, a hive of traits and a bag of tokens."),
    templates="systems/not_the_end",
    state=Adventure,
    actions=(
        *(calling.CallDraw, calling.CallContest, calling.Amend, calling.Return),
        *(Draw, DrawContest, Risk, SpendTokens, Settle),
        *(helping.Help, helping.Object, helping.SetOrders, helping.AttackHero, helping.Defend),
        *(after_a_draw.Tell, after_a_draw.NameMisfortune, after_a_draw.Grow),
        *(sheets.WriteHero, sheets.Recover, sheets.UseLesson),
        *(
            cards_and_goals.SetSetting,
            cards_and_goals.WriteChallenge,
            cards_and_goals.SetGoal,
            cards_and_goals.Mark,
            cards_and_goals.PutAway,
        ),
        cards_and_goals.CorrectHand,
    ),
    commands=tuple(map(refusing_blanks, (HERO, *PLAYERS, *NARRATORS, *DESK))),
    typed_names=typed_names,
    owed=owed,
    errors=(hexsys.IllegalMove,),
    withdraw=undoing.withdraw,
    strike=undoing.strike,
    dismiss=undoing.dismiss,
    status=_status,
    characters=lambda table: {seat.number: seat.name for seat in table.players},
    export=sheets.export,
    pieces=_pieces,
    luck=_luck,
    lines=Lines("not_the_end", facts=facts),
    events=("return", "recover", "lesson", "mark"),
    entry_kinds={message("calls"): ("amend",), message("spends"): ("spend",)},
    posted_with_draw=("risk", "spend"),
    offers=offers.offers,
    steps=round_steps.steps,
    owed_form=owed_forms.owed_form,
    sheet_form=sheet_form.sheet_form,
    glance=sheet_form.glance,
    proof_notes=describing.proof_notes,
)
