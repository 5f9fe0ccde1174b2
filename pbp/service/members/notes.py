"""The narrator's private notes, which are kept beside the ledger."""

from sqlalchemy import delete, func, select

from pbp.service import hiding_links
from pbp.service.credentials import Visitor
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.store.models import Note
from pbp.table import Malformed, Refusal, fields

MOST_NOTES = 100


def write_note(host: Host, visitor: Visitor, topic: str, text: str) -> None:
    """Save the narrator's private note on a subject, or remove it if the text is empty."""
    visitor.require_narrator()
    if len(text) > fields.MAX_PROSE or len(topic) > 100 or "\0" in topic + text:
        raise Malformed(
            "A note is plain text of at most {most:,} characters.", most=fields.MAX_PROSE
        )
    with sit(host, visitor.thread_id) as sitting:
        session, ours = sitting.session, Note.thread_id == visitor.thread_id
        session.execute(delete(Note).where(ours, Note.topic == topic))
        if session.scalars(select(func.count()).where(ours)).one() >= MOST_NOTES:
            raise Refusal("A game keeps at most {most} notes. Empty one first.", most=MOST_NOTES)
        if text := hiding_links.without_secrets(session, text.strip()):
            session.add(Note(thread_id=visitor.thread_id, topic=topic, text=text))
