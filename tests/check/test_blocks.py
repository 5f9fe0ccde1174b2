"""The short paste: how long it is, and that it is checked as strictly as a whole proof."""

import re
from dataclasses import replace
from typing import get_args

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.check.check import check
from pbp.check.ledger_file import LedgerFile
from pbp.check.row_symbols import signs_of
from pbp.check.trusted_ledgers import Pins
from pbp.check.writing_blocks import Style, block
from pbp.markup.paste import Markup
from pbp.receipts.signing import sign
from pbp.receipts.trusted_keys import Pin
from pbp.systems import labels
from tests.support.game import ADA, BASE, LOTHAR, MARA, Game, faces, hand
from tests.support.second_opinions import FORUMS, copied

GOAL = "catch the fugitive before the ferry goes"
MARKUPS = pytest.mark.parametrize("markup", get_args(Markup))
RENDERED = [(name, markup) for name, (_, markups) in FORUMS.items() for markup in markups]


def whole_move(game):
    draw = game.draw(goal=GOAL, danger=4)
    risk = game.do(LOTHAR, "risk", hand("SC", 2, 3))
    return [draw, risk, game.do(LOTHAR, "spend", outcome=2, strengthen=["Archery"])]


def pasted(receipts, markup="bbcode", **style):
    return block(receipts, Style(BASE, markup, **style))


@MARKUPS
def test_a_draw_and_a_whole_move_are_short_and_have_one_link(game, markup):
    move = whole_move(game)
    assert len(GOAL) == 40
    assert len(pasted(move[:1], markup)) <= 250
    assert len(pasted(move, markup)) <= 500
    assert pasted(move, markup).count(BASE) == 1


def resigned(receipt, line=None, **facts):
    entry = replace(receipt.entry, line=line or receipt.entry.line)
    return sign(replace(entry, facts={**entry.facts, **facts}), Ed25519PrivateKey.generate())


def test_each_row_has_its_bar_and_only_what_was_signed_as_bold_is_bold(game):
    line = "Roll 4: Mara\nWolf, “total 9”: total 24\nBat: total 8, a miss"
    roll = resigned(game.roll(), line, bold=[30, 38, 44, 51])
    assert pasted([roll]).partition(" [url")[0].split("\n") == [
        "▌Roll 4: Mara",
        "▌Wolf, “total 9”: [b]total 24[/b]",
        "▌Bat: [b]total 8[/b], a miss",
    ]
    assert pasted([roll], "html", full_proofs=True).count("<br>\n▌") == 2


def test_only_one_hand_of_tokens_on_one_row_has_signs(game):
    draw, risk, spend = whole_move(game)
    several = resigned(draw, "Draw 4: Lothar\nAda")
    others = [spend, several, game.roll()]
    assert [signs_of(each.entry) for each in (draw, risk, *others)] == ["✓✓✗", "+✓✗", "", "", ""]


def test_dice_of_the_released_rules_keep_their_signs(game):
    rolls = [game.do(ADA, "roll", faces(2, 5), dice="2d6+1")]
    rolls += [game.roll(dice=dice) for dice in ("4dF", "13d6")]
    assert [signs_of(resigned(each, rules=2).entry) for each in rolls] == ["⚁⚄", "", ""]


def test_the_words_around_the_rows_are_the_languages_own(game):
    text = block([game.roll()], Style(BASE, "bbcode", language="it"), recap=True)
    assert re.fullmatch(r"▌Riepilogo: Roll 4.*\]verifica \w{8}\[/url\]", text)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(("forum", "markup"), RENDERED)
def test_a_block_holds_as_typed_as_shown_and_as_copied(game, forum, markup, named):
    post = f"He runs.\n\n{pasted(whole_move(game), markup)}\n\nAnd he leaps."
    shown = FORUMS[forum][0](post)
    assert not re.search(r"\*\*|\[b\]|\\", shown)
    for text in (post, shown, copied(shown)):
        report = game.check(text, named=named)
        assert [(each.verdict, each.shown) for each in report.findings] == [("genuine", True)] * 3
        assert report.posts[0].prose == "He runs.\nAnd he leaps."


@MARKUPS
def test_no_link_stands_alone_on_its_line_to_be_previewed(game, markup):
    assert all(row.startswith("▌") for row in pasted(whole_move(game), markup).split("\n"))


