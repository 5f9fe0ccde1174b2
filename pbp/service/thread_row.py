"""A thread's stored row: finding it, locking it, and the secrets that it holds."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.store.models import Thread

SECRET = 16
LOCK = select(Thread).where(Thread.id == bindparam("id")).with_for_update()


def secret_of(thread: Thread, seat: int) -> bytes:
    return thread.secrets[SECRET * seat : SECRET * (seat + 1)]


def require_readable(thread: Thread | None) -> Thread:
    if thread is None:
        raise NotFound("There is no such game here. Check that the link is whole.")
    if thread.taken_down:
        raise NotFound("The host has taken this game down.")
    return thread


def lock(session: Session, thread_id: str) -> Thread | None:
    return session.scalar(LOCK, {"id": thread_id})


def thread_ids(host: Host) -> list[str]:
    with host.db.reading() as session:
        return list(session.scalars(select(Thread.id)))
