"""Cancelling the private links that the first release let into signed entries.

By itself such a link opens nothing any more. A browser that had opened it gets a new one for it.
"""

from contextlib import suppress

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.receipts.signing import Damaged, Receipt
from pbp.service import credentials, hiding_links, outbox
from pbp.service.host import Host
from pbp.store.models import Credential, EntryRow, Holder
from pbp.table.versions import FIRST

NOTICE = message(
    "Your private link stood in the game, where others could read it, so it works no "
    "longer. Save a new one under You."
)


def end_all(host: Host, session: Session, thread_id: str) -> None:
    """End every link, invite and reply address that stands in one of the thread's entries."""
    messages = select(EntryRow.message).filter_by(thread_id=thread_id).order_by(EntryRow.serial)
    exposed: set[str] = set()
    with session.scalars(messages.execution_options(yield_per=500)) as stored:
        for signed in stored:
            with suppress(Damaged):
                entry = Receipt.from_message(signed).entry
                if entry.facts.get("rules", FIRST) > FIRST:
                    break
                exposed |= hiding_links.possible_tokens([entry.line, entry.facts])
    for token in sorted(exposed):
        _end(host, session, token)


def end_those_in_posts(host: Host, session: Session) -> None:
    """End the links that the first release stored in posts, where only a backup shows them."""
    posts = select(EntryRow.prose, EntryRow.link).where(EntryRow.salt.is_not(None))
    with session.execute(posts.execution_options(yield_per=500)) as stored:
        exposed = {token for post in stored for token in hiding_links.possible_tokens([*post])}
    for token in sorted(exposed):
        _end(host, session, token)


def _end(host: Host, session: Session, token: str) -> None:
    digest = credentials.digest(token)
    session.execute(update(Holder).filter_by(invite=digest).values(invite=None))
    if (found := session.get(Credential, digest)) is None:
        return
    if found.purpose == "link":
        found.purpose = "exposed"
        outbox.queue(session, "new link", host.now, member_id=found.member_id)
    elif found.purpose != "exposed":
        session.delete(found)


def renew(host: Host, old: str, new: str) -> bool:
    """Issue `new` in place of `old`, if that was cancelled as exposed, and say whether it was."""
    with host.db.reading() as session:
        found = credentials.find(session, old, "exposed", host.now)
    if found:
        with host.db.writing() as session:
            same = {"member_id": found.member_id, "email": found.email, "expires": found.expires}
            credentials.claim(session, new, "link", **same)
    return found is not None
