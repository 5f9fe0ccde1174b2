"""The End of the World beside the straight path: deaths, reactions, strikes and two scenes."""

import pytest

from pbp.systems.end_of_the_world.pages.foes_form import foes_form
from pbp.systems.end_of_the_world.pages.pool_form import may_test
from pbp.table import Move, Refusal
from pbp.table.actions.forum import SeePost, Watch
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.tabletop import Tabletop, dice

WOUNDS = [{"name": name} for name in ("Limp", "Burn", "Cut")]


@pytest.fixture
def t():
    t = Tabletop("end-of-the-world")
    for seat in (LOTHAR, ADA, BO):
        t.do(seat, "sheet", characteristics=[3] * 6)
    t.say(MARA, "/foe Guards")
    return t


@pytest.fixture
def split(t):
    """Lothar and Ada are in scene 1, and Bo in scene 2."""
    t.do(MARA, "set_scene", title="The bridge", cast=[LOTHAR, ADA])
    t.do(MARA, "scene", title="The hold", cast=[BO])
    return t


def correct(t, seat=LOTHAR, **sheet):
    return t.do(MARA, "sheet", for_seat=seat, **sheet)


def kill(t, seat=LOTHAR):
    correct(t, seat, standing="dead")


def knock_out(t, seat=LOTHAR):
    correct(t, seat, tracks=[9, 0, 0])
    t.do(seat, "cling", dice(1))


def strike(t, serial=None):
    t.do(MARA, "strike", of=serial or t.table.drawn[-1].serial, reason="a slip")


def owing(t, what):
    return [seat for seat, each in t.owed if each == what]


def standing(t, number=LOTHAR):
    return t.game.peek(number).health.standing


def test_the_dead_owe_no_call_and_none_comes_back_with_them(t):
    t.say(MARA, "/call Lothar Logic\n/call Lothar d20")
    kill(t)
    assert t.owed == []
    correct(t, standing="in")
    assert t.owed == []


@pytest.mark.parametrize("test", [{}, {"dice": "d20"}])
def test_the_dead_are_not_called(t, test):
    kill(t)
    t.do(MARA, "call", **test)
    assert [seat for seat, _ in t.owed] == [ADA, BO]
    t.refuses("Lothar is dead", MARA, "call", seat=LOTHAR, **test)
    kill(t, ADA)
    kill(t, BO)
    t.refuses("Nobody in The first scene is in play", MARA, "call", **test)


def test_striking_a_death_brings_back_its_calls(t):
    correct(t, traumas=WOUNDS)
    t.say(MARA, "/call Lothar Logic\n/call Lothar d20")
    before = t.owed
    t.say(MARA, "/attack Lothar by Guards damage 9", dice(1))
    t.say(MARA, "/call Ada Logic")
    assert t.owed == [(ADA, "test")]
    strike(t)
    assert sorted(t.owed) == sorted([*before, (ADA, "test")])


def test_the_calls_of_the_dead_do_not_pile_up(t):
    t.say(MARA, "/call Lothar Logic")
    kill(t)
    t.say(MARA, "/call Ada Logic")
    assert [call.seat for call in t.game.calls] == [ADA]


def test_the_dead_take_no_part_in_an_opposed_test(t):
    t.say(MARA, "/opposed Lothar, Ada, Bo")
    t.do(LOTHAR, "roll", positive=9)
    kill(t)
    kill(t, BO)
    assert t.owed == [(MARA, "opposed")]
    t.refuses("Fewer than two", MARA, "roll_opposed")
    t.do(MARA, "let_stand")
    assert t.owed == []


def test_the_living_roll_an_opposed_test_without_waiting_for_the_dead(t):
    t.say(MARA, "/opposed Lothar, Ada, Bo, Guards")
    t.do(LOTHAR, "roll", positive=9)
    kill(t)
    kill(t, BO)
    line = t.do(ADA, "roll", dice(6, 1))
    assert ("Lothar" in line, "a win for Ada\n" in line, t.game.calls) == (False, True, [])


