"""Random untidy play of Not the End, with two scenes, departures, renames and strikes."""

import re
from collections import Counter
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pbp.systems.not_the_end.pages import round_steps
from pbp.systems.not_the_end.rules import (
    after_a_draw,
    describing,
    lapsed_debts,
    presence,
    token_places,
)
from pbp.systems.not_the_end.rules.helping import awaited
from pbp.table import Refusal
from pbp.table.commands.typed_fields import read_typed
from pbp.wording.cleaning import fold
from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA, NAMES
from tests.support.tabletop import Tabletop

CY = 4
heroes = st.sampled_from([LOTHAR, ADA, BO, CY])
scenes = st.sampled_from([1, 2])
words = st.sampled_from(["Hunted", "hunted", "Hunted by wolves", "Lame", "Unnamed", "Soldier"])
NARRATORS = [
    {"action": "call", "difficulty": 3, "danger": 1},
    {"action": "call", "difficulty": 2, "misfortunes": ["Hunted"]},
    {"action": "call", "difficulty": 2, "seat": ADA, "returns": LOTHAR},
    {"action": "call", "difficulty": 2, "seat": LOTHAR},
    {"action": "call", "difficulty": 3, "seats": [LOTHAR, ADA, BO], "group": True},
    {"action": "call", "difficulty": 3, "seats": [BO, CY], "group": True, "danger": 2},
    {"action": "call", "difficulty": "elementary", "seat": LOTHAR},
    {"action": "contest", "seats": [LOTHAR, ADA], "danger": 1},
    {"action": "contest", "seats": [ADA, BO, LOTHAR]},
    {"action": "return", "seat": LOTHAR},
    {"action": "return", "seat": ADA},
    {"action": "turn"},
    {"action": "invite", "seat": CY},
]
PLAYERS = [
    {"action": "help", "leader": LOTHAR, "hinder": True},
    {"action": "help", "trait": "Cunning"},
    {"action": "attack", "defender": ADA},
    {"action": "orders", "help_with": "Archery", "extra_token": "misfortune"},
    {"action": "recover", "misfortune": "Unnamed"},
    {"action": "recover", "misfortune": "Hunted"},
    {"action": "grow", "trait": "Ride", "replaces": "Archery"},
    {"action": "rename", "name": "Di"},
    {"action": "object"},
    {"action": "risk"},
]
# What has no shortcut is the narrator's own to do.
OWN_WAYS = {
    "describe": lambda item: {"action": "tell", "of": item.ref, "what": item.what},
    "leaving": lambda item: {"action": "tell", "of": item.ref, "what": item.what},
    "objection": lambda item: {"action": "tell", "of": item.ref, "what": item.what},
    "settle": lambda item: {"action": "settle", "of": item.ref},
    "contest": lambda item: {"action": "draw_contest", "call": item.ref},
    "next": lambda item: {"action": "turn", "scene_id": item.scene},
}


def attempt(t, actor, action, **fields):
    with suppress(Refusal):
        return t.do(actor, action, **fields)
    return None


def go_on_without(t, item):
    if not item.shortcuts:
        return t.do(MARA, **OWN_WAYS[item.what](item))
    way = item.shortcuts[0].action
    for_seat = None if t.rules.kind_of(way).narrators_only else item.seat or None
    return t.do(MARA, for_seat=for_seat, scene_id=item.scene, **way)


def fork(t):
    """The same game, with the same chance to come."""
    return deepcopy(t, {id(t.rules): t.rules})


