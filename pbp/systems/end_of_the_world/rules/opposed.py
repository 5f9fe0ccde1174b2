"""Opposed tests and standoffs: every pool is fixed before any is rolled."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from pbp.systems.end_of_the_world.rules import facts, lapsed_calls
from pbp.systems.end_of_the_world.rules.building_pools import (
    Characteristic,
    Labels,
    Ticks,
    pool_of,
    prepare,
    tested,
)
from pbp.systems.end_of_the_world.rules.conflict import begin_conflict
from pbp.systems.end_of_the_world.rules.pool import PoolResult
from pbp.systems.end_of_the_world.rules.rolling_pools import Throw, require_able
from pbp.systems.end_of_the_world.rules.sheet import Category, is_published, slot
from pbp.systems.end_of_the_world.rules.state import (
    Attempt,
    Character,
    Interrupted,
    Opposed,
    TestCall,
    world,
)
from pbp.table import NarratorAction, Play, Refusal
from pbp.table.actions.calls import require_room, shared_scene
from pbp.table.fields import Serial, Words
from pbp.table.versions import OWED_CAN_BE_DONE, SCENES_APART

MOST_OPPOSED = 8


class CallOpposed(NarratorAction):
    """Set characters against each other. `tests` fixes the pools of the narrator's own.

    A `standoff` is between one nominee a side, and its winner's side begins structured time.
    """

    action: Literal["opposed"] = "opposed"
    characters: Labels = []
    tests: Annotated[list[Ticks], Field(max_length=MOST_OPPOSED)] = []
    goal: Words = ""
    category: Category | None = None
    characteristic: Characteristic | None = None
    difficulty: Annotated[int, Field(ge=0, le=16)] = 0
    standoff: bool = False

    def apply(self, play: Play) -> None:
        game, table = world(play), play.table
        ticks = {game.called(table, test.character).id: test for test in self.tests}
        numbers = dict.fromkeys(
            [*(game.called(table, name).id for name in self.characters), *ticks]
        )
        rivals = [game.character(number) for number in numbers]
        if not 2 <= len(rivals) <= MOST_OPPOSED:
            raise Refusal("An opposed test takes 2 to {most} characters.", most=MOST_OPPOSED)
        if self.standoff and sorted(bool(each.foe_name) for each in rivals) != [False, True]:
            raise Refusal("A standoff is between one player's character and one of the narrator's.")
        if play.version >= SCENES_APART:
            self._go_to(play, rivals)
        require_room(len(game.calls) + len(game.opposed) + 1)
        said = (None, None) if self.standoff else (self.category, self.characteristic)
        category, defensive = tested(game, *said)
        opposed = Opposed(play.serial, play.scene.id, self.goal, self.standoff)
        game.opposed.append(opposed)
        for rival in rivals:
            require_able(play, rival)
            call = TestCall(
                serial=play.serial,
                seat=rival.seat,
                scene=opposed.scene,
                goal=self.goal,
                category=category,
                defensive=defensive,
                difficulty=self.difficulty,
                opposed=True,
            )
            if rival.foe_name:
                opposed.attempts.append(prepare(play, rival, ticks.get(rival.id, Ticks()), call))
            else:
                game.calls.append(call)
        if len(opposed.attempts) == len(rivals):
            _roll(play, opposed, [])
            return
        name = game.names[slot(category, defensive=defensive)]
        names = tuple(rival.name(table) for rival in rivals)
        test = facts.Tested(category, name, is_published=is_published(name, table.language))
        play.record(facts.OpposedCalled(names, test, self.difficulty, self.standoff, self.goal))

    def _go_to(self, play: Play, rivals: list[Character]) -> None:
        game, table = world(play), play.table
        players = [rival for rival in rivals if not rival.foe_name]
        if play.scene_id is None:
            shared = shared_scene(table, [player.seat for player in players])
            play.enter((shared or game.scene_of(table, (players or rivals)[0])).id)
        if self.standoff and not game.is_in(table, players[0], play.scene):
            raise Refusal(
                "Add {names} to the cast of {scene} first.",
                names=players[0].name(table),
                scene=play.scene.title,
            )


def fix(play: Play, call: TestCall, attempt: Attempt) -> None:
    """Lock in one player's pool for an opposed test, and roll them all if it was the last."""
    game = world(play)
    opposed = next(each for each in game.opposed if each.serial == call.serial)
    opposed.attempts.append(attempt)
    if not _awaited(play, opposed):
        _roll(play, opposed, [call])
        return
    pool = pool_of(attempt)
    play.record(facts.PoolFixed(call.serial, pool.positive, pool.negative))


