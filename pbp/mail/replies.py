"""Taking a move by reply. The token stands for the seat, and the sender must be its address."""

from collections.abc import Callable
from contextlib import suppress

from pbp.mail import incoming
from pbp.mail.incoming import Incoming
from pbp.mail.new_text import new_text
from pbp.receipts.chance import mail_nonce
from pbp.service import credentials, limits, outbox, privacy
from pbp.service.credentials import Visitor
from pbp.service.errors import TooOften
from pbp.service.host import Host
from pbp.service.members import people
from pbp.service.members.people import note_failure
from pbp.service.play import commands, moves
from pbp.service.play.envelope import Envelope
from pbp.service.play.moves import Outcome
from pbp.service.play.sitting import Nonce, Sitting, sit
from pbp.store.models import Credential, Member
from pbp.table import Forbidden, Malformed, Refusal
from pbp.table.fields import MAX_PROSE


def receive(host: Host, raw: bytes) -> str:
    """Deal with one message, and say in a few words what became of it."""
    mail = incoming.read(raw)
    if mail.kind == "automatic":
        return "ignored: an automatic message"
    with host.db.writing() as session:
        found = (credentials.find(session, token, "reply", host.now) for token in mail.tokens)
        if (token := next(filter(None, found), None)) is None:
            return "ignored: no good reply address"
        member = session.get_one(Member, token.member_id)
        confirmed = token.email == people.email_of(session, member)
        if mail.kind == "bounce":
            person_id = member.person_id if confirmed else None
            note_failure(session, member.id, person_id, "", pause=True)
            return "noted: a bounce"
        if (visitor := credentials.visitor_of(session, member)) is None:
            return "ignored: the seat has changed hands"
        own = mail.sender == token.email
        confirms = own and token.email == member.unconfirmed_email
        if confirms:
            people.attach(session, member, mail.sender, host.now)
    if not (confirmed or confirms):
        return "ignored: not from the seat's address"
    return _answered(host, visitor, mail, token, confirms=confirms)


def _answered(
    host: Host, visitor: Visitor, mail: Incoming, token: Credential, *, confirms: bool
) -> str:
    """The answer is queued with the move, and a message that comes twice gets neither again."""
    key, own = f"mail {mail.message_id}", mail.sender == token.email
    text = new_text(mail.message) if own and mail.kind == "person" else ""
    if confirms and not any(line.lstrip().startswith("/") for line in text.splitlines()):
        text = "/status"  # “Yes, that is me” is no post.

    def move(sitting: Sitting) -> Outcome:
        if not own:
            raise Forbidden("A reply came from an address that is not yours, and was refused.")
        if mail.kind == "too large":
            raise Malformed("A mail can be at most 10 MB. Send it again without attachments.")
        return commands.play(sitting, visitor, Envelope.open({"text": text, "seen": token.seen})[0])

    def answered(make: Callable[[Sitting], Outcome], quoting: str) -> bool:
        with sit(host, visitor.thread_id, Nonce(mail_nonce(mail.message_id), "mail")) as sitting:
            first = sitting.table.next_serial
            if (outcome := moves.once(sitting, visitor, key, None, make)).repeated:
                return False
            # This is what ends a loop with a machine that is not known for one.
            with suppress(TooOften):
                limits.count(host, sitting.session, "answers", visitor.member_id)
                outbox.queue(
                    sitting.session,
                    "answer",
                    host.now,
                    member_id=visitor.member_id,
                    first=first,
                    stop=sitting.table.next_serial,
                    trouble=" ".join(map(host.language.word, outcome.notices)),
                    text=privacy.without_secrets(sitting.session, quoting),
                    questions=sorted(outcome.questions),
                    message_id=mail.message_id,
                )
            return True

    try:
        return "done" if answered(move, "") else "ignored: seen before"
    except Refusal as refusal:
        trouble = Outcome(cut_short=refusal.message)
    # A thread that has moved or been taken down answers nobody.
    with suppress(Refusal):
        answered(lambda _: trouble, text[: 2 * MAX_PROSE])
    return f"refused: {trouble.cut_short}"