@pytest.mark.parametrize(
    ("dying", "end"), [([1], "a win for Ada"), ([1, 2], "nobody lives to win")]
)
def test_whoever_dies_of_an_opposed_roll_does_not_win_it(t, dying, end):
    for seat in dying:
        correct(t, seat, traumas=WOUNDS, tracks=[8, 0, 0])
    t.say(MARA, "/opposed Lothar, Ada")
    assert t.do(MARA, "roll_opposed", dice(1, 6, 6, 6, 5, 6, 6, 6)).splitlines()[0].endswith(end)
    assert t.owed == []


def test_an_attack_on_a_foe_who_has_died_is_not_owed(t):
    t.say(MARA, "/call Lothar Dexterity at Guards")
    t.refuses("has a part in an open test", MARA, "remove", character="Guards")
    t.say(MARA, "/harm Guards for 9\n/succumb Guards")
    assert t.owed == []
    t.refuses("a living one", MARA, "call", target="Guards")
    assert "Guards" not in t.do(LOTHAR, "roll")
    t.do(MARA, "remove", character="Guards")
    assert t.owed == []


def test_nobody_is_called_to_attack_themselves(t):
    t.do(MARA, "call", target="Ada")
    assert owing(t, "test") == [LOTHAR, BO]
    t.refuses("another character", MARA, "call", seat=ADA, target="Ada")


def test_a_full_track_is_left_out_of_a_call_for_everyone(t):
    t.say(MARA, "/harm Lothar for 9\n/call Logic")
    assert t.owed == [(LOTHAR, "cling"), (ADA, "test"), (BO, "test")]


def test_after_clinging_outside_a_fight_the_narrator_owes_the_way_back(t):
    t.say(MARA, "/call Lothar Logic")
    knock_out(t)
    assert t.owed == [(MARA, "encounter")]
    t.say(MARA, "/peace")
    assert (standing(t), t.owed) == ("in", [])


@pytest.mark.parametrize("stop", [{"action": "turn", "order": "none"}, {"action": "close_scene"}])
def test_a_fight_ends_whole_with_its_turns_or_its_scene(split, stop):
    split.do(MARA, "conflict", scene_id=1)
    knock_out(split)
    assert owing(split, "encounter") == []
    assert "ended the encounter; back in play, Lothar" in split.do(MARA, scene_id=1, **stop)
    assert (split.game.conflicts, standing(split), split.owed) == ([], "in", [])


@pytest.mark.parametrize("called", ["Vitality", "Logic", "Dexterity at Guards"])
def test_a_test_called_after_the_attack_is_a_reaction(t, called):
    t.say(MARA, "/conflict")
    t.say(ADA, "/attack Guards")
    assert "in reaction" in t.say(MARA, f"/call Ada {called}")
    assert "in reaction" in t.do(ADA, "roll")
    t.say(MARA, f"/call Ada {called}\n/turn")
    t.do(ADA, "roll")
    assert ADA in owing(t, "turn")
    assert "Guards" in t.say(ADA, "/attack Guards")


@pytest.mark.parametrize(
    ("script", "takes_turn"),
    [
        ("/conflict\n/call Ada Vitality", False),
        ("/conflict\n/call Ada Vitality as a turn", True),
        ("/conflict\n/call Ada Dexterity", True),
        ("/conflict\n/call Ada Dexterity in reaction", False),
        ("/conflict foes\n/call Ada Logic\n/pass", False),
        ("/conflict foes\n/call Ada Dexterity at Guards\n/pass", True),
        ("/call Ada Logic\n/conflict", False),
    ],
)
def test_only_a_turns_own_test_takes_the_turn(t, script, takes_turn):
    t.say(MARA, script)
    t.do(ADA, "roll")
    assert (ADA not in owing(t, "turn")) == takes_turn


def test_a_reaction_carries_no_free_attack(t):
    t.say(MARA, "/conflict\n/call Ada Vitality")
    t.refuses("not an attack", ADA, "roll", call=t.drafts[0].serial, target="Guards")
    t.say(ADA, "/attack Guards")
    assert (owing(t, "test"), owing(t, "turn")) == ([ADA], [LOTHAR, BO])


