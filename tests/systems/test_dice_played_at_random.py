"""Calls, answers, turns and strikes of plain dice, in any order."""

import re
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from pbp.table import Refusal
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.tabletop import Tabletop

of = st.sampled_from
PLAYERS = of([LOTHAR, ADA, BO])
LABELS = of(["", " Init", " for initiative", ' "Axe +1, DC 15"', " # no call"])


class Calling(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        # The standing answers, each as its call and seat, by the roll's serial.
        self.t, self.answers = Tabletop("dice"), {}

    @property
    def waiting(self):
        turn = self.t.table.scenes[0].turn
        return turn and turn.waiting

    @rule(order=of(["any", "fixed", "none"]))
    def begin_a_turn(self, order):
        self.t.say(MARA, f"/turn {order}")

    @rule(seat=PLAYERS, dice=of(["d20", "d20 vs 11", "2d6"]), how=of(["", " in reaction"]))
    def call(self, seat, dice, how):
        is_up = bool(self.waiting) and seat in self.waiting[0]
        self.t.say(MARA, f"/call {self.t.table.name(seat)} {dice}{how}")
        assert self.t.game.calls[-1].reaction == (bool(how) or not is_up)

    @rule(seat=PLAYERS, dice=of(["d20", "d20+3 adv", "2d6+1"]), apart=st.booleans(), label=LABELS)
    def roll(self, seat, dice, apart, label):
        die, waiting = re.search(r"d\d+", dice)[0], self.waiting
        fitting = {c.serial: c for c in self.t.game.calls if c.seat == seat and die in c.dice}
        try:
            line = self.t.say(seat, f"/r {dice}{' no call' * apart}{label}")
        except Refusal:
            assert len(fitting) > 1
            return
        facts = self.t.drafts[0].facts
        assert ("call" in facts) == (bool(fitting) and not apart)
        call = fitting.get(facts.get("call"))
        if call is None or call.reaction:
            assert self.waiting == waiting
        if call:
            self.answers[self.t.drafts[0].serial] = call.serial, seat
        has_target, total = call and "vs 11" in call.dice, facts["pools"][0]["total"]
        verdict = ["succeeds" if total >= 11 else "fails"] if has_target else []
        assert re.findall(r"the test (\w+)", line) == verdict

    @rule(back=st.integers(1, 3))
    def strike(self, back):
        with suppress(IndexError):
            serial = self.t.table.drawn[-back].serial
            self.t.say(MARA, f"/strike {serial} a slip")
            self.answers.pop(serial, None)

    @invariant()
    def a_call_is_open_or_has_one_answer(self):
        known = [*self.answers.values(), *((c.serial, c.seat) for c in self.t.game.calls)]
        assert len(set(known)) == len(known)


TestCalling = Calling.TestCase
TestCalling.settings = settings(max_examples=25, stateful_step_count=30)
