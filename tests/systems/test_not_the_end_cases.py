"""The guide's worked cases, in its order."""

import pytest

from hexsys import Bag, Misfortune, odds
from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA
from tests.support.tabletop import Tabletop, drawing

FOUR = ["Veteran", "Cunning", "Archery", "Investigate"]


@pytest.fixture
def t():
    return Tabletop("not-the-end")


def bag(t):
    return t.drafts[0].facts["pools"][0]["bag"]


def held(t):
    return {h.holder: (h.tokens.successes, h.tokens.complications) for h in t.game.held}


def test_1_a_new_hero_puts_five_traits_in_a_normal_test(t):
    t.do(LOTHAR, "hero", hive=HIVE)
    hive = t.game.hero(LOTHAR).hive
    assert hive.fits_a_new_hero
    assert not hive.adrift
    t.do(LOTHAR, "draw", difficulty="normal", traits=["Bounty Hunter", *FOUR], count=1)
    assert bag(t) == [5, 3, 0]


def test_2_a_success_an_improvement_and_a_misfortune(t):
    t.do(LOTHAR, "draw", drawing("SSC", 4, 4), difficulty="difficult", traits=FOUR, count=3)
    line = t.do(LOTHAR, "spend", outcome=2, misfortune=1, misfortune_name="Unarmed")
    assert "the test succeeds: 2 on the outcome, 1 on the misfortune “Unarmed”" in line
    assert t.game.hero(LOTHAR).misfortunes == (Misfortune("Unarmed", 1),)


def test_3_drawing_the_whole_bag_is_certain():
    assert odds(Bag(1, 3), 4).success == 1


def test_4_a_risk_hands_every_complication_to_the_narrator(t):
    t.do(LOTHAR, "draw", drawing("CCC", 4, 4), difficulty=4, traits=FOUR, count=3)
    t.do(LOTHAR, "risk", drawing("SC", 4, 1))
    assert held(t) == {LOTHAR: (1, 0), MARA: (0, 4)}
    assert "succeeds" in t.do(LOTHAR, "spend", outcome=1)
    t.do(MARA, "spend", misfortune=1, confusion=True, adrenaline=True, scene=1)
    hero = t.game.hero(LOTHAR)
    assert (len(hero.misfortunes), hero.confusion, hero.adrenaline) == (1, True, True)


def test_5_a_strengthened_trait_gives_two_once(t):
    t.do(MARA, "hero", for_seat=LOTHAR, strengthened=["Archery"])
    for successes in (2, 1):
        t.do(LOTHAR, "draw", [0], difficulty=3, traits=["archery"], count=1)
        assert bag(t) == [successes, 3, 0]
        t.do(LOTHAR, "spend", outcome=1)


def test_6_a_misfortune_worsens_once_a_turn(t):
    t.do(MARA, "hero", for_seat=LOTHAR, misfortunes=[{"name": "Hunted"}])
    t.do(MARA, "turn")
    t.do(LOTHAR, "draw", difficulty=1, count=1)
    t.do(LOTHAR, "spend", worsen=["Hunted"])
    t.do(MARA, "name", name="Public enemy")
    t.do(LOTHAR, "draw", difficulty=1, misfortunes=["Public enemy"], count=1)
    assert bag(t) == [0, 3, 0]
    t.refuses("at most 1 a turn", LOTHAR, "spend", worsen=["Public enemy"])


def test_7_confusion_makes_every_trait_random(t):
    t.do(MARA, "hero", for_seat=LOTHAR, confusion=True)
    t.do(LOTHAR, "draw", difficulty=3, traits=FOUR, count=1)
    assert bag(t) == [0, 3, 4]


def test_8_an_ally_without_a_trait_adds_a_complication(t):
    t.do(MARA, "call", seat=LOTHAR, group=True, difficulty=3)
    t.do(ADA, "help", trait="Climb")
    t.do(BO, "help")
    t.do(LOTHAR, "draw", traits=FOUR[:2], count=1)
    assert bag(t) == [3, 4, 0]


def test_9_a_helper_gets_one_extra_complication(t):
    t.do(MARA, "call", seat=LOTHAR, difficulty=3)
    t.do(ADA, "help", trait="Climb")
    t.do(LOTHAR, "draw", drawing("SCC", 2, 3), traits=["Veteran"], count=3)
    assert held(t) == {LOTHAR: (1, 2), ADA: (0, 1)}


