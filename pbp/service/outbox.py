"""Queueing mail and webhook calls. They are sent later, so no server can hold up a move."""

from typing import Any, Literal

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from pbp.service.timing import reminder_time
from pbp.store.database import upsert
from pbp.store.models import HeldNews, Holder, Member, Outgoing, Person

Kind = Literal[
    "confirm",
    "sign-in",
    "address gone",
    "new link",
    "reminder",
    "stalled",
    "news",
    "answer",
    "webhook",
    "alerts",
    "unreadable",
    "ledger",
]

_REACHABLE = (
    select(Member, Person, Holder.seat)
    .join(Person, Person.id == Member.person_id)
    .join(Holder, Holder.member_id == Member.id)
    .where(Holder.thread_id == bindparam("thread"), Person.paused == "", ~Member.unsubscribed)
)


def queue(
    session: Session,
    kind: Kind,
    now: int,
    *,
    member_id: str | None = None,
    person_id: str | None = None,
    **data: Any,
) -> None:
    session.add(
        Outgoing(kind=kind, member_id=member_id, person_id=person_id, data=data, send_at=now)
    )


def queue_once(session: Session, kind: Kind, slot: str, send_at: int, **whose: str) -> None:
    """Queue a mail, unless one with the same `slot` waits already and will say it all."""
    row = upsert(session, Outgoing).values(kind=kind, slot=slot, data={}, send_at=send_at, **whose)
    # Updating takes the row's lock, so a sender that is just finishing sees what we have done.
    session.execute(row.on_conflict_do_update(index_elements=["slot"], set_={"slot": slot}))


def queue_reminder(session: Session, person: Person, now: int) -> None:
    if not person.paused:
        send_at = reminder_time(person, now)
        queue_once(session, "reminder", f"reminder {person.id}", send_at, person_id=person.id)


def queue_news(
    session: Session, member: Member, person: Person, now: int, first: int, stop: int
) -> None:
    """Tell a member of one move in an email game: at once, or in their daily digest."""
    if person.digest_at is None:
        queue(session, "news", now, member_id=member.id, first=first, stop=stop)
    else:
        session.add(HeldNews(member_id=member.id, first=first, stop=stop))
        queue_reminder(session, person, now)


def takes_mail(member: Member, person: Person) -> bool:
    """Whether this game may send the member mail that they have not just asked for."""
    return not (person.paused or member.unsubscribed)


def reachable(
    session: Session, thread_id: str, seat: int | None = None
) -> list[tuple[Member, Person]]:
    """List the thread's members, or a seat's, who have a confirmed address that takes mail."""
    found = session.execute(_REACHABLE, {"thread": thread_id})
    return list({m.id: (m, person) for m, person, held in found if seat in (None, held)}.values())
