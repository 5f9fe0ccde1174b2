"""The keys that a verifier is told to trust. None is learnt from the text under test."""

from dataclasses import dataclass

from pbp.messages import message
from pbp.receipts.entry import is_bytes
from pbp.receipts.signing import PREFIX, Damaged, Receipt


@dataclass(frozen=True)
class Pin:
    """A key that the user trusts: for every thread, or for one if given by its opening receipt."""

    key: bytes
    thread: bytes | None = None

    @classmethod
    def read(cls, text: str) -> "Pin":
        text = "".join(text.split()).lower()
        if PREFIX not in text:
            if len(text) != 64 or set(text) - set("0123456789abcdef"):
                raise Damaged(message("a key is 64 hex digits, or a game's opening receipt"))
            return cls(bytes.fromhex(text))
        start = text.rindex(PREFIX) + len(PREFIX)
        digits = len(text) - start - len(text[start:].lstrip("0123456789abcdef"))
        receipt = Receipt.from_text(PREFIX + text[start : start + digits])
        key = receipt.entry.facts.get("key", b"")
        if not (is_bytes(key, 32) and receipt.signed_by(key)):
            raise Damaged(message("that receipt neither opens a game nor changes its key"))
        return cls(key, receipt.entry.thread)
