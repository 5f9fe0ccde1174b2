"""A thread that is locked for one transaction: the only place where entries are signed."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, insert, update
from sqlalchemy.orm import Session

from pbp.receipts.chance import Stream, seal_of
from pbp.receipts.entry import Entry, Opening, prose_digest
from pbp.receipts.signing import Receipt, TooLong, sign
from pbp.service import dues, outbox
from pbp.service.host import Host
from pbp.service.rows import LOCK, SECRET, require_readable, secret_of
from pbp.store import models
from pbp.store.models import Draw, Thread
from pbp.systems import rules_for
from pbp.table import Draft, Malformed, Move, Refusal

_SAVE = update(Thread).where(Thread.id == bindparam("thread"))
_ADD_ENTRY = insert(models.Entry)
_ADD_DRAW = insert(Draw)


@dataclass(frozen=True)
class Nonce:
    value: bytes = field(default_factory=lambda: secrets.token_bytes(16))
    source: str = "server"
    # The seal for which a device made it.
    seal: bytes | None = None


@dataclass(frozen=True)
class Attachment:
    text: str = ""
    link: str = ""


def entry_row(receipt: Receipt, scene: int) -> dict[str, Any]:
    entry = receipt.entry
    return {
        "thread_id": entry.thread.hex(),
        "serial": entry.serial,
        "code": entry.code,
        "message": receipt.message,
        "kind": entry.kind,
        "seat": entry.facts.get("for", entry.seat),
        "scene": scene,
        "of": entry.facts.get("of"),
    }


def draw_rows(entry: Entry) -> list[dict[str, Any]]:
    seats = {pool["for"] for pool in entry.facts.get("pools", [])}
    return [{"thread_id": entry.thread.hex(), "seat": s, "serial": entry.serial} for s in seats]


class Sitting:
    def __init__(self, host: Host, session: Session, thread: Thread, nonce: Nonce | None) -> None:
        self.host, self.session, self.thread = host, session, thread
        self.nonce, self.now = nonce or Nonce(), host.now
        self.rules = rules_for(thread.system)
        self.table = self.rules.load(thread.snapshot)
        self.receipts: list[Receipt] = []
        self.has_drawn = False
        self._schedules = dues.schedules_of(self.rules, self.table)
        # The member who makes the moves, and so needs no news of them.
        self.mover: str | None = None
        self._has_prose = False

    def play(
        self,
        move: Move,
        prose: Attachment | None = None,
        *,
        facts: Mapping[str, Any] | None = None,
        reseal: Iterable[int] = (),
    ) -> None:
        """`facts` and new seals go in the move's first entry. A refusal changes nothing."""
        thread = self.thread
        kept = (thread.head, thread.secrets, self.has_drawn)
        beside: dict[str, Any] = dict.fromkeys(("prose", "salt", "link", "author"))
        first: dict[str, Any] = dict(facts or {})
        if prose and (prose.text or prose.link):
            salt, self._has_prose = secrets.token_bytes(16), True
            beside = {"prose": prose.text, "salt": salt, "link": prose.link, "author": self.mover}
            first |= {"text": prose_digest(salt, prose.text)} if prose.text else {}
        try:
            drafts = self.rules.play(self.table, move, self.now, _Sealed(self, move.actor))
            if seals := {seat: self._reseal(seat) for seat in reseal}:
                first["seals"] = seals
            signed = [self._sign(d, move.actor, first if d is drafts[0] else {}) for d in drafts]
        except Refusal:
            thread.head, thread.secrets, self.has_drawn = kept
            self.table = self.rules.load(thread.snapshot)
            raise
        thread.snapshot = self.rules.dump(self.table)
        for draft, receipt in zip(drafts, signed, strict=True):
            self._store(receipt, draft, beside if draft is drafts[0] else dict.fromkeys(beside))

    def stream(self, actor: int | None) -> Stream:
        if actor is None or self.has_drawn:
            raise Refusal("One message draws once. Send the next draw by itself.")
        secret = secret_of(self.thread, actor)
        if self.nonce.seal not in (None, seal_of(secret)):
            raise Refusal("This seat has drawn since the page was loaded. Look, then try again.")
        self.has_drawn = True
        return Stream(secret, self.nonce.value)

    def close(self) -> None:
        if not self.receipts:
            return
        after = dues.schedules_of(self.rules, self.table)
        actors = {receipt.entry.seat for receipt in self.receipts}
        dues.sync(self.session, self.thread.id, self._schedules, after, self.now, actors)
        span: dict[str, Any] = {
            "first": self.receipts[0].entry.serial,
            "stop": self.table.next_serial,
        }
        if self.thread.webhook:
            outbox.queue(self.session, "webhook", self.now, thread=self.thread.id, **span)
        if self.table.by_email and (self._has_prose or self.has_drawn):
            for member, _ in outbox.reachable(self.session, self.thread.id):
                if member.id != self.mover:
                    outbox.queue(self.session, "news", self.now, member_id=member.id, **span)

    def _reseal(self, seat: int) -> bytes:
        secret, old = secrets.token_bytes(SECRET), self.thread.secrets
        self.thread.secrets = old[: SECRET * seat] + secret + old[SECRET * (seat + 1) :]
        return seal_of(secret)

    def _sign(self, draft: Draft, actor: int | None, extra: Mapping[str, Any]) -> Receipt:
        thread, facts, opening = self.thread, draft.facts | dict(extra), None
        if draft.has_chance and actor is not None:
            opening = Opening(secret_of(thread, actor), self.nonce.value, self._reseal(actor))
            facts["nonce_from"] = self.nonce.source
        place = (bytes.fromhex(thread.id), draft.serial, self.now, thread.head)
        entry = Entry(*place, actor, draft.kind, draft.line, facts, opening)
        try:
            receipt = sign(entry, self.host.keyring.private(thread.key))
        except TooLong:
            raise Malformed("That is too long for one entry. Shorten it, or split it.") from None
        thread.head = entry.digest
        return receipt

    def _store(self, receipt: Receipt, draft: Draft, beside: Mapping[str, Any]) -> None:
        connection = self.session.connection()
        connection.execute(_ADD_ENTRY, entry_row(receipt, draft.scene) | dict(beside))
        if rows := draw_rows(receipt.entry):
            connection.execute(_ADD_DRAW, rows)
        if draft.kind == "void":
            mark_posted(self.session, self.thread.id, [draft.facts["of"]])
        self.receipts.append(receipt)


