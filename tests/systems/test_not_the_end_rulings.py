import pytest

from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA
from tests.support.tabletop import Tabletop, drawing
from tests.systems.test_not_the_end_cases import FOUR, bag, held


@pytest.fixture
def t():
    return Tabletop("not-the-end")


def given(t, seat=LOTHAR, **sheet):
    t.do(MARA, "hero", for_seat=seat, **sheet)


def draw(t, drawn, seat=LOTHAR, **fields):
    fields |= {"difficulty": 4, "traits": FOUR, "count": len(drawn)}
    t.do(seat, "draw", drawing(drawn, 4, 4), **fields)
    return t.drafts[0].serial


def burdens(*tokens):
    return [{"name": f"Woe {n}", "tokens": each} for n, each in enumerate(tokens)]


def tokens_on(t, seat=LOTHAR):
    return [each.tokens for each in t.game.hero(seat).misfortunes]


def test_an_ability_beside_no_quality_earns_only_a_hint(t):
    t.do(LOTHAR, "hero", hive=["Scout", *[""] * 6, "Archery"])
    assert t.game.hero(LOTHAR).hive.adrift == ("Archery",)


def test_a_new_hero_has_eight_traits_and_keeps_them_once_in_play(t):
    t.refuses("1 archetype, 3 qualities", LOTHAR, "hero", hive=[*HIVE, "Swim"])
    t.do(LOTHAR, "hero", hive=HIVE)
    draw(t, "S")
    t.refuses("by a crucial test", LOTHAR, "hero", hive=["King", *HIVE[1:]])


def test_with_no_trait_only_a_helpers_success_counts(t):
    t.do(LOTHAR, "draw", [0], difficulty=2, helpers=[{"seat": ADA, "trait": "Climb"}], count=1)
    assert bag(t) == [1, 2, 0]
    assert "succeeds" in t.do(LOTHAR, "spend", outcome=1)


def test_nobody_draws_more_than_the_bag_holds(t):
    t.refuses("holds only 2", LOTHAR, "draw", difficulty=2, count=3)
    t.refuses("Only a risk", LOTHAR, "draw", difficulty=4, traits=FOUR, count=5)


def test_adrenaline_draws_4_or_all_of_a_smaller_bag_which_cannot_be_risked(t):
    given(t, adrenaline=True)
    t.refuses("Adrenaline: Lothar must draw 4", LOTHAR, "draw", difficulty=4, count=3)
    t.do(LOTHAR, "draw", difficulty=2)
    assert held(t) == {LOTHAR: (0, 2)}
    t.refuses("bag is empty", LOTHAR, "risk")


def test_a_risk_draws_all_of_a_smaller_bag_and_only_once(t):
    t.do(LOTHAR, "draw", difficulty=2, traits=["Veteran"], count=1)
    assert "1 success and 2 complications" in t.do(LOTHAR, "risk")
    t.refuses("only once", LOTHAR, "risk")


def test_own_tokens_block_a_test_and_the_narrators_do_not(t):
    draw(t, "SC")
    t.refuses("Spend those first", LOTHAR, "draw", difficulty=1, count=1)
    t.refuses("has 1 to spend, and this places 2", LOTHAR, "spend", outcome=2, scene=1)
    t.do(LOTHAR, "risk", drawing("CCC", 3, 3))
    t.refuses("narrator spends", LOTHAR, "spend", outcome=1, scene=4)
    t.do(LOTHAR, "spend", outcome=1)
    draw(t, "S")
    assert held(t) == {MARA: (0, 4), LOTHAR: (1, 0)}


@pytest.mark.parametrize("difficulty", ["elementary", "impossible"])
def test_an_automatic_result_uses_nothing_up(t, difficulty):
    given(t, adrenaline=True, confusion=True, strengthened=["Archery"])
    before = t.game.hero(LOTHAR)
    assert difficulty in t.do(MARA, "call", seat=LOTHAR, difficulty=difficulty)
    assert (t.game.hero(LOTHAR), t.owed) == (before, [])


def test_the_player_adds_misfortunes_and_cannot_take_out_the_narrators(t):
    given(t, misfortunes=burdens(2, 1))
    t.do(MARA, "call", seat=LOTHAR, difficulty=1, misfortunes=["Woe 0"])
    t.do(LOTHAR, "draw", misfortunes=["Woe 1"], count=1)
    assert bag(t) == [0, 4, 0]


def test_a_hand_with_nothing_on_the_outcome_fails(t):
    draw(t, "S")
    assert "the test fails" in t.do(LOTHAR, "spend", strengthen=["Cunning"])


def test_a_test_may_strengthen_again_the_trait_that_it_used(t):
    given(t, strengthened=["Archery"])
    t.do(LOTHAR, "draw", [0, 0], difficulty=1, traits=["Archery"], count=2)
    t.refuses("only one token", LOTHAR, "spend", strengthen=["Archery", "Archery"])
    t.do(LOTHAR, "spend", outcome=1, strengthen=["Archery"])
    assert t.game.hero(LOTHAR).strengthened == ("Archery",)


