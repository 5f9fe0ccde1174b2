"""What a verifier knows beforehand. It never learns a key from the text under test."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from pbp.receipts.pins import Pin
from pbp.receipts.signing import Damaged, Receipt


@dataclass(frozen=True)
class FollowUp:
    """A later draw that takes an earlier one further, so that the earlier no longer tells all."""

    kind: str
    serial: int
    posted: bool


@dataclass(frozen=True)
class Recorded:
    """What a ledger says about one of its entries."""

    receipt: Receipt
    posted: bool = False
    follow_ups: tuple[FollowUp, ...] = ()
    struck: str | None = None
    notes: tuple[str, ...] = ()
    # The id of the post that first showed it, if that is known.
    first_post: str = ""


class Record(Protocol):
    """Keys that are trusted, and perhaps ledgers too."""

    def look_up(self, codes: Collection[str]) -> Mapping[str, Recorded]: ...

    def keys(self, thread: bytes) -> Iterable[bytes]: ...

    @property
    def has_ledgers(self) -> bool: ...

    def unposted(self, thread: bytes, latest: Mapping[int, int]) -> list[int] | None:
        """Each seat's unposted draws before its serial, or None if that is not for us to see."""
        ...

    def remarks(self, thread: bytes) -> list[str]: ...


@dataclass(frozen=True)
class Pins:
    """The record of a verifier with no server."""

    pins: tuple[Pin, ...]
    has_ledgers = False

    def look_up(self, codes: Collection[str]) -> Mapping[str, Recorded]:
        return {}

    def keys(self, thread: bytes) -> Iterable[bytes]:
        # With one thread pinned, its neighbours are told apart as from another thread.
        return [pin.key for pin in self.pins if self.thread or pin.thread in (None, thread)]

    def unposted(self, thread: bytes, latest: Mapping[int, int]) -> None:
        return None

    def remarks(self, thread: bytes) -> list[str]:
        return []

    @property
    def thread(self) -> bytes | None:
        """The one thread that the pins are for, if they are all for one."""
        threads = {pin.thread for pin in self.pins}
        return threads.pop() if len(threads) == 1 else None


def thread_named(typed: str) -> bytes | None:
    """From a thread's id, or any link to it."""
    if not (typed := typed.strip()):
        return None
    typed = typed.partition("/t/")[2][:20] or typed
    if len(typed) != 20 or set(typed.lower()) - set("0123456789abcdef"):
        raise Damaged("A thread is named by its link, or by its id of 20 hex digits.")
    return bytes.fromhex(typed)
