"""The cases that the offline verifier is held to as well, and how a report tells of them."""

import pytest

from tests.support.check_cases import CASES, outcomes


@pytest.mark.parametrize("name", CASES)
def test_a_case(name):
    case = CASES[name]
    assert outcomes(case.report().as_json()["findings"]) == case.found
    if case.with_key is not None:
        assert outcomes(case.report(has_ledger=False).as_json()["findings"]) == case.with_key


def test_a_look_is_genuine_and_shown_but_not_ok_and_the_headline_has_its_signed_row():
    report = CASES["a look: a censor's stars in a further row"].report()
    assert (report.ok, report.complete, report.faults, report.tone) == (False, False, [], "")
    assert report.headline == (
        "Roll 7 needs a look. Signed: Goblin 1, “scimitar”: total 24 (d20+4: 20)"
    )


@pytest.mark.parametrize("which", ["a middle", "the last", "the first"])
def test_a_roll_with_a_row_left_out_is_itself_left_out(which):
    report = CASES[f"not shown: {which} row left out"].report()
    assert not report.ok
    assert report.findings[0].serial in report.missing
