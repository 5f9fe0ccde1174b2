"""Sheets and the desk in The End of the World: nothing typed is ignored, wiped or done in haste."""

import pytest

from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.rounds import field
from tests.support.site import error_on


@pytest.fixture
def game(host):
    game = Game(host, "end-of-the-world")
    game.say(MARA, "/foe Guards\n/foe Hound")
    return game


def world(game):
    return game.table.games["end-of-the-world"]


def tool(site, game, name):
    return site.enter(game, MARA, f"/desk?tool=end-of-the-world.{name}")


def test_the_desk_does_not_overwrite_a_foe(site, game):
    page = site.submit(tool(site, game, "foe"), "Add the char", {"character": "guards"})
    assert "is taken" in page.text


def test_a_weapons_figures_are_not_dropped_for_want_of_its_name(site, game):
    typed = {"character": "Drone", "weapons.0.damage": "4"}
    back = site.submit(tool(site, game, "foe"), "Add the char", typed)
    assert "has no name" in error_on(back)
    site.submit(back, "Add the char", {"weapons.0.name": "Laser"})
    assert world(game).foes[-1].sheet.weapons[0].damage == 4


def test_a_larger_pool_counts_with_the_one_tick_and_is_not_dropped_without_it(site, game):
    page = tool(site, game, "opposed")
    typed = {field(page, "character"): "Guards", field(page, "positive", 1): "5"}
    back = site.submit(page, "Call the opposed", typed | {"characters": "Ada"})
    assert "not ticked" in error_on(back)
    site.submit(back, "Call the opposed", {field(page, "character", 1): "Hound"})
    assert [each.dice[0].positive for each in world(game).opposed[0].attempts] == [1, 5]


def test_a_name_of_ones_own_is_saved_as_it_is_typed(site, game):
    page = site.submit(tool(site, game, "names"), "Save the names", {"own.3": "Wits"})
    assert world(game).names[1:4] == ("Vitality", "Wits", "Willpower")
    page = site.submit(page, "Save the names", {"allow_six": "true"})
    site.submit(page, "Use the names of The End of the Galaxy")
    assert (world(game).names[0], world(game).highest) == ("Agility", 6)


def test_saving_a_sheet_keeps_a_6_that_is_no_longer_allowed(site, game):
    game.do(MARA, "names", allow_six=True)
    game.do(ADA, "sheet", characteristics=[6, 3, 3, 3, 3, 3])
    game.do(MARA, "names")
    site.submit(site.enter(game, ADA, "/sheet/2"), "Save the sheet", {"characteristics.2": "4"})
    assert game.told[-1].entry.line.endswith("wrote the sheet, Vitality 4 (was 3)")


def test_an_old_sheets_change_lands_on_its_own_row_when_the_rows_have_moved(site, game):
    game.do(LOTHAR, "sheet", features=[{"name": "Fit"}, {"name": "Proud"}])
    old = site.enter(game, LOTHAR, "/sheet/1")
    game.do(MARA, "sheet", for_=LOTHAR, features=[{"name": "Proud"}, {"name": "Stimmed"}])
    back = site.submit(old, "Save the sheet", {field(old, "text", 1): "Never asks for help"})
    assert (back.status_code, site.submit(back, "Save the sheet").status_code) == (409, 200)
    features = world(game).peek(LOTHAR).sheet.features
    assert [(f.name, f.text) for f in features] == [
        ("Proud", "Never asks for help"),
        ("Stimmed", ""),
    ]


def test_an_old_correction_keeps_the_stress_and_the_trauma_gained_since(site, game):
    old = site.enter(game, MARA, "/sheet/2")
    game.say(MARA, "/harm Ada for 4")
    game.do(ADA, "trauma", category="physical", name="Limp")
    game.say(MARA, "/harm Ada for 2")
    back = site.submit(old, "Correct the sheet", {"tracks.2": "5", "traumas.new1.name": "Fear"})
    assert (back.status_code, site.submit(back, "Correct the sheet").status_code) == (409, 200)
    health = world(game).peek(ADA).health
    assert health.tracks == (2, 5, 0)
    assert [(t.name, t.ready_on) for t in health.traumas] == [("Limp", 8), ("Fear", None)]


def test_an_emptied_name_removes_its_row(site, game):
    game.do(LOTHAR, "sheet", features=[{"name": "Fit", "text": "Runs daily"}])
    page = site.enter(game, LOTHAR, "/sheet/1")
    site.submit(page, "Save the sheet", {field(page, "name"): ""})
    assert not world(game).peek(LOTHAR).sheet.features


def test_an_old_page_does_not_take_a_graver_trauma_than_it_showed(site, game):
    game.say(MARA, "/harm Ada for 2")
    old = site.enter(game, ADA, "/sheet/2")
    game.say(MARA, "/harm Ada for 5")
    back = site.submit(old, "Take the trauma", {"name": "Bruise"})
    assert (back.status_code, "at severity 3" in back.text) == (409, True)


@pytest.mark.parametrize(
    ("seat", "path", "button"),
    [
        (ADA, "", "Die without the test"),
        (LOTHAR, "", "Stop the treatment"),
        (MARA, "", "Die without the test"),
        (MARA, "/sheet/102", "Take them out of the story"),
    ],
)
def test_what_cannot_be_undone_takes_a_tick_too(site, game, seat, path, button):
    game.do(MARA, "sheet", for_=LOTHAR, traumas=[{"name": "Limp", "ready_on": 1}])
    game.say(MARA, "/harm Ada for 9\n/harm Guards for 9")
    before = game.kinds
    back = site.submit(site.enter(game, seat, path), button)
    assert ("Tick the box" in error_on(back), game.kinds) == (True, before)
    site.submit(back, button, {"_sure": "true"})
    assert len(game.kinds) == len(before) + 1


def test_the_narrator_does_not_roll_for_a_players_life_by_one_tap(site, game):
    game.say(MARA, "/harm Ada for 9")
    back = site.submit(site.enter(game, MARA), "Roll")
    assert ("Tick the box" in error_on(back), "Ada dies" in back.text) == (True, True)
