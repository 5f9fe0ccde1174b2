"""Three heroes and a narrator make random moves, legal and not."""

import re
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule

from pbp.systems.not_the_end.rules import token_places
from pbp.systems.not_the_end.rules.state import Adventure
from tests.support.game import HIVE, LOTHAR, MARA
from tests.support.random_play import RandomGame, RandomTable

heroes = st.integers(1, 3)
traits = st.lists(st.sampled_from(["Veteran", "Cunning", "Archery", "Nonsense"]), max_size=3)
some_heroes = st.lists(heroes, max_size=3)
helpers = st.lists(st.fixed_dictionaries({"seat": heroes, "trait": st.just("Veteran")}), max_size=1)


class NotTheEnd(RandomTable):
    def __init__(self):
        super().__init__()
        self.game = RandomGame("not-the-end")
        self.game.attempt(LOTHAR, "hero", hive=HIVE, scars=[{"name": "Burn", "cell": 18}])

    @property
    def story(self):
        return self.game.table.game(Adventure)

    @rule(
        seats=some_heroes,
        difficulty=st.integers(0, 7),
        danger=st.integers(0, 4),
        group=st.booleans(),
    )
    def call(self, **fields):
        self.game.attempt(MARA, "call", **fields)

    @rule(seats=some_heroes)
    def contest(self, seats):
        self.game.attempt(MARA, "contest", seats=seats, danger=2)

    @rule(
        seat=heroes,
        traits=traits,
        count=st.integers(1, 5),
        difficulty=st.sampled_from([None, 2, 4]),
        danger=st.sampled_from([0, 0, 2]),
        crucial=st.booleans(),
        scars=st.sampled_from([[], [], ["Burn"]]),
        helpers=helpers,
    )
    def draw(self, seat, **fields):
        self.game.attempt(seat, "draw", **fields)

    @rule(seat=heroes)
    def risk(self, seat):
        self.game.attempt(seat, "risk")

    @precondition(lambda self: self.story.held)
    @rule(data=st.data(), slip=st.sampled_from([[], [], [], ["outcome"]]))
    def spend(self, data, slip):
        table, held = self.game.table, data.draw(st.sampled_from(self.story.held))
        slots = [[*token_places.for_a_success(table, held)]] * held.tokens.successes
        slots += token_places.complication_slots(table, held)
        chosen = [data.draw(st.sampled_from(slot))[0] for slot in slots]
        self.game.attempt(
            held.holder, "spend", draw=held.draw, hero=held.hero, places=chosen + slip
        )

    @rule(
        seat=heroes,
        move=st.sampled_from(
            [
                {"action": "help", "trait": "Veteran"},
                {"action": "help", "hinder": True},
                {"action": "attack", "defender": 2},
                {"action": "defend", "traits": ["Veteran"]},
                {"action": "orders", "help_with": "Veteran", "extra_token": "confusion"},
                {"action": "grow", "scar": "Limp"},
                {"action": "recover", "scar": "Burn"},
                {"action": "object"},
                {"action": "pass"},
                {"action": "turn"},
            ]
        ),
    )
    def other_move(self, seat, move):
        self.game.attempt(MARA if move["action"] == "turn" else seat, **move)

    @invariant()
    def every_token_is_spent_or_owed_once(self):
        books = Books(self.game.entries)
        owed = Counter()
        for held in self.story.held:
            owed[held.draw] += held.tokens.successes + held.tokens.complications
        assert +owed == books.outstanding()

    def teardown(self):
        self.game.finish()


class Books:
    """Counts tokens from the signed entries alone, without the rules' own state."""

    def __init__(self, entries):
        self.entries = entries

    def outstanding(self):
        left = Counter()
        struck = {entry.facts["of"] for entry in self.entries if entry.kind == "void"}
        for draw in self.entries:
            if draw.kind == "draw" and draw.serial not in struck and ", opposing " not in draw.line:
                later = [e for e in self.entries if e.facts.get("of") == draw.serial]
                left[draw.serial] = self._drawn(draw, later) - self._spent(draw, later)
                assert left[draw.serial] >= 0
        return +left

    def _drawn(self, draw, later):
        total = 0
        for pool, clause in zip(draw.facts["pools"], self._clauses(draw), strict=True):
            risks = [p for e in later if e.kind == "risk" for p in e.facts["pools"]]
            hand = pool["drawn"] + "".join(p["drawn"] for p in risks if p["for"] == pool["for"])
            aid = clause.partition(" against ")[2]
            helpers = sum(name in aid for name in ("Lothar", "Ada", "Bo"))
            total += len(hand) + helpers * ("C" in hand.upper())
        return total

    def _spent(self, draw, later):
        total = 0
        for entry in later:
            if entry.kind == "spend":
                total += sum(map(int, re.findall(r"(\d+) on ", entry.line)))
            if entry.kind in ("spend", "risk") and "leaves the scene" in entry.line:
                seats = [pool["for"] for pool in draw.facts["pools"]]
                clause = self._clauses(draw)[seats.index(entry.facts.get("for", entry.seat))]
                total += int(re.search(r"danger (\d)", clause)[1])
        return total

    def _clauses(self, draw):
        """What the line says of each bag. A contest has a heading, and then a row for each."""
        return draw.line.split("\n")[1:] if "the contest" in draw.line else [draw.line]


TestNotTheEnd = NotTheEnd.TestCase
TestNotTheEnd.settings = settings(max_examples=20, stateful_step_count=50)