def test_a_full_sheet_worsens_a_misfortune_and_its_size_is_a_setting(t):
    given(t, misfortunes=burdens(3, 1, 3, 3))
    draw(t, "C")
    t.do(LOTHAR, "spend", misfortune=1)
    assert tokens_on(t) == [3, 2, 3, 3]
    t.do(MARA, "setting", misfortune_places=5)
    draw(t, "C")
    t.do(LOTHAR, "spend", misfortune=1)
    assert tokens_on(t) == [3, 2, 3, 3, 1]


def test_the_narrator_may_worsen_while_places_are_free(t):
    given(t, misfortunes=burdens(1))
    draw(t, "C")
    t.do(LOTHAR, "spend", misfortune=1)
    t.do(MARA, "name", worsen="Woe 0")
    assert tokens_on(t) == [2]


def test_outside_turns_a_misfortune_grows_once_a_test(t):
    given(t, misfortunes=burdens(1))
    draw(t, "CC")
    t.refuses("just grown", LOTHAR, "spend", worsen=["Woe 0", "Woe 0"])
    t.do(LOTHAR, "spend", worsen=["Woe 0"], scene=1)
    draw(t, "C")
    t.do(LOTHAR, "spend", worsen=["Woe 0"])
    assert tokens_on(t) == [3]


def test_a_token_that_fits_no_misfortune_goes_elsewhere_and_a_forced_one_to_the_scene(t):
    given(t, misfortunes=burdens(3, 3, 3, 3))
    draw(t, "CC", danger=1)
    t.refuses("another way", LOTHAR, "spend", misfortune=1)
    t.do(LOTHAR, "spend", adrenaline=True)
    assert t.owed == [(MARA, "describe"), (MARA, "leaving")]


def test_adrenaline_and_confusion_outlast_helping_and_clear_at_the_draw(t):
    given(t, adrenaline=True, confusion=True, strengthened=["Archery"])
    t.do(ADA, "draw", [0], difficulty=1, helpers=[{"seat": LOTHAR, "trait": "Archery"}], count=1)
    assert bag(t) == [1, 1, 0]
    t.do(LOTHAR, "draw", drawing("cCCC", 0, 4, 2), difficulty=4, traits=["Archery"])
    assert bag(t) == [0, 4, 2]
    t.do(LOTHAR, "spend", adrenaline=True, confusion=True, scene=2)
    assert t.game.hero(LOTHAR).adrenaline


@pytest.mark.parametrize(("confuse", "expected"), [(False, [1, 1, 0]), (True, [0, 1, 1])])
def test_the_confused_player_chooses_whether_help_is_random(t, confuse, expected):
    given(t, confusion=True)
    helpers = [{"seat": ADA, "trait": "Climb"}]
    t.do(LOTHAR, "draw", difficulty=1, helpers=helpers, confuse_helpers=confuse, count=1)
    assert bag(t) == expected


def test_leaving_gives_a_misfortune_of_the_danger_and_at_most_3(t):
    draw(t, "CCCC", danger=4)
    t.do(LOTHAR, "spend")
    assert (t.game.hero(LOTHAR).out, tokens_on(t)) == (True, [3])
    t.refuses("no danger", LOTHAR, "draw", difficulty=2, danger=1, count=1)
    t.do(MARA, "return", seat=LOTHAR)
    assert not t.game.hero(LOTHAR).out


def test_a_scar_parks_after_the_risk_and_can_keep_a_hero_in_the_scene(t):
    given(t, scars=[{"name": "Old burn", "cell": 18}])
    scarred = {"difficulty": 3, "scars": ["Old burn"], "traits": FOUR, "count": 1}
    t.do(LOTHAR, "draw", drawing("C", 4, 4), danger=3, **scarred)
    t.do(LOTHAR, "risk", drawing("SSCC", 4, 3))
    t.do(LOTHAR, "spend", outcome=2, park=["Old burn"])
    assert (t.game.hero(LOTHAR).out, held(t)) == (False, {MARA: (0, 2)})
    t.refuses("holds a token", LOTHAR, "draw", **scarred)


def test_in_a_group_test_the_first_success_goes_to_the_outcome(t):
    t.do(MARA, "call", seats=[LOTHAR, ADA], group=True, difficulty=1)
    t.refuses("what Ada will bring", LOTHAR, "draw", traits=FOUR, count=1)
    t.do(LOTHAR, "draw", [0], traits=FOUR, helpers=[{"seat": ADA}], count=1)
    t.refuses("first success", LOTHAR, "spend", strengthen=["Cunning"])


def test_the_extra_token_follows_a_risk_stays_its_holders_and_is_no_danger(t):
    helpers = [{"seat": ADA, "trait": "Climb"}]
    t.do(LOTHAR, "draw", [0], difficulty=1, danger=2, traits=FOUR[:3], helpers=helpers, count=1)
    assert held(t) == {LOTHAR: (1, 0)}
    t.do(LOTHAR, "risk")
    assert held(t) == {LOTHAR: (4, 0), MARA: (0, 1), ADA: (0, 1)}
    t.do(ADA, "spend", scene=1)
    assert not any(t.game.hero(seat).out for seat in (LOTHAR, ADA))


