from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from pbp.systems.end_of_the_world.rules.health import Health
from pbp.systems.end_of_the_world.rules.odds import odds
from pbp.systems.end_of_the_world.rules.opposed import leaders
from pbp.systems.end_of_the_world.rules.pool import Pool, PoolResult
from pbp.systems.end_of_the_world.rules.ranges import awkward
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.second_opinions import icepool_odds
from tests.support.tabletop import Tabletop, dice


@pytest.fixture
def t():
    t = Tabletop("end-of-the-world")
    for seat in (LOTHAR, ADA, BO):
        t.do(seat, "sheet", characteristics=[3] * 6)
    t.do(MARA, "sheet", character="Guards", mob=True)
    return t


def given(t, seat=LOTHAR, **sheet):
    t.do(MARA, "sheet", for_seat=seat, **sheet)


def traumas(count, severity=1):
    return [{"name": f"Wound {n}", "severity": severity} for n in range(count)]


def health(t, seat=LOTHAR):
    return t.game.peek(seat).health


def pool(t):
    return [len(faces) for _, faces in t.drafts[0].facts["pools"][0]["dice"]]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (PoolResult(3, (2, 2, 5), (2, 6)), (1, 1)),
        (PoolResult(4, (3,), (3, 3)), (0, 1)),
        (PoolResult(2, (1, 6), (6,)), (1, 0)),
    ],
)
def test_cases_1_to_3_equal_faces_cancel(result, expected):
    assert (result.successes, result.stress) == expected


@pytest.mark.parametrize(("stress", "armour", "after"), [(2, 0, 6), (6, 1, 7)])
def test_cases_4_and_5_resistance_is_taken_as_it_stood_before_the_hit(t, stress, armour, after):
    given(t, tracks=[stress, 0, 0], armour=[{"name": "Vest", "resistance": armour}])
    t.do(MARA, "harm", character="Lothar", stress=4)
    assert health(t).stress("physical") == after


def test_case_6_resistance_counts_against_ones_own_test(t):
    given(t, tracks=[3, 0, 0])
    t.do(LOTHAR, "roll", dice(1, 6), negative=1)
    assert health(t).tracks == (3, 0, 0)


@pytest.mark.parametrize(("stress", "severity"), [(3, 1), (4, 2), (7, 3)])
def test_case_7_a_trauma_is_as_severe_as_the_highest_tier(stress, severity):
    rested = Health((stress, 0, 0)).rested("physical", "Limp")
    assert (rested.tracks, rested.traumas[0].severity) == ((0, 0, 0), severity)


@pytest.mark.parametrize(("faces", "top"), [((1, 2), [0]), ((6, 6), [0, 1])])
def test_cases_8_and_9_the_higher_characteristic_breaks_a_tie_unless_all_fail(faces, top):
    assert leaders({0: PoolResult(4, faces, ()), 1: PoolResult(3, faces, ())}) == top


def test_case_10_clinging_causes_no_stress_and_stress_past_9_is_lost(t):
    given(t, traumas=traumas(2))
    t.do(MARA, "harm", character="Lothar", stress=20)
    assert (health(t).stress("physical"), t.owed) == (9, [(LOTHAR, "cling")])
    t.do(LOTHAR, "cling", dice(1, 6, 6))
    now = health(t)
    assert (now.tracks, len(now.traumas), now.standing) == ((3, 0, 0), 3, "out")
    t.do(MARA, "end_encounter")
    assert health(t).standing == "in"


def test_case_11_a_full_track_with_three_traumas_is_death(t):
    given(t, traumas=traumas(3))
    t.do(MARA, "harm", character="Lothar", stress=9)
    assert (health(t).standing, t.owed) == ("dead", [])


def test_case_12_an_attack_deals_its_successes_and_the_weapons_bonus(t):
    given(t, weapons=[{"name": "Blaster", "damage": 5}])
    t.say(LOTHAR, "/attack guards with blast", dice(1, 2))
    assert t.game.foes[0].health.stress("physical") == 7


def test_case_13_from_extreme_to_engaged_is_6_turns(t):
    t.say(MARA, "/range Guards extreme from Lothar")
    lines = [t.say(LOTHAR, "/move toward Guards") for _ in range(6)]
    assert [line.endswith("now engaged") for line in lines] == [False] * 5 + [True]


def test_a_characteristic_is_at_most_5_unless_6_is_allowed(t):
    t.refuses("at most 5", LOTHAR, "sheet", characteristics=[6] * 6)
    t.do(MARA, "names", names="galaxy", allow_six=True)
    assert "Brawn 6" in t.do(LOTHAR, "sheet", characteristics=[6] * 6)


def test_a_pool_has_at_most_20_dice_of_a_colour(t):
    t.refuses("1 to 20 positive", LOTHAR, "roll", positive=20, push=True)


