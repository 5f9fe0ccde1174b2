"""The narrator's moves that call or amend a test or a contest, or bring a hero back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from pbp.messages import message, one_of
from pbp.systems.not_the_end.rules import facts, fields
from pbp.systems.not_the_end.rules.fields import (
    CalledDifficulty,
    Danger,
    Difficulty,
    Labels,
)
from pbp.systems.not_the_end.rules.misfortune_aliases import present_names
from pbp.systems.not_the_end.rules.presence import MOST_IN_A_TEST, close_needless_returns
from pbp.systems.not_the_end.rules.renaming import misfortune_names
from pbp.systems.not_the_end.rules.state import DrawCall, Gain, adventure
from pbp.table import Action, NarratorAction, Part, Play, Refusal, Table
from pbp.table.actions import calls
from pbp.table.actions.scenes import Seats
from pbp.table.fields import OptionalLabel, Serial, Words
from pbp.table.names import pick
from pbp.table.versions import KNOWN_BY_IDENTITY, SCENES_APART
from pbp.wording.cleaning import fold

# One choice in a form names both a card and its exception, with this between them.
CARD_AND_EXCEPTION = "\t"


def returning(play: Play, seat: int, returns: int | None, danger: int) -> int | None:
    """Find whom this test would bring back. A hero who is out can test for nothing else."""
    if returns not in (None, seat):
        require_in_scene(play, seat)
    if adventure(play).hero(seat).out:
        returns = seat
    if returns is not None:
        name = play.table.player(returns).name
        if not adventure(play).hero(returns).out:
            raise Refusal("{name} is in the scene already.", name=name)
        if danger:
            raise Refusal(
                "{name} is out of the scene, and a test to return has no danger.", name=name
            )
    return returns


def require_in_scene(play: Play, seat: int) -> None:
    if adventure(play).hero(seat).out:
        raise Refusal(
            "{name} is out of the scene, and must return first.", name=play.table.name(seat)
        )


def bring_back(play: Play, seat: int, draw: int = -1) -> None:
    game = adventure(play)
    game.change(seat, replace(game.hero(seat), out=False), draw)
    game.note(Gain(draw, seat, "out"))
    close_needless_returns(play, draw)


def _put_in_play(play: Play, tests: list[DrawCall], typed: list[str]) -> None:
    """Add each named misfortune to the calls of those heroes who have it."""
    game = adventure(play)
    if play.version < KNOWN_BY_IDENTITY:
        for call in tests:
            call.misfortunes = fields.misfortunes(game.hero(call.seat), typed)
        return
    theirs = {fold(n): n for call in tests for n in misfortune_names(game.hero(call.seat))}
    anyones = {
        fold(n) for seat in play.table.players for n in misfortune_names(game.hero(seat.number))
    }
    for name in typed:
        # The whole name of another hero's misfortune is not short for one of theirs.
        if fold(name) in anyones - theirs.keys():
            names = one_of(play.table.name(call.seat) for call in tests)
            raise Refusal(
                "{misfortune} is not a misfortune of {names}.", misfortune=name, names=names
            )
    meant = dict.fromkeys(fold(pick(n, theirs.values(), message("misfortune"))) for n in typed)
    for call in tests:
        own = {fold(name): name for name in misfortune_names(game.hero(call.seat))}
        call.misfortunes = [own[name] for name in meant if name in own]


@dataclass(frozen=True)
class _Terms:
    difficulty: int | Literal["elementary", "impossible"]
    danger: int
    challenge: str = ""
    exception: str = ""


class CallDraw(NarratorAction):
    """Call a test from `seat`, from each of `seats`, or from the whole cast.

    With `group`, the first seat leads and the others, or else the whole cast, take part.
    """

    action: Literal["call"] = "call"
    seat: Serial | None = None
    seats: Seats = []
    goal: Words = ""
    difficulty: CalledDifficulty | None = None
    danger: Danger | None = None
    challenge: OptionalLabel = ""
    exception: OptionalLabel = ""
    misfortunes: Labels = []
    group: bool = False
    returns: Serial | None = None

    @classmethod
    def understood(
        cls, fields: Mapping[str, Any], table: Table, seat: int, *, ask: bool
    ) -> Mapping[str, Any]:
        if not ask:
            return fields
        has_terms = fields.get("misfortunes") or fields.get("danger") not in (None, 0, "0")
        if has_terms and fields.get("difficulty") in ("elementary", "impossible"):
            raise Refusal("A test with no draw has no danger, and no misfortunes in play.")
        if isinstance(ticked := fields.get("misfortunes"), list):
            fields = {**fields, "misfortunes": present_names(table, ticked)}
        card, _, exception = str(fields.get("challenge", "")).partition(CARD_AND_EXCEPTION)
        return {**fields, "challenge": card, "exception": exception} if exception else fields

    def apply(self, play: Play) -> None:
        game = adventure(play)
        seats = calls.called_seats(play, self.seat, self.seats, len(game.calls))
        if self.seat is None and not self.seats:
            seats = [seat for seat in seats if not game.hero(seat).out] or seats
        terms = self._terms(play)
        difficulty, danger = terms.difficulty, terms.danger
        if isinstance(difficulty, str):
            self._automatic(play, seats, succeeds=difficulty == "elementary")
            return
        members = self._members(play, seats) if self.group else []
        seats = seats[:1] if self.group else seats
        new = [self._call(play, seat, difficulty, danger, members) for seat in seats]
        _put_in_play(play, new, self.misfortunes)
        game.calls += new
        misfortunes = tuple(dict.fromkeys(name for call in new for name in call.misfortunes))
        returns = (call.returns for call in new if call.returns is not None)
        play.record(
            facts.TestCalled(
                names=tuple(map(play.table.name, seats)),
                members=tuple(map(play.table.name, members)),
                challenge=terms.challenge,
                exception=terms.exception,
                difficulty=difficulty,
                danger=danger,
                misfortunes=misfortunes,
                carriers=tuple(
                    tuple(play.table.name(call.seat) for call in new if name in call.misfortunes)
                    for name in misfortunes
                ),
                returning=tuple(dict.fromkeys(map(play.table.name, returns))),
                goal=self.goal,
            )
        )

    def _terms(self, play: Play) -> _Terms:
        if not self.challenge:
            if self.difficulty is None:
                raise Refusal(
                    "Give the test a difficulty, from 1 to 6, as in {example}.",
                    example=message("/call Ada difficulty 4 danger 3 to catch the thief"),
                )
            return _Terms(self.difficulty, self.danger or 0)
        cards = {card.name: card for card in adventure(play).challenges}
        card = cards[pick(self.challenge, cards, message("challenge"))]
        exceptions = [each.when for each in card.exceptions]
        exception = self.exception and pick(self.exception, exceptions, message("exception"))
        terms = card.terms(exception)
        danger = terms.danger if self.danger is None else self.danger
        return _Terms(self.difficulty or terms.difficulty, danger, card.name, terms.when)

    def _members(self, play: Play, seats: list[int]) -> list[int]:
        game = adventure(play)
        members = seats[1:] or [
            seat
            for seat in play.table.cast(play.scene)
            if seat != seats[0] and (seat == self.returns or not game.hero(seat).out)
        ]
        if not 0 < len(members) < MOST_IN_A_TEST:
            raise Refusal(
                "A group test has a leader and 1 to {most} other heroes.", most=MOST_IN_A_TEST - 1
            )
        for member in set(members) - {self.returns}:
            require_in_scene(play, member)
        return members

    def _call(
        self, play: Play, seat: int, difficulty: int, danger: int, members: list[int]
    ) -> DrawCall:
        return DrawCall(
            serial=play.serial,
            seat=seat,
            scene=play.scene.id,
            goal=self.goal,
            difficulty=difficulty,
            danger=danger,
            members=members,
            returns=returning(play, seat, self.returns, danger),
        )

    def _automatic(self, play: Play, seats: list[int], *, succeeds: bool) -> None:
        """Rule an elementary or impossible test, which needs no draw."""
        returned: list[str] = []
        for seat in seats:
            # The first of several heroes is enough to bring one back.
            wanted = None if returned else self.returns
            if succeeds and (back := returning(play, seat, wanted, 0)) is not None:
                bring_back(play, back)
                returned.append(play.table.name(back))
        names = tuple(map(play.table.name, seats))
        play.record(facts.RuledWithoutDraw(names, succeeds, tuple(returned), self.goal))
        for seat in seats:
            play.acted(seat)


class OwnTest(Part):
    """One rival's own goal, difficulty and danger in a contest."""

    seat: Serial
    goal: Words = ""
    difficulty: Difficulty | None = None
    danger: Danger | None = None


