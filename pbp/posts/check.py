"""Checking a post, or a whole page of posts. docs/receipts.md defines the verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass

from pbp.posts.markup import visible
from pbp.posts.page import Page
from pbp.posts.pairing import Excerpt, Pairing
from pbp.posts.proofs import Proof, Quotes, find_proofs
from pbp.posts.record import Record, Recorded
from pbp.posts.report import CheckedPost, Finding, Report, Verdict
from pbp.posts.splitting import read_page
from pbp.receipts.signing import Damaged, Receipt, key_id


@dataclass
class _Seen:
    proof: Proof
    finding: Finding
    receipt: Receipt | None = None
    recorded: Recorded | None = None

    def fail(self, verdict: Verdict, note: str = "") -> None:
        """The first fault gives the verdict."""
        if self.finding.verdict == "genuine":
            self.finding.verdict = verdict
        if note:
            self.finding.notes.append(note)


def check(paste: str | bytes, record: Record, *, now: int, thread: bytes | None = None) -> Report:
    """Raises `TooMuch` for a paste past the limits."""
    return check_page(read_page(paste), record, now=now, thread=thread)


def check_page(page: Page, record: Record, *, now: int, thread: bytes | None = None) -> Report:
    """Raises `TooMuch` for a page past the limits."""
    report, seen = Report([]), []
    for post in page.posts:
        its, unsigned = _in_post(post.body, record, now, thread)
        findings = [each.finding for each in its] + unsigned
        for finding in findings:
            finding.author, finding.post = post.author or None, post.id or None
        seen += its
        report.findings += findings
        report.posts.append(CheckedPost(post, visible(post.body).text, findings))
    _follow_up(seen)
    _survey(report, seen, record, thread)
    return report


def _in_post(
    body: str, record: Record, now: int, thread: bytes | None
) -> tuple[list[_Seen], list[Finding]]:
    page = visible(body)
    seen = [_read(proof) for proof in find_proofs(page)]
    found_by_code = record.look_up({each.finding.code for each in seen if each.finding.code})
    pairing, quotes = Pairing(page.text, [each.proof for each in seen]), Quotes(page.text)
    shown_as_new: dict[str | None, _Seen] = {}
    for index, each in enumerate(seen):
        _authenticate(each, found_by_code, record, now)
        words = pairing.words_for(index, each.finding.line)
        _compare(each, words, thread)
        each.finding.quoted = words.recap or words.at in quotes or each.proof.start in quotes
        if each.finding.verdict == "genuine" and words.text and not each.finding.quoted:
            each.finding.shown = True
            first = shown_as_new.setdefault(each.finding.code, each)
            if first is not each:
                _repeat(each, marks_kept=page.has_markup and each.proof.has_target)
    return seen, [Finding("unsigned", posted=words.text) for words in pairing.unsigned()]


def _read(proof: Proof) -> _Seen:
    seen = _Seen(proof, Finding("genuine", proof.code or None))
    if proof.receipt:
        try:
            seen.receipt = Receipt.from_text(proof.receipt)
            seen.finding.code = seen.receipt.entry.code
        except Damaged as damage:
            seen.fail("damaged", f"The receipt cannot be read: {damage}.")
    elif not proof.code:
        seen.fail("damaged", "The link is cut short.")
    return seen


def _authenticate(
    seen: _Seen, found_by_code: Mapping[str, Recorded], record: Record, now: int
) -> None:
    finding = seen.finding
    if finding.verdict == "damaged":
        return
    recorded = found_by_code.get(finding.code or "")
    receipt = seen.receipt or (recorded.receipt if recorded else None)
    if receipt is None:
        lacking = "This host has no entry with that code."
        seen.fail("unknown", lacking if record.has_ledgers else "A short link needs its server.")
        return
    entry = receipt.entry
    if recorded is None or recorded.receipt.message != receipt.message:
        keys = [key for key in record.keys(entry.thread) if key_id(key) == receipt.key_id]
        if not any(receipt.signed_by(key) for key in keys):
            stranger = "It names a key that is not trusted here, so it may be another server's."
            seen.fail(*(("forged", "The signature fails.") if keys else ("unknown", stranger)))
            seen.receipt = None
            return
        if record.has_ledgers:
            seen.fail("lost", "The host may have restored a backup from before it.")
    seen.receipt, seen.recorded = receipt, recorded
    finding.thread, finding.serial, finding.kind = entry.thread.hex(), entry.serial, entry.kind
    finding.line, finding.time, finding.age = entry.line, entry.time, max(0, now - entry.time)


def _compare(seen: _Seen, words: Excerpt, thread: bytes | None) -> None:
    seen.finding.posted = words.text or None
    if seen.receipt is None:
        return
    if not words.true:
        seen.fail("altered")
    if seen.proof.mislabelled or seen.proof.code not in ("", seen.receipt.entry.code):
        seen.fail("altered", "The link names one entry and leads to another.")
    if thread is not None and seen.receipt.entry.thread != thread:
        seen.fail("other-thread")


def _repeat(seen: _Seen, *, marks_kept: bool) -> None:
    if marks_kept:
        seen.fail("repeated")
    else:
        seen.finding.notes.append(
            "Shown twice. This text has no quote marks, so it may be a quote."
        )


def _follow_up(seen: list[_Seen]) -> None:
    """What the ledger says happened afterwards."""
    present = {(each.finding.thread, each.finding.serial) for each in seen}
    for each in seen:
        if (recorded := each.recorded) is None:
            continue
        each.finding.posted_before = recorded.posted
        each.finding.notes += recorded.notes
        if recorded.struck is not None:
            each.fail("void", recorded.struck and f"The reason given: {recorded.struck}.")
        for later in recorded.follow_ups:
            if not later.posted and (each.finding.thread, later.serial) not in present:
                each.fail("superseded", f"{later.kind.capitalize()} {later.serial} followed it.")


def _survey(report: Report, seen: list[_Seen], record: Record, thread: bytes | None) -> None:
    entries = [each.receipt.entry for each in seen if each.receipt]
    threads = {entry.thread for entry in entries}
    if thread is None and len(threads) > 1:
        report.notes.append(f"These come from {len(threads)} different threads.")
        return
    if not record.has_ledgers:
        report.notes.append(
            "Without the ledger, what followed a draw, strikes and left-out draws are not checked."
        )
    if (subject := thread or next(iter(threads), None)) is None or not record.has_ledgers:
        return
    ours = [entry for entry in entries if entry.thread == subject]
    latest: dict[int, int] = {}
    for entry in ours:
        for pool in entry.facts.get("pools", []):
            latest[pool["for"]] = max(entry.serial, latest.get(pool["for"], 0))
    unposted = record.unposted(subject, latest)
    if unposted is None:
        report.notes.append("Left-out draws are not checked: the thread is private or unknown.")
        return
    report.missing = sorted(set(unposted) - {entry.serial for entry in ours})
    report.against_ledger = thread is not None
    report.notes += record.remarks(subject)
