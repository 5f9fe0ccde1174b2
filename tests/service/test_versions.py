"""Each move says under which rules it was made, and the number only rises."""

import pytest

from pbp.receipts.audit import Audit, Fault, read_ledger
from pbp.systems import rules_for
from pbp.table import Refusal
from pbp.table.audit import audit_ledger
from pbp.table.rules import Rules
from pbp.table.versions import FIRST, LATEST
from tests.support.game import LOTHAR, MARA
from tests.support.tabletop import Tabletop
from tests.support.versions import under_rules


def audited(game):
    return audit_ledger(read_ledger(game.ledger.split()), Audit(), rules_for)


def test_a_move_records_the_version_in_its_own_entry(game):
    [receipt] = game.say(LOTHAR, "/roll d6").receipts
    assert receipt.entry.facts["rules"] == game.told[0].entry.facts["rules"] == LATEST


@pytest.mark.parametrize(("version", "owed"), [(FIRST, []), (LATEST, [(LOTHAR, "roll")])])
def test_a_struck_roll_reopens_its_call_only_under_the_mended_rule(version, owed):
    game = Tabletop(rules_for("dice", version))
    game.do(MARA, "call", seat=LOTHAR, dice="1d20")
    game.do(LOTHAR, "roll", dice="1d20")
    game.do(MARA, "strike", of=5, reason="wrong die")
    assert game.owed == owed


def test_a_strike_reopens_no_call_for_one_who_has_left():
    game = Tabletop("dice")
    game.do(MARA, "call", seat=LOTHAR, dice="d20")
    game.say(LOTHAR, "/roll\n/retire")
    game.do(MARA, "strike", of=5, reason="wrong die")
    assert game.owed == []


def test_a_ledger_that_goes_back_to_older_rules_fails(game, monkeypatch):
    play = Rules.play

    def older(rules, table, *move):
        table.rules = FIRST
        return play(rules.at(FIRST), table, *move)

    with monkeypatch.context() as patch:
        patch.setattr(Rules, "play", older)
        game.roll()
    with pytest.raises(Fault, match=f"Entry 4 fails: it goes back from rules {LATEST} to rules 1"):
        audited(game)


def test_a_newer_ledger_is_reported_as_newer_and_not_played_on(game):
    with under_rules(LATEST + 1):
        game.roll()
        game.roll()
    findings = audited(game)
    assert (findings.newer.serial, findings.newer.version) == (4, LATEST + 1)
    assert (findings.audit.count, findings.replay, findings.mismatch) == (6, None, None)
    with pytest.raises(Refusal, match="A newer pbp has played this game"):
        game.roll()
