"""The system that docs/adding-a-system.md teaches has its false rows caught, offline too."""

import doctest
from pathlib import Path

import pytest

from pbp import systems
from tests.browser.test_the_verifier import download as download
from tests.browser.test_the_verifier_with_a_ledger import FINDINGS
from tests.support.game import LOTHAR, Game

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-system.md"
SOURCE = "".join(
    each.source for each in doctest.DocTestParser().get_examples(PAGE.read_text("utf-8"))
)


@pytest.fixture
def game(host, monkeypatch):
    exec(SOURCE, taught := {"__name__": __name__})
    monkeypatch.setitem(systems.SYSTEMS, "coins", taught["COINS"])
    yield Game(host, "coins")
    systems.rules_for.cache_clear()


@pytest.fixture
def posts(game):
    """Each post, with the verdicts that it must get."""
    flip = game.do(LOTHAR, "flip", lambda chance: chance.below(2) == 1, coins=2, wager="a pint")
    block = game.block(flip, markup="plain")
    return {
        f"He calls heads.\n{block}": ["genuine"],
        block.replace("1: tails", "1: heads"): ["altered"],
        f"{block}\nFlip 9: Lothar: heads": ["genuine", "unsigned"],
        f"{block}\n▌coin 3: heads": ["genuine", "unsigned"],
    }


def test_it_is_under_a_hundred_lines():
    assert "COINS = " in SOURCE
    assert SOURCE.count("\n") < 100


def test_the_host_catches_its_false_rows(game, posts):
    assert {post: game.verdicts(post) for post in posts} == posts
    assert game.audits()


def test_the_offline_verifier_catches_them(game, posts, download):
    reader = download("/verifier.html")
    for post, wanted in posts.items():
        found = reader.page.evaluate(FINDINGS, [game.ledger, [post]])
        assert [verdict for verdict, _ in found[0]] == wanted
