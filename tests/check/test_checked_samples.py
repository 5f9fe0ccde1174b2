"""Every capture of a real forum gives the result that its README asks for."""

from dataclasses import replace

import pytest

from pbp.check.check import check, check_page
from pbp.check.trusted_ledgers import Pins
from pbp.engines.page import Page, Post
from pbp.receipts.trusted_keys import Pin
from tests.support.forum_samples import captures, cases, ferry, key, needs_samples

pytestmark = needs_samples


def checked(source):
    return check(source, ferry(), now=0, thread=ferry().thread)


def reports(prefix):
    return [(name, checked(source)) for name, source in cases(prefix).items()]


def shown(report):
    return {each.serial for each in report.findings if each.shown}


def faults(report):
    return [(each.verdict, each.serial) for each in report.findings if each.verdict != "genuine"]


def test_no_view_of_the_honest_topic_raises_an_alarm():
    for name, source in captures("*/honest-*", "*/signature-*", "*/topic.html").items():
        report = checked(source)
        if name.startswith(("spirit", "machina")):
            report = check(source, Pins((Pin.read(key()),)), now=0)
            assert not {"altered", "unsigned", "repeated"} & {*dict(faults(report))}, name
            continue
        assert (faults(report), report.missing) == ([], []), name
        if name.startswith("smf/honest-feed"):
            assert "cuts 5 posts short" in report.notes[0], name
            assert not report.looks
            assert not report.complete
        elif not name.startswith("mybb/honest-feed"):
            assert {10, 11, 12, 13, 14, 15, 16} <= shown(report), name
            assert (report.complete, report.notes) == (True, []), name


def test_each_draw_is_shown_once_by_its_player_and_prose_has_no_lines():
    for name, source in captures("*/honest-topic.html", "*/signature-*", "*/*.json").items():
        report = checked(source)
        draws = [(f.serial, f.author) for f in report.findings if f.shown and f.kind == "draw"]
        assert draws == [(10, "Ada"), (13, "Bob"), (15, "Cyd")], name
        assert "Well steered!" in report.posts[4].prose, name
        assert not [word for word in ("Draw", "proof", "tiller") if word in report.posts[4].prose]


@pytest.mark.parametrize("case", ["01", "02", "03", "05", "07", "08", "10", "11", "12", "13"])
def test_an_honest_case_is_genuine_and_shown(case):
    for name, report in reports(f"h{case}"):
        assert (faults(report), report.notes) == ([], []), name
        assert report.findings[0].shown, name
        assert not report.findings[0].notes, name


def test_a_bare_link_shows_nothing_and_is_not_accused():
    for name, report in reports("h04"):
        [finding] = report.findings
        assert (finding.verdict, finding.shown, finding.posted) == ("genuine", False, None), name
        assert finding.line.startswith("Draw 13: Zoë drew 2 successes")
        assert not report.complete


@pytest.mark.parametrize("case", ["h06", "h14", "c08", "c09"])
def test_a_censored_coloured_or_sized_row_is_a_look(case):
    for name, report in reports(case):
        [finding] = report.findings
        # No censor has seen what was typed, and SMF drops a size that it does not know.
        is_plain = name.startswith(("typed/h06", "smf/cases/c08b"))
        assert (finding.verdict, finding.shown, report.ok) == ("genuine", True, is_plain), name
        assert is_plain or finding.line in report.headline


@pytest.mark.parametrize("case", ["c02", "c07"])
def test_a_row_that_lost_its_frame_or_is_struck_is_not_shown(case):
    for name, report in reports(case):
        assert (faults(report), shown(report), report.ok) == ([], set(), False), name


def test_the_hosts_picture_shows_a_draw():
    for name, report in reports("h09"):
        assert (faults(report), shown(report)) == ([], {29, 31}), name


@pytest.mark.parametrize(
    ("case", "fault"),
    [
        ("c01", ("altered", 13)),
        ("c04", ("altered", 14)),
        ("c05", ("superseded", 10)),
        ("c06", ("superseded", 10)),
        ("c10", ("altered", 9)),
    ],
)
def test_a_cheat_is_caught(case, fault):
    for name, report in reports(case):
        assert faults(report) == [fault], name


def test_a_bad_draw_behind_a_full_stop_is_left_out():
    for name, report in reports("c03"):
        assert (shown(report), report.complete) == ({21}, False), name
        assert 19 in report.missing
        assert (19, "Ser Brand") in [(each.serial, each.player) for each in report.left_out]


def test_an_old_draw_on_a_later_page_is_repeated_once_its_first_post_is_known(monkeypatch):
    [source] = cases("c11").values()
    page, recorded = Page((Post(source.decode(), id="30"),), "phpbb"), ferry().recorded
    assert check_page(page, ferry(), now=0).ok
    remembered = {13: replace(recorded(13), first_post="5")}
    monkeypatch.setattr(ferry(), "recorded", lambda n: remembered.get(n) or recorded(n))
    monkeypatch.setattr(ferry(), "was_past", lambda entry, post: True)
    assert faults(check_page(page, ferry(), now=0)) == [("repeated", 13)]
