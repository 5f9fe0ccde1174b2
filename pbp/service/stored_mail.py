"""Keeping the text of mails to and from a member, to recognise quotes and to mend posts."""

from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pbp.service import credentials, hiding_links, quotas
from pbp.service.timing import DAY
from pbp.store.models import MailText, Member

# A mail's text is kept for as long as its reply address lasts.
LIFE = 90 * DAY
_RECENT = 15
_LONGEST = 40_000


@dataclass(frozen=True)
class Earlier:
    kind: str
    text: str
    left_out: str


def keep_sent(session: Session, member_id: str, token: str, text: str, now: int) -> None:
    """Store a sent mail's text, which has no links, under the token of its reply address."""
    session.add(MailText(id=_id_of(token), member_id=member_id, kind="sent", text=text, time=now))


def keep_reply(session: Session, member_id: str, text: str, left_out: str, now: int) -> MailText:
    """Store a member's reply, marked as held until it is known to have been played."""
    text, left_out = (hiding_links.without_secrets(session, each) for each in (text, left_out))
    kept = MailText(member_id=member_id, kind="held", text=text, left_out=left_out, time=now)
    session.add(kept)
    session.flush()
    thread_id = session.get_one(Member, member_id).thread_id
    quotas.charge(session, thread_id, quotas.size_of_row(text, left_out))
    return kept


def earlier(session: Session, member_id: str, token: str) -> list[Earlier]:
    """Fetch the mail that had this reply address, and the latest to and from the member."""
    own = select(MailText).filter_by(member_id=member_id).order_by(MailText.time.desc())
    wanted = (MailText.id == _id_of(token), MailText.kind == "sent", MailText.kind != "sent")
    rows = {row.id: row for w in wanted for row in session.scalars(own.where(w).limit(_RECENT))}
    return [
        Earlier(row.kind, row.text[:_LONGEST], row.left_out[:_LONGEST]) for row in rows.values()
    ]


def erase(session: Session, member: Member) -> None:
    """Delete a member's stored mails, and those sent to the table, which repeat their posts."""
    table = select(Member.id).where(Member.thread_id == member.thread_id)
    told = MailText.member_id.in_(table) & (MailText.kind == "sent")
    session.execute(delete(MailText).where((MailText.member_id == member.id) | told))


def _id_of(token: str) -> str:
    return credentials.digest(token).hex()[:24]
