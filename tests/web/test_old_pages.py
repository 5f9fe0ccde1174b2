"""An old page never acts on terms that its reader has not seen, and loses nothing typed."""

import html

import pytest

from pbp.service.members import notes, threads
from pbp.service.play import moves
from pbp.table import Refusal
from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA, Game
from tests.support.site import blocks_on, error_on, forms_on


def holds(page, words):
    return words in html.unescape(page.text)


def test_a_draw_on_an_amended_call_comes_back_with_the_new_terms(site, game):
    call = game.do(MARA, "call", seat=LOTHAR, difficulty=2, goal="climb").entry.serial
    old = site.enter(game, LOTHAR)
    amended = game.do(MARA, "amend", call=call, difficulty=6, danger=1)
    back = site.submit(old, "Draw 2", {"traits:list": "Sure-footed"})
    assert (back.status_code, game.kinds.count("draw")) == (409, 0)
    assert holds(back, amended.entry.line)
    assert holds(back, "Sure-footed")
    site.submit(back, "Draw 2", {"traits:list": "Sure-footed"})
    assert game.told[-1].entry.facts["pools"][0]["bag"][:2] == [1, 6]


def test_a_draw_comes_back_when_somebody_has_hindered_it(site, game):
    game.do(MARA, "call", seat=LOTHAR, difficulty=2)
    old = site.enter(game, LOTHAR)
    game.say(ADA, "/hinder Lothar with Quick")
    assert "has changed" in error_on(site.submit(old, "Draw 2"))
    assert "draw" not in game.kinds


def test_a_draw_comes_back_when_its_odds_could_not_be_shown(site, game):
    game.do(MARA, "call", seat=LOTHAR, difficulty=2)
    page = site.enter(game, LOTHAR)
    form = next(form for form in forms_on(page) if any("Draw 2" in b for b in form.buttons))
    form.fields.update({"_shown": "stale", "count": "2"})
    assert "could not show" in error_on(site.send(page, form.fields))
    assert "draw" not in game.kinds


def test_another_seats_move_does_not_hold_up_a_form(site, game):
    game.do(MARA, "call", seats=[LOTHAR, ADA], difficulty=2)
    old = site.enter(game, LOTHAR)
    game.do(ADA, "draw", count=1)
    game.say(BO, "Bo watches.")
    assert site.submit(old, "Draw 2").status_code == 200
    assert game.kinds.count("draw") == 2


@pytest.mark.parametrize(
    ("path", "button"), [("", "I have posted"), ("", "Pass"), ("/write", "Post it here, and take")]
)
def test_an_old_page_does_not_take_a_newer_turn(site, game, path, button):
    game.do(MARA, "turn")
    old = site.enter(game, LOTHAR, path)
    game.do(MARA, "turn")
    assert site.submit(old, button).status_code == 409
    assert (LOTHAR, "turn") in game.owed


def test_a_program_that_has_not_seen_a_turn_does_not_take_it(game):
    seen = game.do(MARA, "turn").entry.serial
    newer = game.do(MARA, "turn").entry.serial
    with pytest.raises(Refusal, match="take turn 2"):
        game.do(LOTHAR, "post", seen=seen)
    game.do(LOTHAR, "post", seen=seen, keep_turn=True)
    game.do(LOTHAR, "post", seen=newer)
    assert (LOTHAR, "turn") not in game.owed


def test_the_narrator_does_not_tick_off_a_newer_turn_from_an_old_page(site, game):
    game.do(MARA, "turn")
    old = site.enter(game, MARA)
    game.do(MARA, "turn")
    assert site.submit(old, "Has posted").status_code == 409
    assert game.owed == [(seat, "turn") for seat in (LOTHAR, ADA, BO)]


def test_an_old_correction_keeps_the_misfortune_gained_since(site, game):
    game.do(LOTHAR, "hero", hive=HIVE)
    old = site.enter(game, MARA, "/sheet/1")
    game.do(MARA, "hero", for_=LOTHAR, misfortunes=[{"name": "Hunted", "tokens": 2}])
    back = site.submit(old, "Correct the sheet", {"confusion": "true"})
    assert (back.status_code, site.submit(back, "Correct the sheet").status_code) == (409, 200)
    hero = game.table.games["not-the-end"].heroes[LOTHAR]
    assert ([each.name for each in hero.misfortunes], hero.confusion) == (["Hunted"], True)


