"""Calling and rolling tests and attacks."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from pbp.systems.end_of_the_world.rules import facts, lapsed_calls, opposed, rounds
from pbp.systems.end_of_the_world.rules.building_pools import (
    Characteristic,
    Outlook,
    Ticks,
    outlook,
    prepare,
    tested,
)
from pbp.systems.end_of_the_world.rules.characters import MOST_FOES
from pbp.systems.end_of_the_world.rules.pool import MOST_DICE, require_characteristic
from pbp.systems.end_of_the_world.rules.rolling_pools import Throw, require_able
from pbp.systems.end_of_the_world.rules.sheet import CATEGORIES, Category, is_published, slot
from pbp.systems.end_of_the_world.rules.state import Attempt, Character, TestCall, World, own, world
from pbp.table import NARRATOR, Action, NarratorAction, Play, Refusal, Table
from pbp.table.actions import calls
from pbp.table.actions.scenes import Seats
from pbp.table.fields import OptionalLabel, Serial, Words
from pbp.table.versions import OWED_CAN_BE_DONE, SCENES_APART

MOST_AT_ONCE = 10


class CallTest(NarratorAction):
    """Call a test from `seat`, from each of `seats`, or from all of the cast who can roll.

    A `reaction` uses up no turn. If that is left out, it goes by what is called and when.
    """

    action: Literal["call"] = "call"
    seat: Serial | None = None
    seats: Seats = []
    goal: Words = ""
    category: Category | None = None
    characteristic: Characteristic | None = None
    difficulty: Annotated[int, Field(ge=0, le=MOST_DICE - 4)] = 0
    target: OptionalLabel = ""
    reaction: bool | None = None

    def apply(self, play: Play) -> None:
        game = world(play)
        if play.version >= OWED_CAN_BE_DONE:
            lapsed_calls.sweep(game)
        target = game.called(play.table, self.target) if self.target else None
        seats = self._seats(play, target)
        category, defensive = tested(game, self.category, self.characteristic)
        value = self.characteristic if isinstance(self.characteristic, int) else None
        if value is not None:
            require_characteristic(value)
        reacting = []
        for seat in seats:
            require_able(play, game.peek(seat))
            scene = play.scene
            if play.version >= SCENES_APART and play.scene_id is None and not scene.has(seat):
                scene = play.table.scene_of(seat)
            call = TestCall(
                serial=play.serial,
                seat=seat,
                scene=scene.id,
                goal=self.goal,
                category=category,
                defensive=defensive,
                value=value,
                difficulty=self.difficulty,
                target=target.id if target else None,
            )
            call.reaction = rounds.reacts(play, call) if self.reaction is None else self.reaction
            game.calls.append(call)
            reacting += [play.table.name(seat)] if call.reaction else []
        name = "" if value else game.names[slot(category, defensive=defensive)]
        play.record(
            facts.Called(
                names=tuple(map(play.table.name, seats)),
                tested=facts.Tested(category, name, value, is_published(name, play.table.language)),
                difficulty=self.difficulty,
                target=target.name(play.table) if target else "",
                goal=self.goal,
                reacting=tuple(reacting),
            )
        )

    def _seats(self, play: Play, target: Character | None) -> list[int]:
        game = world(play)
        seats = calls.called_seats(play, self.seat, self.seats, len(game.calls))
        mended = play.version >= OWED_CAN_BE_DONE
        if self.seat is None and not self.seats:
            cast = [game.peek(seat) for seat in seats]
            if mended:
                cast = [each for each in cast if each.health.able and each != target]
            seats = [each.id for each in cast if each.health.standing == "in"] or seats
        if mended and target and (target.id in seats or target.health.standing == "dead"):
            raise Refusal("An attack needs another character, and a living one, as its target.")
        return seats


class RollTest(Ticks, Action):
    """Answer a call, or roll without one. With a `target` it is an attack.

    In an opposed test this fixes the pool, and the last to do so sets off every roll.
    """

    action: Literal["roll"] = "roll"
    call: Serial | None = None

    @classmethod
    def understood(
        cls, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
    ) -> Mapping[str, Any]:
        """Refuse a roll that would answer an open call but has another target or another goal."""
        game, named, target = table.game(World), fields.get("call"), fields.get("target")
        own = [
            c
            for c in lapsed_calls.open_calls(table, game)
            if c.seat == seat and str(named) in ("None", str(c.serial))
        ]
        if len(own) != 1:
            return fields
        [call], category, characteristic = own, fields.get("category"), fields.get("characteristic")
        if named is None and category in CATEGORIES and category != call.category:
            return fields
        if (
            named is None
            and isinstance(characteristic, str)
            and tested(game, None, characteristic)[0] != call.category
        ):
            return fields
        if (
            isinstance(target, str)
            and target
            and call.target is not None
            and game.called(table, target).id != call.target
        ):
            raise Refusal(
                "Call {call} is an attack on {name}. Answer it first, or have it withdrawn.",
                call=call.serial,
                name=game.peek(call.target).name(table),
            )
        if ask and named is None:
            calls.require_same_goal(call, fields.get("goal"))
            if target and call.target is None and not call.reaction:
                if call.goal:
                    raise calls.not_meant(call)
                raise Refusal(
                    "Call {call} is for something else, and is not an attack. Answer it first, "
                    "with /roll. If this attack is your answer, add: call {call}.",
                    call=call.serial,
                )
        return fields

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
        takes_turn = call is None or rounds.takes_turn(play, call)
        if takes_turn:
            rounds.use_turn(play, throw, attempt)
        throw.roll(attempt)
        foe, own_difficulty = game.peek(attempt.character).foe_name, not (call or play.by_narrator)
        throw.record(
            facts.CharacterRolled(throw.thrown, throw.pools, foe, own_difficulty, not takes_turn)
        )
        if takes_turn:
            rounds.end_go(play)

    def preview(self, play: Play) -> Outlook:
        return outlook(play, self._attempt(play)[0])

    def joined(self, later: Action) -> Action | None:
        return Foes(tests=[self.ticks()]).joined(later) if self.character else None

    def ticks(self) -> Ticks:
        return Ticks(**self.model_dump(exclude={"action", "call"}))

    def _attempt(self, play: Play) -> tuple[Attempt, TestCall | None]:
        game, call = world(play), None
        if play.seat == NARRATOR:
            rounds.go_to_targets(play, [self])
        character = own(play, self.character)
        require_able(play, character)
        mended = play.version >= OWED_CAN_BE_DONE
        open_calls = lapsed_calls.open_calls(play.table, game) if mended else game.calls
        waiting = [each for each in open_calls if each.seat == play.seat]
        if mended and self.target:
            # Or a player could add an attack to a test that costs no turn.
            barred = [
                c for c in waiting if c.target is None and not c.opposed and rounds.is_free(play, c)
            ]
            if any(each.serial == self.call for each in barred):
                raise Refusal(
                    "Call {call} is not an attack. Roll it with no target.", call=self.call
                )
            waiting = [each for each in waiting if each not in barred]
        if self.call is not None or (waiting and self._fits(play, waiting)):
            call = calls.answered(play, waiting, self.call)
        else:
            play.require_call()
            if self.target and play.seat != NARRATOR:
                rounds.go_to_fight(play, self.target)
        return prepare(play, character, self, call), call

    def _fits(self, play: Play, waiting: list[TestCall]) -> bool:
        """Whether the roll is in an open call's category, and so must count as its answer.

        Otherwise a player could roll first, and then choose whether it was the answer.
        """
        if self.category is None and not isinstance(self.characteristic, str):
            return True
        category, _ = tested(world(play), self.category, self.characteristic)
        return any(call.category == category for call in waiting)


class Foes(NarratorAction):
    """Roll for up to ten of the narrator's characters at once. `done` ends the narrator's go."""

    action: Literal["foes"] = "foes"
    tests: Annotated[list[Ticks], Field(max_length=MOST_FOES)] = []
    done: bool = False

    def apply(self, play: Play) -> None:
        if not self.tests:
            raise Refusal("Tick at least one character to roll for.")
        if len(self.tests) > MOST_AT_ONCE:
            raise Refusal(
                "At most {most} characters roll at once. Untick {extra}, and roll for them next.",
                most=MOST_AT_ONCE,
                extra=len(self.tests) - MOST_AT_ONCE,
            )
        rounds.go_to_targets(play, self.tests)
        throw, attempts = Throw.begin(play), []
        for ticks in self.tests:
            character = own(play, ticks.character)
            require_able(play, character)
            if character.id in throw.trace.tested:
                raise Refusal(
                    "{name} has one test a round, and this gives them two, so nothing was rolled. "
                    "Leave one out.",
                    name=character.foe_name,
                )
            attempts.append(prepare(play, character, ticks, None))
            rounds.use_turn(play, throw, attempts[-1])
        for attempt in attempts:
            throw.roll(attempt)
        throw.record(facts.FoesRolled(throw.thrown, throw.pools))
        if self.done:
            play.acted(NARRATOR)
        rounds.end_go(play)

    def joined(self, later: Action) -> Action | None:
        if isinstance(later, RollTest) and later.character and len(self.tests) < MOST_AT_ONCE:
            return Foes(tests=[*self.tests, later.ticks()], done=self.done)
        return None
