"""Characters and fights, which only a game of plain dice has. The books have their own."""

from pbp.messages import message
from pbp.systems.dice.fight_commands import COMMANDS
from pbp.systems.dice.pages import fight_forms
from pbp.systems.dice.rules import (
    characters,
    conditions,
    counters,
    fight_facts,
    game_rolls,
    initiative,
    order,
    rerolls,
    sheets,
)
from pbp.systems.dice.rules.state import Rolls
from pbp.table import Lines, Play, System


def _turn_began(play: Play) -> None:
    order.begin_round(play)
    conditions.count_a_round(play)


def _turns_stopped(play: Play) -> None:
    play.table.game(Rolls).fights.pop(play.scene.id, None)


FIGHT = System(
    name="fight",
    title=message("Plain dice"),
    templates="systems/dice",
    actions=(
        *(sheets.WriteSheet, sheets.AddFoes, sheets.RemoveFoes, sheets.SetHouse),
        *(counters.ChangeCounter, counters.ApplyDamage, conditions.Mark, conditions.Unmark),
        *(initiative.RollInitiative, initiative.SetOrder),
        *(game_rolls.TakeRecipe, rerolls.Reroll, rerolls.AllowReroll),
    ),
    commands=COMMANDS,
    typed_names=lambda table, seat: characters.by_name(table),
    owed=counters.owed,
    strike=initiative.strike,
    dismiss=lambda play, seat: sheets.forget(play.table, seat),
    sits_out=lambda table, seat: characters.is_down(table, characters.peek(table, seat)),
    turn_order=order.next_round,
    turn_began=_turn_began,
    turns_stopped=_turns_stopped,
    offers=fight_forms.offers,
    steps=fight_forms.steps,
    lines=Lines("fight", facts=fight_facts),
)
