"""The watcher treats an Italian game's lines as it treats English ones."""

import pytest

from tests.forum.conftest import Watched


@pytest.fixture
def game(host, board):
    game = Watched(host, language="it")
    game.watch(board.url())
    return game


def test_an_altered_or_removed_line_is_told_and_a_mended_accent_is_not(game, board):
    draw = game.draw(goal="fermare la guardia")
    post = board.post("Alice", "Scatta, perche non c'e tempo.", game.html(draw))
    assert game.later() == []
    true = post.body = post.body.replace("perche non c'e", "perché non c'è")
    assert game.later() == []
    post.body = true.replace("2 successi", "3 successi")
    assert game.later() == [("altered", draw.entry.serial)]
    post.body = "Scatta, perché non c'è tempo."
    assert game.later() == [("removed", draw.entry.serial)]


def test_a_made_up_line_is_told(game, board):
    board.post("Bob", "Estrazione 90: Ada ha estratto 3 successi e 0 complicazioni da 4 contro 2")
    assert len(game.later()) == 1
