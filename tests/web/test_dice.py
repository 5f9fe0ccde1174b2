"""Plain dice through the page, the box for commands, mail and the API."""

import re
from html import unescape

import pytest

from pbp.table import Refusal
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.rounds import DO_IT, field
from tests.support.site import error_on, forms_on
from tests.web.test_draws_at_every_door import by_mail


@pytest.fixture
def game(host):
    return Game(host, "dice")


def words(page):
    return " ".join(unescape(page.text).split())


def on_the_page(site, game, dice):
    return site.submit(site.enter(game, LOTHAR), "Read the dice", {"dice": dice})


def by_form(site, game, dice):
    page = site.enter(game, LOTHAR)
    form = next(form for form in forms_on(page) if {"dice", "goal"} <= set(form.typed))
    form.fields["dice"] = dice
    return site.send(page, form.fields)


def by_box(site, game, dice):
    return site.submit(site.enter(game, LOTHAR), "Send", {"text": f"/r {dice}"})


def by_reply(site, game, dice):
    return by_mail(site, game, f"/r {dice}", None)


def by_api(site, game, dice, action="roll"):
    return site.client.post(
        f"{site.base}/api/v1/threads/{game.id}/actions",
        json={"action": action, "dice": dice},
        headers={"Authorization": f"Bearer {game.tokens[LOTHAR if action == 'roll' else MARA]}"},
    )


def rolls(game):
    return [each.entry.line for each in game.told if each.is_draw]


PEOPLE = [by_form, by_box, by_reply]
each_door = pytest.mark.parametrize("door", [*PEOPLE, by_api])


@each_door
def test_every_door_rolls_all_or_nothing(site, game, door):
    door(site, game, "1d20 for Stealth +5")
    door(site, game, "1d20>10+5")
    assert not rolls(game)
    door(site, game, "1d20+5 to hit, 1d8+3 for damage")
    [line] = rolls(game)
    assert re.search(r"“to hit”: .* on 1d20\+5\n“damage”: .* on 1d8\+3$", line)


@each_door
def test_every_door_answers_a_call_by_its_dice_and_takes_saved_rolls(site, game, door):
    game.say(LOTHAR, "/save perception d20+3")
    game.say(MARA, "/call Lothar d20 for perception")
    door(site, game, "d8 to attack the orc")
    assert game.owed == [(LOTHAR, "roll")]
    door(site, game, "perception")
    assert not game.owed
    game.do(MARA, "strike", of=game.table.drawn[-1].serial, reason="a slip")
    assert game.owed == [(LOTHAR, "roll")]
    assert game.audits()


@pytest.mark.parametrize("door", PEOPLE)
def test_a_person_is_asked_before_any_die_falls(site, game, door):
    secret = game.secret(LOTHAR)
    page = door(site, game, "3d6<=12")
    assert (rolls(game), game.secret(LOTHAR)) == ([], secret)
    if page:
        assert "Which do you mean? Write “3d6 vs 12 or less”" in words(page)
        assert any("3d6<=12" in v for form in forms_on(page) for v in form.fields.values())


@pytest.mark.parametrize(
    ("typed", "read"), [("3d6!6>=5", "3d6!≥5"), ("3d6 count <=12", "3d6≤12"), ("d(66)", "1d66")]
)
def test_a_call_in_a_spelling_that_settles_a_doubt_can_be_answered_on_the_page(
    site, game, typed, read
):
    by_api(site, game, typed)
    by_api(site, game, typed, "call")
    site.submit(site.enter(game, ADA), "Roll")
    first, answer = rolls(game)
    assert f" on {read}" in first
    assert f" on {read}" in answer
    assert "which asked" not in answer


def test_the_page_says_how_it_read_the_dice_and_their_odds_before_the_roll(site, game):
    page = words(on_the_page(site, game, "2d6+2 vs 7"))
    assert "Roll 2 dice of 6 sides plus 2. The test succeeds on 7 or more." in page
    assert "to succeed (5/6)" in page
    assert "leave the number out, unlike Roll20's" in page
    assert not rolls(game)


def test_the_page_says_that_a_roll_would_answer_a_call(site, game):
    call = game.do(MARA, "call", seat=LOTHAR, dice="d20", goal="perception").entry.serial
    page = site.enter(game, LOTHAR)
    assert "Roll 1 die of 20 sides. It gives 1 to 20, and 10.5 on average." in words(page)
    form = next(form for form in forms_on(page) if {"dice", "goal"} <= set(form.typed))
    form.fields.update(form.buttons["Read the dice"])
    form.fields["dice"] = "d20+3"
    assert f"This answers call {call}." in words(site.send(page, form.fields))


