"""The narrator's round in The End of the World, and a player's go in a fight."""

import re

import pytest

from tests.support.game import ADA, BO, LOTHAR, MARA, Game, faces
from tests.support.rounds import DO_IT, field, round_on
from tests.support.site import blocks_on, error_on, forms_on

WOLVES = "\n".join(f"/foe Wolf {letter}" for letter in "ABCDEFGHIJK")
GUNS = [{"name": "Knife", "best_range": "engaged"}, {"name": "Rifle", "best_range": "long"}]


@pytest.fixture
def game(host):
    game = Game(host, "end-of-the-world")
    game.say(MARA, "/foe Guards")
    return game


def buttons(page):
    return {words for form in forms_on(page) for words in form.buttons}


def world(game):
    return game.table.games["end-of-the-world"]


def players_pass(game):
    for seat in game.table.scenes[0].turn.now:
        game.do(seat, "pass")


def draws(game):
    return [told.entry for told in game.told if told.is_draw]


def attacks(entry):
    return [(test["character"], test.get("target")) for test in entry.facts["action"]["tests"]]


def test_a_call_is_a_tick_a_goal_and_the_one_button(site, game):
    page = site.enter(game, MARA)
    site.submit(page, DO_IT, {field(page, "seats"): ADA, field(page, "goal"): "slice the door"})
    assert game.kinds[-2:] == ["turn", "call"]
    assert [(call.seat, call.goal) for call in world(game).calls] == [(ADA, "slice the door")]


def test_a_call_names_its_scene_and_reaches_only_that_cast(site, game):
    game.say(MARA, "/scene The hold; with Bo")
    page = site.enter(game, MARA, "?scene=2")
    assert "for everyone in The hold" in page.text
    assert round_on(page).ticks.getlist(field(page, "seats")) == [str(BO)]
    site.submit(page, DO_IT, {field(page, "goal"): "hide"})
    assert [(call.seat, call.scene) for call in world(game).calls] == [(BO, 2)]


@pytest.mark.parametrize("difficulty", [10, 16])
def test_a_hard_call_can_be_answered(site, game, difficulty):
    game.do(MARA, "call", seat=ADA, difficulty=difficulty)
    site.submit(site.enter(game, ADA), "Roll")
    assert (ADA, "test") not in game.owed


def test_a_value_is_asked_for_only_where_the_sheet_lacks_it(site, game):
    game.do(ADA, "sheet", characteristics=[4, 0, 0, 0, 0, 0])
    for name, is_asked in (("Dexterity", False), ("Logic", True)):
        game.do(MARA, "call", seat=ADA, characteristic=name)
        page = site.enter(game, ADA)
        assert ('name="value"' in page.text) == is_asked
        assert not error_on(site.submit(page, "Roll"))


@pytest.mark.parametrize("first", ["players", "foes"])
def test_one_button_plays_the_foes_and_hands_the_round_to_the_players(site, game, first):
    game.do(MARA, "conflict", first=first)
    if first == "foes":
        site.submit(site.enter(game, MARA), DO_IT)
    players_pass(game)
    before = len(draws(game))
    [block, *_] = blocks_on(site.submit(site.enter(game, MARA), DO_IT))
    assert (len(draws(game)), game.table.scenes[0].turn.number) == (before + 1, 2)
    assert game.owed == [(seat, "turn") for seat in (LOTHAR, ADA, BO)]
    assert (game.check(block).ok, "[b]Guards[/b] at " in block) == (True, True)


def test_the_block_of_four_foes_against_four_players_is_short(site, host):
    game = Game(host, "end-of-the-world", names=("Lothar", "Ada", "Bo", "Cy"))
    for name in ("Guards", "Hound", "Drone", "Captain"):
        game.do(MARA, "sheet", character=name, weapons=[{"name": "Blaster", "damage": 2}])
    game.do(MARA, "conflict")
    players_pass(game)
    assert 400 < len(blocks_on(site.submit(site.enter(game, MARA), DO_IT))[0]) < 1500


