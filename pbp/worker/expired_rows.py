"""Deleting expired rows: tokens, rate counts, old mail and remembered requests."""

from sqlalchemy import delete, exists, select

from pbp.service import quotas, stored_mail
from pbp.service.host import Host
from pbp.service.members.mail_faults import REMEMBERED
from pbp.service.members.mail_preferences import SEATLESS
from pbp.service.timing import DAY, HOUR
from pbp.store.models import (
    Credential,
    HandledRequest,
    MailFault,
    MailText,
    Member,
    Person,
    Rest,
    Tally,
    Thread,
)


def sweep(host: Host) -> None:
    """Delete expired rows. A request's record outlives the reply token that could repeat it."""
    with host.db.writing() as session:
        session.execute(delete(Tally).where(Tally.until < host.now))
        session.execute(delete(Rest).where(Rest.until < host.now))
        session.execute(delete(MailFault).where(MailFault.time < host.now - REMEMBERED))
        session.execute(delete(Credential).where(Credential.expires < host.now))
        # A restore can leave somebody with no seat. They go with the last link mailed to them.
        unlinked = ~exists().where(Credential.person_id == Person.id)
        session.execute(delete(Person).where(SEATLESS, unlinked))
        session.execute(delete(MailText).where(MailText.time < host.now - stored_mail.LIFE))
        session.execute(delete(HandledRequest).where(HandledRequest.time < host.now - 120 * DAY))
    _recount(host)


def _recount(host: Host) -> None:
    """Count the mail that was lately sent, and give back room to the games that are short of it."""
    mailed = select(Member.thread_id).join(MailText).where(MailText.time > host.now - 2 * HOUR)
    half_full = Thread.stored > host.settings.game_quota_mb * quotas.MEGABYTE // 2
    with host.db.reading() as session:
        ids = session.scalars(select(Thread.id).where(half_full | Thread.id.in_(mailed))).all()
    for thread_id in ids:
        with host.db.writing() as session:
            quotas.recount(session, thread_id)
