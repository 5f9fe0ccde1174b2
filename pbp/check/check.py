"""Checking a post, or a whole page of posts. docs/proof.md defines the verdicts."""

from collections.abc import Sequence
from itertools import islice

from pbp.check.contrast import discount_faint
from pbp.check.judging import judge
from pbp.check.knowledge import Knowledge
from pbp.check.mentions import authenticate
from pbp.check.omissions import follow_up, list_left_out, withholds
from pbp.check.proofs import HINT, require_few
from pbp.check.prose import prose_of, stray_results
from pbp.check.reading import Reading, read
from pbp.check.record import Record, Recorded
from pbp.check.repeats import find_repeats
from pbp.check.report import CheckedPost, Report
from pbp.engines.page import Page
from pbp.engines.splitting import read_page
from pbp.messages import message, plural

_MOST_NOTES = 20


def check(paste: str | bytes, record: Record, *, now: int, thread: bytes | None = None) -> Report:
    """Raises `TooMuch` for a paste past the limits."""
    return check_page(read_page(paste), record, now=now, thread=thread)


def check_page(page: Page, record: Record, *, now: int, thread: bytes | None = None) -> Report:
    """Raises `TooMuch` for a page past the limits."""
    readings = [read(post, rendered=bool(page.engine)) for post in page.posts]
    found = _authenticate(readings, record, now)
    known = Knowledge(readings, record, thread, found)
    report = Report([], as_one_text=not page.engine)
    for reading in readings:
        judge(reading, known, record.base, now)
        discount_faint(reading)
        reading.prose, post = prose_of(reading), reading.post
        findings = [mention.finding for mention in reading.mentions]
        for finding in findings:
            finding.author, finding.post = post.author or None, post.id or None
        report.findings += findings
        report.posts.append(CheckedPost(post, reading.prose, findings))
    find_repeats(page, readings, known.ledger)
    follow_up(readings)
    _survey(report, readings, known, record, named=thread is not None)
    report.withholds = withholds(readings)
    report.all_read = page.view == "topic" and page.pages == 1
    strays = (note for reading in readings for note in stray_results(reading, known))
    report.notes += islice(strays, _MOST_NOTES)
    return report


def _authenticate(readings: Sequence[Reading], record: Record, now: int) -> list[Recorded]:
    """Gives all that the record has for the page's codes, and for the beginnings of codes."""
    mentions = [mention for reading in readings for mention in reading.mentions]
    require_few(len(mentions))
    codes = {each.finding.code for each in mentions if each.finding.code}
    hints = {hint for reading in readings for hint in HINT.findall(reading.page.text)}
    require_few(len(hints))
    by_code = record.look_up(codes | (hints - {code[:8] for code in codes}))
    for mention in mentions:
        authenticate(mention, by_code, record, now)
    for reading in readings:
        # With only a key, a picture can be neither vouched for nor doubted.
        reading.mentions = [
            each
            for each in reading.mentions
            if record.has_ledgers or not (each.proof and each.proof.picture)
        ]
    return list(by_code.values())


def _survey(
    report: Report, readings: Sequence[Reading], known: Knowledge, record: Record, *, named: bool
) -> None:
    notes, subject = report.notes, known.subject
    if cut := sum(reading.post.cut_short for reading in readings):
        notes.append(
            plural(
                "This feed cuts {count} post short. Check the topic's own page.",
                "This feed cuts {count} posts short. Check the topic's own page.",
                cut,
            )
        )
    if subject is None and len(known.threads) > 1:
        notes.append(message("These come from {size} different threads.", size=len(known.threads)))
    elif not record.has_ledgers:
        notes.append(
            message(
                "Without the ledger, what followed a draw, strikes and left-out draws "
                "are not checked."
            )
        )
    elif subject and known.ledger is None:
        notes.append(message("Left-out draws are not checked: the thread is private or unknown."))
    elif subject and known.ledger:
        report.thread = subject.hex()
        notes += known.ledger.remarks()
        if not cut:
            mentions = (each for reading in readings for each in reading.mentions)
            ours = [each for each in mentions if each.finding.thread == report.thread]
            list_left_out(report, ours, known.ledger)
            report.against_ledger = named
