"""Auditing a whole ledger: its signatures and chain, a replay of the rules, and any forks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from pbp.receipts.audit import Audit, Fault
from pbp.receipts.entry import Entry
from pbp.receipts.signing import Receipt
from pbp.table.replay import NewerRules, Replay
from pbp.table.rules import Rules
from pbp.table.versions import LATEST


@dataclass(frozen=True)
class Newer:
    """Where a ledger begins to use rules that this pbp does not know."""

    serial: int
    version: int

    def __str__(self) -> str:
        return (
            f"From entry {self.serial} on, it was played by a newer pbp, under rules "
            f"{self.version}. This one knows rules up to {LATEST}: upgrade it to replay the rest."
        )


@dataclass
class Findings:
    """What an audit of a ledger found."""

    audit: Audit
    # None unless the rules were replayed to the end. A ledger may record no actions.
    replay: Replay | None = None
    # Serials at which the host signed something else as well.
    forks: list[int] = field(default_factory=list)
    # Serials of signed entries that come after the ledger's end.
    beyond: list[int] = field(default_factory=list)
    # The first entry that is well signed and chained, but is not what the rules give.
    mismatch: Fault | None = None
    newer: Newer | None = None


def audit_ledger(
    receipts: Iterable[Receipt],
    audit: Audit,
    rules_for: Callable[[str], Rules],
    others: Sequence[Receipt] = (),
) -> Findings:
    """Audit a ledger, and raise `Fault` at the first entry that fails.

    `others` are receipts from posts or from another copy, which are searched for forks.
    """
    return examine_ledger(receipts, audit, rules_for, others, strict=True)


def examine_ledger(
    receipts: Iterable[Receipt],
    audit: Audit,
    rules_for: Callable[[str], Rules],
    others: Sequence[Receipt] = (),
    *,
    strict: bool = False,
) -> Findings:
    """Audit as `audit_ledger` does, but note a mismatch with the rules and go on."""
    findings, keys = Findings(audit), set()
    rivals: dict[tuple[bytes, int], list[Receipt]] = {}
    for other in others:
        rivals.setdefault((other.entry.thread, other.entry.serial), []).append(other)
    differing = []
    for receipt in receipts:
        entry = receipt.entry
        audit.take(receipt)
        keys.add(audit.key)
        _replay(findings, entry, rules_for)
        if strict and findings.mismatch:
            raise findings.mismatch
        twins = rivals.pop((entry.thread, entry.serial), [])
        differing += [twin for twin in twins if twin.entry.payload != entry.payload]
    if not audit.count:
        raise Fault(0, "the file has no receipts")
    if findings.replay and findings.replay.mid_move:
        findings.replay = None
        findings.mismatch = Fault(audit.count, "it is missing, though the move before it goes on")
        if strict:
            raise findings.mismatch

    def signed(candidates: Iterable[Receipt]) -> list[int]:
        return sorted({r.entry.serial for r in candidates if any(map(r.signed_by, keys))})

    findings.forks = signed(differing)
    findings.beyond = signed(r for (t, _), rs in rivals.items() if t == audit.thread for r in rs)
    return findings


def _replay(findings: Findings, entry: Entry, rules_for: Callable[[str], Rules]) -> None:
    try:
        if entry.serial == 0 and "action" in entry.facts:
            findings.replay = Replay(rules_for, entry)
        elif "action" in entry.facts and not (
            findings.replay or findings.mismatch or findings.newer
        ):
            raise ValueError("it records an action, and the opening of its ledger does not")
        if findings.replay:
            findings.replay.take(entry)
    except NewerRules as newer:
        findings.replay, findings.newer = None, Newer(entry.serial, newer.version)
    except ValueError as flaw:
        findings.replay, findings.mismatch = None, Fault(entry.serial, str(flaw).rstrip("."))
