from dataclasses import replace

import pytest

from tests.support.game import LOTHAR, MARA
from tests.support.tavern import tavern


@pytest.fixture
def settings(settings):
    return replace(settings, forum_hosts="127.0.0.1")


def test_the_bookmark_sends_the_open_page_in_one_tap(visit, game, settings):
    with tavern(settings.instance) as board:
        board.robots = "User-agent: *\nDisallow: /"
        board.post("Gwen", "The door swings shut.")
        mara = visit(f"/k/{game.tokens[MARA]}")
        mara.go("Forum")
        mara.fill("The topic's address", board.url())
        mara.press("Watch this topic")
        mara.sees("The forum asks programs not to read this page")
        mara.unfold("For a forum that pbp cannot read")
        mara.press("Make the bookmark")
        bookmark = mara.copy("Copy the bookmark")
        game.do(MARA, "turn")
        board.post("Alice", "Niccolò è là.", game.paste(game.roll(goal="see Niccolò"), "html"))
        mara.page.goto(board.url())
        with mara.page.expect_navigation():
            mara.page.evaluate("address => { location.href = address }", bookmark)
    mara.sees("Roll 5 is genuine")
    assert (LOTHAR, "turn") not in game.owed
    mara.page.goto(f"{game.host.settings.base}/t/{game.id}/desk")
    mara.sees("Roll in secret")
