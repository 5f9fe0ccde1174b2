"""Listing the steps on the narrator's Round page: foes' attacks, rolls owed, and new calls."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbp.messages import all_of, message
from pbp.systems.end_of_the_world.pages.foes_form import foes_form
from pbp.systems.end_of_the_world.pages.owed_forms import heal_form, opposed_form
from pbp.systems.end_of_the_world.rules.conflict import coming_round
from pbp.systems.end_of_the_world.rules.nearby_characters import living
from pbp.systems.end_of_the_world.rules.owed import owed
from pbp.systems.end_of_the_world.rules.state import World
from pbp.table import NARRATOR, Owed, Scene, Side, Step, Table
from pbp.table.actions import turns
from pbp.table.offer import CastForm, cast_form

_DRAWS = ("foes", "cling", "heal", "roll_opposed")


@dataclass(frozen=True)
class CallForm:
    cast: CastForm
    characteristics: tuple[str, ...]
    targets: list[str]
    in_a_fight: bool


def steps(table: Table, scene: Scene, side: Side) -> Iterator[Step]:
    is_over = _is_decided(table, scene)
    found = [] if is_over else list(_foes(table, scene, side))
    own = [item for item in owed(table) if (item.seat, item.scene) == (NARRATOR, scene.id)]
    for item in own:
        may_draw = not any(step.action["action"] in _DRAWS for step in found)
        found += _settling(table, item, may_draw=may_draw)
    yield from found
    yield from _ending(table, scene, side, own, is_over=is_over)
    yield from _calls(table, scene)


def _foes(table: Table, scene: Scene, side: Side) -> Iterator[Step]:
    """Offer the foes' moves and rolls for this round, or for the next if they go first in it."""
    turn = scene.turn
    if turn is None or table.game(World).round_in(scene) is None:
        return
    begin_next = not turn.waiting and NARRATOR in turn.groups[0]
    if not (begin_next or NARRATOR in turn.now):
        return
    if begin_next and side.absent.issuperset(table.cast(scene)):
        return
    form = foes_form(table, scene.id, side.absent, next_round=begin_next)
    for move in form.moves:
        foe = move.foe.foe_name
        yield Step(
            "move",
            message("{foe} gets away from {name}, to use a heavy weapon", foe=foe, name=move.to)
            if move.away
            else message("{foe} closes in on {name}, who is out of reach", foe=foe, name=move.to),
            {"action": "move", "character": foe, "to": move.to, "away": move.away},
            after_turn=begin_next,
            about=str(move.foe.id),
        )
    if form.acting or form.others:
        yield Step(
            "foes",
            message("The foes act"),
            {"action": "foes"},
            form,
            ticked=bool(form.acting),
            after_turn=begin_next,
            holds_turn=not (form.done or begin_next),
        )
    if begin_next:
        text = message("This post is my turn")
        yield Step("go", text, {"action": "post"}, ticked=form.done, after_turn=True)


def _settling(table: Table, item: Owed, *, may_draw: bool) -> Iterator[Step]:
    """Offer the step that does one thing that the narrator owes.

    The Round's button rolls only once, so a second roll is left to a form of its own.
    """
    settles = (item.key,)
    if item.what == "cling":
        foe = table.game(World).peek(int(item.about)).foe_name
        if may_draw:
            text = message("{foe} has a full track", foe=foe)
            yield Step("cling", text, {"action": "cling", "character": foe}, settles=settles)
        else:
            text = message("{foe} has a full track: let them die", foe=foe)
            action = {"action": "succumb", "character": foe}
            yield Step("succumb", text, action, ticked=False, settles=settles)
    elif item.what == "heal" and may_draw:
        pool = heal_form(table, item).pool
        yield Step("heal", item.text, pool.action, pool, settles=settles)
    elif item.what == "opposed":
        form = opposed_form(table, item)
        if not form.may_roll:
            action = {"action": "let_stand", "call": item.about}
            yield Step("let_stand", item.text, action, settles=settles)
        elif may_draw:
            action = {"action": "roll_opposed", "call": item.about}
            # A standoff begins the first round by itself.
            yield Step("opposed", item.text, action, settles=settles, holds_turn=form.standoff)


def _is_decided(table: Table, scene: Scene) -> bool:
    """Whether a whole side of the scene's fight is down."""
    game = table.game(World)
    if scene.id not in game.conflicts:
        return False
    foes = [foe for foe in game.foes if game.is_in(table, foe, scene)]
    fell_in_it = any(foe.since > game.began.get(scene.id, 0) for foe in foes)
    if fell_in_it and not any(foe.health.able for foe in foes):
        return True
    return all(game.peek(seat).health.standing != "in" for seat in table.cast(scene))


def _ending(
    table: Table, scene: Scene, side: Side, own: list[Owed], *, is_over: bool
) -> Iterator[Step]:
    in_a_fight, out = scene.id in table.game(World).conflicts, coming_round(table, scene)
    if not (in_a_fight or out):
        return
    settles = [item.key for item in own if item.what == "encounter"]
    if is_over and side.absent.issuperset(table.cast(scene)):
        waiting = (item for item in turns.owed(table) if item.scene == scene.id)
        settles += [item.key for item in waiting if item.what == "next"]
    names = all_of(each.name(table) for each in out)
    yield Step(
        "end_fight" if in_a_fight else "end_encounter",
        message("End the encounter, and bring {names} round", names=names)
        if out
        else message("End the encounter"),
        {"action": "end_encounter"},
        ticked=is_over or bool(settles),
        settles=tuple(settles),
    )


def _calls(table: Table, scene: Scene) -> Iterator[Step]:
    game = table.game(World)
    seats = [seat for seat in table.cast(scene) if game.peek(seat).health.able]
    if not seats:
        return
    foes = [each for each in living(table) if each.foe_name and game.is_in(table, each, scene)]
    in_a_fight = game.round_in(scene) is not None
    form = CallForm(
        cast_form(table, scene, seats), game.names, [f.foe_name for f in foes], in_a_fight
    )
    call = {"action": "call"}
    text = message("Call a test")
    yield Step("call", text, call, form, ticked=None, after_turn=True, folded=in_a_fight)
    if len(seats) > 1 and not in_a_fight:
        text = message("Call a second test")
        yield Step("call", text, call, form, ticked=None, after_turn=True, folded=True, about="2")
