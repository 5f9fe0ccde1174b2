"""A dishonest host: it doctors its own ledger, and signs the result with its own key."""

from dataclasses import dataclass, replace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.receipts.audit import Audit, Fault
from pbp.receipts.entry import Entry
from pbp.receipts.signing import sign
from pbp.systems import rules_for
from pbp.table.audit import audit_ledger


@dataclass(frozen=True)
class Forgery:
    """The entries of a thread that has had only one key. Each change gives a new forgery."""

    entries: tuple[Entry, ...]
    key: Ed25519PrivateKey

    @classmethod
    def of(cls, game):
        entries = tuple(told.entry for told in game.told)
        return cls(entries, game.host.keyring.private(entries[0].facts["key"]))

    def with_fields(self, at, **fields):
        entries = list(self.entries)
        entries[at] = replace(entries[at], **fields)
        return replace(self, entries=tuple(entries))

    def with_facts(self, at, **facts):
        return self.with_fields(at, facts={**self.entries[at].facts, **facts})

    def without_fact(self, at, name):
        facts = dict(self.entries[at].facts)
        del facts[name]
        return self.with_fields(at, facts=facts)

    def cut_before(self, at):
        return replace(self, entries=self.entries[:at])

    @property
    def receipts(self):
        """Chained and signed afresh, so that neither the chain nor a signature gives it away."""
        receipts, head = [], b""
        for entry in self.entries:
            receipts.append(sign(replace(entry, prev=head), self.key))
            head = receipts[-1].entry.digest
        return receipts

    def chain_fault(self):
        """What an audit that knows no rules says against it, if anything."""
        audit = Audit()
        try:
            for receipt in self.receipts:
                audit.take(receipt)
        except Fault as fault:
            return str(fault)
        return None

    def replay_fault(self):
        """What the rules say against it, if anything. It must be sound in every other way."""
        assert self.chain_fault() is None
        try:
            audit_ledger(self.receipts, Audit(), rules_for)
        except Fault as fault:
            return str(fault)
        return None
