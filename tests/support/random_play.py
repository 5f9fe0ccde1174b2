"""A real thread that takes any move, and holds each against what must always be true."""

import tempfile
from pathlib import Path
from random import Random
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from pbp.service.host import open_host
from pbp.service.play import moves
from pbp.settings import Settings
from pbp.systems import rules_for
from pbp.table import Refusal
from tests.support.game import MARA, Clock, Game

# What the narrator owes has no shortcut, since there is nobody absent to go on without.
NARRATORS = {
    "describe": {"action": "tell"},
    "leaving": {"action": "tell"},
    "objection": {"action": "tell"},
    "settle": {"action": "settle"},
    "opposed": {"action": "let_stand"},
    "encounter": {"action": "end_encounter"},
    "next": {"action": "turn", "order": "none"},
}


class RandomGame:
    def __init__(self, system):
        self._folder, self._random = tempfile.TemporaryDirectory(), Random(0)
        self._host = open_host(Settings(Path(self._folder.name), rate_limits=False), Clock())
        self.rules, self.entries = rules_for(system), []
        with self._seeded():
            self.thread = Game(self._host, system)
        self.table = self.thread.table

    def _seeded(self):
        return patch("pbp.service.play.sitting.secrets.token_bytes", self._random.randbytes)

    def attempt(self, actor, action, **fields):
        """Say whether the move was taken. A refused one must change nothing."""
        secrets = [self.thread.secret(actor)]
        try:
            with self._seeded():
                request = {"action": action, **fields}
                outcome = moves.act(self._host, self.thread.visitor(actor), request)
        except Refusal as refusal:
            why = str(refusal)
        else:
            self.entries += [receipt.entry for receipt in outcome.receipts]
            self.table = self.thread.table
            return True
        assert why.endswith((".", "?"))
        assert (self.thread.table, [self.thread.secret(actor)]) == (self.table, secrets)
        return False

    def _ways(self):
        for item in self.rules.owed(self.table):
            for shortcut in item.shortcuts:
                own = self.rules.kind_of(shortcut.action).narrators_only
                yield {**shortcut.action, "for": None if own else item.seat}
            if item.what == "contest":
                yield {"action": "draw_contest", "call": item.ref}
            elif item.what in ("next", "encounter"):
                yield NARRATORS[item.what] | {"scene_id": item.scene}
            elif item.what in NARRATORS:
                yield NARRATORS[item.what]

    def settle_one(self, data):
        if ways := list(self._ways()):
            self.attempt(MARA, **data.draw(st.sampled_from(ways)))

    def finish(self):
        """The narrator alone can clear all that is owed, and the ledger then gives the state."""
        try:
            for _ in range(500):
                if not self.rules.owed(self.table):
                    break
                assert any(self.attempt(MARA, **way) for way in self._ways()), self.thread.owed
            assert not self.thread.owed
            assert self.thread.audits()
        finally:
            self._host.close()
            self._folder.cleanup()


class RandomTable(RuleBasedStateMachine):
    """The moves that every system has. A subclass sets `game`, and adds its own."""

    @precondition(lambda self: self.game.table.drawn)
    @rule(data=st.data())
    def strike(self, data):
        drawn = data.draw(st.sampled_from(self.game.table.drawn))
        self.game.attempt(MARA, "strike", of=drawn.serial, reason="a slip")

    @rule(data=st.data())
    def move_on(self, data):
        self.game.settle_one(data)
