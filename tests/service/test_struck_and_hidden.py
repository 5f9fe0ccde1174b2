"""A spend falls with its draw, and no secret roll is out of the narrator's reach."""

import html
import re

import pytest

from pbp.check.check import check
from pbp.check.ledger_file import LedgerFile
from pbp.table import Refusal
from pbp.table.actions import secret_rolls
from tests.support.game import LOTHAR, MARA
from tests.support.site import Browserless


@pytest.mark.both_databases
def test_the_spend_of_a_struck_draw_reads_and_checks_as_struck(game):
    draw, spend = game.draw(drawn="SS"), game.do(LOTHAR, "spend", outcome=2)
    strike = game.do(MARA, "strike", of=draw.entry.serial, reason="wrong bag")
    post = f"{game.paste(spend)}\n{game.paste(strike)}"
    ledger = LedgerFile([each.receipt for each in game.told], {})
    offline = [each.verdict for each in check(post, ledger, now=0).findings]
    assert game.verdicts(post) == offline == ["void", "genuine"]
    assert [each.struck for each in game.told[-3:]] == [True, True, False]
    assert "The narrator struck it" in Browserless(game.host).get(f"/r/{spend.entry.code}").text


@pytest.mark.both_databases
def test_every_secret_roll_can_be_read_and_shown_once(game, monkeypatch):
    monkeypatch.setattr(secret_rolls, "MOST_HIDDEN", 5)
    first, *_ = [game.do(MARA, "hide", dice="d6").entry.serial for _ in range(12)]
    site = Browserless(game.host)
    desk = site.enter(game, MARA, "/desk?tool=table.hide").text
    older = html.unescape(re.search(r'href="([^"]*)">Older secret', desk)[1])
    page = site.submit(site.get(older), f"Show roll {first} ", {"_sure": "true"})
    assert game.told[-1].entry.facts["of"] == first
    assert f"Show roll {first} " not in page.text + site.get(older).text
    with pytest.raises(Refusal, match="still to be shown"):
        game.do(MARA, "show", of=first)
    assert game.audits()
