"""Answering the check's questions from a ledger file, with no server."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from pbp.check.trusted_ledgers import NAMING, FollowUp, Labels, Recorded, Unposted, falls_with
from pbp.check.writing_blocks import HINT
from pbp.engines.page import Post
from pbp.messages import all_of, message
from pbp.receipts.entry import Entry
from pbp.receipts.signing import Receipt


class LedgerFile:
    """An audited ledger file to check posts against. It cannot tell which draws were posted."""

    has_ledgers = True

    def __init__(
        self,
        receipts: Iterable[Receipt],
        names: Mapping[int, str],
        base: str = "",
        labels: Labels = frozenset,
    ) -> None:
        self._receipts, self.names, self.base = list(receipts), names, base
        self.labels = labels
        self._entries = [receipt.entry for receipt in self._receipts]
        self.thread = self._entries[0].thread
        self._serials = {entry.code: entry.serial for entry in self._entries}
        self._draws = [entry for entry in self._entries if "pools" in entry.facts]
        self._recorded: dict[int, Recorded] = {}
        self._sequels: dict[int, list[Entry]] = {}
        for entry in self._entries:
            if isinstance(of := entry.facts.get("of"), int):
                self._sequels.setdefault(of, []).append(entry)

    def look_up(self, codes: Collection[str]) -> Mapping[str, Recorded]:
        wanted = (code for code in self._serials if code in codes or code[:HINT] in codes)
        return {code: self.recorded(self._serials[code]) for code in wanted}

    def keys(self, thread: bytes) -> Iterable[bytes]:
        return self._keys

    def would_hold(self, entry: Entry) -> bool:
        """Whether the file should have this entry. It may simply be older than the entry."""
        return entry.thread == self.thread and entry.serial < len(self._entries)

    def ledger(self, thread: bytes) -> "LedgerFile | None":
        return self if thread == self.thread else None

    def entries(self, serials: Collection[int]) -> Mapping[int, Recorded]:
        return {serial: self.recorded(serial) for serial in serials if serial < len(self._entries)}

    def signed(self, serials: Collection[int]) -> Mapping[int, Entry]:
        return {serial: self._entries[serial] for serial in serials if serial < len(self._entries)}

    def may_end_before(self, serial: int) -> bool:
        return serial >= len(self._entries)

    def namings(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.kind in NAMING]

    def latest_draws(self, most: int) -> list[Entry]:
        return self._draws[-most:]

    def unposted(self) -> list[Unposted]:
        return self._unposted

    def remarks(self) -> list[str]:
        return hidden_rolls(self._unshown)

    def was_past(self, entry: Entry, post: Post) -> bool:
        return False

    def goes_with(self, draw: Entry, later: Entry) -> bool:
        return False

    def recorded(self, serial: int) -> Recorded:
        if serial not in self._recorded:
            self._recorded[serial] = self._record(serial)
        return self._recorded[serial]

    def _record(self, serial: int) -> Recorded:
        sequels = self._sequels.get(serial, [])
        further = [each for each in sequels if each.takes_further is not None]
        entry = self._entries[serial]
        root = falls_with(entry.kind, entry.facts.get("of"))
        after = sequels if root is None else [*sequels, *self._sequels[root]]
        return Recorded(
            self._receipts[serial],
            follow_ups=tuple(FollowUp.of(e, posted=self._is_excused(e)) for e in further),
            struck=next((e.facts.get("reason", "") for e in after if e.kind == "void"), None),
        )

    @cached_property
    def _keys(self) -> list[bytes]:
        return [entry.facts["key"] for entry in self._entries if entry.kind in ("open", "key")]

    @cached_property
    def _unposted(self) -> list[Unposted]:
        owed = (entry for entry in self._draws if not self._is_excused(entry))
        return sorted({Unposted(e.serial, pool["for"]) for e in owed for pool in e.facts["pools"]})

    @cached_property
    def _unshown(self) -> list[int]:
        shown = {entry.facts["of"] for entry in self._entries if entry.kind == "shown"}
        return [e.serial for e in self._entries if e.kind == "hidden" and e.serial not in shown]

    def _is_excused(self, draw: Entry) -> bool:
        return any(each.kind in ("void", "waive") for each in self._sequels.get(draw.serial, []))


def hidden_rolls(serials: list[int]) -> list[str]:
    """Word the note that lists the secret rolls which are not shown yet, if there are any."""
    listed = all_of(map(str, serials[-20:]))
    note = message("Hidden rolls that were not shown: {serials}.", serials=listed)
    return [note] if serials else []
