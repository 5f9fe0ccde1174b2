"""On a watched topic, a block carries what no post shows, and an honest player is not blamed."""

import pytest

from tests.support.game import LOTHAR, MARA
from tests.support.site import Browserless, blocks_on
from tests.web.test_pasting import act
from tests.web.test_unshown_results import next_block, rolls_in


@pytest.fixture
def site(game):
    game.later()
    return Browserless(game.host)


def rolled(site, game):
    return act(site, game, LOTHAR, action="roll", dice="d20")["block"]["html"]


def test_a_roll_is_carried_past_its_turn_until_it_is_shown_or_waived(site, game, board):
    first, waived = game.roll().entry.serial, game.roll().entry.serial
    game.say(MARA, f"/waive {waived}\n/turn")
    block = rolled(site, game)
    assert rolls_in(block)[:-1] == [first]
    assert rolls_in(blocks_on(site.enter(game, LOTHAR))[0]) == rolls_in(block)
    board.post("Alice", block)
    assert (game.later(), next_block(site, game)) == ([], [])


@pytest.mark.parametrize("is_read_between", [False, True])
def test_a_roll_that_was_posted_and_not_yet_read_is_no_repeat(site, game, board, is_read_between):
    board.post("Alice", rolled(site, game))
    board.post("Gwen", "It hits.")
    both = rolled(site, game)
    if is_read_between:
        game.later()
    board.post("Alice", "It hurts.", both)
    assert (len(rolls_in(both)), game.later()) == (2, [])


def test_a_roll_that_was_seen_is_still_a_repeat_beside_a_new_one(site, game, board):
    old = game.roll()
    board.post("Alice", game.html(old))
    board.post("Gwen", "It hits.")
    game.later()
    board.post("Alice", "Again!", game.block(old, game.roll(), markup="html"))
    assert game.later() == [("repeated", old.entry.serial)]
