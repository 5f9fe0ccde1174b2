"""Handling a mail that a server accepted, and that then bounced."""

from email.message import Message

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pbp.mail.bad_addresses import is_bad_address, reason_in
from pbp.service.members import mail_faults
from pbp.service.members.mail_faults import note_failure
from pbp.service.timing import DAY
from pbp.store.models import Due, Holder, Member


def note_bounce(
    session: Session, member: Member, person_id: str | None, bounce: Message, now: int
) -> None:
    """Record a bounce. Pause a bad address; else tell the host, and remind again within a day."""
    reason = reason_in(bounce)
    note_failure(session, member.id, person_id, "", pause=(bad := is_bad_address(reason)))
    if bad:
        return
    mail_faults.tell_host(session, person_id or member.id, f"It bounced: {reason}", now)
    seats = select(Holder.seat).where(Holder.member_id == member.id)
    told = Due.thread_id == member.thread_id, Due.seat.in_(seats), Due.reminders > 0
    session.execute(update(Due).where(*told, Due.remind_at > now + DAY).values(remind_at=now + DAY))