def contest(t, **call):
    t.do(MARA, "contest", **call)
    t.do(LOTHAR, "draw", traits=FOUR, count=3)
    t.do(ADA, "draw", drawing("SSS", 4, 3) + drawing("SS", 4, 3), traits=FOUR, count=2)
    t.do(LOTHAR, "spend", outcome=3)


def test_10_a_competition_goes_to_the_most_successes(t):
    contest(t, seats=[LOTHAR, ADA])
    assert "Lothar wins" in t.do(ADA, "spend", outcome=2)


def test_11_only_successes_on_the_outcome_decide_conflicting_goals(t):
    contest(t, tests=[{"seat": LOTHAR, "goal": "seize it"}, {"seat": ADA, "goal": "burn it"}])
    assert "Lothar wins" in t.do(ADA, "spend", outcome=1, strengthen=["Cunning"])


def test_12_between_heroes_each_token_is_a_misfortune(t):
    t.do(LOTHAR, "attack", defender=ADA)
    t.do(ADA, "defend", traits=["Quick", "Wary"])
    t.do(LOTHAR, "draw", drawing("SC", 2, 2), traits=FOUR[:2], count=2)
    assert [len(t.game.hero(seat).misfortunes) for seat in (LOTHAR, ADA)] == [1, 1]
    assert sorted(t.owed) == [(LOTHAR, "name"), (ADA, "name")]


def test_13_a_hero_can_leave_the_scene_and_still_succeed(t):
    t.do(LOTHAR, "draw", drawing("CC", 4, 4), difficulty=4, danger=3, traits=FOUR, count=2)
    assert "leaves the scene" in t.do(LOTHAR, "risk", drawing("SCC", 4, 2))
    assert "succeeds" in t.do(LOTHAR, "spend", outcome=1)
    t.do(MARA, "name", name="Head injury")
    assert t.game.hero(LOTHAR).misfortunes == (Misfortune("Head injury", 3),)
    assert held(t) == {MARA: (0, 1)}


def test_14_a_failed_return_has_no_danger(t):
    t.do(MARA, "hero", for_seat=LOTHAR, out=True)
    t.do(MARA, "call", seat=LOTHAR, difficulty=5)
    t.do(MARA, "amend", call=t.drafts[0].serial, difficulty=4)
    t.do(LOTHAR, "draw", drawing("CCCC", 3, 4), traits=FOUR[:3], count=4)
    assert bag(t) == [3, 4, 0]
    t.do(LOTHAR, "spend", scene=4)
    assert t.game.hero(LOTHAR).out
    assert not t.game.hero(LOTHAR).misfortunes


def test_15_an_ally_leads_a_return(t):
    t.do(MARA, "hero", for_seat=LOTHAR, out=True, misfortunes=[{"name": "Bleeding"}])
    t.do(MARA, "call", seats=[ADA, LOTHAR], group=True, returns=LOTHAR, difficulty=3)
    t.do(LOTHAR, "help", trait="Veteran")
    t.do(ADA, "draw", drawing("SSCC", 4, 3), traits=FOUR[:3], count=4)
    assert held(t) == {ADA: (2, 2), LOTHAR: (0, 1)}
    t.say(ADA, "/spend outcome, end Bleeding for Lothar, 2 scene")
    assert (t.game.hero(LOTHAR).out, t.game.hero(LOTHAR).misfortunes) == (False, ())


def test_16_a_card_calls_its_usual_terms_or_an_exception(t):
    logic = {"when": "logic", "difficulty": "easy"}
    t.do(
        MARA, "challenge", name="Sphinx", difficulty="difficult", danger="very", exceptions=[logic]
    )
    t.do(MARA, "call", seat=LOTHAR, challenge="Sphinx")
    t.do(MARA, "call", seat=ADA, challenge="Sphinx", exception="logic")
    assert [(call.difficulty, call.danger) for call in t.game.calls] == [(4, 2), (2, 0)]


def test_17_a_goal_deepens(t):
    t.do(MARA, "goal", name="Escape", base=2, deepening=["hostile place", "surprise"])
    assert "reached" not in t.do(MARA, "mark", goal="Escape", successes=3)
    assert "4 of 4, and it is reached" in t.do(MARA, "mark", goal="Escape")