class RollOpposed(NarratorAction):
    """Roll an opposed test now, with plain pools for the absent, or reroll a drawn one."""

    action: Literal["roll_opposed"] = "roll_opposed"
    call: Serial | None = None

    def apply(self, play: Play) -> None:
        game, opposed = world(play), _find(play, self.call)
        absent = _awaited(play, opposed)
        for call in absent:
            game.calls.remove(call)
            opposed.attempts.append(prepare(play, game.character(call.seat), Ticks(), call))
        if len(_rolling(play, opposed)) < 2:
            raise Refusal("Fewer than two are left in that test. Let it go instead.")
        _roll(play, opposed, absent)


class DropOpposed(NarratorAction):
    """Let a draw stand, or call off an opposed test that has not been rolled."""

    action: Literal["let_stand"] = "let_stand"
    call: Serial | None = None

    def apply(self, play: Play) -> None:
        game, opposed = world(play), _find(play, self.call)
        game.opposed.remove(opposed)
        game.calls = [call for call in game.calls if call.serial != opposed.serial]
        play.record(facts.OpposedDropped(opposed.serial))


def _find(play: Play, serial: int | None) -> Opposed:
    for opposed in world(play).opposed:
        if serial in (None, opposed.serial):
            play.enter(opposed.scene)
            return opposed
    raise Refusal("No such opposed test is open.")


def _awaited(play: Play, opposed: Opposed) -> list[TestCall]:
    if play.version >= OWED_CAN_BE_DONE:
        return lapsed_calls.unfixed(world(play), opposed)
    return [call for call in world(play).calls if call.serial == opposed.serial]


def _rolling(play: Play, opposed: Opposed) -> list[Attempt]:
    if play.version >= OWED_CAN_BE_DONE:
        return lapsed_calls.fixed(play.table, world(play), opposed)
    return opposed.attempts


def _follow_nominee(play: Play, standoff: Opposed) -> None:
    """Move a standoff to the scene where its player now is, since the fight starts there."""
    game, table = world(play), play.table
    for each in (game.peek(attempt.character) for attempt in standoff.attempts):
        if not (each.foe_name or game.is_in(table, each, play.scene)):
            play.enter(table.scene_of(each.seat).id)


def _roll(play: Play, opposed: Opposed, answered: list[TestCall]) -> None:
    """Roll every pool of an opposed test, and settle who won or who must reroll.

    `answered` are the calls whose pools this very move has fixed.
    """
    if opposed.standoff and play.version >= SCENES_APART:
        _follow_nominee(play, opposed)
    game, throw = world(play), Throw.begin(play)
    first = opposed.drawn_at is None
    throw.trace.opposed = replace(opposed)
    lapsed = [call for call in game.calls if call.serial == opposed.serial]
    throw.trace.unfixed = [*answered, *lapsed]
    game.calls = [call for call in game.calls if call not in lapsed]
    results = {a.character: throw.roll(a, stressful=first) for a in _rolling(play, opposed)}
    ranked = results
    if play.version >= OWED_CAN_BE_DONE:
        ranked = {n: each for n, each in results.items() if game.peek(n).health.standing != "dead"}
    top = [game.character(number) for number in leaders(ranked)]
    opposed.rolls += (play.serial,)
    if len(top) <= 1:
        game.opposed.remove(opposed)
    else:
        opposed.attempts = [a for a in opposed.attempts if game.character(a.character) in top]
        opposed.drawn_at = play.serial
    throw.record(
        facts.OpposedRolled(
            throw.thrown,
            throw.pools,
            call=None if opposed.serial == play.serial else opposed.serial,
            reroll=not first,
            leaders=tuple(each.name(play.table) for each in top),
            goal=opposed.goal,
            standoff=opposed.standoff,
        )
    )
    if opposed.standoff and len(top) == 1:
        scene = play.scene
        throw.trace.interrupted = Interrupted(scene.id, scene.turn, game.began.get(scene.id))
        begin_conflict(play, players_first=not top[0].foe_name, opening=opposed.rolls)
    elif first and opposed.scene not in game.conflicts:
        for number in results:
            if not game.character(number).foe_name:
                play.acted(number)


def leaders(results: Mapping[int, PoolResult]) -> list[int]:
    """Find the winner of an opposed test, or all who tie for the lead."""

    def rank(result: PoolResult) -> tuple[int, int]:
        # A higher characteristic breaks a tie, but never turns a failure into a win.
        return (result.successes, result.characteristic if result.successes else 0)

    best = max(map(rank, results.values()), default=None)
    return [who for who, result in results.items() if rank(result) == best]
