"""What this host knows of one thread's entries: what followed them, and where they were posted."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.posts.ledger_file import hidden_rolls
from pbp.posts.page import Post
from pbp.posts.record import FollowUp, Recorded, Unposted, falls_with
from pbp.receipts.entry import Entry as Signed
from pbp.receipts.signing import Receipt
from pbp.service.reading.views import ThreadView
from pbp.store.models import Draw, Entry, ForumPost


def receipts_where(session: Session, thread_id: str, *where: ColumnElement[bool]) -> list[Receipt]:
    messages = select(Entry.message).where(Entry.thread_id == thread_id, *where)
    return [Receipt.from_message(each) for each in session.scalars(messages.order_by(Entry.serial))]


class StoredLedger:
    def __init__(self, view: ThreadView) -> None:
        self.view, self._session = view, view.session

    @cached_property
    def names(self) -> Mapping[int, str]:
        return {seat.number: seat.name for seat in self.view.table.seats}

    def entries(self, serials: Collection[int]) -> Mapping[int, Recorded]:
        found = self.recorded(self._receipts(Entry.serial.in_(serials))) if serials else ()
        return {each.receipt.entry.serial: each for each in found}

    def may_end_before(self, serial: int) -> bool:
        return False

    def latest_draws(self, most: int) -> list[Signed]:
        draws = select(Draw.serial).where(Draw.thread_id == self.view.id).distinct()
        latest = self._session.scalars(draws.order_by(Draw.serial.desc()).limit(most)).all()
        return [receipt.entry for receipt in self._receipts(Entry.serial.in_(latest))]

    def unposted(self) -> list[Unposted]:
        draws = select(Draw.serial, Draw.seat, Draw.shown_in_post)
        rows = self._session.execute(draws.where(Draw.thread_id == self.view.id, Draw.unposted))
        return [Unposted(serial, seat, post or "") for serial, seat, post in rows]

    def remarks(self) -> list[str]:
        return hidden_rolls(self.view.table.hidden)

    def was_past(self, entry: Signed, post: Post) -> bool:
        """Play moves on with the scene's next turn, or with the same seat's next fresh draw."""
        session, thread_id = self._session, self.view.id
        row = session.get_one(Entry, (thread_id, entry.serial))
        drew = select(Draw.serial).where(Draw.thread_id == thread_id, Draw.seat == row.seat)
        turn = (Entry.kind == "turn") & (Entry.scene == row.scene)
        moved = turn | (Entry.serial.in_(drew) & Entry.of.is_(None))
        later = select(Entry.message).where(Entry.thread_id == thread_id, Entry.serial > row.serial)
        if not (found := session.scalar(later.where(moved).order_by(Entry.serial).limit(1))):
            return False
        its = ForumPost.thread_id == thread_id, ForumPost.post == post.id
        written = session.scalar(select(func.min(ForumPost.written)).where(*its)) or post.time
        return written is None or written >= Receipt.from_message(found).entry.time

    def recorded(self, receipts: list[Receipt]) -> Iterator[Recorded]:
        """An outsider to a private thread is told no reasons, and nothing of its posts."""
        is_open, serials = self.view.is_open_to_visitor, [each.entry.serial for each in receipts]
        roots = {
            r.entry.serial: falls_with(r.entry.kind, r.entry.facts.get("of")) for r in receipts
        }
        built_on = {*serials, *filter(None, roots.values())}
        later = [receipt.entry for receipt in self._receipts(Entry.of.in_(built_on))]
        asked = Draw.serial.in_({*serials, *(entry.serial for entry in later)})
        draws = select(Draw.serial, Draw.unposted, Draw.shown_in_post)
        rows = self._session.execute(draws.where(Draw.thread_id == self.view.id, asked)).all()
        posted = {serial for serial, unposted, _ in rows if not unposted}
        first_posts = {serial: post for serial, _, post in rows if post and is_open}
        follow_ups: dict[int, list[FollowUp]] = {}
        struck = {}
        for entry in later:
            if entry.takes_further is not None:
                follow_up = FollowUp(entry.kind, entry.serial, entry.serial in posted)
                follow_ups.setdefault(entry.takes_further, []).append(follow_up)
            elif entry.kind == "void":
                struck[entry.facts["of"]] = entry.facts["reason"] if is_open else ""
        for receipt in receipts:
            serial = receipt.entry.serial
            yield Recorded(
                receipt,
                posted=serial in posted and serial not in struck,
                follow_ups=tuple(follow_ups.get(serial, ())),
                struck=struck.get(serial, struck.get(roots[serial])),
                notes=self._new_holder(receipt.entry) if is_open and receipt.entry.chance else (),
                first_post=first_posts.get(serial, ""),
                pictured=not self.view.table.private,
            )

    @cached_property
    def _invites(self) -> list[Signed]:
        return [receipt.entry for receipt in self._receipts(Entry.kind == "invite")]

    def _new_holder(self, draw: Signed) -> tuple[str, ...]:
        for invite in reversed(self._invites):
            if invite.facts["seat"] == draw.seat and invite.serial < draw.serial:
                note = message(
                    "This seat was invited anew at entry {serial}, before this draw.",
                    serial=invite.serial,
                )
                return (note,)
        return ()

    def _receipts(self, *where: ColumnElement[bool]) -> list[Receipt]:
        return receipts_where(self._session, self.view.id, *where)
