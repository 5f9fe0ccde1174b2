"""Posts from a seeded writer: no honest one is accused, and no cheat is green."""

from contextlib import closing
from random import Random

import pytest

from pbp.check.check import check_page
from pbp.check.ledger_file import LedgerFile
from pbp.engines.page import Page, Post
from pbp.service.host import open_host
from pbp.settings import Settings
from pbp.systems import labels
from tests.support.game import BASE, Game
from tests.support.table_talk import Writer, rendered

GOALS = [
    "open the damn gate",
    "cut the toll chain",
    "say don't – R&D, 100% 🔥",
    "count all 8 guards",
]


ITALIAN_GOALS = [
    "aprire quel damn cancello",
    "tagliare la catena dell'àncora",
    "dire di sì – R&D, 100% 🔥",
    "contare le 8 guardie",
]


@pytest.fixture(scope="module", params=["en", "it"])
def ledger(tmp_path_factory, request):
    random, goals = Random(1), GOALS if request.param == "en" else ITALIAN_GOALS
    with closing(open_host(Settings(tmp_path_factory.mktemp("host"), base_url=BASE))) as host:
        game = Game(host, names=("Lothar", "Zoë O'Neil", "Ser Brand"), language=request.param)
        for number in range(12):
            seat, goal = number % 3 + 1, random.choice(goals)
            game.roll(seat, random.choice(["d20+3", "2d6", "3d6-4"]), goal=goal)
            game.draw(seat, drawn := random.choice(["SS", "SC", "SSC"]), goal)
            if number < 9:
                game.do(seat, "spend", outcome=drawn.count("S"), scene=drawn.count("C"))
            else:
                game.do(seat, "risk", lambda stream: stream.below(5) == 0)
        names = {seat.number: seat.name for seat in game.table.seats}
        return LedgerFile([told.receipt for told in game.told], names, BASE, labels)


def checked(ledger, text):
    page = Page((Post(rendered(text), id="7", author="Ada"),), "phpbb")
    return check_page(page, ledger, now=0, thread=ledger.thread)


def shown(report):
    return {each.serial for each in report.findings if each.shown}


def test_a_thousand_honest_posts_raise_no_alarm(ledger):
    writer, wrong = Writer(ledger, seed=12), []
    for _ in range(1000):
        text, serials = writer.honest()
        report = checked(ledger, text)
        if not report.ok or shown(report) != serials:
            wrong.append((report.headline, text))
    assert not wrong[:5]


def test_no_cheat_is_green(ledger):
    writer, wrong = Writer(ledger, seed=13), []
    for _ in range(500):
        text, hidden = writer.cheat()
        report = checked(ledger, text)
        left_out = hidden in {each.serial for each in report.left_out} - shown(report)
        if not (left_out if hidden else not report.ok):
            wrong.append((report.headline, text))
    assert not wrong[:5]
