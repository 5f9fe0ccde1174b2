"""What a draw's link shows of a private game to somebody who has no seat in it."""

import pytest

from tests.support.game import HIVE, LOTHAR, MARA, Game


@pytest.fixture
def game(host):
    game = Game(host, private=True)
    game.do(LOTHAR, "hero", hive=HIVE)
    return game


def test_a_stranger_reads_the_draw_and_nothing_that_came_of_it(site, game):
    draw = game.draw(drawn="C", text="He creeps closer.")
    game.say(LOTHAR, "/spend misfortune Limping: he trips on the wire")
    link = f"/r/{draw.entry.code}"
    stranger = site.get(link).text
    site.enter(game, MARA)
    member = site.get(link).text
    assert draw.entry.line in stranger
    for private in ("Spend 6", "Limping", "the wire", "The Cells"):
        assert (private in member, private in stranger) == (True, False), private
    assert "creeps" not in stranger


def test_a_stranger_learns_only_that_it_was_risked_or_struck(site, game):
    link = f"/r/{game.draw().entry.code}"
    assert "took it further" not in site.get(link).text
    risk = game.do(LOTHAR, "risk").entry
    page = site.get(link).text
    assert "took it further" in page
    assert (risk.line.partition(":")[0] in page, risk.code in page) == (False, False)
    roll = game.roll().entry
    game.do(MARA, "strike", of=roll.serial, reason="a family matter")
    page = site.get(f"/r/{roll.code}").text
    assert ("struck it" in page, "family" in page) == (True, False)