def test_foes_go_for_the_nearest_then_spread_out_and_spare_the_absent(site, game):
    game.say(MARA, "/foe Hound\n/foe Drone\n/foe Rat\n/range Guards engaged from Bo")
    game.say(LOTHAR, "/away until 2031-08-01")
    game.say(MARA, "/conflict foes")
    site.submit(site.enter(game, MARA), DO_IT)
    assert attacks(draws(game)[0]) == [
        *(("Guards", "Bo"), ("Hound", "Ada"), ("Drone", "Ada"), ("Rat", "Bo"))
    ]


def test_a_players_go_is_one_tap_at_the_nearest_foe_with_a_weapon_for_the_range(site, game):
    game.do(ADA, "sheet", weapons=GUNS)
    game.say(MARA, "/foe Hound\n/range Guards extreme\n/range Hound long\n/conflict")
    page = site.enter(game, ADA)
    assert "1 green from Rifle" in page.text
    site.submit(page, "Roll")
    assert "at Hound with “Rifle”: " in draws(game)[0].line


def test_a_foe_given_another_target_takes_the_weapon_that_suits_them(site, game):
    game.say(MARA, "/sheet Guards weapons Knife range engaged, Pistol range medium")
    game.say(MARA, "/range Guards medium\n/range Guards engaged from Ada\n/conflict foes")
    page = site.enter(game, MARA)
    site.submit(page, DO_IT, {field(page, "target"): "Bo"})
    assert "at Bo with “Pistol”: " in draws(game)[0].line


def test_a_dozen_foes_all_act_before_the_turn_moves_on(site, game):
    game.say(MARA, f"{WOLVES}\n/conflict")
    players_pass(game)
    page = site.submit(site.enter(game, MARA), DO_IT)
    assert (MARA, "turn") in game.owed
    site.submit(page, DO_IT, {field(page, "push"): "true", field(page, "awkward_range"): "true"})
    first, second = draws(game)
    assert (len(first.facts["pools"]), len(second.facts["pools"])) == (10, 2)
    assert "using a push, despite the range" in second.line
    assert game.table.scenes[0].turn.number == 2


def test_ticking_too_many_foes_says_what_to_do_and_keeps_the_ticks(site, game):
    game.say(MARA, f"{WOLVES}\n/conflict foes")
    page = site.enter(game, MARA)
    page = site.submit(page, DO_IT, {field(page, "character", 11): "Wolf K"})
    assert "Untick 1, and roll for them next" in page.text
    site.submit(page, DO_IT, {field(page, "character"): []})
    assert "\nWolf K: " in draws(game)[0].line


def test_a_foe_that_is_given_a_target_but_no_tick_is_not_dropped_in_silence(site, game):
    game.say(MARA, "/foe Hound\n/conflict foes")
    page = site.enter(game, MARA)
    back = site.submit(page, DO_IT, {field(page, "character"): [], field(page, "target"): "Bo"})
    assert ("not ticked" in error_on(back), draws(game)) == (True, [])
    site.submit(page, DO_IT, {field(page, "character"): []})
    assert attacks(draws(game)[0]) == [("Hound", "Ada")]


def test_a_fallen_foe_does_not_die_unless_the_narrator_says_so(site, game):
    game.say(MARA, "/foe Hound\n/conflict foes\n/harm Guards for 9")
    page = site.submit(site.enter(game, MARA), DO_IT)
    assert (len(draws(game)), game.owed.count((MARA, "cling"))) == (1, 1)
    site.submit(page, DO_IT, {field(page, "action"): "succumb"})
    assert (world(game).foes[0].health.standing, len(draws(game))) == ("dead", 1)


def test_a_foe_can_be_let_die_in_the_round_in_which_the_others_attack(site, game):
    game.say(MARA, "/foe Hound\n/conflict foes\n/harm Guards for 9")
    page = site.enter(game, MARA)
    assert "Roll for Guards to cling to life" in page.text
    site.submit(page, DO_IT, {field(page, "_do", 1): "true"})
    assert world(game).foes[0].health.standing == "dead"
    assert attacks(draws(game)[0]) == [("Hound", "Lothar")]