def test_an_old_sheet_keeps_the_feature_and_the_trauma_gained_since(site, host):
    game = Game(host, "end-of-the-world")
    old = site.enter(game, LOTHAR, "/sheet/1")
    gained = {"features": [{"name": "Fit"}], "traumas": [{"name": "Limp", "ready_on": 1}]}
    game.do(MARA, "sheet", for_=LOTHAR, **gained)
    form = next(form for form in forms_on(old) if "Save the sheet" in form.buttons)
    rope = next(name for name in form.typed if name.startswith("equipment."))
    back = site.submit(old, "Save the sheet", {rope: "Rope"})
    assert (back.status_code, site.submit(back, "Save the sheet").status_code) == (409, 200)
    sheet = site.get(f"/t/{game.id}/sheet/1.json").text
    assert all(name in sheet for name in ("Fit", "Limp", "Rope"))


def test_old_notes_come_back_beside_the_newer_ones(site, game):
    old = site.enter(game, MARA, "/desk?tool=notes")
    notes.write_note(game.host, game.visitor(MARA), "", "From my phone")
    back = site.submit(old, "Save the notes", {"note": "From my desk"})
    assert (holds(back, "From my phone"), holds(back, "From my desk")) == (True, True)
    site.submit(back, "Save the notes")
    with game.view() as view:
        assert view.notes == {"": "From my desk"}


def test_a_move_that_lands_after_the_look_is_seen_too(site, game, monkeypatch):
    call = game.do(MARA, "call", seat=LOTHAR, difficulty=2).entry.serial
    old, made_before = site.enter(game, LOTHAR), moves.made_before

    def amending(*arguments):
        monkeypatch.undo()
        game.do(MARA, "amend", call=call, difficulty=6)
        return made_before(*arguments)

    monkeypatch.setattr(moves, "made_before", amending)
    assert site.submit(old, "Draw 2").status_code == 409
    assert "draw" not in game.kinds


def test_a_post_for_a_scene_that_has_closed_is_given_back(site, game):
    game.say(MARA, "/scene The docks")
    old = site.enter(game, MARA, "?scene=2")
    game.do(MARA, "close_scene", scene_id=2)
    back = site.submit(old, "Do it all", {"text": "The tide turns."})
    assert (back.status_code, "The tide turns." in blocks_on(back)) == (409, True)


def test_an_old_page_ousts_nobody_who_has_joined_since(site, game):
    [(seat, invite)] = threads.add_seats(game.host, game.visitor(MARA), ["Zed"])
    old = site.enter(game, MARA, "/table")
    threads.accept(game.host, invite)
    fields = {"seat": str(seat), "_sure": "true"}
    back = site.submit(old, "Make a new invite", fields)
    assert "Zed has joined since" in error_on(back)
    assert site.submit(back, "Make a new invite", fields).status_code == 200


def test_a_round_comes_back_with_a_post_that_came_in_since(site, game):
    old = site.enter(game, MARA)
    game.say(ADA, "Wait, she turns back.")
    back = site.submit(old, "Do it all", {"text": "Night falls."})
    assert (back.status_code, holds(back, "she turns back")) == (409, True)
    assert "Night falls." in back.text
    site.submit(back, "Do it all")
    assert "turn" in game.kinds


def test_a_round_comes_back_with_a_roll_that_came_in_since(site, host):
    game = Game(host, "dice")
    old = site.enter(game, MARA)
    line = game.roll().entry.line
    back = site.submit(old, "Do it all", {"text": "Night falls."})
    assert (back.status_code, holds(back, line)) == (409, True)


def test_a_round_is_not_held_up_by_a_saved_sheet(site, game):
    old = site.enter(game, MARA)
    game.do(LOTHAR, "hero", hive=HIVE)
    site.submit(old, "Do it all", {"text": "Night falls."})
    assert "turn" in game.kinds
