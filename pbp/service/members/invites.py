"""Invites, which the narrator can find from any device although only their hashes are stored.

An invite is a keyed hash of the entry that announced it, under a secret in the host's keys folder.
"""

from collections.abc import Iterable

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pbp.receipts.signing import Receipt
from pbp.service import credentials
from pbp.service.host import Host
from pbp.service.views.thread_view import ThreadView
from pbp.store.models import EntryRow, Holder

_MOST_SEARCHED = 300


def announced_by(host: Host, receipt: Receipt) -> str:
    return _invite(host, receipt.entry.code)


def unused(host: Host, view: ThreadView, known: Iterable[str] = ()) -> dict[int, str]:
    """Give the narrator the unused invites by seat. Another host's are found only in `known`."""
    if not view.is_narrator:
        return {}
    session = view.session
    open_ = select(Holder.invite, Holder.seat).filter_by(thread_id=view.id)
    seats = dict(session.execute(open_.where(Holder.invite.is_not(None))).all())
    entries = select(EntryRow.code).where(
        EntryRow.thread_id == view.id, EntryRow.kind.in_(("seat", "invite"))
    )
    codes = session.scalars(entries.order_by(EntryRow.serial.desc()).limit(_MOST_SEARCHED))
    invites = [*known, *(_invite(host, code) for code in codes)]
    return {
        seats[digest]: each for each in invites if (digest := credentials.digest(each)) in seats
    }


def cancel(session: Session, thread_id: str | None = None) -> None:
    """End the unused invites of one thread, or of all."""
    ours = [] if thread_id is None else [Holder.thread_id == thread_id]
    session.execute(update(Holder).where(*ours).values(invite=None))


def _invite(host: Host, code: str) -> str:
    return credentials.derived_token(host, "invite", code)