def test_with_standing_orders_a_group_test_is_the_call_and_the_leaders_visit(t):
    for seat in (ADA, BO):
        t.do(seat, "orders", help_with="Climb", extra_token="adrenaline")
    t.do(MARA, "call", seat=LOTHAR, group=True, difficulty=3)
    assert t.owed == [(LOTHAR, "draw")]
    t.do(LOTHAR, "draw", drawing("SC", 2, 3), count=2)
    t.do(LOTHAR, "spend", outcome=1, scene=1)
    assert t.owed == [(MARA, "describe")]
    assert t.game.hero(BO).adrenaline


def test_a_hero_put_in_on_the_leaders_word_may_object(t):
    t.do(LOTHAR, "draw", [0], difficulty=1, helpers=[{"seat": ADA, "trait": "Climb"}], count=1)
    t.refuses("Nobody has lately", BO, "object")
    t.do(ADA, "object")
    assert (MARA, "objection") in t.owed


def test_a_contest_draws_every_hand_at_once_and_the_narrator_settles_a_tie(t):
    t.do(MARA, "contest", seats=[LOTHAR, ADA, BO])
    call = t.drafts[0].serial
    for seat in (LOTHAR, ADA):
        t.do(seat, "draw", traits=FOUR, count=1)
    assert not t.game.held
    t.do(MARA, "draw_contest", [0, 0], call=call)
    for seat in (LOTHAR, ADA):
        t.do(seat, "spend", outcome=1)
    assert t.owed == [(MARA, "settle")]
    assert "Ada wins the contest" in t.do(MARA, "settle", winner=ADA)


def test_the_defender_answers_first_or_the_narrator_for_them(t):
    t.do(LOTHAR, "attack", defender=ADA)
    t.refuses("Ada defends first", LOTHAR, "draw", traits=FOUR, count=1)
    assert "Mara, for Ada," in t.do(MARA, "defend", for_seat=ADA, traits=["Wary"])
    t.do(LOTHAR, "draw", [0, 0], traits=FOUR, count=2)
    assert tokens_on(t, ADA) == [1, 1]


def test_only_a_crucial_test_gives_growth_and_a_lesson_holds_tokens_of_either_colour(t):
    t.refuses("only after a crucial", LOTHAR, "grow", lesson="Patience")
    draw(t, "S", crucial=True)
    t.do(LOTHAR, "spend", outcome=1)
    t.say(LOTHAR, "/grow lesson Patience: wait a turn")
    draw(t, "SC")
    t.do(LOTHAR, "spend", places=["lesson-success:Patience", "lesson-complication:Patience"])
    t.say(LOTHAR, "/lesson pat 1 success")
    [lesson] = t.game.hero(LOTHAR).lessons
    assert (lesson.text, lesson.successes, lesson.complications) == ("wait a turn", 0, 1)


def test_a_strike_undoes_a_draw_its_risk_and_their_effects(t):
    given(t, confusion=True)
    before = t.game.hero(LOTHAR)
    t.do(MARA, "call", seat=LOTHAR, difficulty=4, danger=1)
    t.do(LOTHAR, "draw", traits=FOUR, count=1)
    serial = t.drafts[0].serial
    t.do(LOTHAR, "risk")
    t.do(MARA, "strike", of=serial, reason="wrong hero")
    assert (t.game.hero(LOTHAR), t.owed) == (before, [(LOTHAR, "draw")])


def test_a_strike_names_what_has_built_on_the_draw(t):
    first = draw(t, "C")
    t.do(LOTHAR, "spend", adrenaline=True)
    second = draw(t, "SSSS")
    t.refuses(f"Draw {second} has built on it", MARA, "strike", of=first, reason="oops")


def test_the_narrator_corrects_a_hand(t):
    serial = draw(t, "CC")
    t.do(MARA, "correct", draw=serial, holder=LOTHAR, successes=1, complications=0)
    assert held(t) == {LOTHAR: (1, 0)}


@pytest.mark.parametrize(
    "typed",
    [
        "/draw 3 with Archery, Veteran",
        "  /DRAW   three  WITH arch and VET.",
        "/draw\xa03 with “Archery”; ‘veteran’",
        "\u200b/ Draw: 3 tokens using Archery,Veteran",
    ],
)
def test_a_command_forgives_case_spacing_quotes_and_a_unique_prefix(t, typed):
    t.do(LOTHAR, "hero", hive=HIVE)
    t.say(MARA, "/call Lothar difficulty 4 danger 3 to catch the fugitive")
    t.say(LOTHAR, typed)
    action = {"action": "draw", "traits": ["Archery", "Veteran"], "count": 3}
    assert t.drafts[0].facts["action"] == action