def test_a_chat_is_told_not_to_preview_the_link(game):
    text = pasted([game.roll()], "markdown", in_chat=True)
    assert (f"(<{BASE}" in text, game.check(text).complete) == (True, True)


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize(
    ("true", "false", "verdict"),
    [
        ("against 4", "against 6", "altered"),
        ("3 successes", "4 successes", "altered"),
        ("2 on the outcome", "3 on the outcome", "altered"),
        ("✓✓✗ Draw", "✓✓✓ Draw", "altered"),
        ("▌✓✓✗ Draw", "✔✔✔ Draw", "altered"),
        ("+✓✗ Risk", "+✓ Risk", "altered"),
    ],
)
def test_a_change_to_any_row_is_found(host, private, true, false, verdict):
    game = Game(host, private=private)
    text = pasted(whole_move(game))
    assert (true in text, game.verdicts(text)) == (True, ["genuine"] * 3)
    assert game.verdicts(text.replace(true, false)).count(verdict) == 1


@pytest.mark.parametrize("lead", ["", "✓ ", "▌", "**✓✓✗** "])
def test_a_line_needs_no_signs_and_may_have_a_bullet(game, lead):
    assert game.check(pasted([game.draw()]).replace("▌✓✓✗ ", lead)).complete


@pytest.mark.parametrize("private", [False, True])
def test_a_block_without_its_risk_is_found_out(host, private):
    game = Game(host, private=private)
    draw, _, spend = whole_move(game)
    assert game.verdicts(pasted([draw, spend])) == ["superseded", "genuine"]


def test_the_beginning_of_a_code_opens_nothing_of_a_private_thread(host):
    game = Game(host, private=True)
    text = copied(FORUMS["bbcode"][0](pasted([game.draw()])))
    [finding] = game.check(text, named=False).findings
    assert (finding.verdict, finding.line) == ("unknown", None)
    assert game.verdicts(text, seat=ADA, named=False) == ["genuine"]


def test_a_made_up_row_is_unsigned_where_the_ledger_is_at_hand(game):
    made_up = "▌Draw 90: Ada drew 3 successes and 0 complications from 3 against 2\n"
    assert game.verdicts(made_up + pasted([game.draw()])) == ["unsigned", "genuine"]


def test_with_no_host_a_block_needs_the_ledger_and_accuses_nobody_without_it(game):
    text, receipts = pasted(whole_move(game)), [each.receipt for each in game.told]
    key = Pins((Pin(receipts[0].entry.facts["key"], None),), labels)
    assert {each.verdict for each in check(text, key, now=0).findings} == {"unknown"}
    for post in (text, copied(FORUMS["bbcode"][0](text))):
        assert check(post, LedgerFile(receipts, {LOTHAR: "Lothar"}), now=0).ok
    assert check(pasted(receipts[-3:], full_proofs=True), key, now=0).ok


def test_a_block_shown_again_in_a_recap_is_no_repeat(game):
    roll = game.roll()
    recap = block([roll], Style(BASE, "bbcode"), recap=True)
    assert [each.shown for each in game.check(f"{pasted([roll])}\n\n{recap}", MARA).findings] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "row",
    [
        "▌+✓✓✓ Risk: Lothar risked draw 4 and holds [b]5 successes and 1 complication[/b]",
        "▌+✓✓ Bonus: Lothar drew [b]2 more successes[/b]",
        "▌Draw 4 - Lothar drew 5 successes and no complications",
    ],
)
def test_a_row_that_was_never_signed_is_unsigned(game, row):
    assert sorted(game.verdicts(f"{row}\n{pasted([game.draw()])}")) == ["genuine", "unsigned"]


def test_words_added_to_a_row_with_no_link_alter_it(game):
    text = pasted(whole_move(game)).replace("\n", "; and kills the king\n", 1)
    assert game.verdicts(text)[0] == "altered"


@pytest.mark.parametrize("lead", ["✓✓ ▌⟦{face}⟧", "▌〚21〛", "▌[21]", "▌21"])
def test_false_signs_are_found_in_other_forms_too(game, lead):
    roll = game.roll(dice="d20")
    face = roll.entry.facts["pools"][0]["dice"][0][1][0]
    text = pasted([roll]).replace("▌", lead.format(face=face))
    assert game.verdicts(text) == ["altered"]
