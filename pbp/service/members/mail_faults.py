"""Mail that does not get through: telling the host or the table, and clearing the fault."""

import logging

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.service.timing import DAY
from pbp.store.database import upsert
from pbp.store.models import MailFault, Member, Person

log = logging.getLogger("pbp.mail")

# A fault that has not come again for so long is no longer reported.
REMEMBERED = 3 * DAY

_MENDED = delete(MailFault).where(MailFault.addressee == bindparam("whose"))
_CLEAR = update(Member).where(Member.mail_fault != "").values(mail_fault="")
_CLEAR_MEMBER = _CLEAR.where(Member.id == bindparam("whose"))
_CLEAR_PERSON = _CLEAR.where(
    Member.person_id == bindparam("whose"),
    # The fault may be that of a new address, which this mail did not go to.
    Member.unconfirmed_email == "",
)


def tell_host(session: Session, addressee: str, reason: str, now: int) -> None:
    """Log a mail failure that is no fault of the address, and keep it for `pbp doctor`.

    `addressee` is a person's id, or a member's while the address is not confirmed.
    """
    fault = {"reason": reason[:400], "time": now}
    log.warning("A mail did not get through, and pbp doctor says more. %s", fault["reason"])
    row = upsert(session, MailFault).values(addressee=addressee, **fault)
    session.execute(row.on_conflict_do_update(index_elements=["addressee"], set_=fault))


def clear(session: Session, member_id: str | None, person: Person | None) -> None:
    """Clear a mail fault after a delivery. A paused address keeps it, to say why it is paused."""
    connection, whose = session.connection(), {"whose": person.id if person else member_id}
    connection.execute(_MENDED, whose)
    if not (person and person.paused == "bounced"):
        connection.execute(_CLEAR_PERSON if person else _CLEAR_MEMBER, whose)


def standing(session: Session, now: int) -> dict[str, int]:
    """Count the addresses that each recent mail failure holds up, commonest first."""
    recent = select(MailFault.reason, func.count()).where(MailFault.time > now - REMEMBERED)
    found = session.execute(recent.group_by(MailFault.reason).order_by(func.count().desc()))
    return {row.reason: row[1] for row in found}


def note_failure(
    session: Session, member_id: str | None, person_id: str | None, reason: str, *, pause: bool
) -> None:
    """Record for the narrator that a member's mail fails, without the address or the reason."""
    whose = Member.person_id == person_id if person_id else Member.id == member_id
    code = reason.partition(" ")[0]
    fault = f"was refused with {code}" if code.isdigit() else "could not be delivered"
    session.execute(update(Member).where(whose).values(mail_fault=fault))
    if pause and person_id:
        session.execute(update(Person).where(Person.id == person_id).values(paused="bounced"))


def told_fault(stored: str) -> str:
    """Word a member's `mail_fault`, to follow “The last mail to you”."""
    code = stored.rpartition(" ")[2]
    return (
        message("was refused with {code}", code=code)
        if code.isdigit()
        else message("could not be delivered")
    )
