"""What posts are checked against: trusted keys and ledgers, never a key from the posts."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pbp.engines.page import Post
from pbp.messages import message
from pbp.receipts.entry import Entry
from pbp.receipts.signing import Damaged, Receipt
from pbp.receipts.trusted_keys import Pin

# Gives every label of pbp's. The games are slow to load, and only a doubtful row needs them.
Labels = Callable[[], Collection[str]]
NAMING = ("open", "seat", "rename")


@dataclass(frozen=True)
class FollowUp:
    """A later draw that builds on an earlier one, so that the earlier is not the whole result."""

    kind: str
    serial: int
    posted: bool
    # As its line begins, in the game's language.
    label: str = ""

    @classmethod
    def of(cls, entry: Entry, *, posted: bool) -> "FollowUp":
        return cls(entry.kind, entry.serial, posted, entry.line.partition(":")[0])

    @property
    def name(self) -> str:
        return self.label or f"{self.kind.capitalize()} {self.serial}"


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
    # Whether its host serves a picture of it.
    pictured: bool = True


def falls_with(kind: str, of: object) -> int | None:
    """Give the draw whose strike also voids an entry of this `kind` and `of`, if there is one."""
    return of if kind != "void" and isinstance(of, int) else None


class Unposted(NamedTuple):
    """A draw that no post is known to show, once for each seat that it counts for."""

    serial: int
    seat: int
    # The post that once showed it, if one did.
    first_post: str = ""


class Ledger(Protocol):
    """The questions that the check asks of one game's ledger, for a reader who may see it all."""

    @property
    def names(self) -> Mapping[int, str]:
        """Each seat's name, by its number."""
        ...

    def entries(self, serials: Collection[int]) -> Mapping[int, Recorded]: ...

    def signed(self, serials: Collection[int]) -> Mapping[int, Entry]:
        """Fetch entries without what followed them, which is quicker than `entries`."""
        ...

    def may_end_before(self, serial: int) -> bool:
        """Whether an entry of this serial could have been signed since this copy was made."""
        ...

    def namings(self) -> list[Entry]:
        """Give the entries that named a seat, which are those of the kinds in `NAMING`."""
        ...

    def latest_draws(self, most: int) -> list[Entry]: ...

    def unposted(self) -> list[Unposted]: ...

    def remarks(self) -> list[str]: ...

    def was_past(self, entry: Entry, post: Post) -> bool:
        """Whether play had moved on from an entry by the time that a post was written."""
        ...

    def goes_with(self, draw: Entry, later: Entry) -> bool:
        """Whether a later draw's block could carry this one, which was not known to be posted."""
        ...


class Record(Protocol):
    """What a check trusts: public keys, and the games' ledgers where it has them."""

    def look_up(self, codes: Collection[str]) -> Mapping[str, Recorded]:
        """Find entries by their codes, or the starts of them. Related entries may come too."""
        ...

    def keys(self, thread: bytes) -> Iterable[bytes]: ...

    @property
    def labels(self) -> Labels: ...

    @property
    def has_ledgers(self) -> bool: ...

    def would_hold(self, entry: Entry) -> bool:
        """Whether an entry that is truly signed ought to be in these ledgers."""
        ...

    @property
    def base(self) -> str:
        """The address of the host whose pictures are trusted, if there is one."""
        ...

    def ledger(self, thread: bytes) -> Ledger | None:
        """Give a game's ledger, or None if it is not at hand or the reader may not see it."""
        ...


@dataclass(frozen=True)
class Pins:
    """The keys that a user has named as trusted, for a check with no ledger and no server."""

    pins: tuple[Pin, ...]
    labels: Labels = frozenset
    has_ledgers = False
    base = ""

    def look_up(self, codes: Collection[str]) -> Mapping[str, Recorded]:
        return {}

    def keys(self, thread: bytes) -> Iterable[bytes]:
        # With one thread pinned, its neighbours are told apart as from another thread.
        return [pin.key for pin in self.pins if self.thread or pin.thread in (None, thread)]

    def would_hold(self, entry: Entry) -> bool:
        return False

    def ledger(self, thread: bytes) -> None:
        return None

    @property
    def thread(self) -> bytes | None:
        """The game that the keys are for, if they are all for one."""
        threads = {pin.thread for pin in self.pins}
        return threads.pop() if len(threads) == 1 else None


def thread_named(typed: str) -> bytes | None:
    """Read a game's id from what was typed: the id itself, or any link to the game."""
    if not (typed := typed.strip()):
        return None
    typed = typed.partition("/t/")[2][:20] or typed
    if len(typed) != 20 or set(typed.lower()) - set("0123456789abcdef"):
        raise Damaged(message("A game is named by its link, or by its id of 20 hex digits."))
    return bytes.fromhex(typed)
