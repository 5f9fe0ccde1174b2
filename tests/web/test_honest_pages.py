"""No page claims what did not happen, and nothing weighty takes one tap."""

import re

import pytest

from pbp.service.members import threads
from tests.support import busy
from tests.support.game import ADA, BO, LOTHAR, MARA, Game
from tests.support.post import confirm
from tests.support.site import Browserless, blocks_on, error_on, forms_on


def test_posting_here_takes_the_turn_that_its_button_names(site, game):
    game.say(MARA, "/turn\n/scene The docks")
    game.say(MARA, "/in The docks /turn")
    page = site.enter(game, LOTHAR, "/write")
    site.submit(page, "Post it here, and take turn 1 in The docks", {"text": "He waits."})
    assert [LOTHAR in scene.turn.now for scene in game.table.scenes] == [True, False]
    assert game.told[-1].prose == "He waits."


def test_no_turn_is_offered_to_a_seat_whose_place_has_not_come(site, game):
    game.do(MARA, "turn", seats=[ADA, LOTHAR])
    assert "take turn" not in site.enter(game, LOTHAR, "/write").text


def test_an_emptied_address_is_gone(site, game):
    confirm(game, LOTHAR)
    page = site.submit(site.enter(game, LOTHAR, "/you"), "Save", {"email": ""})
    assert "no longer has your address" in page.text
    with game.view(LOTHAR) as view:
        assert view.person is None
    assert site.get(blocks_on(page)[0]).request.path == f"/t/{game.id}"


def test_a_second_import_from_one_page_is_a_move_of_its_own(site, game):
    page = site.enter(game, LOTHAR, "/sheet/1")
    for concept in ("A hunter", "A stranger"):
        assert not error_on(site.submit(page, "Import", {"import": f'{{"concept": "{concept}"}}'}))
    assert "A stranger" in site.get(f"/t/{game.id}/sheet/1.json").text


@pytest.mark.parametrize(
    ("seat", "path", "button"), [(MARA, "/table", "Make a new invite"), (BO, "/you", "Retire")]
)
def test_what_cannot_be_undone_takes_a_tick_too(site, game, seat, path, button):
    before = game.kinds
    back = site.submit(site.enter(game, seat, path), button)
    assert ("Tick the box" in error_on(back), game.kinds) == (True, before)
    site.submit(back, button, {"_sure": "true"})
    assert len(game.kinds) == len(before) + 1


def test_an_error_never_comes_back_inside_a_closed_fold(site, game):
    page = site.enter(game, MARA, "/desk?tool=table.turns.1")
    text = site.submit(page, "Start the turn", {"seats.1": ADA, "seats.2": ADA}).text
    folds = []
    for tag in re.findall(r"</?details[^>]*>", text.partition('class="error"')[0]):
        folds = folds[:-1] if tag == "</details>" else [*folds, tag]
    assert [" open" in tag for tag in folds] == [True]


def test_invites_are_found_from_any_of_the_narrators_devices(site, host):
    game = Game(host, names=())
    first = site.submit(site.enter(game, MARA, "/table"), "Add players", {"names": "Eve, Flo"})
    second = Browserless(host).enter(game, MARA, "/table")
    eve, flo = (block for block in blocks_on(second) if "/i/" in block)
    assert {eve, flo} <= set(blocks_on(first))
    game.tokens.append(threads.accept(host, eve.rpartition("/")[2])[1])
    assert [b for b in blocks_on(site.enter(game, MARA, "/table")) if "/i/" in b] == [flo]
    assert "/i/" not in site.enter(game, 1, "/table").text


def test_late_away_paused_and_retired_each_look_like_what_they_are(site, host, clock):
    game = Game(host, names=("Lothar", "Ada", "Bo"))
    game.say(MARA, "/pace 1 day\n/turn")
    game.do(ADA, "away", until="2031-08-01")
    game.do(BO, "leave")
    clock.advance(days=2)

    def badges(page):
        return set(re.findall(r'class="badge is-(\w+)', page.text))

    assert {"late", "away", "retired"} <= badges(site.enter(game, MARA))
    for seat, standing in ((LOTHAR, "late"), (ADA, "away"), (BO, "retired")):
        own = Browserless(host)
        assert f"is-{standing}" in own.enter(game, seat).text
        assert badges(own.get("/inbox")) == {standing}
    game.do(MARA, "pause")
    assert "late" not in badges(site.enter(game, MARA))
    assert badges(site.get("/inbox")) == {"paused"}


@pytest.mark.parametrize("system", ["not-the-end", "end-of-the-world", "dice"])
def test_the_narrators_pages_are_light_with_fifty_seats(site, host, system):
    game = Game(host, system, names=[f"Player {number}" for number in range(1, 50)])
    game.say(MARA, "/turn\n/call everyone d20 to listen")
    for path in ("", "/table", *busy.narrators_paths(game)):
        page = site.enter(game, MARA, path)
        assert (len(page.data) < 100_000, bool(forms_on(page)) or "desk" in path) == (True, True)
