"""The one way in: a form, the API and a mail all make their moves here."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import insert, select

from pbp.receipts.signing import Receipt
from pbp.service import hiding, limits
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.sitting import Nonce, Prose, Sitting, sit
from pbp.store.models import Answer, Entry
from pbp.table import Forbidden, Malformed, Move, Part, Refusal, fields
from pbp.table.actions.secret_rolls import Hide, Show
from pbp.table.refusal import explained
from pbp.table.rules import Rules


class Envelope(Part):
    """What a request may say beside its action."""

    nonce: Annotated[str, Field(pattern="^[0-9a-fA-F]{32}$")] | None = None
    seal: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")] | None = None
    scene_id: fields.Serial | None = None
    as_seat: fields.Serial | None = Field(None, alias="as")
    for_seat: fields.Serial | None = Field(None, alias="for")
    text: fields.Prose = ""
    link: fields.Link = ""
    # The last entry that the sender has seen. What became owed after it is not answered by chance.
    seen: fields.Serial | None = None

    @classmethod
    def open(cls, request: Mapping[str, Any]) -> tuple["Envelope", dict[str, Any]]:
        """Give the envelope, and the action's own fields."""
        with explained():
            envelope = cls.model_validate({k: v for k, v in request.items() if k in ENVELOPE})
        return envelope, {k: v for k, v in request.items() if k not in ENVELOPE}

    def sealed_nonce(self) -> Nonce:
        if self.nonce and not self.seal:
            raise Malformed("A nonce is made for one seal. Send that seal with it.")
        seal = bytes.fromhex(self.seal) if self.seal else None
        return Nonce(bytes.fromhex(self.nonce), "device", seal) if self.nonce else Nonce(seal=seal)

    def seats(self, visitor: Visitor) -> tuple[int, ...]:
        """The visitor's seats, with the acting one first."""
        own_for = self.for_seat if self.for_seat in visitor.seats else None
        actor = next(s for s in (self.as_seat, own_for, visitor.seats[0]) if s is not None)
        if actor not in visitor.seats:
            raise Forbidden(f"Seat {actor} is not one of yours.")
        return (actor, *(seat for seat in visitor.seats if seat != actor))

    def move(self, rules: Rules, visitor: Visitor, action: Mapping[str, Any]) -> Move:
        actor = self.seats(visitor)[0]
        for_seat = None if self.for_seat == actor else self.for_seat
        return Move(rules.read(action), actor, for_seat, self.scene_id)


ENVELOPE = {each.alias or name for name, each in Envelope.model_fields.items()}


@dataclass
class Outcome:
    receipts: list[Receipt] = field(default_factory=list)
    repeated: bool = False
    # Why the moves after a draw were not made. The draw itself stands.
    cut_short: str = ""
    questions: set[str] = field(default_factory=set)


def act(host: Host, visitor: Visitor, request: Mapping[str, Any], key: str = "") -> Outcome:
    """Make one move. A request with the same `key` is answered again, and not made again."""
    envelope, action = Envelope.open(request)

    def make(sitting: Sitting) -> Outcome:
        move = envelope.move(sitting.rules, visitor, action)
        play(sitting, move, Prose(envelope.text, envelope.link), envelope.seen)
        return Outcome()

    with sit(host, visitor.thread_id, envelope.sealed_nonce()) as sitting:
        return once(sitting, visitor, key, request, make)


def once(
    sitting: Sitting, visitor: Visitor, key: str, body: object, make: Callable[[Sitting], Outcome]
) -> Outcome:
    session, sitting.mover = sitting.session, visitor.member_id
    body_digest = sha256(json.dumps(body, sort_keys=True, default=str).encode()).digest()
    # A device's nonce is made for one seal, so it marks a repeated draw even without a key.
    marked = bool(key) or sitting.nonce.source == "device"
    key_digest = sha256(f"{visitor.member_id} {key or body_digest.hex()}".encode()).digest()
    if marked and (answer := session.get(Answer, key_digest)):
        if answer.body != body_digest:
            raise Malformed("That Idempotency-Key was used for a request with another body.")
        span = Entry.serial.between(answer.first, answer.stop - 1)
        messages = select(Entry.message).where(Entry.thread_id == visitor.thread_id, span)
        receipts = map(Receipt.from_message, session.scalars(messages.order_by(Entry.serial)))
        return Outcome(list(receipts), repeated=True)
    limits.count(sitting.host, session, "moves", visitor.member_id)
    first = sitting.table.next_serial
    outcome = make(sitting)
    if key or (marked and sitting.has_drawn):
        done = {"first": first, "stop": sitting.table.next_serial, "time": sitting.now}
        session.connection().execute(
            insert(Answer), done | {"key": key_digest, "body": body_digest}
        )
    outcome.receipts = sitting.receipts
    return outcome


def play(sitting: Sitting, move: Move, prose: Prose | None, seen: int | None) -> None:
    if isinstance(move.action, Hide):
        hiding.hide(sitting, move, move.action)
    elif isinstance(move.action, Show):
        hiding.show(sitting, move, move.action)
    else:
        if seen is not None:
            _require_seen(sitting, move, seen)
        sitting.play(move, prose)


class _Rehearsal:
    def below(self, n: int, /) -> int:
        return n - 1


def _require_seen(sitting: Sitting, move: Move, seen: int) -> None:
    """Rehearse the move, and refuse it if it would settle something that its maker has not seen."""
    rules, own = sitting.rules, {receipt.entry.serial for receipt in sitting.receipts}
    unseen = [
        item
        for item in rules.owed(sitting.table)
        if item.seat == move.seat and item.ref > seen and item.ref not in own
    ]
    if not unseen or move.action.any_time:
        return
    table = rules.load(sitting.thread.snapshot)
    rules.play(table, move, sitting.now, _Rehearsal())
    left = {item.key for item in rules.owed(table)}
    settled = [item for item in unseen if item.key not in left]
    # A draw that was called in time may well end a turn that began later.
    ends_a_turn_too = move.action.action != "pass" and {i.what for i in settled} == {"turn"}
    if settled and not ends_a_turn_too:
        raise Refusal(
            f"The game has moved on: {sitting.table.name(move.seat)} is now to {settled[0].text}. "
            "If that is what you meant, send it again."
        )
