"""The rules alone, with no database and with chance that does as it is told."""

import random

import pytest

from hexsys import Bag, chance_from
from pbp.systems import rules_for
from pbp.table import Move, Refusal
from pbp.table.commands.script import read_script
from tests.support.game import NAMES

NOON = 1_941_796_800


def giving(drawn, bag):
    """Chance by which this bag gives this hand."""
    tokens, picks = [*"S" * bag.successes, *"C" * bag.complications, *"?" * bag.random], []
    for token in drawn:
        picks.append(tokens.index("?" if token.islower() else token))
        tokens.pop(picks[-1])
        picks += ["sc".index(token)] if token.islower() else []
    return picks


def drawing(drawn, *bag):
    return giving(drawn, Bag(*bag))


def dice(*faces):
    return [face - 1 for face in faces]


class Tabletop:
    def __init__(self, system, names=NAMES, **options):
        rules = rules_for(system) if isinstance(system, str) else system
        self.rules, self.random = rules, random.Random(1)
        self.table = self.rules.new_table()
        self.do(0, "open", title="The Cells", narrator="Mara", **options)
        for name in names:
            self.do(0, "seat", name=name)

    @property
    def game(self):
        return self.table.games[self.table.system]

    @property
    def owed(self):
        return [(item.seat, item.what) for item in self.rules.owed(self.table)]

    def do(self, actor, action, picks=None, for_seat=None, scene_id=None, **fields):
        """Give the lines that the move wrote."""
        action = self.rules.read({"action": action, **fields}, internal=True)
        return self.play(Move(action, actor, for_seat, scene_id), picks)

    def say(self, actor, text, picks=None):
        script = read_script(text, self.rules, self.table, [actor], NOON)
        return "\n".join(self.play(move, picks) for move in script.moves)

    def play(self, move, picks):
        left = list(picks or [])
        chance = chance_from(lambda n: left.pop(0) if left else self.random.randrange(n))
        table = self.rules.load(self.rules.dump(self.table))
        self.drafts = self.rules.play(table, move, NOON, chance)
        self.table = self.rules.load(self.rules.dump(table))
        return "\n".join(draft.line for draft in self.drafts)

    def refuses(self, why, actor, action, **fields):
        with pytest.raises(Refusal, match=why):
            self.do(actor, action, **fields)
