"""Taking a move by reply. The token stands for the seat, and the sender must be its address."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parseaddr

from pbp.mail.incoming import mail_kinds, stray_mail
from pbp.mail.incoming.bounces import note_bounce
from pbp.mail.incoming.mail_kinds import Incoming
from pbp.mail.incoming.playable_text import UNREADABLE, hints, is_away_notice, playable
from pbp.mail.incoming.text.body_lines import body
from pbp.mail.incoming.text.earlier_mail import EarlierMails, is_command, letters
from pbp.mail.incoming.text.new_text import ReplyText, read_reply
from pbp.messages import message
from pbp.receipts.chance import mail_nonce
from pbp.service import credentials, outbox, rate_limits, stored_mail
from pbp.service.credentials import Visitor
from pbp.service.errors import TooOften
from pbp.service.host import Host
from pbp.service.members import mail_preferences
from pbp.service.members.mailboxes import mailbox_of
from pbp.service.play import commands, mended_posts, moves
from pbp.service.play.moves import MoveResult
from pbp.service.play.request_envelope import Envelope
from pbp.service.play.sitting import Nonce, Sitting, sit
from pbp.service.views.mail_language import language_for
from pbp.store.models import Member
from pbp.table import Forbidden, Refusal
from pbp.table.fields import MAX_PROSE

log = logging.getLogger("pbp.mail")

_NO_GAME = message(
    "Your mail came to an address that belongs to no game here, or does so no longer."
)
_PASSED_OVER = message(
    "pbp could not tell whether the words below are yours or are quoted, so it passed over them. "
    "Your post has not taken your turn."
)


@dataclass(frozen=True)
class _Reply:
    """A mail that came to a seat's reply address."""

    mail: Incoming
    visitor: Visitor
    token: str
    # The last entry that there was when that address was sent.
    seen: int | None
    is_own: bool


def receive(host: Host, raw: bytes) -> str:
    """Deal with one message, and say in a few words what became of it."""
    mail = mail_kinds.read(raw)
    if mail.kind == "automatic":
        return "ignored: an automatic message"
    reply = _addressed(host, mail)
    if isinstance(reply, _Reply):
        return _answered(host, reply)
    if mail.kind != "bounce":
        stray_mail.answer(host, mail, _NO_GAME)
    return reply


def _addressed(host: Host, mail: Incoming) -> _Reply | str:
    """Find the seat whose reply address the mail came to, or else say what became of it."""
    with host.db.writing() as session:
        found = ((t, credentials.find(session, t, "reply", host.now)) for t in mail.tokens)
        digits, token = next((pair for pair in found if pair[1]), ("", None))
        if token is None:
            return "ignored: no good reply address"
        member = session.get_one(Member, token.member_id)
        confirmed = token.email == mail_preferences.email_of(session, member)
        if mail.kind == "bounce":
            person_id = member.person_id if confirmed else None
            note_bounce(session, member, person_id, mail.message, host.now)
            return "noted: a bounce"
        if (visitor := credentials.visitor_of(session, member)) is None:
            return "ignored: the seat has changed hands"
    if not confirmed:
        return "ignored: not from the seat's address"
    own = bool(mail.sender) and mailbox_of(mail.sender) == mailbox_of(token.email or "")
    return _Reply(mail, visitor, digits, token.seen, own)


def _answered(host: Host, reply: _Reply) -> str:
    mail, reading = reply.mail, ReplyText("")
    if reply.is_own and mail.kind == "person":
        known = _known(host, reply)
        reading = _read(mail, known)
        if is_away_notice(mail, reading) and letters(reading.text) in known.received:
            return "ignored: an automatic message"
    try:
        is_new = _once(host, reply, reading, lambda sitting: _play(sitting, reply, reading))
        return "done" if is_new else "ignored: seen before"
    except Refusal as refusal:
        trouble = refusal.message
    try:
        _once(host, reply, reading, lambda _: MoveResult(cut_short=trouble), is_refused=True)
    except Refusal as refusal:
        # The thread has moved, or has been taken down.
        stray_mail.answer(host, mail, refusal.message)
    return f"refused: {trouble}"


def _read(mail: Incoming, known: EarlierMails) -> ReplyText:
    try:
        return read_reply(body(mail.message), known)
    except Exception:
        log.exception("A reply could not be read.")
        return ReplyText("", doubt=UNREADABLE)


def _known(host: Host, reply: _Reply) -> EarlierMails:
    with host.db.reading() as session:
        earlier = stored_mail.earlier(session, reply.visitor.member_id, reply.token)
    addresses = (host.settings.mail_from, host.settings.reply_address, reply.mail.sender)
    return EarlierMails(
        tuple(each.text for each in earlier if each.kind == "sent"),
        # What was left out of a mail that its sender then sent, such as a footer, stays out.
        tuple(letters(each.text) for each in earlier if each.kind != "sent")
        + tuple(letters(each.left_out) for each in earlier if each.kind == "taken"),
        tuple(letters(e.text) for e in earlier if e.kind == "taken" and _has_both(e.text)),
        frozenset(mailbox_of(parseaddr(each)[1].lower()) for each in addresses),
    )


def _has_both(text: str) -> bool:
    """Whether a mail's text has both story and a command."""
    return {is_command(line) for line in text.split("\n") if line.strip()} == {True, False}


def _play(sitting: Sitting, reply: _Reply, reading: ReplyText) -> MoveResult:
    if not reply.is_own:
        raise Forbidden("A reply came from an address that is not yours, and was refused.")
    text = playable(reply.mail, reading, sitting.rules)
    envelope, _ = Envelope.open({"text": text, "seen": reply.seen})
    return commands.play(sitting, reply.visitor, envelope, keep_turn=bool(reading.passed_over))


def _once(
    host: Host,
    reply: _Reply,
    reading: ReplyText,
    make: Callable[[Sitting], MoveResult],
    *,
    is_refused: bool = False,
) -> bool:
    """Play a reply and queue its answer. Do neither, and give False, if it has come before."""
    message_id, visitor = reply.mail.message_id, reply.visitor
    with sit(host, visitor.thread_id, Nonce(mail_nonce(message_id), "mail")) as sitting:
        session, first = sitting.session, sitting.table.next_serial
        if (outcome := moves.once(sitting, visitor, f"mail {message_id}", None, make)).repeated:
            return False
        notices, kept, returned = outcome.notices, None, ""
        if reading.text or reading.passed_over:
            left_out = f"{reading.passed_over}\n\n{reading.signature}".strip()
            kept = stored_mail.keep_reply(
                session, visitor.member_id, reading.text, left_out, host.now
            )
            if is_refused:
                returned = f"{kept.text}\n\n{kept.left_out if reading.passed_over else ''}".strip()
            else:
                mended_posts.note_taken(sitting, kept)
                if reading.passed_over:
                    notices, returned = [*notices, _PASSED_OVER], kept.left_out
                notices = [*notices, *hints(reply.mail, reading, sitting.rules)]
        # The rate limit ends a mail loop with an autoresponder that passes for a person.
        with suppress(TooOften):
            rate_limits.count(host, session, "answers", visitor.member_id)
            language = host.language_of(language_for(session, visitor.member_id, None))
            outbox.queue(
                session,
                "answer",
                host.now,
                member_id=visitor.member_id,
                first=first,
                stop=sitting.table.next_serial,
                trouble=" ".join(map(language.word, notices)),
                text=returned[: 2 * MAX_PROSE],
                reply=kept and kept.id,
                questions=sorted(outcome.questions),
                message_id=message_id,
            )
        return True
