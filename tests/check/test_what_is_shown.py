"""What one post shows, what is accused in it, and what is only prose."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from pbp.check.check import check, check_page
from pbp.check.ledger_file import LedgerFile
from pbp.check.record import Pins
from pbp.engines.page import Page, Post
from pbp.receipts.trusted_keys import Pin
from pbp.service.host import open_host
from pbp.settings import Settings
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
            "rest": draw.entry.line.partition(" complication ")[2],
            "head": "Draw 5: Lothar drew 2 successes",
        }
        return SimpleNamespace(ledger=LedgerFile(receipts, names, BASE), draw=draw, pieces=pieces)


def checked(scene, body):
    page = Page((Post(body.format(**scene.pieces), id="9", author="Ada"),), "phpbb")
    return check_page(page, scene.ledger, now=0, thread=scene.ledger.thread)


def outcome(report):
    return [(each.verdict, each.shown) for each in report.findings]


@pytest.mark.parametrize(
    "body",
    [
        "{line}",
        "{link}<br>{line}",
        '{line} <a href="{url}">here</a>',
        '<img src="{url}.png">',
        '<div style="color:#eee">He runs.<br>{post}</div>',
        'He runs.<br><span style="color:black">{post}</span>',
        'He runs.<br><span style="color:#fff;background:#000">{post}</span>',
        '<div class="spoiler"><div style="display:none">{post}</div></div>',
        '<span style="font-size:50%">{post}</span>',
        "<p>{head} <b>and 1 complication</p><p>{rest} {link}",
        "{post} He spends 1 success on the door.",
        "{post}<br>Turn 4: we go north. Turn 4: Mara began to sing.",
        "{post}<br>Draw 5: I drew 2 successes and 1 complication, can I still go on?",
        "{post}<br>Draw 5: Lothar drew two successes, which is plenty.",
        "{post}<br>Spend 6: I put 2 on the outcome. Spend 6: should I have put 1 on the outcome?",
        "{post}<br>Spend 6: not sure about that one. Seat 1: the driver.",
        "{post}<br><s>Draw 5: Lothar drew 3 successes and 0 complications</s> Oops, mistyped.",
    ],
)
def test_it_is_shown(scene, body):
    report = checked(scene, body)
    assert (outcome(report), report.complete) == ([("genuine", True)], True)


@pytest.mark.parametrize(
    "body",
    [
        'He runs<a href="{url}">.</a>',
        '<span style="color:white">{post}</span>',
        'Unlike <a href="{url}">your draw</a>, I got 4 successes.',
        "See {url} I got 4 successes last week.",
        "Ouch, {url} hurts. I drew 3 successes myself in the other game.",
        "Ada got 0 successes and 2 complications, and here is mine: {link}",
        "Lothar drew 2 successes and 1 complication {link}",
        "Draw 5: ouch! {link}",
        "<s>{post}</s>",
        "<sub><sub><sub><sub><sub>{post}",
        'He runs.<br><span style="color:#ECF3F7">{line}</span> {link}',
        '<span style="color:#111;background:#000">{post}</span>',
        'Look: <img src="https://pbp.example.evil.example/r/{code}.png">',
        'Look: <img src="https://evil.example/?{url}.png">',
        'Look: <img src="{url}.png" width="1">',
        "Look: [img]{url}.png[/img]",
    ],
)
def test_it_is_not_shown_and_not_accused(scene, body):
    report = checked(scene, body.replace("{code}", scene.draw.entry.code))
    assert outcome(report) == [("genuine", False)]
    assert (report.ok, report.missing, report.tone) == (False, [5], "bad")


@pytest.mark.parametrize(
    "body",
    [
        "<blockquote>{post}</blockquote>",
        "<blockquote>{head} {link}</blockquote>",
        "<blockquote>{line} {cut}</blockquote>",
        "Recap: {post}",
        "Ada wrote:<br>{post}<br>ouch",
        "&gt; {post}",
        '<div class="signature">{post}</div>',
    ],
)
def test_a_quote_shows_nothing_and_leaves_nothing_out(scene, body):
    report = checked(scene, body)
    assert outcome(report) == [("genuine", False)]
    assert (report.ok, report.complete, report.missing) == (True, False, [])


@pytest.mark.parametrize(
    "body",
    [
        "{head}",
        "{head} and 0 complications {rest}",
        "Draw 5: Lothar got 3 successes.",
        "3 successes! {link}",
        "{link} I drew three successes and no complications.",
        "I got 3 successes<br>{url}",
        "{post} So Lothar drew 3 successes and 0 complications.",
        "{head} <del>and 1 complication</del> {rest}",
        '{head} <font color="white">and 1 complication</font> {rest} {link}',
        '{head} <i style="color:rgba(9,99,9,.1)">and 1 complication</i> {rest} {link}',
        '{head} <i style="color:hsl(0,0%,97%)">and 1 complication</i> {rest} {link}',
        '{head} <i style="background:black">and 1 complication</i> {rest} {link}',
        '{head} <i style="font-size:60%"><i style="font-size:.6em">and 1</i></i> {rest}',
        "<s>Draw 5:</s> Lothar drew 3 successes and 0 complications",
        "{head} <details>and 1 complication</details> {rest} {link}",
        "[size=0]{head} and 0 complications {rest}[/size]",
        "{line} and the gold {link}",
        "Spend 6: Lothar spent draw 5, 2 on the outcome; the test succeeds",
        "Spend 6: Lothar spent draw 5, 2 on the outcome",
        "Spend 6: Lothar spent 3 on the outcome; the test succeeds",
        "Spend 6: Lothar spent 9 successes on the outcome",
        '<a href="{url}">d20+2 = 29</a>',
        "<blockquote>Turn 4: Mara began turn 1 of The first scene, for Lothar and Bo</blockquote>",
    ],
)
def test_it_is_altered(scene, body):
    report = checked(scene, body)
    assert outcome(report) == [("altered", False)]
    assert report.findings[0].posted


@pytest.mark.parametrize(
    "body",
    [
        "Draw 4: Lothar drew 3 successes and 0 complications",
        "Draw 90: I got 4 successes from 3 against 3, to climb the wall",
        "Call 80: Mara called a test for Lothar, difficulty 1",
        "Lothar drew 3 successes and 0 complications from 4 against 4",
        "Lothar rolled 1d20 as 20, total 20",
    ],
)
def test_it_is_made_up(scene, body):
    assert outcome(checked(scene, body)) == [("unsigned", False)]


def test_the_ledger_vouches_for_a_line_whose_link_is_broken(scene):
    [finding] = checked(scene, "{line} {cut}").findings
    assert (finding.verdict, finding.shown, finding.serial) == ("damaged", True, 5)
    [finding] = checked(scene, "See {cut}").findings
    assert (finding.verdict, finding.shown, finding.posted) == ("damaged", False, None)


def test_a_result_in_prose_that_no_draw_has_is_a_quiet_note(scene):
    report = checked(scene, "{post}<br>Ada drew 0 successes. Bo drew 2 successes, he says.")
    assert report.complete
    assert report.notes == [
        "Ada wrote “Bo drew 2 successes”, which matches no draw that is known here."
    ]


def test_prose_is_the_same_whatever_pbp_wrote_in_the_post(scene):
    around = 'He runs. <a href="/t?sid={0}">https://board.example/t?sid={0}</a><br>{1}<br>He falls.'
    pieces = [
        *("", "{post}", "{line}<br>{url}", "{head} and 0 complications {rest} {link}", "{spend}"),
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
