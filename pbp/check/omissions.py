"""Finding what the ledger has and a page leaves out: later draws, strikes and whole draws."""

from collections.abc import Sequence

from pbp.check.mentions import Mention, ParsedPost
from pbp.check.report import LeftOut, Report
from pbp.check.trusted_ledgers import Ledger
from pbp.messages import message

MOST_NAMED = 100


def follow_up(posts: Sequence[ParsedPost]) -> None:
    """Fail each draw that was struck, or whose follow-up is left out. A quoted one gets a note."""
    findings = [each.finding for parsed in posts for each in parsed.mentions]
    mentioned = {(each.thread, each.serial) for each in findings}
    shown = {(each.thread, each.serial) for each in findings if each.shown}
    is_whole = not any(parsed.post.cut_short for parsed in posts)
    for each in (each for parsed in posts for each in parsed.mentions):
        if (recorded := each.recorded) is None:
            continue
        finding = each.finding
        finding.posted_before = recorded.posted
        finding.notes += recorded.notes
        if recorded.struck is not None:
            if finding.quoted:
                finding.notes.append(message("The narrator struck it."))
            else:
                reason = message("The reason given: {reason}.", reason=recorded.struck)
                each.fail("void", recorded.struck and reason)
        for later in recorded.follow_ups:
            present = shown if (finding.thread, finding.serial) in shown else mentioned
            if not later.posted and (finding.thread, later.serial) not in present:
                finding.notes.append(message("{name} followed it.", name=later.name))
                if is_whole and not finding.quoted:
                    each.fail("superseded")


def withholds(posts: Sequence[ParsedPost]) -> bool:
    """Whether a post cites an entry without showing its rows. A link pasted alone is no claim."""
    mentions = [(parsed, each) for parsed in posts for each in parsed.mentions]
    shown = {each.finding.code for _, each in mentions if each.finding.shown}
    return any(
        each.frame or (parsed.prose and not shown)
        for parsed, each in mentions
        if not each.finding.quoted and each.finding.code not in shown
    )


def list_left_out(report: Report, ours: Sequence[Mention], ledger: Ledger) -> None:
    """List the draws that no post is known to show. `ours` are this game's mentions."""
    shown = {each.finding.serial for each in ours if each.finding.shown}
    # A draw that is there but not shown is itself missing, and so are its player's earlier ones.
    latest: dict[int, int] = {}
    for entry in (each.entry for each in ours if each.entry and not each.finding.quoted):
        for pool in entry.facts.get("pools", []):
            latest[pool["for"]] = max(entry.serial, latest.get(pool["for"], 0))
    # An altered draw has a finding of its own.
    there = shown | {each.finding.serial for each in ours if each.finding.verdict == "altered"}
    unseen = [draw for draw in ledger.unposted() if draw.serial not in there]
    earlier = {draw.serial for draw in unseen if draw.serial <= latest.get(draw.seat, -1)}
    report.missing = sorted(earlier)
    named = sorted(unseen, key=lambda draw: (draw.serial in earlier, draw.serial))[-MOST_NAMED:]
    entries = ledger.signed({draw.serial for draw in named})
    for draw in sorted(named):
        entry, player = entries[draw.serial], ledger.names.get(draw.seat, "")
        removed_from = draw.first_post or None
        left = LeftOut(draw.serial, player, entry.line, entry.code, removed_from, list(entry.bold))
        report.left_out.append(left)
