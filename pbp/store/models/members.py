"""The tables of who holds a seat, by which credentials, and how often they may act."""

from sqlalchemy import JSON, ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from pbp.store.models.base import Base, Fates, Id, InThread, Key, OfMember, OfPerson, OfThread, Time


class Person(Base):
    """The owner of a confirmed address."""

    __tablename__ = "people"

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    timezone: Mapped[str] = mapped_column(default="UTC")
    # Minutes after local midnight.
    quiet_from: Mapped[int | None]
    quiet_until: Mapped[int | None]
    digest_at: Mapped[int | None]
    digested: Mapped[Time | None]
    # Why no mail goes to this address, if none does.
    paused: Mapped[str] = mapped_column(default="")

    fates = Fates(
        words="email timezone", kept="id quiet_from quiet_until digest_at digested paused"
    )


class Member(Base):
    """Somebody in one thread, with one or more of its seats."""

    __tablename__ = "members"

    id: Mapped[Id]
    thread_id: Mapped[OfThread]
    person_id: Mapped[str | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )
    unconfirmed_email: Mapped[str] = mapped_column(default="")
    timezone: Mapped[str] = mapped_column(default="")
    mail_fault: Mapped[str] = mapped_column(default="")
    # The language of its mail. With None, that is the game's.
    language: Mapped[str | None]
    # The forum accounts that were tied to the seats that it has lost.
    former_accounts: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    # Its person stopped all mail, and has since asked for that of other games only.
    unsubscribed: Mapped[bool] = mapped_column(default=False, server_default=false())
    # How many confirmation codes it has got wrong since its codes were last cancelled.
    wrong_codes: Mapped[int] = mapped_column(default=0, server_default="0")
    # How often it has erased its words. A backup with a lower count still has them.
    erasures: Mapped[int] = mapped_column(default=0, server_default="0")

    fates = Fates(
        words="unconfirmed_email timezone former_accounts",
        kept="id thread_id person_id mail_fault language unsubscribed wrong_codes erasures",
    )


class Holder(Base):
    """Who has a seat, or the invite that will give it."""

    __tablename__ = "holders"

    thread_id: Mapped[InThread]
    seat: Mapped[Key]
    member_id: Mapped[str | None] = mapped_column(
        ForeignKey("members.id", ondelete="SET NULL"), index=True
    )
    invite: Mapped[bytes | None] = mapped_column(unique=True)
    # Whether the invite is for the person who had the seat before.
    same_player: Mapped[bool] = mapped_column(default=False, server_default=false())
    nudged: Mapped[Time | None]

    fates = Fates(kept="thread_id seat member_id invite same_player nudged")


class Credential(Base):
    __tablename__ = "credentials"

    digest: Mapped[bytes] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    member_id: Mapped[OfMember | None]
    person_id: Mapped[OfPerson | None]
    expires: Mapped[Time | None] = mapped_column(index=True)
    # The address that it was mailed to, or through which its maker came in. It ends with that.
    email: Mapped[str | None]
    # For a reply address: the last entry that there was when it was mailed.
    seen: Mapped[int | None]

    fates = Fates(words="email", kept="digest purpose member_id person_id expires seen")


class Tally(Base):
    """A count toward a rate limit."""

    __tablename__ = "tallies"

    key: Mapped[bytes] = mapped_column(primary_key=True)
    count: Mapped[int]
    until: Mapped[Time] = mapped_column(index=True)

    fates = Fates(kept="key count until")