class _Sealed:
    """Chance that opens the actor's seal only if it is asked for."""

    def __init__(self, sitting: Sitting, actor: int | None) -> None:
        self._sitting, self._actor = sitting, actor
        self._stream: Stream | None = None

    def below(self, n: int, /) -> int:
        self._stream = self._stream or self._sitting.stream(self._actor)
        return self._stream.below(n)


def mark_posted(session: Session, thread_id: str, serials: Iterable[int]) -> None:
    draws = update(Draw).where(Draw.thread_id == thread_id, Draw.unposted, Draw.serial.in_(serials))
    session.execute(draws.values(unposted=False))


@contextmanager
def sit(host: Host, thread_id: str, nonce: Nonce | None = None) -> Iterator[Sitting]:
    with host.db.writing() as session:
        # Every move comes this way, and an object that no session tracks is far cheaper.
        connection = session.connection()
        row = dict(connection.execute(LOCK, {"id": thread_id}).mappings().first() or {})
        thread = require_readable(Thread(**row) if row else None)
        if thread.moved_to:
            raise Refusal(f"This thread has moved, and play goes on at {thread.moved_to}.")
        sitting = Sitting(host, session, thread, nonce)
        yield sitting
        sitting.close()
        if changed := {name: now for name in row if (now := getattr(thread, name)) != row[name]}:
            connection.execute(_SAVE, changed | {"thread": thread_id})
