"""Ledgers that `tests.recording` made with a release. Their keys and tokens guard nothing.

`faulty-*` hold play that the release should not have signed as it did, and `unreadable-*` hold
moves that it signed and could not itself replay.
"""

import gzip
import json
import re
from functools import cache
from pathlib import Path

import pytest

from pbp.receipts.audit import Audit, read_ledger
from pbp.systems import SYSTEMS, rules_for
from pbp.table.audit import audit_ledger
from tests.recording import __main__ as recorder

RELEASES = Path(__file__).parent
RECORDED = sorted(RELEASES.glob("*/*.ledger.gz"))
# The service turns these requests into the action that the ledger records.
RECORDED_AS = {"hide": "hidden", "show": "shown"}


def name_of(file):
    return file.name.removesuffix(".ledger.gz")


each_ledger = pytest.mark.parametrize(
    "file", RECORDED, ids=lambda file: f"{file.parent.name}/{name_of(file)}"
)


@cache
def receipts(file):
    stored = file.read_bytes()
    text = gzip.decompress(stored) if file.suffix == ".gz" else stored
    return list(read_ledger(text.decode().splitlines()))


@cache
def replayed(file):
    return audit_ledger(receipts(file), Audit(), rules_for).replay


# Where a release owed the wrong things: by the ledger's name, what is `owed` now, and `why`.
MENDED = {
    name: mended
    for file in RELEASES.glob("mended-*.json")
    for name, mended in json.loads(file.read_bytes()).items()
}


@cache
def owed_in(folder):
    return json.loads((folder / "owed.json").read_bytes())


@each_ledger
def test_a_recorded_ledger_audits(file):
    assert replayed(file).table.next_serial == len(receipts(file))


@each_ledger
def test_it_ends_owing_what_it_did(file):
    replay = replayed(file)
    owed = [[item.seat, item.what] for item in replay.rules.owed(replay.table)]
    recorded = [[seat, what] for seat, what, _ in owed_in(file.parent)[name_of(file)]]
    assert owed == MENDED.get(name_of(file), {}).get("owed", recorded)


def test_no_recorded_ledger_is_missing():
    listed = {(f.parent, name) for f in RELEASES.glob("*/owed.json") for name in owed_in(f.parent)}
    assert listed
    assert listed == {(file.parent, name_of(file)) for file in RECORDED}


def test_every_action_has_a_recorded_ledger():
    recorded = set()
    for file in [*RELEASES.glob("*/*.ledger"), *RECORDED]:
        facts = [receipt.entry.facts for receipt in receipts(file)]
        rules = rules_for(facts[0]["system"])
        actions = [each["action"] for each in facts if "action" in each]
        recorded |= {(each["action"], rules.kind_of(each, internal=True)) for each in actions}
    missing = {
        f"{name} ({kind.__module__}.{kind.__name__})"
        for system in SYSTEMS
        for name, kinds in rules_for(system).actions.items()
        for kind in kinds
        if name not in RECORDED_AS and (name, kind) not in recorded
    }
    assert not missing, "Play these in tests/recording, and record them into a new folder here."
    assert set(RECORDED_AS.values()) <= {name for name, _ in recorded}


def test_the_recorder_names_a_script_that_these_rules_refuse_and_goes_on(tmp_path, capsys):
    recorder.main([str(tmp_path), "unreadable"])
    recorded = {name_of(file) for file in tmp_path.glob("*.ledger.gz")}
    left_out = set(re.findall(r"Left out ([\w-]+)", capsys.readouterr().out))
    assert left_out == {script.name for script in recorder.LEDGERS["unreadable"]} - recorded
    assert (bool(recorded), bool(left_out)) == (True, True)