def test_a_round_draws_once_however_much_is_owed(site, game):
    game.do(MARA, "sheet", character="Hound", traumas=[{"name": "Limp", "ready_on": 1}])
    game.say(MARA, "/harm Guards for 9")
    page = site.submit(site.enter(game, MARA), DO_IT)
    assert (len(draws(game)), "was not done" in page.text) == (1, False)
    site.submit(page, DO_IT)
    assert not [what for seat, what in game.owed if seat == MARA]


@pytest.mark.parametrize("fallen", [["Guards"], ["Lothar", "Ada", "Bo"]])
def test_the_encounter_ends_by_default_once_a_whole_side_is_down(site, game, fallen):
    game.say(MARA, "/conflict")
    players_pass(game)
    for name in fallen:
        game.say(MARA, f"/harm {name} for 9")
        whose = {"character": name} if name == "Guards" else {"for_": game.table.seat_called(name)}
        game.do(MARA, "cling", faces(1), **whose)
    site.submit(site.enter(game, MARA), DO_IT)
    assert not world(game).conflicts
    assert {each.health.standing for each in world(game).characters.values()} == {"in"}


def test_the_dead_of_an_earlier_fight_do_not_end_this_one(site, game):
    game.say(MARA, "/harm Guards for 9\n/succumb Guards\n/conflict")
    players_pass(game)
    site.submit(site.enter(game, MARA), DO_IT)
    assert world(game).conflicts == [1]


def test_one_who_is_out_with_no_fight_is_brought_round(site, game):
    game.say(MARA, "/harm Ada for 9")
    game.do(ADA, "cling", faces(1), value=3)
    site.submit(site.enter(game, MARA), DO_IT)
    assert world(game).peek(ADA).health.standing == "in"


def test_a_rerolled_standoff_does_not_skip_the_round_that_it_begins(site, game):
    game.say(MARA, "/turn\n/standoff Lothar, Guards")
    game.do(LOTHAR, "roll", faces(6, 6), value=3)
    players_pass(game)
    page = site.enter(game, MARA)
    turns = game.kinds.count("turn")
    site.submit(page, DO_IT)
    assert len(draws(game)) == 2
    assert game.kinds.count("turn") == turns + len(world(game).conflicts)


def test_a_fight_heads_the_round_with_everyones_stress_and_range(site, game):
    game.say(MARA, "/harm Ada for 4\n/range Guards long\n/range Guards short from Bo")
    assert 'class="figures"' not in site.enter(game, MARA).text.partition("Your answer")[0]
    game.say(MARA, "/conflict")
    [glance] = re.findall(r'class="figures">(.*?)</ul>', site.enter(game, MARA).text, re.DOTALL)
    assert glance in site.enter(game, MARA).text.partition("Your answer")[0]
    words = " ".join(re.sub("<[^>]*>", " ", glance).split())
    assert "Ada physical 4 mental 0 social 0 long Guards" in words
    assert words.endswith("short Bo long Lothar and Ada")


def test_a_fight_of_fifty_seats_is_light(site, host):
    game = Game(host, "end-of-the-world", names=[f"Player {number}" for number in range(1, 50)])
    game.say(MARA, "/foe Guards\n/foe Hound\n/foe Drone\n/range Guards long\n/conflict foes")
    assert len(site.enter(game, MARA).data) < 100_000


def test_only_a_move_that_can_be_made_is_offered(site, game):
    game.say(MARA, "/range Guards extreme\n/conflict")
    page = site.enter(game, ADA)
    assert buttons(page) & {"Close in", "Get away"} == {"Close in"}
    assert "Close in" not in buttons(site.submit(page, "Close in"))


