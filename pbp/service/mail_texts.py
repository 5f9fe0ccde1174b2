"""The words of the mails to and from a member. They are kept without private links."""

from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pbp.service import credentials, hiding_links, quotas
from pbp.service.timing import DAY
from pbp.store.models import MailText, Member

# As long as a reply address lasts.
LIFE = 90 * DAY
_RECENT = 15
_LONGEST = 40_000


@dataclass(frozen=True)
class Earlier:
    kind: str
    text: str
    left_out: str


def keep_sent(session: Session, member_id: str, token: str, text: str, now: int) -> None:
    """`token` is that of the mail's reply address, and `text` has no link or token."""
    session.add(MailText(id=_id_of(token), member_id=member_id, kind="sent", text=text, time=now))


def keep_reply(session: Session, member_id: str, text: str, left_out: str, now: int) -> MailText:
    """It is held until it is known to have been played."""
    text, left_out = (hiding_links.without_secrets(session, each) for each in (text, left_out))
    kept = MailText(member_id=member_id, kind="held", text=text, left_out=left_out, time=now)
    session.add(kept)
    session.flush()
    thread_id = session.get_one(Member, member_id).thread_id
    quotas.charge(session, thread_id, quotas.size_of_row(text, left_out))
    return kept


def earlier(session: Session, member_id: str, token: str) -> list[Earlier]:
    """The mail that had this reply address, and the latest in each direction."""
    own = select(MailText).filter_by(member_id=member_id).order_by(MailText.time.desc())
    wanted = (MailText.id == _id_of(token), MailText.kind == "sent", MailText.kind != "sent")
    rows = {row.id: row for w in wanted for row in session.scalars(own.where(w).limit(_RECENT))}
    return [
        Earlier(row.kind, row.text[:_LONGEST], row.left_out[:_LONGEST]) for row in rows.values()
    ]


def erase(session: Session, member: Member) -> None:
    """What was sent to the rest of the table goes too, since it tells the member's posts."""
    table = select(Member.id).where(Member.thread_id == member.thread_id)
    told = MailText.member_id.in_(table) & (MailText.kind == "sent")
    session.execute(delete(MailText).where((MailText.member_id == member.id) | told))


def _id_of(token: str) -> str:
    return credentials.digest(token).hex()[:24]
