"""Whatever a bag gives, the move goes through, and its entry is within its leeway."""

import json

import pytest

from hexsys import chance_from
from pbp.systems.not_the_end.rules.calling import MOST_IN_A_TEST
from pbp.table import Move
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.tabletop import NOON, Tabletop, drawing

TWO = ["Veteran", "Cunning"]


def outcomes(t, actor, action, **fields):
    """The move's first entry under each way that its chance can fall."""
    move = Move(t.rules.read({"action": action, **fields}), actor)
    snapshot, paths = t.rules.dump(t.table), [[]]
    while paths:
        given, taken = paths.pop(), []

        def below(n, given=given, taken=taken):
            if len(taken) < len(given):
                taken.append(given[len(taken)])
            else:
                paths.extend([*taken, other] for other in range(1, n))
                taken.append(0)
            return taken[-1]

        yield t.rules.play(t.rules.load(snapshot), move, NOON, chance_from(below))[0]


def assert_within_leeway(drafts):
    sizes = {len(json.dumps([draft.line, draft.facts])): draft.leeway for draft in drafts}
    assert len(sizes) > 1
    assert all(max(sizes) <= size + leeway for size, leeway in sizes.items())


@pytest.fixture(params=[0, 1, 3], ids=["no misfortune", "room to worsen", "no room"])
def t(request):
    """Sheets with one place for a misfortune, and helpers whose orders spend for them."""
    t = Tabletop("not-the-end")
    t.do(MARA, "setting", misfortune_places=1)
    misfortunes = [{"name": "Hunted", "tokens": request.param}] if request.param else []
    for seat in (LOTHAR, ADA, BO):
        t.do(
            MARA, "hero", for_seat=seat, misfortunes=misfortunes, confusion=seat == BO, concept="X"
        )
    t.do(ADA, "orders", help_with="Veteran", defend_with=TWO, extra_token="misfortune")
    t.do(BO, "orders", joins_groups=True, extra_token="confusion")
    return t


def test_a_group_test(t):
    t.do(MARA, "call", seat=LOTHAR, group=True, difficulty=1, danger=1)
    assert_within_leeway(outcomes(t, LOTHAR, "draw", traits=["Veteran"], count=2, crucial=True))


def test_an_attack(t):
    t.do(BO, "attack", defender=ADA)
    assert_within_leeway(outcomes(t, BO, "draw", traits=TWO, count=3, crucial=True))


def test_a_risk_that_can_put_the_hero_out(t):
    t.do(MARA, "call", seat=LOTHAR, group=True, difficulty=2, danger=3)
    t.do(LOTHAR, "draw", drawing("SS", 4, 3), traits=[*TWO, "Archery"], count=2)
    assert_within_leeway(outcomes(t, LOTHAR, "risk"))


def test_a_risk_that_can_end_a_contest(t):
    t.do(MARA, "contest", seats=[LOTHAR, ADA], difficulty=5, danger=2)
    t.do(ADA, "draw", count=1)
    t.do(LOTHAR, "draw", drawing("CCC", 1, 5), traits=["Veteran"], count=3)
    t.do(ADA, "spend", scene=1)
    assert_within_leeway(outcomes(t, LOTHAR, "risk"))


def test_the_largest_contest_from_its_shortest_hands_to_its_longest():
    seats = range(1, MOST_IN_A_TEST + 1)
    drafts = []
    for hand in ("SC", "CC"):
        t = Tabletop("not-the-end", [f"Hero {seat}" for seat in seats])
        t.do(MARA, "contest", difficulty=2)
        for seat in seats:
            t.do(seat, "draw", drawing(hand, 2, 2) * len(seats), traits=TWO, count=2)
        drafts.append(t.drafts[0])
    assert_within_leeway(drafts)
