"""The entries that the lines of one page are held against."""

from collections.abc import Sequence
from functools import cached_property

from pbp.check.claims import key_of
from pbp.check.proofs import require_few
from pbp.check.reading import Reading
from pbp.check.record import Record, Recorded
from pbp.receipts.entry import Entry
from pbp.receipts.signing import Receipt

_LATEST_DRAWS = 200
_MOST_RIVALS = 4


class Knowledge:
    """Those that the page's own proofs vouch for, and those that the ledger has for its labels."""

    def __init__(
        self,
        readings: Sequence[Reading],
        record: Record,
        thread: bytes | None,
        found: Sequence[Recorded],
    ) -> None:
        self.by_code: dict[str, tuple[Receipt, Recorded | None]] = {
            each.receipt.entry.code: (each.receipt, each.recorded)
            for reading in readings
            for each in reading.mentions
            if each.receipt
        }
        proven = [receipt.entry for receipt, _ in self.by_code.values()]
        # An entry that a link builds on, or whose code is only begun, counts if its label is here.
        labels = {claim.key for each in readings for claim in each.claims}
        for recorded in found:
            entry = recorded.receipt.entry
            is_wanted = key_of(entry.line) in labels and thread in (None, entry.thread)
            if is_wanted and entry.code not in self.by_code:
                self.by_code[entry.code] = recorded.receipt, recorded
                proven.append(entry)
        self.threads = {entry.thread for entry in proven}
        # The thread that the page is about: the one that was named, or else its only one.
        self.subject = thread or (next(iter(self.threads)) if len(self.threads) == 1 else None)
        self.ledger = record.ledger(self.subject) if self.subject else None
        if self.ledger:
            serials = {claim.serial for each in readings for claim in each.claims if claim.label}
            require_few(len(serials))
            serials -= {entry.serial for entry in proven if entry.thread == self.subject}
            for recorded in self.ledger.entries(serials).values():
                self.by_code[recorded.receipt.entry.code] = recorded.receipt, recorded
        self.by_serial: dict[int, list[Entry]] = {}
        entries = (receipt.entry for receipt, _ in self.by_code.values())
        for entry in sorted(entries, key=lambda entry: entry.thread != self.subject):
            if len(rivals := self.by_serial.setdefault(entry.serial, [])) < _MOST_RIVALS:
                rivals.append(entry)

    def reaches(self, serial: int) -> bool:
        """Whether a ledger is at hand that would have this entry, if there were one."""
        return self.ledger is not None and not self.ledger.may_end_before(serial)

    @cached_property
    def names(self) -> list[str]:
        return list(self.ledger.names.values()) if self.ledger else []

    @cached_property
    def draws(self) -> list[Entry]:
        """Those that a post may be retelling."""
        entries = [receipt.entry for receipt, _ in self.by_code.values()]
        here = [entry for entry in entries if "pools" in entry.facts][-_LATEST_DRAWS:]
        return here + (self.ledger.latest_draws(_LATEST_DRAWS) if self.ledger else [])
