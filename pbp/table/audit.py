"""A whole audit: the ledger's own checks, a replay of the rules, and a search for forks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from pbp.receipts.audit import Audit, Fault
from pbp.receipts.signing import Receipt
from pbp.table.replay import Replay
from pbp.table.rules import Rules


@dataclass
class Findings:
    audit: Audit
    # None for a ledger that records no actions, whose rules cannot be replayed.
    replay: Replay | None = None
    # Serials at which the host signed something else as well.
    forks: list[int] = field(default_factory=list)
    # Serials of signed entries that come after the ledger's end.
    beyond: list[int] = field(default_factory=list)


def audit_ledger(
    receipts: Iterable[Receipt],
    audit: Audit,
    rules_for: Callable[[str], Rules],
    others: Sequence[Receipt] = (),
) -> Findings:
    """Raises `Fault` at the first entry that fails. `others` come from posts or another copy."""
    findings, keys = Findings(audit), set()
    rivals: dict[tuple[bytes, int], list[Receipt]] = {}
    for other in others:
        rivals.setdefault((other.entry.thread, other.entry.serial), []).append(other)
    differing = []
    for receipt in receipts:
        entry = receipt.entry
        audit.take(receipt)
        keys.add(audit.key)
        try:
            if entry.serial == 0 and "action" in entry.facts:
                findings.replay = Replay(rules_for, entry)
            if findings.replay:
                findings.replay.take(entry)
        except ValueError as flaw:
            raise Fault(entry.serial, str(flaw).rstrip(".")) from None
        twins = rivals.pop((entry.thread, entry.serial), [])
        differing += [twin for twin in twins if twin.entry.payload != entry.payload]
    if not audit.count:
        raise Fault(0, "the file has no receipts")
    if findings.replay and findings.replay.mid_move:
        raise Fault(audit.count, "it is missing, though the move before it goes on")

    def signed(candidates: Iterable[Receipt]) -> list[int]:
        return sorted({r.entry.serial for r in candidates if any(map(r.signed_by, keys))})

    findings.forks = signed(differing)
    findings.beyond = signed(r for (t, _), rs in rivals.items() if t == audit.thread for r in rs)
    return findings