def test_ticks_add_dice_and_traumas_add_themselves(t):
    features = [{"name": "Fit"}, {"name": "Clumsy", "negative": True}]
    given(
        t, features=features, equipment=[{"name": "Rope", "superior": True}], traumas=traumas(1, 3)
    )
    t.say(MARA, "/call Lothar Dexterity difficulty 2 to climb")
    t.say(LOTHAR, "/roll push with Fit, Clumsy, Rope helped by Ada")
    assert pool(t) == [6, 5]


def test_every_opposed_pool_is_fixed_first_and_only_the_tied_reroll_without_stress(t):
    t.do(MARA, "opposed", characters=["Lothar", "Ada", "Bo"], difficulty=1)
    assert "will roll" in t.do(LOTHAR, "roll")
    assert "a draw between Lothar and Ada" in t.do(MARA, "roll_opposed", dice(1, 6, 1, 6, 5, 6))
    assert "a win for Ada" in t.do(MARA, "roll_opposed", dice(5, 6, 1, 6))
    assert [health(t, seat).tracks[0] for seat in (LOTHAR, ADA, BO)] == [1, 1, 1]


def test_an_opposed_test_among_foes_alone_is_one_entry(t):
    t.do(MARA, "sheet", character="Hound")
    assert "a win for Hound" in t.do(MARA, "opposed", dice(6, 1), characters=["Guards", "Hound"])
    assert [draft.kind for draft in t.drafts] == ["roll"]


def test_a_standoff_gives_its_winners_side_the_first_go_and_one_test_a_round(t):
    t.say(MARA, "/standoff Lothar, Guards")
    t.do(LOTHAR, "roll", dice(1, 6))
    assert t.owed == [(MARA, "turn")]
    t.say(MARA, "/attack Ada by Guards")
    assert t.owed == [(seat, "turn") for seat in (LOTHAR, ADA, BO)]
    t.do(LOTHAR, "roll")
    t.refuses("has had a test this round", LOTHAR, "roll")
    t.refuses("five minutes of rest", ADA, "trauma", category="physical", name="Limp")


def test_a_temporary_feature_resists_only_ones_own_tests(t):
    given(t, features=[{"name": "Stimmed", "temporary": True}])
    t.do(LOTHAR, "roll", dice(1, 6), negative=1)
    assert health(t).tracks[0] == 0
    t.do(MARA, "harm", character="Lothar", stress=1)
    assert health(t).tracks[0] == 1


def test_a_fourth_trauma_asks_first(t):
    given(t, traumas=traumas(3), tracks=[1, 0, 0])
    t.refuses("a fourth kills", LOTHAR, "trauma", category="physical", name="Limp")
    assert "dies" in t.say(LOTHAR, "/trauma physical confirm Limp")


def test_a_failed_treatment_takes_another_full_period_and_a_medic_cuts_it(t):
    given(t, traumas=traumas(1, 2))
    t.say(LOTHAR, "/treat wound")
    t.refuses("7 days more", LOTHAR, "heal", trauma="Wound")
    t.say(MARA, "/time 1 week")
    t.do(LOTHAR, "heal", dice(6, 6), trauma="Wound")
    assert health(t).traumas[0].ready_on == 15
    t.do(MARA, "tend", character="Lothar", trauma="Wound", medic=True, rename="Scab")
    assert "“Scab”: down to severity 1" in t.do(LOTHAR, "heal", dice(1, 6), trauma="Scab")


def test_a_die_for_range_is_offered_well_off_a_weapons_best():
    assert awkward("long", "short", heavy=False)
    assert not awkward("medium", "short", heavy=False)
    assert awkward("engaged", "long", heavy=True)
    assert not awkward("engaged", "long", heavy=False)


def test_a_strike_takes_the_stress_back(t):
    t.do(LOTHAR, "roll", dice(1, 6), negative=1, target="Ada")
    t.do(MARA, "strike", of=t.drafts[0].serial, reason="wrong target")
    assert health(t) == health(t, ADA) == Health()


@pytest.mark.parametrize(
    ("value", "green", "purple"), list(product((1, 3, 6), (1, 2, 3), (0, 1, 2)))
)
def test_small_pools_equal_brute_force(value, green, purple):
    rolls = product(range(1, 7), repeat=green + purple)
    results = [PoolResult(value, roll[:green], roll[green:]) for roll in rolls]
    found = odds(Pool(value, green, purple))
    for name in ("successes", "stress"):
        seen = Counter(getattr(result, name) for result in results)
        chances = getattr(found, name)
        assert chances == tuple(Fraction(seen[n], len(results)) for n in range(len(chances)))


@pytest.mark.parametrize("pool", [Pool(3, 6, 4), Pool(5, 4, 8), Pool(2, 10, 10)])
def test_larger_pools_equal_icepool(pool):
    assert (odds(pool).successes, odds(pool).stress) == icepool_odds(pool)
