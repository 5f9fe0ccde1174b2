"""Invites, which the narrator can find from any device although only their hashes are stored.

An invite is a keyed hash of the entry that announced it, under a secret in the host's keys folder.
"""

import hmac
from collections.abc import Iterable

from sqlalchemy import select

from pbp.receipts.signing import Receipt
from pbp.service import credentials
from pbp.service.host import Host
from pbp.service.reading.views import ThreadView
from pbp.store.models import Entry, Holder

_MOST_SEARCHED = 300


def announced_by(host: Host, receipt: Receipt) -> str:
    return _invite(host.keyring.cookie_secret(), receipt.entry.code)


def unused(host: Host, view: ThreadView, known: Iterable[str] = ()) -> dict[int, str]:
    """By seat, for the narrator. One that was made on another host is found only among `known`."""
    if not view.is_narrator:
        return {}
    session, secret = view.session, host.keyring.cookie_secret()
    open_ = select(Holder.invite, Holder.seat).filter_by(thread_id=view.id)
    seats = dict(session.execute(open_.where(Holder.invite.is_not(None))).all())
    entries = select(Entry.code).where(
        Entry.thread_id == view.id, Entry.kind.in_(("seat", "invite"))
    )
    codes = session.scalars(entries.order_by(Entry.serial.desc()).limit(_MOST_SEARCHED))
    invites = [*known, *(_invite(secret, code) for code in codes)]
    return {
        seats[digest]: each for each in invites if (digest := credentials.digest(each)) in seats
    }


def _invite(secret: bytes, code: str) -> str:
    return hmac.digest(secret, f"invite {code}".encode(), "sha256")[:16].hex()
