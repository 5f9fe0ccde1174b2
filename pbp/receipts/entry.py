"""An entry of a thread, and the bytes that stand for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import cbor2

from pbp.messages import message
from pbp.receipts.cbor import Damaged, decode

VERSION = 1


@dataclass(frozen=True)
class Opening:
    """What a draw reveals: its secret and nonce, and the seal for the seat's next draw."""

    secret: bytes
    nonce: bytes
    next_seal: bytes


@dataclass(frozen=True)
class Entry:
    thread: bytes
    serial: int
    time: int
    prev: bytes
    seat: int | None
    kind: str
    line: str
    facts: Mapping[str, Any]
    chance: Opening | None

    @cached_property
    def payload(self) -> bytes:
        opening = self.chance
        chance = opening and [opening.secret, opening.nonce, opening.next_seal]
        place = [self.thread, self.serial, self.time, self.prev]
        content = [self.seat, self.kind, self.line, dict(self.facts), chance]
        return cbor2.dumps([VERSION, *place, *content], canonical=True)

    @property
    def digest(self) -> bytes:
        """The hash of this entry, which the next one carries as `prev`."""
        return sha256(self.payload).digest()

    @property
    def bold(self) -> tuple[int, ...]:
        """Where the line's bold words start and stop, in turn."""
        return tuple(self.facts.get("bold", ()))

    @property
    def takes_further(self) -> int | None:
        """The serial of the earlier draw that this draw builds on, if it builds on one."""
        earlier = self.facts.get("of")
        return earlier if self.chance and isinstance(earlier, int) else None

    @cached_property
    def code(self) -> str:
        return sha256(b"pbp1 code" + self.payload).hexdigest()[:24]

    @classmethod
    def from_payload(cls, payload: bytes) -> "Entry":
        fields = decode(payload)
        if type(fields) is not list or len(fields) != 10:
            raise Damaged(message("it does not have the ten fields of an entry"))
        version, thread, serial, time, prev, seat, kind, line, facts, chance = fields
        if not _is_unsigned(version) or version != VERSION:
            raise Damaged(message("it is not a version 1 entry"))
        if not (
            is_bytes(thread, 10)
            and _is_unsigned(serial)
            and _is_unsigned(time)
            and is_bytes(prev, 32 if serial else 0)
            and (seat is None or _is_unsigned(seat))
            and (type(kind), type(line), type(facts)) == (str, str, dict)
            and (chance is None or _is_opening(chance))
        ):
            raise Damaged(message("a field has the wrong type or size"))
        opening = Opening(*chance) if chance else None
        entry = cls(thread, serial, time, prev, seat, kind, line, facts, opening)
        # The reader takes one spelling only, so encoding again would give these very bytes.
        vars(entry)["payload"] = payload
        return entry


def prose_digest(salt: bytes, prose: str) -> bytes:
    return sha256(salt + prose.encode()).digest()


def is_bytes(value: object, size: int) -> bool:
    return type(value) is bytes and len(value) == size


def _is_unsigned(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_opening(value: object) -> bool:
    return type(value) is list and len(value) == 3 and all(map(is_bytes, value, (16, 16, 32)))