class CallContest(NarratorAction):
    """Call a contest among `seats`. For conflicting goals, `tests` gives each hero their own."""

    action: Literal["contest"] = "contest"
    seats: Seats = []
    tests: Annotated[list[OwnTest], Field(max_length=MOST_IN_A_TEST)] = []
    goal: Words = ""
    difficulty: Difficulty = 3
    danger: Danger = 0

    def joined(self, later: Action) -> Action | None:
        """Make one contest of several commands that each give one rival's own test."""
        if not isinstance(later, CallContest) or self.seats or later.seats:
            return None
        if not (self.tests and later.tests) or later.tests[0].seat in (t.seat for t in self.tests):
            return None
        return self.model_copy(update={"tests": [*self.tests, *later.tests]})

    def apply(self, play: Play) -> None:
        game = adventure(play)
        own = {test.seat: test for test in self.tests}
        seats = calls.called_seats(play, None, [*self.seats, *own], len(game.calls))
        if not 2 <= len(seats) <= MOST_IN_A_TEST:
            raise Refusal("A contest takes 2 to {most} heroes.", most=MOST_IN_A_TEST)
        rivals = []
        for seat in seats:
            require_in_scene(play, seat)
            test = own.get(seat) or OwnTest(seat=seat)
            call = DrawCall(
                serial=play.serial,
                seat=seat,
                scene=play.scene.id,
                goal=test.goal or self.goal,
                difficulty=test.difficulty or self.difficulty,
                danger=self.danger if test.danger is None else test.danger,
                contest=True,
            )
            game.calls.append(call)
            name = play.table.name(seat)
            rivals.append(facts.Rival(name, call.difficulty, call.danger, test.goal))
        conflicting = any(test.goal for test in self.tests)
        play.record(facts.ContestCalled(tuple(rivals), conflicting, self.goal))


