"""Private links that the first release let into signed entries, where none can be hidden."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select

from pbp.receipts.signing import Damaged, Receipt
from pbp.service import privacy
from pbp.service.host import Host
from pbp.store.models import Entry
from pbp.table.versions import FIRST


@dataclass(frozen=True)
class Exposure:
    thread_id: str
    serial: int


def exposures(host: Host) -> Iterator[Exposure]:
    """The entries that hold a link or an invite which still works."""
    with host.db.reading() as session:
        for message in session.scalars(select(Entry.message).execution_options(yield_per=500)):
            with suppress(Damaged):
                entry = Receipt.from_message(message).entry
                is_old = entry.facts.get("rules", FIRST) == FIRST
                if is_old and privacy.holds_live_token(session, entry.facts.get("action")):
                    yield Exposure(entry.thread.hex(), entry.serial)
