"""The tables of what waits to be sent, and of the mail that has come and gone."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from pbp.store.models.base import Base, Fates, Id, OfMember, OfPerson, Time


class Outgoing(Base):
    """A mail or webhook call in the outbox. Its words are chosen when it is sent."""

    __tablename__ = "outbox"

    id: Mapped[Id]
    kind: Mapped[str]
    member_id: Mapped[OfMember | None]
    person_id: Mapped[OfPerson | None]
    # Only one of a slot waits at a time.
    slot: Mapped[str | None] = mapped_column(unique=True)
    data: Mapped[dict[str, Any]]
    send_at: Mapped[Time] = mapped_column(index=True)
    attempts: Mapped[int] = mapped_column(default=0)

    fates = Fates(words="data", kept="id kind member_id person_id slot send_at attempts")


class HeldNews(Base):
    """The entries of one move in an email game, which wait for a member's daily digest."""

    __tablename__ = "held_news"

    id: Mapped[Id]
    member_id: Mapped[OfMember]
    first: Mapped[int]
    stop: Mapped[int]

    fates = Fates(kept="id member_id first stop")


class MailFault(Base):
    """Why the last mail to somebody did not get through, for the host to read."""

    __tablename__ = "mail_faults"

    # The id of a person, or of a member whose address is not confirmed.
    addressee: Mapped[str] = mapped_column(primary_key=True)
    reason: Mapped[str]
    time: Mapped[Time]

    # A mail server's refusal may repeat the address.
    fates = Fates(words="reason", kept="addressee time")


class Rest(Base):
    """A time in which a webhook, or a whole chat service, is not to be called."""

    __tablename__ = "rests"

    # The hash of its address.
    key: Mapped[bytes] = mapped_column(primary_key=True)
    since: Mapped[Time]
    until: Mapped[Time]

    fates = Fates(kept="key since until")


class MailText(Base):
    """The text of a mail to or from a member, kept so that a quote of it is recognised."""

    __tablename__ = "mail_texts"

    id: Mapped[Id]
    member_id: Mapped[OfMember]
    # "sent" by pbp; or a reply that was "taken", or is "held" for its sender to put right.
    kind: Mapped[str]
    text: Mapped[str]
    # Of a reply: what was left out of it, and the code of the entry that has its post.
    left_out: Mapped[str] = mapped_column(default="")
    code: Mapped[str | None]
    time: Mapped[Time] = mapped_column(index=True)

    fates = Fates(words="text left_out", kept="id member_id kind code time")