def test_in_a_watched_scene_the_post_takes_the_turn_of_a_round(t):
    t.play(Move(Watch(everywhere=True), None), None)
    t.say(MARA, "/conflict")
    t.say(ADA, "/attack Guards")
    assert ADA in owing(t, "turn")
    assert not may_test(t.table, ADA)
    t.play(Move(SeePost(seat=ADA, takes_turn=True), None), None)
    t.do(MARA, "tick_off", seats=[LOTHAR, BO])
    t.do(MARA, "foes", tests=[{"character": "Guards"}], done=True)
    assert owing(t, "turn") == [MARA]


def test_a_struck_standoff_takes_its_fight_with_it_and_the_broken_turn_goes_on(t):
    t.say(MARA, "/turn\n/for Ada /pass\n/standoff Lothar, Guards")
    t.do(LOTHAR, "roll", dice(6, 1))
    standoff = t.table.drawn[-1].serial
    t.say(BO, "/attack Guards")
    t.refuses("Strike that one first", MARA, "strike", of=standoff, reason="a slip")
    strike(t)
    t.say(BO, "/away until 2031-08-01")
    strike(t, standoff)
    assert (t.game.conflicts, t.owed) == ([], [(LOTHAR, "test"), (LOTHAR, "turn")])


def test_a_struck_standoff_leaves_a_later_fight_alone(t):
    t.say(MARA, "/standoff Lothar, Guards")
    t.do(LOTHAR, "roll", dice(6, 1))
    t.say(MARA, "/peace\n/conflict foes")
    strike(t)
    assert (t.game.conflicts, owing(t, "turn")) == ([1], [MARA])


def test_striking_a_roll_without_the_absent_reopens_all_their_calls(t):
    t.say(MARA, "/opposed Lothar, Ada, Bo")
    t.do(LOTHAR, "roll")
    t.do(MARA, "roll_opposed")
    strike(t)
    assert t.owed == [(ADA, "test"), (BO, "test")]
    t.do(ADA, "roll")
    assert t.do(BO, "roll").count(" from green ") == 3


def test_striking_an_earlier_rounds_test_gives_no_second_test_in_this_one(t):
    t.say(MARA, "/conflict")
    t.do(ADA, "roll")
    t.say(MARA, "/turn")
    t.do(ADA, "roll")
    strike(t, t.table.drawn[0].serial)
    t.refuses("has had a test this round", ADA, "roll")


def test_a_standoff_and_a_call_are_where_their_players_are(split):
    split.do(MARA, "call", seats=[LOTHAR, ADA])
    assert split.drafts[0].scene == 1
    split.do(MARA, "call", seats=[ADA, BO])
    assert [call.scene for call in split.game.calls] == [1, 1, 1, 2]
    standoff = {"characters": ["Lothar", "Guards"], "standoff": True}
    split.refuses("Add Lothar to the cast of The hold", MARA, "opposed", scene_id=2, **standoff)
    split.do(MARA, "opposed", **standoff)
    split.do(MARA, "roll_opposed", dice(6, 1))
    assert split.game.conflicts == [1]


def test_foes_attack_within_one_scene(split):
    split.do(MARA, "conflict", first="foes", scene_id=2)
    assert foes_form(split.table, 2).targets == ["Bo"]
    attack = {"character": "Guards", "target": "Lothar"}
    split.refuses("Lothar is not in The hold", MARA, "foes", tests=[attack], scene_id=2)
    split.do(MARA, "roll", **attack)
    assert (split.drafts[0].scene, owing(split, "turn")) == (1, [MARA])


def test_a_foe_stays_in_its_own_fight(split):
    split.say(MARA, "/foe Hound")
    for scene in (1, 2):
        split.do(MARA, "conflict", first="foes", scene_id=scene)
    split.say(MARA, "/attack Bo by Hound")
    assert [row.name for row in foes_form(split.table, 1).acting] == ["Guards"]
    split.say(MARA, "/attack Ada by Guards")
    assert owing(split, "turn") == [LOTHAR, ADA, MARA]
    assert split.say(MARA, "/range Hound long").endswith("from Bo")
    split.say(MARA, "/harm Hound for 9\n/cling Hound", dice(1))
    assert split.drafts[0].scene == 2
    split.do(MARA, "end_encounter", scene_id=1)
    assert standing(split, split.game.foes[1].id) == "out"


