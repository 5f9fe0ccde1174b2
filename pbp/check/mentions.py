"""Finding the proofs in a post, and verifying their signatures."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pbp.check.frames import Frame
from pbp.check.proofs import Proof, find_proofs
from pbp.check.report import Finding
from pbp.check.trusted_ledgers import Record, Recorded
from pbp.check.verdicts import Verdict
from pbp.engines.page import Post
from pbp.markup.parsing import visible
from pbp.markup.visible import Visible
from pbp.messages import message, message_of
from pbp.receipts.entry import Entry
from pbp.receipts.signing import Damaged, Receipt, key_id

_CUT_HERE = re.compile(r"[0-9a-f]? ?\[?\.\.\.")


@dataclass
class Mention:
    """One place where a post cites an entry: by a proof, by its rows, or by both."""

    finding: Finding
    proof: Proof | None = None
    frame: Frame | None = None
    receipt: Receipt | None = None
    recorded: Recorded | None = None

    @property
    def entry(self) -> Entry | None:
        return self.receipt.entry if self.receipt else None

    @property
    def at(self) -> int:
        return self.frame.start if self.frame else self.proof.start if self.proof else 0

    @property
    def is_picture(self) -> bool:
        return bool(self.proof and self.proof.picture)

    def fail(self, verdict: Verdict, note: str = "") -> None:
        """Record a fault, with a note. Only the first fault sets the verdict."""
        if self.finding.verdict == "genuine":
            self.finding.verdict = verdict
        if note:
            self.finding.notes.append(note)

    def identify(self, receipt: Receipt, recorded: Recorded | None, now: int) -> None:
        finding, entry = self.finding, receipt.entry
        self.receipt, self.recorded, finding.code = receipt, recorded, entry.code
        finding.thread, finding.serial, finding.kind = entry.thread.hex(), entry.serial, entry.kind
        finding.line, finding.time, finding.age = entry.line, entry.time, max(0, now - entry.time)
        finding.has_chance, finding.bold = "pools" in entry.facts, list(entry.bold)


@dataclass
class ParsedPost:
    """A post as its reader sees it, with what it says of pbp's entries."""

    post: Post
    page: Visible
    mentions: list[Mention]
    # Where pbp's unsigned rows are, and the author's own words. Both are known once it is judged.
    asides: list[tuple[int, int]] = field(default_factory=list)
    prose: str = ""


def parse(post: Post, *, rendered: bool) -> ParsedPost:
    """Read a post's text and its proofs, before any ledger is asked."""
    page = visible(post.body, rendered=rendered)
    mentions = []
    for proof in find_proofs(page):
        mention = _of_proof(proof)
        is_cut = post.cut_short and _CUT_HERE.match(page.text, proof.end)
        is_partial = is_cut or page.is_quoted(proof.start, proof.end)
        if mention.finding.verdict == "damaged" and is_partial:
            # A feed or a quote may end in the middle of a link.
            mentions += [_of_proof(replace(proof, receipt=""))] if proof.code else []
        else:
            mentions.append(mention)
    return ParsedPost(post, page, mentions)


def _of_proof(proof: Proof) -> Mention:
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
    """Check a mention's proof. Afterwards it has a receipt only if that is a true one."""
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
