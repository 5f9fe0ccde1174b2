"""Attacks, damage, conditions, changes of order and strikes in a fight, in any order."""

import re

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from pbp.systems.dice.rules import characters, order
from pbp.table import Refusal
from tests.support.game import ADA, BO, LOTHAR, MARA, NAMES
from tests.support.tabletop import Tabletop, dice

of = st.sampled_from
WOLVES = ["Wolf 1", "Wolf 2"]
PLAYERS, ANYONE = of([LOTHAR, ADA, BO]), of([*NAMES, *WOLVES])


class Fighting(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.t = Tabletop("dice")
        for seat in (LOTHAR, ADA, BO):
            self.t.say(seat, "/sheet HP 6/6, AC 9, Axe d20+2, d8")
        self.t.say(MARA, "/foe Wolf x2 HP 6/6, AC 9, Bite d20+2, d8")
        self.t.say(MARA, "/init")

    def tries(self, seat, command):
        try:
            return self.t.say(seat, command)
        except Refusal:
            return ""

    @property
    def health(self):
        told = self.t.rules.game.published(self.t.table)["characters"]
        return {each["name"]: each["values"].get("HP") for each in told}

    def attacks(self, seat, command):
        before = self.health
        if line := self.tries(seat, command):
            verdict, total = re.search(r"a (hit|miss), total (\d+)", line).groups()
            assert (verdict == "hit") == (int(total) >= 9) == (" damage" in line)
        assert self.health == before

    @rule(seat=PLAYERS, wolf=of(WOLVES))
    def a_player_attacks(self, seat, wolf):
        self.attacks(seat, f"/attack {wolf}")

    @rule(wolf=of(WOLVES), name=of(NAMES))
    def a_foe_attacks(self, wolf, name):
        self.attacks(MARA, f"/attack {name} by {wolf}")

    @rule(strikes=st.booleans())
    def apply_the_damage(self, strikes):
        before, serials = self.health, {each.serial for each in self.t.game.wounds}
        if self.tries(MARA, "/damage") and strikes:
            for serial in sorted(serials, reverse=True):
                self.t.say(MARA, f"/strike {serial} a slip")
            assert self.health == before

    @rule(name=ANYONE, hits=st.lists(st.integers(1, 8), min_size=2, max_size=3), data=st.data())
    def striking_one_of_several_hits_leaves_what_the_others_would_have(self, name, hits, data):
        self.tries(MARA, "/damage none")
        before, serials = self.health[name], []
        for hit in hits:
            serials.append(self.t.table.next_serial)
            self.t.say(MARA, f"/attack {name} with d8", dice(hit))
        self.t.say(MARA, "/damage")
        left = dict(zip(serials, hits, strict=True))
        for serial in data.draw(st.permutations(serials)):
            self.t.say(MARA, f"/strike {serial} a slip")
            del left[serial]
            assert self.health[name] == max(before - sum(left.values()), 0)

    @rule(name=ANYONE, change=of(["/hp {} +3", "/hp {} -6", "/mark {} prone 1 round", "/init {}"]))
    def change_somebody(self, name, change):
        self.tries(MARA, change.format(name))

    @rule(names=st.permutations([*NAMES, *WOLVES]))
    def set_the_order(self, names):
        self.tries(MARA, f"/order {', '.join(names)}")

    @rule(command=of(["/turn", "/init", "/foe Rat HP 2/2", "/remove Rat", "/pass"]))
    def narrate(self, command):
        self.tries(MARA, command)

    @rule(seat=PLAYERS)
    def take_a_go(self, seat):
        self.tries(seat, "/pass")

    @invariant()
    def everybody_who_stands_has_one_go_and_nobody_else_is_awaited(self):
        table = self.t.table
        if not (found := order.running(table, scene := table.scenes[0])):
            return
        seats = [seat for group in found[1].waiting for seat in group if seat != MARA]
        coming = [*seats, *(who for go in order.goes_left(*found) for who in go)]
        assert len(set(coming)) == len(coming)
        assert not order.have_gone(table, scene) & set(coming)
        assert not any(characters.is_down(table, characters.peek(table, who)) for who in coming)


TestFighting = Fighting.TestCase
TestFighting.settings = settings(max_examples=15, stateful_step_count=30)