@pytest.mark.parametrize("reach", [{"target": "Bo"}, {"assistants": ["Bo"]}])
def test_a_player_neither_attacks_nor_helps_from_another_scene(split, reach):
    split.refuses("in different scenes", ADA, "roll", **reach)


@pytest.mark.parametrize("name", ["guards", "Ada", "Bo", "Mara"])
def test_a_new_foe_needs_a_name_of_its_own(t, name):
    t.do(BO, "leave")
    with pytest.raises(Refusal, match="is taken"):
        t.say(MARA, f"/foe {name} value 2")


def test_a_foe_whose_name_a_player_once_took_is_still_the_narrators(t):
    t.table.seat(ADA).name = "Guards"
    assert "Mara, for Guards: " in t.do(MARA, "roll", character="Guards")


def test_a_player_who_once_took_a_foes_name_can_attack_that_foe(t):
    t.table.seat(ADA).name = "Guards"
    assert "Guards at Guards" in t.do(ADA, "roll", target="Guards")


def test_a_line_tells_all_that_went_into_the_pool(t):
    features = [{"name": "Fit"}, {"name": "Proud", "negative": True}]
    correct(t, features=features, equipment=[{"name": "Rope"}], traumas=WOUNDS[:1])
    line = t.say(LOTHAR, "/roll push awkward unfavourable 2 with Fit, Proud, Rope helped by Ada")
    assert "using “Fit”, “Rope”, help from Ada and a push, " in line
    assert "despite “Proud”, “Limp”, the range and 2 extra purple" in line


@pytest.mark.parametrize("extra", [{"favourable": 9}, {"positive": 10}])
def test_every_kind_of_roll_shows_its_extra_dice(t, extra):
    foe = {"character": "Guards", **extra}
    correct(t, tracks=[9, 0, 0])
    correct(t, ADA, traumas=[{"name": "Limp", "ready_on": 1}])
    t.do(MARA, "opposed", characters=["Bo"], tests=[foe], standoff=True)
    lines = [
        t.do(LOTHAR, "cling", **extra),
        t.do(ADA, "heal", trauma="Limp", **extra),
        t.do(MARA, "foes", tests=[foe]),
        t.do(BO, "roll"),
    ]
    assert all("using 9 extra green" in line for line in lines)
    assert "set off the standoff of call" in lines[-1]


def test_a_correction_says_what_changed(t):
    correct(t, weapons=[{"name": "Bow"}], equipment=[{"name": "Rope"}], traumas=WOUNDS[:1])
    line = correct(
        t,
        characteristics=[4, 3, 3, 3, 3, 3],
        weapons=[{"name": "Bow", "damage": 2}],
        equipment=[{"name": "Lamp"}],
        tracks=[0, 2, 0],
        traumas=WOUNDS[1:2],
    )
    assert line.splitlines()[0].endswith(
        "wrote the sheet, Dexterity 4 (was 3), removed “Rope”, "
        "“Bow” damage 2 (was 0), "
        "mental stress 2 (was 0), “Burn” severity 1, “Limp” removed"
    )
    assert "\nadded equipment “Lamp”\nadded trauma “Burn”: physical, severity 1" in line


def test_a_sheet_is_signed_as_alive_only_if_it_is(t):
    assert (
        correct(t, traumas=WOUNDS, tracks=[9, 0, 0], standing="in")
        .splitlines()[0]
        .endswith("now dead")
    )
    t.refuses("lower that stress", MARA, "sheet", for_seat=LOTHAR, standing="in")
    assert correct(t, standing="in", tracks=[8, 0, 0]).endswith("now in play")
    assert standing(t) == "in"


def test_a_player_imports_her_own_export_and_keeps_her_stress(t):
    export, _ = t.rules.game.export(t.table, "Ada")
    t.say(MARA, "/harm Ada for 2")
    t.do(ADA, "sheet", equipment=[{"name": "Rope"}])
    assert "removed “Rope”, keeping the stress" in t.do(ADA, **export)
    assert t.game.peek(ADA).health.tracks == (2, 0, 0)
    t.refuses("Only play or the narrator", ADA, "sheet", tracks=[0, 0, 0])


