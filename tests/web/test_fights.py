"""The pages of a fight in The End of the World, and a round's summary."""

import pytest

from tests.support.game import ADA, BO, LOTHAR, MARA, Game, faces
from tests.support.site import blocks_on, forms_on


@pytest.fixture
def game(host):
    game = Game(host, "end-of-the-world")
    game.say(MARA, "/foe Guards")
    return game


def buttons(page):
    return {words for form in forms_on(page) for words in form.buttons}


@pytest.mark.parametrize("difficulty", [10, 16])
def test_a_hard_call_can_be_answered(site, game, difficulty):
    game.do(MARA, "call", seat=ADA, difficulty=difficulty)
    site.submit(site.enter(game, ADA), "Roll")
    assert (ADA, "test") not in game.owed


def test_a_dozen_foes_all_act_and_can_push_and_take_the_range_die(site, game):
    game.say(MARA, "\n".join(f"/foe Wolf {letter}" for letter in "ABCDEFGHIJK"))
    game.say(MARA, "/conflict foes")
    page = site.submit(site.enter(game, MARA), "Roll for the foes")
    assert (MARA, "turn") in game.owed
    ticks = {"tests.1.push": "true", "tests.1.awkward_range": "true"}
    site.submit(page, "Roll for the foes", ticks)
    first, second = (told.entry for told in game.told[-2:])
    assert (len(first.facts["pools"]), len(second.facts["pools"])) == (10, 2)
    assert "using a push, despite the range" in second.line
    assert (MARA, "turn") not in game.owed


def test_ticking_too_many_foes_says_what_to_do_and_keeps_the_ticks(site, game):
    game.say(MARA, "\n".join(f"/foe Wolf {letter}" for letter in "ABCDEFGHIJK"))
    game.say(MARA, "/conflict foes")
    more = {"tests.12.character": "Wolf K"}
    page = site.submit(site.enter(game, MARA), "Roll for the foes", more)
    assert "Untick 1, and roll for them next" in page.text
    site.submit(page, "Roll for the foes", {"tests.1.character": []})
    assert "Wolf K rolled" in game.told[-1].entry.line


def test_the_desk_does_not_overwrite_a_foe(site, game):
    page = site.submit(site.enter(game, MARA, "/desk"), "Add the char", {"character": "guards"})
    assert "is taken" in page.text


def test_saving_a_sheet_keeps_a_6_that_is_no_longer_allowed(site, game):
    game.do(MARA, "names", allow_six=True)
    game.do(ADA, "sheet", characteristics=[6, 3, 3, 3, 3, 3])
    game.do(MARA, "names")
    site.submit(site.enter(game, ADA, "/sheet/2"), "Save the sheet", {"characteristics.2": "4"})
    assert game.told[-1].entry.line.endswith("wrote the sheet, Vitality 4 (was 3)")


def test_only_a_move_that_can_be_made_is_offered(site, game):
    game.say(MARA, "/range Guards extreme\n/conflict")
    page = site.enter(game, ADA)
    assert buttons(page) & {"Close in", "Get away"} == {"Close in"}
    assert "Close in" not in buttons(site.submit(page, "Close in"))


def test_no_turn_is_offered_when_nobody_can_take_one(site, game):
    game.say(MARA, "/turn")
    for seat in (LOTHAR, ADA, BO):
        game.say(seat, "/away until 2031-08-01")
    assert "Start the next turn" not in buttons(site.enter(game, MARA))
    game.say(MARA, "/turn none")
    assert "Start a turn" not in buttons(site.enter(game, MARA))


def test_a_summary_has_its_standoff_names_who_can_act_and_outlasts_the_fight(site, game):
    game.say(ADA, "/away until 2031-08-01")
    game.say(MARA, "/standoff Lothar, Guards")
    draws = [game.do(LOTHAR, "roll", faces(6, 6), value=3)]
    draws.append(game.do(MARA, "roll_opposed", faces(6, 1)))
    draws.append(game.do(LOTHAR, "roll", value=3, target="Guards"))
    game.say(MARA, "/for Bo /pass\n/pass")
    summary = blocks_on(site.enter(game, MARA))[0]
    assert summary.endswith("Next to act: Lothar, Bo, then Mara")
    assert all(draw.entry.code in summary for draw in draws)
    report = game.check(summary)
    assert (report.ok, len(report.findings), report.missing) == (True, 3, [])
    game.say(MARA, "/peace\n/roll d6")
    after = blocks_on(site.enter(game, MARA))[0]
    assert after == summary.rpartition("\n")[0]
