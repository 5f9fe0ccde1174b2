"""Calling and rolling tests and attacks."""

from typing import Annotated, Literal

from pydantic import Field

from pbp.systems.end_of_the_world import facts, opposed
from pbp.systems.end_of_the_world.attempts import (
    Characteristic,
    Outlook,
    Ticks,
    outlook,
    prepare,
    tested,
)
from pbp.systems.end_of_the_world.pool import MOST_DICE, require_characteristic
from pbp.systems.end_of_the_world.sheet import Category, slot
from pbp.systems.end_of_the_world.state import Attempt, TestCall, own, round_of, world
from pbp.systems.end_of_the_world.throw import Throw, require_able
from pbp.table import NARRATOR, Action, NarratorAction, Play, Refusal
from pbp.table.actions import calls
from pbp.table.actions.scenes import Seats
from pbp.table.fields import OptionalLabel, Serial, Words

MOST_AT_ONCE = 10


class CallTest(NarratorAction):
    """Call a test from `seat`, from each of `seats`, or from the whole cast."""

    action: Literal["call"] = "call"
    seat: Serial | None = None
    seats: Seats = []
    goal: Words = ""
    category: Category | None = None
    characteristic: Characteristic | None = None
    difficulty: Annotated[int, Field(ge=0, le=MOST_DICE - 4)] = 0
    target: OptionalLabel = ""

    def apply(self, play: Play) -> None:
        game = world(play)
        seats = calls.called_seats(play, self.seat, self.seats, len(game.calls))
        if self.seat is None and not self.seats:
            seats = [seat for seat in seats if game.peek(seat).health.standing == "in"] or seats
        category, defensive = tested(game, self.category, self.characteristic)
        value = self.characteristic if isinstance(self.characteristic, int) else None
        if value is not None:
            require_characteristic(value)
        target = game.called(play.table, self.target) if self.target else None
        for seat in seats:
            require_able(play, game.peek(seat))
            call = TestCall(
                serial=play.serial,
                seat=seat,
                scene=play.scene.id,
                goal=self.goal,
                category=category,
                defensive=defensive,
                value=value,
                difficulty=self.difficulty,
                target=target.id if target else None,
            )
            game.calls.append(call)
        name = "" if value else game.names[slot(category, defensive=defensive)]
        play.record(
            facts.Called(
                names=tuple(map(play.table.name, seats)),
                tested=facts.Tested(category, name, value),
                difficulty=self.difficulty,
                target=target.name(play.table) if target else "",
                goal=self.goal,
            )
        )


class Roll(Ticks, Action):
    """Answer a call, or roll without one. With a `target` it is an attack.

    In an opposed test this fixes the pool, and the last to do so sets off every roll.
    """

    action: Literal["roll"] = "roll"
    call: Serial | None = None

    def apply(self, play: Play) -> None:
        game = world(play)
        attempt, call = self._attempt(play)
        if call:
            game.calls.remove(call)
        if call and call.opposed:
            opposed.fix(play, call, attempt)
            return
        throw = Throw.begin(play)
        throw.trace.calls += [call] if call else []
        _use_turn(play, throw, attempt)
        throw.roll(attempt)
        foe, own_difficulty = game.peek(attempt.character).foe_name, not (call or play.by_narrator)
        throw.record(facts.Rolled(throw.thrown, throw.pools, foe, own_difficulty))
        _end_go(play)

    def preview(self, play: Play) -> Outlook:
        return outlook(play, self._attempt(play)[0])

    def joined(self, later: Action) -> Action | None:
        return Foes(tests=[self.ticks()]).joined(later) if self.character else None

    def ticks(self) -> Ticks:
        return Ticks(**self.model_dump(exclude={"action", "call"}))

    def _attempt(self, play: Play) -> tuple[Attempt, TestCall | None]:
        game, call = world(play), None
        character = own(play, self.character)
        require_able(play, character)
        waiting = [each for each in game.calls if each.seat == play.seat]
        if self.call is not None or (waiting and self._fits(play, waiting)):
            call = calls.answered(play, waiting, self.call)
        else:
            play.require_call()
        return prepare(play, character, self, call), call

    def _fits(self, play: Play, waiting: list[TestCall]) -> bool:
        """A roll in a called category answers the call, or a player could roll and then choose."""
        if self.category is None and not isinstance(self.characteristic, str):
            return True
        category, _ = tested(world(play), self.category, self.characteristic)
        return any(call.category == category for call in waiting)


class Foes(NarratorAction):
    """Roll for several of the narrator's characters at once. `done` ends the narrator's go."""

    action: Literal["foes"] = "foes"
    tests: Annotated[list[Ticks], Field(max_length=MOST_AT_ONCE)] = []
    done: bool = False

    def apply(self, play: Play) -> None:
        if not self.tests:
            raise Refusal("Tick at least one character to roll for.")
        throw, attempts = Throw.begin(play), []
        for ticks in self.tests:
            character = own(play, ticks.character)
            require_able(play, character)
            attempts.append(prepare(play, character, ticks, None))
            _use_turn(play, throw, attempts[-1])
        for attempt in attempts:
            throw.roll(attempt)
        throw.record(facts.FoesRolled(throw.thrown, throw.pools))
        if self.done:
            play.acted(NARRATOR)
        _end_go(play)

    def joined(self, later: Action) -> Action | None:
        if isinstance(later, Roll) and later.character and len(self.tests) < MOST_AT_ONCE:
            return Foes(tests=[*self.tests, later.ticks()], done=self.done)
        return None


def _use_turn(play: Play, throw: Throw, attempt: Attempt) -> None:
    character, this_round = world(play).character(attempt.character), round_of(play)
    if this_round is None:
        return
    if character.tested_in == this_round:
        raise Refusal(
            "{name} has had a test this round. The next comes with the next round.",
            name=character.name(play.table),
        )
    character.tested_in = this_round
    throw.trace.tested.append(character.id)


def _end_go(play: Play) -> None:
    this_round = round_of(play)
    if play.seat != NARRATOR:
        if this_round is None:
            play.acted(play.seat)
        else:
            play.excuse(play.seat, play.scene)
    elif this_round is not None:
        standing = (foe for foe in world(play).foes if foe.health.standing == "in")
        if all(foe.tested_in == this_round or foe.health.full for foe in standing):
            play.excuse(NARRATOR, play.scene)