def test_no_turn_is_offered_when_nobody_can_take_one(site, game):
    game.say(MARA, "/turn")
    assert "Start turn 2" in site.enter(game, MARA).text
    for seat in (LOTHAR, ADA, BO):
        game.say(seat, "/away until 2031-08-01")
    assert "Start turn" not in site.enter(game, MARA).text


def test_a_summary_has_its_standoff_names_who_can_act_and_outlasts_the_fight(site, game):
    game.say(ADA, "/away until 2031-08-01")
    game.say(MARA, "/standoff Lothar, Guards")
    made = [game.do(LOTHAR, "roll", faces(6, 6), value=3)]
    made.append(game.do(MARA, "roll_opposed", faces(6, 1)))
    made.append(game.do(LOTHAR, "roll", value=3, target="Guards"))
    game.say(MARA, "/for Bo /pass\n/pass")
    summary = blocks_on(site.enter(game, MARA, "/desk?tool=table.turns.1"))[0]
    assert summary.endswith("Next to act: Lothar, Bo, then Mara")
    assert all(f"Roll {draw.entry.serial}:" in summary for draw in made)
    report = game.check(summary)
    assert (report.ok, len(report.findings), report.missing) == (True, 3, [])
    game.say(MARA, "/peace\n/roll d6")
    after = blocks_on(site.enter(game, MARA, "/desk?tool=table.turns.1"))[0]
    assert after == summary.rpartition("\n")[0]


CLAWS = "/sheet Guards weapon Claws range engaged"


@pytest.mark.parametrize("first", ["players", "foes"])
@pytest.mark.parametrize(("band", "attacks"), [("long", 0), ("short", 1)])
def test_a_foe_closes_in_and_attacks_only_if_then_in_reach(site, game, first, band, attacks):
    game.say(MARA, f"{CLAWS}\n/range Guards {band}\n/conflict {first}")
    if first == "players":
        players_pass(game)
    assert not error_on(site.submit(site.enter(game, MARA), DO_IT))
    assert (game.kinds.count("move"), len(draws(game))) == (1, attacks)
    assert not any(" range" in entry.line for entry in draws(game))
    assert game.owed == [(seat, "turn") for seat in (LOTHAR, ADA, BO)]


def test_foes_who_go_first_close_in_as_the_next_round_begins(site, game):
    game.say(MARA, f"{CLAWS}\n/range Guards medium\n/conflict foes")
    site.submit(site.enter(game, MARA), DO_IT)
    players_pass(game)
    site.submit(site.enter(game, MARA), DO_IT)
    assert (game.kinds.count("move"), attacks(draws(game)[0])) == (2, [("Guards", "Lothar")])


def test_a_player_with_no_weapon_for_the_range_is_offered_the_move(site, game):
    game.say(ADA, "/sheet value 3; weapon Knife range engaged")
    game.say(MARA, "/range Guards short\n/conflict")
    page = site.enter(game, ADA)
    assert "none of your weapons suits it" in page.text
    assert "none of your weapons" not in site.submit(page, "Close in").text


@pytest.mark.parametrize("button", ["Roll", "Update"])
def test_an_old_attack_page_comes_back_with_the_pool_of_its_new_weapon(site, game, button):
    game.do(ADA, "sheet", characteristics=[3] * 6, weapons=GUNS)
    game.say(MARA, "/foe Hound\n/range Guards long\n/range Hound extreme\n/conflict")
    old = site.enter(game, ADA)
    game.say(MARA, "/range Hound engaged")
    back = site.submit(old, button, {"negative": "2"})
    assert ("green from Knife" in back.text, "green from Rifle" in back.text) == (True, False)
    assert "2 purple from the test" in back.text
    site.submit(back, "Roll")
    assert "at Hound with “Knife”" in draws(game)[0].line


def test_a_mob_is_labelled_one_and_a_sheet_shows_best_range(site, game):
    game.say(MARA, f"{CLAWS}; mob")
    assert "<small>mob</small>" in site.enter(game, MARA).text
    assert "damage 0, best range engaged" in site.enter(game, MARA, "/sheet/101").text
