"""Answering a confirmed sender whose mail reaches no game that can take it.

Anybody can forge a sender. So the answer goes only to a confirmed address, repeats nothing of the
mail, and is sent only a few times an hour.
"""

from contextlib import suppress
from hashlib import sha256

from pbp.mail.incoming.mail_kinds import Incoming
from pbp.service import outbox, rate_limits
from pbp.service.errors import TooOften
from pbp.service.host import Host
from pbp.service.members.mailboxes import people_at
from pbp.service.views.mail_language import language_for
from pbp.store.database import changed, upsert
from pbp.store.models import HandledRequest


def answer(host: Host, mail: Incoming, trouble: str) -> None:
    with host.db.writing() as session:
        for person in people_at(session, mail.sender):
            if person.paused:
                continue
            key = sha256(f"{person.id} stray {mail.message_id}".encode()).digest()
            once = upsert(session, HandledRequest).values(
                key=key, body=b"", first=0, stop=0, time=host.now
            )
            if not changed(session, once.on_conflict_do_nothing()):
                continue
            with suppress(TooOften):
                rate_limits.count(host, session, "mails", f"stray {person.id}")
                outbox.queue(
                    session,
                    "answer",
                    host.now,
                    person_id=person.id,
                    trouble=host.language_of(language_for(session, None, person.id)).word(trouble),
                    message_id=mail.message_id,
                )
