"""Putting a mailed reply right: mending its post, or sending one that was held back."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.service import hiding_links
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.play import commands, moves
from pbp.service.play.entries import Attachment
from pbp.service.play.moves import MoveResult
from pbp.service.play.request_envelope import Envelope
from pbp.service.play.sitting import Sitting, sit
from pbp.store.models import EntryRow, MailText
from pbp.table import Malformed, Move, Refusal
from pbp.table.actions.mended_posts import Mend
from pbp.table.commands.script import read_script


@dataclass(frozen=True)
class Mendable:
    reply: MailText
    # The entry that has its post now, if it made one.
    post: EntryRow | None

    @property
    def is_unsent(self) -> bool:
        """Whether the reply is still to be played: it was held back, or lost in a restore."""
        return self.post is None and (self.reply.kind == "held" or self.reply.code is not None)

    @property
    def text(self) -> str:
        if self.post:
            return self.post.prose or ""
        return self.reply.text if self.is_unsent else ""


def find(session: Session, visitor: Visitor, reply_id: str = "") -> Mendable | None:
    """Find one of the visitor's own mailed replies: with no id, the latest."""
    own = select(MailText).where(MailText.member_id == visitor.member_id, MailText.kind != "sent")
    if reply_id:
        own = own.where(MailText.id == (reply_id if reply_id.isalnum() else ""))
    if (reply := session.scalar(own.order_by(MailText.time.desc()).limit(1))) is None:
        return None
    posts = select(EntryRow).filter_by(thread_id=visitor.thread_id, author=visitor.member_id)
    return Mendable(reply, session.scalar(posts.filter_by(code=reply.code)) if reply.code else None)


def note_taken(sitting: Sitting, reply: MailText) -> None:
    posts = (each.entry.code for each in sitting.receipts if "text" in each.entry.facts)
    reply.kind, reply.code = "taken", next(posts, None)


def send(
    host: Host,
    visitor: Visitor,
    reply_id: str,
    envelope: Envelope,
    key: str = "",
    *,
    takes_turn: bool = False,
    after: int | None = None,
) -> MoveResult:
    def make(sitting: Sitting) -> MoveResult:
        if not reply_id or (found := find(sitting.session, visitor, reply_id)) is None:
            raise NotFound("That mail is no longer kept. Send your post from Write.")
        if found.post:
            outcome = _mend(sitting, visitor, found.post, envelope.text, takes_turn=takes_turn)
        else:
            outcome = commands.play(sitting, visitor, envelope)
            found.reply.text = hiding_links.without_secrets(sitting.session, envelope.text)
        note_taken(sitting, found.reply)
        return outcome

    with sit(host, visitor.thread_id, envelope.sealed_nonce()) as sitting:
        return moves.once(sitting, visitor, key, envelope.model_dump(), make, after=after)


def _mend(
    sitting: Sitting, visitor: Visitor, post: EntryRow, text: str, *, takes_turn: bool
) -> MoveResult:
    script = read_script(
        text, sitting.rules, sitting.table, visitor.seats, sitting.now, inline=False
    )
    if script.moves or script.questions:
        raise Malformed("A mended post runs no command. Take it out, and send it by itself.")
    if not text:
        raise Malformed("A mended post needs some words.")
    if text == post.prose and not takes_turn:
        raise Refusal("Nothing in the post was changed.")
    seat = post.seat if post.seat in visitor.seats else visitor.seats[0]
    is_open = any(scene.id == post.scene for scene in sitting.table.scenes)
    scene_id = post.scene if is_open else None
    mend = Mend(of=post.serial, takes_turn=takes_turn)
    sitting.play(Move(mend, seat, scene_id=scene_id), Attachment(text))
    return MoveResult()
