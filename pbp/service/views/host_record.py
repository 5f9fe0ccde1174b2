"""Giving the check this host's keys and ledgers, as far as the visitor may see them."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from pbp.check.trusted_ledgers import Recorded
from pbp.check.writing_blocks import HINT
from pbp.receipts.entry import Entry as Signed
from pbp.receipts.signing import Receipt
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import public_keys
from pbp.service.thread_row import require_readable
from pbp.service.views.history import built_on, receipt_of
from pbp.service.views.stored_ledger import StoredLedger, receipts_where
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import EntryRow, Thread
from pbp.systems import labels

# One is enough to tell which thread a page is about.
_MOST_HINTS = 20
_THREAD = select(Thread).where(Thread.id == bindparam("id"))
_BY_CODE = select(EntryRow.thread_id, EntryRow.message).where(EntryRow.code.in_(bindparam("codes")))


class Ledgers:
    """Looks up entries and keys in all the games of this host. `base` is the host's address."""

    has_ledgers = True

    def __init__(self, session: Session, visitor: Visitor | None, base: str) -> None:
        self._session, self._visitor, self.base = session, visitor, base
        self.labels = labels
        self._ledgers: dict[str, StoredLedger | None] = {}
        self._keys: dict[bytes, list[bytes]] = {}

    def look_up(self, codes: Collection[str]) -> Mapping[str, Recorded]:
        found = self._session.connection().execute(_BY_CODE, {"codes": list(codes)}).all()
        by_thread: dict[str, list[Receipt]] = {}
        for thread_id, message in found:
            by_thread.setdefault(thread_id, []).append(receipt_of(message))
        # The beginning of a code can be guessed, so it opens nothing of a private thread.
        for hint in [code for code in codes if len(code) == HINT][:_MOST_HINTS]:
            begun = select(EntryRow.thread_id, EntryRow.message).where(
                EntryRow.code.between(hint, hint + "f" * 16)
            )
            for thread_id, message in self._session.execute(begun).all():
                if self.ledger(bytes.fromhex(thread_id)):
                    by_thread.setdefault(thread_id, []).append(receipt_of(message))
        return {
            recorded.receipt.entry.code: recorded
            for thread_id, receipts in by_thread.items()
            if (ledger := self._ledger(thread_id))
            for recorded in ledger.recorded(receipts + _built_on(ledger.view, receipts))
        }

    def keys(self, thread: bytes) -> Iterable[bytes]:
        """List the keys trusted for a game: the host's own, and any that the game moved in with."""
        if thread not in self._keys:
            changes = receipts_where(
                self._session, thread.hex(), EntryRow.kind.in_(("open", "key"))
            )
            own = [key.public for key in public_keys(self._session)]
            self._keys[thread] = own + [each.entry.facts["key"] for each in changes]
        return self._keys[thread]

    def would_hold(self, entry: Signed) -> bool:
        return True

    def ledger(self, thread: bytes) -> StoredLedger | None:
        """Give a game's ledger only if the visitor may read it: anybody can guess a serial."""
        ledger = self._ledger(thread.hex())
        return ledger if ledger and ledger.view.is_open_to_visitor else None

    def _ledger(self, thread_id: str) -> StoredLedger | None:
        if thread_id not in self._ledgers:
            # An object that no session tracks is far cheaper.
            row = self._session.connection().execute(_THREAD, {"id": thread_id}).mappings().first()
            try:
                thread = require_readable(Thread(**row) if row else None)
                view = ThreadView(self._session, thread_id, self._visitor, thread)
                self._ledgers[thread_id] = StoredLedger(view)
            except NotFound:
                self._ledgers[thread_id] = None
        return self._ledgers[thread_id]


def _built_on(view: ThreadView, receipts: list[Receipt]) -> list[Receipt]:
    """Fetch the entries that these build on, for an outsider who cannot look them up by serial."""
    if view.is_open_to_visitor:
        return []
    return [each.receipt for receipt in receipts for each in built_on(view, receipt.entry)]
