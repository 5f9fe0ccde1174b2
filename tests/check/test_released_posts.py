"""Every row that a release has signed still checks as fine."""

import gzip
from pathlib import Path

import pytest

from pbp.check.check import check
from pbp.check.ledger_file import LedgerFile
from pbp.check.writing_blocks import Style, block
from pbp.receipts.audit import read_ledger
from pbp.systems import labels
from tests.support.game import BASE

RELEASES = Path(__file__).parents[1] / "releases"
STATUS = "▌Waiting for Lothar, by Tue 15 Jul 12:00 UTC. As of 14 Jul 2031."


@pytest.mark.parametrize("folder", sorted(each.name for each in RELEASES.glob("[12]*")))
def test_each_recorded_game_is_fine_as_one_block_with_its_status(folder):
    files = [each for each in (RELEASES / folder).glob("*.ledger*") if "random" not in each.name]
    assert files
    for file in files:
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        receipts = list(read_ledger(data.decode().splitlines()))
        released = [each for each in receipts if each.entry.facts.get("rules", 1) < 3]
        post = f"{block(released, Style(BASE, 'bbcode'))}\n{STATUS}"
        findings = check(post, LedgerFile(receipts, {}, BASE, labels), now=0).findings
        assert [(each.line, each.shown, each.look) for each in findings] == [
            (each.entry.line, True, False) for each in released
        ], file.name
