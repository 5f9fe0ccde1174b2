"""`pbp verify --ledger`, which needs no server."""

import json

import pytest

from tests.check.test_blocks import whole_move
from tests.support.game import ADA, BASE, LOTHAR, MARA, Game


@pytest.fixture
def verify(pbp, game, tmp_path):
    def verify(post, *words, ledger=None):
        (tmp_path / "ledger").write_text(ledger or game.ledger)
        return pbp("verify", "-", "--ledger", tmp_path / "ledger", *words, stdin=post)

    return verify


def test_it_knows_short_links_risks_and_strikes(verify, game):
    roll = game.roll(ADA)
    assert verify(game.paste(roll, "plain"), "--complete")[0] == 0
    draw = game.draw()
    game.do(LOTHAR, "risk")
    game.do(MARA, "strike", of=roll.entry.serial, reason="wrong dice")
    code, output = verify("\n".join(game.paste(each, "plain") for each in (roll, draw)), "--json")
    verdicts = [each["verdict"] for each in json.loads(output)["findings"]]
    assert (code, verdicts) == (1, ["void", "superseded"])


def test_it_names_left_out_draws(verify, game):
    first, second = game.roll(), game.roll()
    code, output = verify(game.paste(second, "plain"), "--complete")
    assert code == 1
    assert f"not seen     {first.entry.line} (Lothar)" in output


def test_a_picture_counts_only_from_the_host_that_is_named(verify, game):
    post = f"Look. [img]{BASE}/r/{game.roll().entry.code}.png[/img]"
    assert (verify(post)[0], verify(post, "--base", BASE)[0]) == (1, 0)


def test_an_entry_later_than_the_file_is_not_lost(verify, game):
    older = game.ledger
    assert verify(game.paste(game.roll()), ledger=older)[0] == 0


def test_a_ledger_with_a_gap_or_under_another_pin_is_refused(verify, game):
    post, lines = game.paste(game.roll()), game.ledger.splitlines(keepends=True)
    stranger = Game(game.host).told[0].receipt.text
    for code, output in (
        verify(post, ledger="".join(lines[:1] + lines[2:])),
        verify(post, "--key", stranger),
    ):
        assert (code, output[:29]) == (1, "The ledger cannot be trusted.")


def verdicts_of(output):
    return [each["verdict"] for each in json.loads(output)["findings"]]


@pytest.mark.parametrize("markup", ["plain", "bbcode", "markdown", "html"])
def test_it_checks_every_row_and_sign_of_a_block(verify, game, markup):
    post = game.block(*whole_move(game), markup=markup)
    assert verify(post, "--complete")[0] == 0
    for true, false in (("against 4", "against 6"), ("✓✓✗ Draw", "✓✓✓ Draw")):
        code, output = verify(post.replace(true, false), "--json")
        assert (code, verdicts_of(output)) == (1, ["altered", "genuine", "genuine"])


def test_a_block_newer_than_the_file_or_with_no_file_is_unknown_and_not_accused(verify, pbp, game):
    older = game.ledger
    post, key = game.block(*whole_move(game)), game.told[0].receipt.text
    for code, output in (
        verify(post, "--json", ledger=older),
        pbp("verify", "-", "--key", key, "--json", stdin=post),
    ):
        assert (code, verdicts_of(output)) == (1, ["unknown"] * 3)


def test_a_made_up_row_within_the_file_is_accused(verify, game):
    made_up = "▌Draw 2: Ada drew 3 successes and 0 complications from 3 against 2"
    assert verdicts_of(verify(made_up, "--json")[1]) == ["unsigned"]
