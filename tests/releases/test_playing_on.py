"""Games that the first release left in mid-scene go on under today's rules."""

import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from pbp.service.admin import backups
from pbp.service.admin.rebuild import Rebuilt, rebuild_all
from pbp.service.host import open_host
from pbp.store.models import Due
from pbp.table.versions import LATEST
from tests.support.game import LOTHAR, MARA, Game
from tests.support.site import Browserless

FOLDER = Path(__file__).with_name("1-play")
KEPT = json.loads((FOLDER / "mid-game.json").read_text("utf-8"))
THREADS = KEPT["threads"]


@pytest.fixture(params=["in place", "restored"])
def host(request, settings):
    if request.param == "restored":
        assert backups.restore(settings, FOLDER / "mid-game.zip").troubles == []
    else:
        shutil.unpack_archive(FOLDER / "mid-game.zip", settings.instance)
    with closing(open_host(settings, lambda: KEPT["time"])) as opened:
        yield opened


def resumed(host, name):
    return Game.resumed(host, THREADS[name]["tokens"])


def test_each_game_plays_on_and_audits_from_first_to_last(host):
    for name, kept in THREADS.items():
        game = resumed(host, name)
        assert game.owed == [(seat, what) for seat, what, _ in kept["owed"]]
        receipts = game.say(MARA, "/roll d6").receipts
        assert [receipt.entry.facts["rules"] for receipt in receipts] == [LATEST]
        assert game.audits()


def test_striking_a_roll_from_the_release_reopens_its_call(host):
    game, entries = resumed(host, "answered_call"), THREADS["answered_call"]["entries"]
    game.do(MARA, "strike", of=entries["answer"], reason="wrong die")
    assert (LOTHAR, "roll") in game.owed
    assert f"on call {entries['call']}" in game.say(LOTHAR, "/roll").receipts[0].entry.line
    assert game.audits()


def test_a_forged_goal_from_the_release_stays_within_its_quotation_marks(host):
    game = resumed(host, "forged_goals")
    line = game.say(LOTHAR, "/roll").receipts[0].entry.line
    assert re.fullmatch(r"Roll \d+: Lothar, “[^“”]+”: total \d+ on 1d20, on call 6", line)
    assert game.audits()


@pytest.mark.parametrize(
    ("name", "roll"),
    [("forged_goals", "hidden_roll"), ("unreadable_roll", "unreadable_hidden_roll")],
)
def test_a_roll_that_the_release_hid_is_shown_as_it_was_sealed(host, name, roll):
    game = resumed(host, name)
    assert game.do(MARA, "show", of=THREADS[name]["entries"][roll]).entry.kind == "shown"
    assert game.audits()


def test_links_that_the_release_stored_are_hidden_everywhere(host):
    game, site = resumed(host, "links_in_prose"), Browserless(host)
    paths = ("", "/history", "/history.md", "/archive.html")
    pages = [site.get(f"/t/{game.id}{path}") for path in paths]
    pages += [site.get(f"/r/{each.entry.code}") for each in game.told]
    assert {page.status_code for page in pages} == {200}
    assert pages[1].text.count("(hidden)") >= 4
    for token in THREADS["links_in_prose"]["leaked"].values():
        assert not any(part in page.text for page in pages for part in (token[:8], token[-8:]))


def clocks_of(host):
    with host.db.reading() as session:
        return {(row.thread_id, row.key): row for row in session.execute(select(Due.__table__))}


def test_an_upgrade_leaves_a_rebuild_nothing_to_mend(host):
    for name in THREADS:
        resumed(host, name).say(MARA, "/roll d6")
    before = clocks_of(host)
    assert rebuild_all(host) == Rebuilt([], [])
    assert clocks_of(host) == before
