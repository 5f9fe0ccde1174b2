"""One appearance of an entry in a post, and whether its proof is good."""

from collections.abc import Mapping
from dataclasses import dataclass

from pbp.check.excerpts import Excerpt
from pbp.check.legibility import Legibility
from pbp.check.proofs import Proof
from pbp.check.record import Record, Recorded
from pbp.check.report import Finding
from pbp.check.verdicts import Verdict
from pbp.messages import message, message_of
from pbp.receipts.entry import Entry
from pbp.receipts.signing import Damaged, Receipt, key_id


@dataclass
class Mention:
    """A proof, a line, or both."""

    finding: Finding
    proof: Proof | None = None
    excerpt: Excerpt | None = None
    receipt: Receipt | None = None
    recorded: Recorded | None = None
    legibility: Legibility = "clear"

    @property
    def entry(self) -> Entry | None:
        return self.receipt.entry if self.receipt else None

    @property
    def at(self) -> int:
        return self.excerpt.at if self.excerpt else self.proof.start if self.proof else 0

    @property
    def span(self) -> tuple[int, int]:
        """From the first of its line and its proof to the last."""
        spans = [(self.proof.start, self.proof.end)] if self.proof else []
        spans += [(self.excerpt.at, self.excerpt.end)] if self.excerpt else []
        return min(spans)[0], max(end for _, end in spans)

    def fail(self, verdict: Verdict, note: str = "") -> None:
        """The first fault gives the verdict."""
        if self.finding.verdict == "genuine":
            self.finding.verdict = verdict
        if note:
            self.finding.notes.append(note)

    def identify(self, receipt: Receipt, recorded: Recorded | None, now: int) -> None:
        finding, entry = self.finding, receipt.entry
        self.receipt, self.recorded, finding.code = receipt, recorded, entry.code
        finding.thread, finding.serial, finding.kind = entry.thread.hex(), entry.serial, entry.kind
        finding.line, finding.time, finding.age = entry.line, entry.time, max(0, now - entry.time)


def of_proof(proof: Proof) -> Mention:
    mention = Mention(Finding("genuine", proof.code or None), proof)
    if proof.receipt:
        try:
            mention.receipt = Receipt.from_text(proof.receipt)
            mention.finding.code = mention.receipt.entry.code
        except Damaged as damage:
            mention.fail(
                "damaged", message("The receipt cannot be read: {why}.", why=message_of(damage))
            )
    elif not proof.code:
        mention.fail("damaged", message("The link is cut short."))
    return mention


def authenticate(
    mention: Mention, by_code: Mapping[str, Recorded], record: Record, now: int
) -> None:
    """Afterwards it has a receipt only if that is a true one."""
    if mention.finding.verdict == "damaged":
        return
    recorded = by_code.get(mention.finding.code or "")
    receipt, mention.receipt = mention.receipt or (recorded.receipt if recorded else None), None
    if receipt is None:
        lacking = message("This host has no entry with that code.")
        needy = message("A short link needs its server.")
        mention.fail("unknown", lacking if record.has_ledgers else needy)
        return
    if recorded is None or recorded.receipt.message != receipt.message:
        keys = [key for key in record.keys(receipt.entry.thread) if key_id(key) == receipt.key_id]
        if not keys:
            why = message("It names a key that is not trusted here, so it may be another server's.")
            mention.fail("unknown", why)
            return
        if not any(receipt.signed_by(key) for key in keys):
            mention.fail("forged", message("The signature fails."))
            return
        if record.would_hold(receipt.entry):
            mention.fail("lost", message("The host may have restored a backup from before it."))
    mention.identify(receipt, recorded, now)