def test_a_6_stays_when_no_more_are_allowed(t):
    t.do(MARA, "names", allow_six=True)
    t.do(ADA, "sheet", characteristics=[6, 3, 3, 3, 3, 3])
    t.do(MARA, "names")
    t.do(ADA, "sheet", characteristics=[6, 4, 3, 3, 3, 3])
    assert "Dexterity 6" in t.do(ADA, "roll", value=6)
    t.refuses("at most 5", ADA, "sheet", characteristics=[6, 6, 3, 3, 3, 3])


def test_an_attack_on_a_player_who_has_left_is_not_owed_even_after_a_strike(t):
    t.say(MARA, "/call Lothar Dexterity at Ada\n/call Bo Dexterity at Ada")
    t.do(BO, "roll", dice(6))
    t.do(ADA, "leave")
    assert t.owed == []
    strike(t)
    assert t.owed == []


def test_whoever_takes_over_a_seat_inherits_no_fixed_pool(t):
    t.say(MARA, "/opposed Lothar, Ada, Bo")
    t.do(ADA, "roll", positive=9)
    t.do(ADA, "leave")
    t.do(MARA, "invite", seat=ADA)
    assert "Ada" not in t.do(MARA, "roll_opposed")


def test_a_player_in_two_scenes_has_one_attack_a_round(t):
    t.do(MARA, "scene", title="The hold", cast=[BO])
    t.do(MARA, "conflict", first="foes", scene_id=1)
    t.say(BO, "/attack Guards")
    assert t.drafts[0].scene == 1
    t.refuses("has had a test this round", BO, "roll", target="Guards")
    t.say(BO, "/roll Logic")
    assert t.drafts[0].scene == 2


@pytest.mark.parametrize(("struck", "fights"), [([0], [2]), ([1], [1]), ([0, 1], []), ([1, 0], [])])
def test_a_foe_is_in_the_fight_of_its_last_roll_that_stands(split, struck, fights):
    for scene in (1, 2):
        split.do(MARA, "conflict", scene_id=scene)
    split.do(ADA, "roll", dice(6), target="Guards")
    split.do(MARA, "roll", dice(6), character="Guards", target="Bo")
    rolls = [drawn.serial for drawn in split.table.drawn]
    for each in struck:
        strike(split, rolls[each])
    assert [each.id for each in split.game.fights_of(split.table, split.game.foes[0])] == fights


@pytest.mark.parametrize(
    "change", [{"action": "set_scene", "cast": [ADA]}, {"action": "close_scene"}]
)
def test_a_standoffs_fight_starts_where_its_player_has_gone(split, change):
    split.say(MARA, "/standoff Lothar, Guards")
    split.do(MARA, "set_scene", scene_id=2, cast=[LOTHAR, BO])
    split.do(MARA, "scene", title="The dock", cast=[ADA])
    split.do(MARA, scene_id=1, **change)
    split.do(MARA, "roll_opposed", dice(6, 1))
    assert (split.game.conflicts, owing(split, "turn")) == ([2], [LOTHAR, BO])


def test_a_fight_begun_by_hand_after_a_drawn_standoff_opens_with_its_rolls(t):
    t.say(MARA, "/standoff Lothar, Guards")
    for _ in range(2):
        t.do(MARA, "roll_opposed", dice(6, 6))
    t.say(MARA, "/stand\n/conflict")
    assert t.table.scene(1).turn.opening == [drawn.serial for drawn in t.table.drawn]
    t.say(MARA, "/peace\n/conflict")
    assert t.table.scene(1).turn.opening == []


@pytest.mark.parametrize("what", ["encounter", "next", "turn"])
def test_the_command_that_a_mail_suggests_reaches_the_scene_that_it_is_owed_in(split, what):
    split.do(MARA, "set_scene", title="Bridge / helm", scene_id=1)
    for scene in (1, 2):
        split.do(MARA, "conflict", first="foes", scene_id=scene)
    if what == "encounter":
        split.do(MARA, "end_encounter", scene_id=1)
        knock_out(split)
    if what == "next":
        split.do(MARA, "tick_off", seats=[MARA, LOTHAR, ADA], scene_id=1)
    item = [each for each in split.rules.owed(split.table) if each.what == what][-1]
    split.say(MARA, item.hints[0])
    assert item not in split.rules.owed(split.table)
