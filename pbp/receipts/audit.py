"""Auditing a ledger: signatures, chain, keys, seals and chance, one entry at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pbp.messages import message
from pbp.receipts import checking_draws
from pbp.receipts.chance import hidden_digest, seal_of
from pbp.receipts.entry import Entry, is_bytes
from pbp.receipts.signing import Damaged, Receipt, is_handover
from pbp.receipts.trusted_keys import Pin

Verify = Callable[[Receipt, bytes], bool]


class Fault(ValueError):
    """An audit's failure: the first entry that fails, and why."""

    def __init__(self, serial: int, reason: str) -> None:
        super().__init__(serial, reason)
        self.serial, self.reason = serial, reason

    def __str__(self) -> str:
        return f"Entry {self.serial} fails: {self.reason}."


def read_ledger(lines: Iterable[str]) -> Iterator[Receipt]:
    stripped = (line.strip().removeprefix("\ufeff") for line in lines)
    for serial, line in enumerate(line for line in stripped if line and not line.startswith("#")):
        try:
            yield Receipt.from_text(line)
        except Damaged as damage:
            raise Fault(serial, str(damage)) from None


@dataclass
class Audit:
    """Checks a ledger's receipts in order.

    With no pins, the ledger's own opening key is taken, which proves only that it is whole.
    """

    pins: Sequence[Pin] = ()
    verify: Verify = Receipt.signed_by
    # For a host's own ledgers, where a key without a handover is the host's own doing.
    trust_key_changes: bool = False
    count: int = 0
    thread: bytes = b""
    key: bytes = b""
    head: bytes = b""
    restores: list[int] = field(default_factory=list)
    # Hidden rolls that were not shown, each with the seal that stood before it and its digest.
    unshown: dict[int, tuple[bytes, bytes]] = field(default_factory=dict)
    seals: dict[int, bytes] = field(default_factory=dict)

    def take(self, receipt: Receipt) -> None:
        entry = receipt.entry
        try:
            self._link(entry)
            self._key(entry)
            _require(self.verify(receipt, self.key), "the signature fails")
            _require(entry.prev == self.head, "it does not follow the entry before it")
            self._chance(entry)
            self._secret_rolls(entry)
            self._new_seals(entry)
        except Damaged as flaw:
            raise Fault(self.count, str(flaw)) from None
        if entry.kind == "restored":
            self.restores.append(entry.serial)
        self.count, self.head = self.count + 1, entry.digest

    def _link(self, entry: Entry) -> None:
        _require(entry.serial == self.count, f"it is missing, and {entry.serial} is in its place")
        _require((entry.kind == "open") == (self.count == 0), "only the first entry opens a game")
        self.thread = self.thread or entry.thread
        _require(entry.thread == self.thread, "it is from another game")

    def _key(self, entry: Entry) -> None:
        if entry.kind not in ("open", "key"):
            return
        key = entry.facts.get("key", b"")
        _require(is_bytes(key, 32), "it names no key")
        named = any(pin.key == key and pin.thread in (None, self.thread) for pin in self.pins)
        if entry.kind == "open":
            _require(named or not self.pins, "its key is not one of those that you named")
        elif entry.facts.get("handover") is None:
            named = named or self.trust_key_changes
            _require(named, f"the key changes with no handover; to go on, name {key.hex()} too")
        else:
            _require(is_handover(entry, self.key), "the old key did not hand this game over")
        self.key = key

    def _chance(self, entry: Entry) -> None:
        if (opening := entry.chance) is None:
            _require("pools" not in entry.facts or entry.kind == "shown", "it draws with no chance")
            return
        if entry.seat is None or self.seals.get(entry.seat) != seal_of(opening.secret):
            raise Damaged(message("it does not open the seal that stood for its seat"))
        _require(opening.next_seal != self.seals[entry.seat], "it leaves an opened seal standing")
        _require_follows(entry, opening.secret, opening.nonce)
        self.seals[entry.seat] = opening.next_seal

    def _secret_rolls(self, entry: Entry) -> None:
        facts = entry.facts
        if entry.kind == "hidden":
            _require(entry.seat in self.seals and "seals" in facts, "it does not renew its seal")
            self.unshown[entry.serial] = (self.seals[entry.seat or 0], facts.get("digest", b""))
        elif entry.kind == "shown":
            of, secret, nonce = facts.get("of"), facts.get("secret", b""), facts.get("nonce", b"")
            if type(of) is not int or of not in self.unshown:
                raise Damaged(message("it shows no hidden roll"))
            _require(is_bytes(secret, 16) and is_bytes(nonce, 16), "it lacks its secret or nonce")
            opened = seal_of(secret), hidden_digest(secret, nonce, str(facts.get("result")))
            _require(opened == self.unshown.pop(of), "it is not the roll that was hidden")
            _require_follows(entry, secret, nonce)

    def _new_seals(self, entry: Entry) -> None:
        seals = entry.facts.get("seals", {})
        well_formed = type(seals) is dict and all(
            type(seat) is int and is_bytes(seal, 32) for seat, seal in seals.items()
        )
        _require(well_formed, "its seals cannot be read")
        if seals and entry.kind not in ("restored", "key"):
            concerned = {"open": 0, "seat": len(self.seals), "hidden": entry.seat}
            allowed = entry.kind in concerned and list(seals) == [concerned[entry.kind]]
            _require(allowed, "it sets a seal that is not its to set")
        self.seals |= seals


def _require_follows(entry: Entry, secret: bytes, nonce: bytes) -> None:
    follows = checking_draws.follow_from(entry.facts.get("pools"), secret, nonce)
    _require(follows, "its result is not what the secret and the nonce give")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Damaged(otherwise)