class Amend(NarratorAction):
    """Change a call's difficulty, danger or misfortunes before it is drawn."""

    action: Literal["amend"] = "amend"
    call: Serial
    seat: Serial | None = None
    difficulty: Difficulty | None = None
    danger: Danger | None = None
    misfortunes: Labels | None = None

    def apply(self, play: Play) -> None:
        game = adventure(play)
        amended = [c for c in game.calls if c.serial == self.call and self.seat in (None, c.seat)]
        if not amended or amended[0].defender is not None:
            raise Refusal(
                "Call {call} is not an open test with a difficulty to amend.", call=self.call
            )
        for call in amended:
            # The player chose their bag on the old terms, and may choose again.
            call.ready, call.amended = None, play.serial
            call.difficulty = self.difficulty or call.difficulty
            call.danger = call.danger if self.danger is None else self.danger
            if call.returns is not None and call.danger:
                raise Refusal("A test to return has no danger.")
        if self.misfortunes is not None:
            _put_in_play(play, amended, self.misfortunes)
        play.enter(amended[0].scene)
        amendments = tuple(
            facts.Amendment(play.table.name(c.seat), c.difficulty, c.danger, tuple(c.misfortunes))
            for c in amended
        )
        play.record(facts.Amended(self.call, amendments))


class Return(NarratorAction):
    """Bring a hero back into the scene, when nothing is at stake."""

    action: Literal["return"] = "return"
    seat: Serial

    def apply(self, play: Play) -> None:
        returning(play, self.seat, self.seat, 0)
        bring_back(play, self.seat)
        if play.version >= SCENES_APART and play.scene_id is None:
            play.enter(play.table.scene_of(self.seat).id)
        play.record(facts.Returned(play.table.name(self.seat)))