class UntidyPlay(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        t = self.t = Tabletop("not-the-end", (*NAMES, "Cy"))
        t.do(LOTHAR, "hero", hive=HIVE, scars=[{"name": "Burn", "cell": 18}])
        t.do(MARA, "hero", for_seat=ADA, misfortunes=[{"name": "Hunted"}])
        t.do(MARA, "set_scene", cast=[LOTHAR, ADA])
        t.do(MARA, "scene", title="The hold", cast=[BO, CY])
        t.do(MARA, "goal", name="Escape", base=6)

    @property
    def owed(self):
        return self.t.rules.owed(self.t.table)

    @rule(move=st.sampled_from(NARRATORS), scene_id=st.none() | scenes)
    def narrator(self, move, scene_id):
        assert "competition" not in (attempt(self.t, MARA, scene_id=scene_id, **move) or "")

    @rule(seat=heroes, move=st.sampled_from(PLAYERS))
    def player(self, seat, move):
        attempt(self.t, seat, **move)

    @rule(seat=heroes, out=st.booleans())
    def put_out_or_back(self, seat, out):
        attempt(self.t, MARA, "hero", for_seat=seat, out=out)

    @rule(seat=st.sampled_from([ADA, CY, CY]))
    def retire(self, seat):
        attempt(self.t, seat, "leave")

    @precondition(lambda self: self.owed)
    @rule(data=st.data())
    def move_on(self, data):
        go_on_without(self.t, data.draw(st.sampled_from(self.owed)))

    @precondition(lambda self: self.t.table.drawn)
    @rule(data=st.data())
    def strike(self, data):
        drawn = data.draw(st.sampled_from(self.t.table.drawn))
        attempt(self.t, MARA, "strike", of=drawn.serial, reason="a slip")

    @rule(data=st.data(), seat=heroes, count=st.integers(1, 4), spend=st.booleans())
    def draw(self, data, seat, count, spend):
        if self._drew(self.t, data, seat, count) and spend:
            self._spend_all(self.t, data, self.t.drafts[0].serial)

    def _drew(self, t, data, seat, count):
        calls = [item.ref for item in self.owed if (item.seat, item.what) == (seat, "draw")]
        terms = {"call": calls[0]} if calls else {"difficulty": 3, "danger": count % 3}
        members = [s for call in t.game.calls if call.seat == seat for s in call.members]
        helpers = [{"seat": each} for each in members or data.draw(st.lists(heroes, max_size=1))]
        fields = {"traits": ["Cunning", "Investigate"], "helpers": helpers, "crucial": count == 1}
        return attempt(t, seat, "draw", count=count, **terms, **fields)

    def _spend_all(self, t, data, draw):
        for held in [each for each in t.game.held if each.draw == draw]:
            slots = [[*token_places.for_a_success(t.table, held)]] * held.tokens.successes
            slots += token_places.complication_slots(t.table, held)
            chosen = [data.draw(st.sampled_from(slot))[0] for slot in slots]
            which = {"draw": draw, "hero": held.hero, "extra": not held.decides}
            attempt(t, held.holder, "spend", places=chosen, **which)

    @rule(data=st.data(), seat=heroes, count=st.integers(1, 4), risk=st.booleans(), name=words)
    def a_strike_undoes_all_that_came_of_a_draw(self, data, seat, count, risk, name):
        def state(t):
            owed = {item.key for item in t.rules.owed(t.table) if item.what != "next"}
            calls = {(each.serial, each.seat, *each.misfortunes) for each in t.game.calls}
            return [t.game.hero(each) for each in range(5)], owed, calls, set(t.game.settled)

        t, serial = fork(self.t), self.t.table.next_serial
        if presence.fixed_bags(t.game) or not self._drew(t, data, seat, count):
            return
        if t.drafts[0].kind == "draw":
            if risk:
                attempt(t, seat, "risk")
            self._spend_all(t, data, serial)
            attempt(t, MARA, "name", of=serial, name=name)
            t.do(MARA, "strike", of=serial, reason="a slip")
            assert state(t) == state(self.t)

    def _plain_test(self, t, seat, **fields):
        """Draw all of a small bag and spend it, and give the draw's number."""
        serial = t.table.next_serial
        if not attempt(t, seat, "draw", difficulty=1, count=2, picks=[0, 0], **fields):
            return None
        for item in t.rules.owed(t.table):
            if item.what == "spend" and item.about.startswith(f"{serial}."):
                go_on_without(t, item)
        return serial

    @rule(seat=heroes, way=st.sampled_from(["traits", "scars", "helpers"]))
    def a_draw_stands_while_a_later_one_uses_what_it_gave(self, seat, way):
        t = fork(self.t)
        first = self._plain_test(t, seat, traits=["Cunning"], crucial=True)
        growth = {"scar" if way == "scars" else "trait": "Grit"}
        if not (first and attempt(t, seat, "grow", of=first, **growth)):
            return
        drawer, fields = seat, {way: ["Grit"]}
        if way == "helpers":
            drawer, fields = ADA if seat == BO else BO, {way: [{"seat": seat, "trait": "Grit"}]}
        if later := self._plain_test(t, drawer, **fields):
            t.refuses(f"Draw {later} has built on it", MARA, "strike", of=first, reason="a slip")
            for serial in (later, first):
                t.do(MARA, "strike", of=serial, reason="a slip")
            assert t.game.hero(seat) == self.t.game.hero(seat)

    @rule(successes=st.sampled_from([1, 1, 2, -1]))
    def mark(self, successes):
        attempt(self.t, MARA, "mark", goal="Escape", successes=successes)

    @rule(seat=heroes)
    def a_strike_takes_off_the_marks_of_its_draw(self, seat):
        t = fork(self.t)
        serial = self._plain_test(t, seat, traits=["Cunning"])
        if serial and t.game.trace(serial).outcome:
            t.do(MARA, "mark", goal="Escape")
            t.do(MARA, "strike", of=serial, reason="a slip")
            assert t.game.goals == self.t.game.goals

    @rule(seat=heroes, goal=words)
    def any_goal_answers_a_call_as_no_goal_does(self, seat, goal):
        ends = [fork(self.t), fork(self.t)]
        for t, words in zip(ends, ("", f" to {goal}"), strict=True):
            with suppress(Refusal):
                assert (
                    words[4:] in t.say(seat, f"/draw 1 with Cunning{words}")
                    or t.drafts[0].kind == "ready"
                )
        assert len({(t.table.next_serial, *(h.tokens for h in t.game.held)) for t in ends}) == 1

    @rule(seat=heroes, slip=st.sampled_from(["/draw 9 with Cunning", "/spend 9 outcome"]))
    def the_command_that_a_refusal_gives_works(self, seat, slip):
        with pytest.raises(Refusal) as refused:
            self.t.say(seat, slip)
        assert not str(refused.value).startswith("The request")
        if command := str(refused.value).partition("would work: “")[2].removesuffix("”."):
            assert fork(self.t).say(seat, command.replace("A trait, Another", "Sly, Calm"))

    @rule(scene_id=scenes)
    def a_round_leaves_nothing_unnamed_and_can_call_with_what_it_names(self, scene_id):
        t = fork(self.t)
        steps = list(round_steps.steps(t.table, t.table.scene(scene_id), None))
        calls = [step for step in steps if step.what == "call"]
        for step in (each for each in steps if each.what in ("spend", "name")):
            tokens = step.form.initial["places"] if step.what == "spend" else []
            places = {"places": ["misfortune", *tokens[1:]]} if tokens else {}
            if not attempt(t, MARA, **step.action, **places):
                return
        naming = [
            each for each in t.rules.owed(t.table) if (each.seat, each.what) == (MARA, "name")
        ]
        assert not [each for each in naming if each.scene == scene_id]
        for ticked, _ in calls[0].form.misfortunes if calls else ():
            fields = {"action": "call", "difficulty": 2, "misfortunes": [ticked]}
            [name, *_] = read_typed(t.rules, fields, t.table, MARA, ask=True).misfortunes
            assert any(m.name == name for hero in t.game.heroes.values() for m in hero.misfortunes)

    @invariant()
    def each_mark_is_from_a_draw_that_stands_or_from_none(self):
        standing = {None, *(each.serial for each in self.t.table.drawn)}
        for goal in self.t.game.goals:
            draws = self.t.game.marks[goal.name].draws
            assert (len(draws), set(draws) - standing) == (goal.marked, set())

    @invariant()
    def no_place_for_a_scar_is_called_an_ability_or_a_bare_number(self):
        hero = self.t.game.hero(LOTHAR)
        for place in (describing.scar_place(cell, hero.hive) for cell in hero.free_cells):
            assert not re.search(r"Ability|(?<!quality )\d", place)

    @rule(seat=heroes, name=words, place=st.integers(0, 3))
    def a_renamed_misfortune_stays_in_its_calls(self, seat, name, place):
        def in_play():
            own = [each.name for each in self.t.game.hero(seat).misfortunes]
            calls = (call for call in self.t.game.calls if call.seat == seat)
            return [[each in call.misfortunes for each in own] for call in calls]

        rows = [{"name": m.name, "tokens": m.tokens} for m in self.t.game.hero(seat).misfortunes]
        if rows:
            before, debts = in_play(), len(self.owed)
            rows[place % len(rows)]["name"] = name
            attempt(self.t, MARA, "hero", for_seat=seat, misfortunes=rows)
            assert (in_play(), len(self.owed)) == (before, debts)

    @rule(name=words, cell=st.sampled_from([1, 7]))
    def a_renamed_trait_keeps_its_token(self, name, cell):
        old = self.t.game.hero(LOTHAR)
        hive = [name if at == cell else trait for at, trait in enumerate(old.hive.cells)]
        if line := attempt(self.t, MARA, "hero", for_seat=LOTHAR, hive=hive):
            assert line.endswith(f"trait “{old.hive.cells[cell]}” changed to “{name}”")
            assert len(self.t.game.hero(LOTHAR).strengthened) == len(old.strengthened)

    @rule(name=words, kind=st.sampled_from(["goal", "challenge"]))
    def nothing_new_destroys_a_namesake(self, name, kind):
        before = [*self.t.game.goals, *self.t.game.challenges]
        attempt(self.t, MARA, kind, name=name, **({"base": 3} if kind == "goal" else {"new": True}))
        assert all(each in [*self.t.game.goals, *self.t.game.challenges] for each in before)

    @rule(scene_id=scenes, move=st.sampled_from(NARRATORS[:2]))
    def a_call_for_everyone_stays_in_its_scene(self, scene_id, move):
        if attempt(self.t, MARA, scene_id=scene_id, **move):
            called = [c for c in self.t.game.calls if c.serial == self.t.drafts[0].serial]
            cast = self.t.table.cast(self.t.table.scene(scene_id))
            assert all(call.seat in cast and call.scene == scene_id for call in called)

    @invariant()
    def whatever_is_owed_can_be_done_by_somebody_in_play(self):
        game, owed = self.t.game, self.owed
        assert len({item.key for item in owed}) == len(owed)
        for item in owed:
            assert not self.t.table.seat(item.seat).left
            if item.is_call and game.hero(item.seat).out:
                assert any(c.serial == item.ref and c.returns == item.seat for c in game.calls)
        for item in owed[:2] + owed[2:][-2:]:
            t = fork(self.t)
            go_on_without(t, item)
            assert item not in t.rules.owed(t.table) or t.game.held != game.held

    @invariant()
    def a_leaders_shortcut_gives_what_the_long_way_gives(self):
        for call in [each for each in self.t.game.calls if awaited(self.t.game, each)][-1:]:
            for item in self.owed:
                if (item.seat, item.ref, item.what) == (call.seat, call.serial, "draw"):
                    self._compare_with_the_long_way(call, item)

    def _compare_with_the_long_way(self, call, item):
        way, short, long = item.shortcuts[0].action, fork(self.t), fork(self.t)
        if way["action"] == "draw":
            go_on_without(short, item)
            for member in awaited(long.game, call):
                long.do(member, "help", call=call.serial)
            long.do(call.seat, **way)
            ends = [
                (
                    [(pool["bag"], pool["drawn"]) for pool in t.drafts[0].facts["pools"]],
                    Counter((held.holder, held.tokens) for held in t.game.held),
                    t.game.heroes,
                )
                for t in (short, long)
            ]
            assert ends[0] == ends[1]

    @invariant()
    def no_sheet_holds_a_name_twice(self):
        for hero in self.t.game.heroes.values():
            assert len({fold(each.name) for each in hero.misfortunes}) == len(hero.misfortunes)
            assert set(hero.strengthened) <= set(hero.hive.traits or hero.strengthened)

    def teardown(self):
        """The narrator alone can clear all that is owed."""
        for _ in range(300):
            if owed := [item for item in self.owed if item.what not in ("turn", "next")]:
                go_on_without(self.t, owed[0])
        assert not owed


TestUntidyPlay = UntidyPlay.TestCase
# Shrinking a game of this length takes minutes.
TestUntidyPlay.settings = settings(max_examples=25, stateful_step_count=40, phases=[Phase.generate])


def test_the_state_stays_bounded_when_only_the_deciding_hands_are_spent():
    t, sizes = Tabletop("not-the-end"), []
    for number in range(240):
        seat, helper = [(LOTHAR, ADA), (LOTHAR, BO)][number % 2]
        terms = {"difficulty": 4, "traits": ["Sly"], "helpers": [{"seat": helper}]}
        t.do(seat, "draw", count=2, crucial=True, **terms)
        if t.random.random() < 0.5:
            t.do(seat, "risk")
        for item in t.rules.owed(t.table):
            if (item.seat, item.what) == (seat, "spend"):
                go_on_without(t, item)
        attempt(t, helper, "object")
        sizes.append(len(t.rules.dump(t.table)))
    assert len(t.game.held) <= 3 * lapsed_debts.MOST_SPARE_HANDS
    assert len(t.game.tasks) <= after_a_draw.MOST_TELLINGS + lapsed_debts.MOST_GROWTHS
    assert max(sizes[160:]) < max(sizes[80:160]) * 1.05
