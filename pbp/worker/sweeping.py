"""Dropping what has run out."""

from sqlalchemy import delete

from pbp.service.host import Host
from pbp.service.timing import DAY
from pbp.store.models import Answer, Credential, Tally


def sweep(host: Host) -> None:
    """Drop what has run out. An answer outlives the reply token that could repeat its mail."""
    with host.db.writing() as session:
        session.execute(delete(Tally).where(Tally.until < host.now))
        session.execute(delete(Credential).where(Credential.expires < host.now))
        session.execute(delete(Answer).where(Answer.time < host.now - 120 * DAY))