def test_a_roll_is_saved_rolled_and_forgotten_on_the_page(site, game):
    typed = {"name": "Sword", "dice": "d20+5 to hit, d8 for damage"}
    page = site.submit(site.enter(game, LOTHAR), "Keep this roll", typed)
    page = site.submit(page, "Roll Sword")
    assert re.search(r"“to hit”: .* on 1d20\+5\n“damage”: .* on 1d8$", rolls(game)[0])
    assert "Roll Sword" not in site.submit(site.enter(game, LOTHAR), "Forget Sword").text


@pytest.mark.parametrize("action", ["call", "save_roll"])
def test_dice_that_could_never_be_rolled_are_not_called_for_or_saved(game, action):
    named = {"name": "storm"} if action == "save_roll" else {}
    with pytest.raises(Refusal, match="too long"):
        game.do(MARA, action, dice="20x 10d1000r1kh1 for " + "é" * 20, **named)


NEW_LINES = [
    *("(2d6+8)*2", "2*(d6+8)/3 for [b]loot", "-(d8+3)", "60/d6", "(8d10>=7)+1", "6x 4d6d1"),
    *("2d6+2 vs 7 to hold on", "d20 adv vs 30, d4 vs 1 exactly", "3d6 [fire] + d4 [cold]"),
    *("{d8!!, d6!!}kh1+2", "{d8[trait], d6[wild]}kl1"),
]


@pytest.mark.parametrize("typed", NEW_LINES)
def test_a_pasted_roll_checks_and_an_altered_or_unproven_one_does_not(game, typed):
    receipt = game.roll(dice=typed)
    for markup in ("bbcode", "markdown"):
        assert game.verdicts(game.paste(receipt, markup)) == ["genuine"]
    pasted = game.paste(receipt)
    assert game.verdicts(re.sub(r"(total -?|: (?=\d+ success))", r"\g<1>1", pasted)) == ["altered"]
    assert game.verdicts(receipt.entry.line.replace("Roll 4", "Roll 40")) not in ([], ["genuine"])


def test_a_verdict_that_is_turned_round_is_altered(game):
    pasted = game.paste(game.roll(dice="d6 vs 9"))
    assert game.verdicts(pasted.replace("fails", "succeeds")) == ["altered"]


def test_saved_rolls_calls_and_talk_of_dice_are_not_accused(game):
    game.say(LOTHAR, "/save sword (d8+8)*2 vs 12")
    for receipt in (game.told[-1].receipt, game.do(MARA, "call", dice="2*(d6+1) vs 7")):
        assert game.verdicts(game.paste(receipt)) == ["genuine"]
    talk = "I rolled (2d6+1)×2 as usual. Ada rolled 3 as well, and 2×d6 as a rule is fair."
    assert game.verdicts(talk) == []


def test_a_call_is_a_tick_a_goal_and_the_one_button_with_the_dice_last_called(site, game):
    game.say(MARA, "/call Lothar 2d6+1 vs 7 to haggle")
    game.do(LOTHAR, "roll")
    page = site.enter(game, MARA)
    site.submit(page, DO_IT, {field(page, "seats"): ADA, field(page, "goal"): "listen"})
    [call] = game.table.games["dice"].calls
    assert (call.seat, call.dice, call.goal) == (ADA, "2d6+1", "listen")


@pytest.mark.parametrize("system", ["not-the-end", "end-of-the-world"])
def test_a_call_with_no_dice_is_refused_and_is_not_taken_for_the_games_own(site, host, system):
    game = Game(host, system)
    page = site.enter(game, MARA)
    dice = field(page, "dice")
    back = site.submit(page, DO_IT, {dice.replace(".dice", ".goal"): "listen"})
    assert error_on(back).startswith("Call for a roll of dice: ")
    assert "call" not in game.kinds
    site.submit(back, DO_IT, {dice: "d12"})
    assert (ADA, "roll") in game.owed


@pytest.mark.parametrize(("system", "leads"), [("dice", True), ("end-of-the-world", False)])
def test_plain_dice_lead_only_in_a_game_of_their_own(site, host, system, leads):
    game = Game(host, system)
    assert ("open><summary>Roll plain dice" in site.enter(game, ADA).text) == leads
    assert ("<legend>Call for a roll of dice" in site.enter(game, MARA).text) == leads


def test_an_old_page_does_not_forget_a_roll_that_was_saved_anew(site, game):
    game.say(LOTHAR, "/save sword d20")
    old = site.enter(game, LOTHAR)
    game.say(LOTHAR, "/save sword d20+5")
    assert site.submit(old, "Forget sword").status_code == 409


def test_a_secret_roll_is_not_shown_by_one_tap(site, game):
    game.do(MARA, "hide", dice="d6")
    back = site.submit(site.enter(game, MARA, "/desk?tool=table.hide"), "Show roll")
    assert ("Tick the box" in error_on(back), game.kinds[-1]) == (True, "hidden")
