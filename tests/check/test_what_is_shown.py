"""What a report says of one post beyond its findings, which cases.toml has."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from pbp.check.check import check, check_page
from pbp.check.ledger_file import LedgerFile
from pbp.check.trusted_ledgers import Pins
from pbp.engines.page import Page, Post
from pbp.receipts.trusted_keys import Pin
from pbp.service.host import open_host
from pbp.settings import Settings
from pbp.systems import labels
from tests.support.floods import REPEATED, calls_in, flood
from tests.support.game import ADA, BASE, LOTHAR, MARA, Game


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    with closing(open_host(Settings(tmp_path_factory.mktemp("host"), base_url=BASE))) as host:
        game = Game(host)
        game.do(MARA, "turn")
        draw = game.draw()
        spend = game.do(LOTHAR, "spend", outcome=2, scene=1)
        game.draw(ADA, "CC")
        receipts, url = [told.receipt for told in game.told], f"{BASE}/r/{draw.entry.code}"
        names = {seat.number: seat.name for seat in game.table.seats}
        pieces = {
            "line": draw.entry.line,
            "post": game.paste(draw, "html"),
            "link": f'<a href="{url}">proof {draw.entry.code}</a>',
            "url": url,
            "cut": f"{url}#{draw.text[:300]}",
            "spend": spend.entry.line,
            "head": draw.entry.line.partition(" and 1 complication")[0],
        }
        return SimpleNamespace(
            ledger=LedgerFile(receipts, names, BASE, labels), draw=draw, pieces=pieces
        )


def checked(scene, body):
    page = Page((Post(body.format(**scene.pieces), id="9", author="Ada"),), "phpbb")
    return check_page(page, scene.ledger, now=0, thread=scene.ledger.thread)


def outcome(report):
    return [(each.verdict, each.shown) for each in report.findings]


@pytest.mark.parametrize("body", ['He runs<a href="{url}">.</a>', "<s>{post}</s>"])
def test_a_draw_that_is_put_forward_and_not_shown_is_missing(scene, body):
    report = checked(scene, body)
    assert outcome(report) == [("genuine", False)]
    assert (report.ok, report.missing, report.tone) == (False, [5], "bad")


@pytest.mark.parametrize(
    "body",
    [
        "<blockquote>{post}</blockquote>",
        "<blockquote>{head} {link}</blockquote>",
        "<blockquote>{line} {cut}</blockquote>",
        "Recap: {post}",
        "&gt; {post}",
        '<div class="signature">{post}</div>',
    ],
)
def test_a_quote_shows_nothing_and_leaves_nothing_out(scene, body):
    report = checked(scene, body)
    assert outcome(report) == [("genuine", False)]
    assert (report.ok, report.complete, report.missing) == (True, False, [])


def test_the_ledger_vouches_for_a_line_whose_link_is_broken(scene):
    [finding] = checked(scene, "{line} {cut}").findings
    assert (finding.verdict, finding.shown, finding.serial) == ("damaged", True, 5)
    [finding] = checked(scene, "See {cut}").findings
    assert (finding.verdict, finding.shown, finding.posted) == ("damaged", False, None)


def test_prose_is_the_same_whatever_pbp_wrote_in_the_post(scene):
    around = 'He runs. <a href="/t?sid={0}">https://board.example/t?sid={0}</a><br>{1}<br>He falls.'
    pieces = [
        *("", "{post}", "{line}<br>{url}", "{head} and 0 complications {link}", "{spend}"),
        *("Recap: {post}", '<img src="{url}.png">', "<blockquote>Bo: so?</blockquote>", "{cut}"),
        *('{line} [proof {code}](<a href="{url}">{url}</a>)', "**{line}** [proof {code}]({url})"),
    ]
    for number, piece in enumerate(pieces):
        body = around.format(number, piece.replace("{code}", scene.draw.entry.code))
        assert checked(scene, body).posts[0].prose == "He runs.\nHe falls.", piece


def test_with_only_a_key_no_picture_is_vouched_for_and_no_quote_is_accused(scene):
    pins = Pins((Pin(scene.ledger.keys(b"")[0]),))
    text = "[img]{url}.png[/img] [quote]{head}[/quote]".format(**scene.pieces)
    assert check(text, pins, now=0).findings == []


@pytest.mark.parametrize("unit", REPEATED)
def test_twice_the_flood_is_twice_the_work(scene, unit):
    def calls(times):
        text = flood(unit, times, scene.pieces["line"], scene.pieces["url"])
        return calls_in(lambda: check(text, scene.ledger, now=0, thread=scene.ledger.thread))

    calls(1)  # What is cached on first use is no part of the growth.
    assert calls(600) < 2.2 * calls(300)
