"""Checking posts against this host's own record."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pbp.posts.check import check
from pbp.posts.record import FollowUp, Recorded
from pbp.posts.report import Report
from pbp.receipts.signing import Receipt
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host, public_keys
from pbp.service.play.entries import mark_posted
from pbp.service.play.sitting import sit
from pbp.service.reading.views import ThreadView
from pbp.store.models import Draw, Entry, Thread
from pbp.table import NARRATOR, Move
from pbp.table.actions.turns import TickOff
from pbp.table.wording import listed


class Ledgers:
    """This host's record, as far as a visitor may know it."""

    has_ledgers = True

    def __init__(self, session: Session, visitor: Visitor | None) -> None:
        self._session, self._visitor = session, visitor
        self._views: dict[str, ThreadView | None] = {}
        self._keys: dict[bytes, list[bytes]] = {}
        self._own_keys = [key.public for key in public_keys(session)]

    def look_up(self, codes: Collection[str]) -> Mapping[str, Recorded]:
        found = select(Entry.thread_id, Entry.message).where(Entry.code.in_(codes))
        by_thread: dict[str, list[Receipt]] = {}
        for thread_id, message in self._session.execute(found):
            by_thread.setdefault(thread_id, []).append(Receipt.from_message(message))
        return {
            recorded.receipt.entry.code: recorded
            for thread_id, receipts in by_thread.items()
            if (view := self._view(thread_id))
            for recorded in self._recorded(view, receipts)
        }

    def keys(self, thread: bytes) -> Iterable[bytes]:
        """A key that came with a moved thread vouches for that thread alone."""
        if thread not in self._keys:
            changes = self._receipts(thread.hex(), Entry.kind.in_(("open", "key")))
            self._keys[thread] = self._own_keys + [each.entry.facts["key"] for each in changes]
        return self._keys[thread]

    def unposted(self, thread: bytes, latest: Mapping[int, int]) -> list[int] | None:
        view = self._view(thread.hex())
        if view is None or not view.is_open_to_visitor:
            return None
        draws = select(Draw.seat, Draw.serial).where(Draw.thread_id == view.id, Draw.unposted)
        rows = self._session.execute(draws.where(Draw.seat.in_(latest)))
        return [serial for seat, serial in rows if serial < latest[seat]]

    def remarks(self, thread: bytes) -> list[str]:
        view = self._view(thread.hex())
        if not (view and view.table.hidden):
            return []
        serials = listed(map(str, view.table.hidden[-20:]))
        return [f"The narrator has hidden rolls that were not shown: {serials}."]

    def _view(self, thread_id: str) -> ThreadView | None:
        if thread_id not in self._views:
            try:
                self._views[thread_id] = ThreadView(self._session, thread_id, self._visitor)
            except NotFound:
                self._views[thread_id] = None
        return self._views[thread_id]

    def _receipts(self, thread_id: str, *where: ColumnElement[bool]) -> list[Receipt]:
        messages = select(Entry.message).where(Entry.thread_id == thread_id, *where)
        return [Receipt.from_message(message) for message in self._session.scalars(messages)]

    def _recorded(self, view: ThreadView, receipts: list[Receipt]) -> Iterable[Recorded]:
        serials = [receipt.entry.serial for receipt in receipts]
        later = self._receipts(view.id, Entry.of.in_(serials))
        asked = {*serials, *(receipt.entry.serial for receipt in later)}
        seen = select(Draw.serial).where(Draw.thread_id == view.id, ~Draw.unposted)
        posted = set(self._session.scalars(seen.where(Draw.serial.in_(asked))))
        follow_ups: dict[int, list[FollowUp]] = {}
        struck = {}
        for entry in (receipt.entry for receipt in later):
            if entry.takes_further is not None:
                follow_up = FollowUp(entry.kind, entry.serial, entry.serial in posted)
                follow_ups.setdefault(entry.takes_further, []).append(follow_up)
            elif entry.kind == "void":
                struck[entry.facts["of"]] = entry.facts["reason"] if view.is_open_to_visitor else ""
        invites = self._receipts(view.id, Entry.kind == "invite") if view.is_open_to_visitor else []
        for receipt in receipts:
            entry = receipt.entry
            notes = [
                f"This seat was invited anew at entry {invite.serial}, before this draw."
                for invite in (each.entry for each in reversed(invites))
                if entry.chance
                and invite.facts["seat"] == entry.seat
                and invite.serial < entry.serial
            ]
            was_posted = entry.serial in posted and entry.serial not in struck
            further = tuple(follow_ups.get(entry.serial, ()))
            yield Recorded(receipt, was_posted, further, struck.get(entry.serial), tuple(notes[:1]))


def check_posts(
    host: Host, paste: str | bytes, thread: bytes | None, visitor: Visitor | None
) -> Report:
    """A narrator's check of their own thread also marks its draws as posted."""
    with host.db.reading() as session:
        report = check(paste, Ledgers(session, visitor), now=host.now, thread=thread)
        own = session.get(Thread, visitor.thread_id) if visitor and visitor.is_narrator else None
        marks = own is not None and not (own.moved_to or own.taken_down)
    if visitor and marks and thread in (None, bytes.fromhex(visitor.thread_id)):
        good = [f for f in report.findings if f.verdict == "genuine" and not f.posted_before]
        if serials := {f.serial or 0 for f in good if f.thread == visitor.thread_id}:
            _count_as_posted(host, visitor.thread_id, serials)
    return report


def _count_as_posted(host: Host, thread_id: str, serials: set[int]) -> None:
    with sit(host, thread_id) as sitting:
        draws = select(Draw.seat, Draw.serial, Entry.scene).join(
            Entry, (Entry.thread_id == Draw.thread_id) & (Entry.serial == Draw.serial)
        )
        rows = sitting.session.execute(
            draws.where(Draw.thread_id == thread_id, Draw.unposted, Draw.serial.in_(serials))
        ).all()
        mark_posted(sitting.session, thread_id, serials)
        for scene in sitting.table.scenes if sitting.table.status == "playing" else []:
            if turn := scene.turn:
                posted = {s for s, serial, at in rows if at == scene.id and serial > turn.serial}
                if seats := sorted(posted.intersection(turn.now) - {NARRATOR}):
                    sitting.play(Move(TickOff(seats=seats), NARRATOR, scene_id=scene.id))
