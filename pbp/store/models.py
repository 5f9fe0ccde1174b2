"""The tables. Times are Unix seconds, and ids are random, so rows can move between databases."""

import secrets
from typing import Annotated, Any

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, LargeBinary, MetaData, Text, false
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Time = Annotated[int, mapped_column(BigInteger)]
Id = Annotated[str, mapped_column(primary_key=True, default=lambda: secrets.token_hex(12))]
Key = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
InThread = Annotated[
    str, mapped_column(ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True)
]
OfMember = Annotated[str, mapped_column(ForeignKey("members.id", ondelete="CASCADE"), index=True)]
OfThread = Annotated[str, mapped_column(ForeignKey("threads.id", ondelete="CASCADE"), index=True)]
OfPerson = Annotated[str, mapped_column(ForeignKey("people.id", ondelete="CASCADE"), index=True)]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {str: Text, bytes: LargeBinary, dict[str, Any]: JSON}


class HostKey(Base):
    """A public key that this host signs with, or once did."""

    __tablename__ = "host_keys"

    public: Mapped[bytes] = mapped_column(primary_key=True)
    made: Mapped[Time]
    current: Mapped[bool]


class Thread(Base):
    __tablename__ = "threads"

    id: Mapped[str] = mapped_column(primary_key=True)
    system: Mapped[str]
    # The table as the ledger leaves it, so that an action's cost stays flat.
    snapshot: Mapped[str]
    head: Mapped[bytes]
    key: Mapped[bytes]
    # Each seat's unopened secret, 16 bytes apiece, in the order of the seats.
    secrets: Mapped[bytes]
    markup: Mapped[str] = mapped_column(default="bbcode")
    in_chat: Mapped[bool] = mapped_column(default=False, server_default=false())
    full_proofs: Mapped[bool] = mapped_column(default=False, server_default=false())
    webhook: Mapped[str] = mapped_column(default="")
    # What the last call got, if it failed: a status, or "nothing".
    webhook_fault: Mapped[str] = mapped_column(default="", server_default="")
    moved_to: Mapped[str] = mapped_column(default="")
    taken_down: Mapped[bool] = mapped_column(default=False)
    # When its seats are next mailed the ledger. None until there is a move that they lack.
    ledger_at: Mapped[Time | None] = mapped_column(index=True)
    # The bytes that count toward its quota.
    stored: Mapped[int] = mapped_column(BigInteger, default=0, server_default="0")
    # The newest version of the rules for which an upgrade has brought it up to date.
    upgraded_to: Mapped[int] = mapped_column(default=0, server_default="0")


class EntryRow(Base):
    """A stored ledger entry: its receipt, the columns that it is found by, and any post."""

    __tablename__ = "entries"
    __table_args__ = (
        Index(None, "thread_id", "of"),
        Index(None, "thread_id", "kind", "serial"),
    )

    thread_id: Mapped[InThread]
    serial: Mapped[Key]
    code: Mapped[str] = mapped_column(unique=True)
    message: Mapped[bytes]
    kind: Mapped[str]
    # The seat whose move it was.
    seat: Mapped[int | None]
    scene: Mapped[int]
    of: Mapped[int | None]
    prose: Mapped[str | None]
    salt: Mapped[bytes | None]
    link: Mapped[str | None]
    author: Mapped[str | None]


class DrawRow(Base):
    """A draw, once for each seat that it counts for, and whether it has been posted."""

    __tablename__ = "draws"
    __table_args__ = (
        Index(None, "thread_id", "unposted", "serial"),
        Index(None, "shown_in_topic", "shown_in_post"),
    )

    thread_id: Mapped[InThread]
    seat: Mapped[Key]
    serial: Mapped[Key]
    # A struck draw needs no posting.
    unposted: Mapped[bool] = mapped_column(default=True)
    # The topic and the forum's id of the post that first showed it.
    shown_in_topic: Mapped[str | None]
    shown_in_post: Mapped[str | None]


class HiddenRoll(Base):
    __tablename__ = "hidden_rolls"

    thread_id: Mapped[InThread]
    serial: Mapped[Key]
    secret: Mapped[bytes]
    nonce: Mapped[bytes]
    # Its result, pools and action.
    roll: Mapped[dict[str, Any]]


class Note(Base):
    """A private note, which only the narrator sees."""

    __tablename__ = "notes"

    thread_id: Mapped[InThread]
    topic: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]


class Due(Base):
    """The deadline and the reminders of one owed item. What is owed is the rules' to say."""

    __tablename__ = "dues"

    thread_id: Mapped[InThread]
    key: Mapped[str] = mapped_column(primary_key=True)
    seat: Mapped[int]
    since: Mapped[Time]
    due: Mapped[Time | None]
    pass_at: Mapped[Time | None] = mapped_column(index=True)
    remind_at: Mapped[Time | None] = mapped_column(index=True)
    reminders: Mapped[int] = mapped_column(default=0)
    # A reminder has fallen due, and has not been sent.
    unsent: Mapped[bool] = mapped_column(default=False)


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


class HandledRequest(Base):
    """What a request did, so that a repeat of it gets the same."""

    __tablename__ = "answers"

    key: Mapped[bytes] = mapped_column(primary_key=True)
    body: Mapped[bytes]
    first: Mapped[int]
    stop: Mapped[int]
    time: Mapped[Time] = mapped_column(index=True)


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


class HeldNews(Base):
    """The entries of one move in an email game, which wait for a member's daily digest."""

    __tablename__ = "held_news"

    id: Mapped[Id]
    member_id: Mapped[OfMember]
    first: Mapped[int]
    stop: Mapped[int]


class MailFault(Base):
    """Why the last mail to somebody did not get through, for the host to read."""

    __tablename__ = "mail_faults"

    # The id of a person, or of a member whose address is not confirmed.
    addressee: Mapped[str] = mapped_column(primary_key=True)
    reason: Mapped[str]
    time: Mapped[Time]


class Rest(Base):
    """A time in which a webhook, or a whole chat service, is not to be called."""

    __tablename__ = "rests"

    # The hash of its address.
    key: Mapped[bytes] = mapped_column(primary_key=True)
    since: Mapped[Time]
    until: Mapped[Time]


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


class Tally(Base):
    """A count toward a rate limit."""

    __tablename__ = "tallies"

    key: Mapped[bytes] = mapped_column(primary_key=True)
    count: Mapped[int]
    until: Mapped[Time] = mapped_column(index=True)


class Topic(Base):
    """A topic on a forum in which a thread is played."""

    __tablename__ = "topics"

    id: Mapped[Id]
    thread_id: Mapped[OfThread]
    url: Mapped[str]
    # Its host's name and port.
    site: Mapped[str]
    engine: Mapped[str] = mapped_column(default="")
    title: Mapped[str] = mapped_column(default="")
    # None for every scene.
    scene_id: Mapped[int | None]
    in_character: Mapped[bool] = mapped_column(default=True)
    commands: Mapped[bool] = mapped_column(default=False)
    # Commands run only in posts after the one of this id. With None, the next reading sets it.
    commands_after: Mapped[str | None]
    # When the narrator added it, and the next serial then. None if it is known only from pastes.
    added: Mapped[Time | None]
    added_serial: Mapped[int | None]
    # The id of its newest post when it was added, once that is known.
    baseline: Mapped[str | None]
    # When it is next to be read, and when it last was.
    read_at: Mapped[Time | None] = mapped_column(index=True)
    last_read: Mapped[Time | None]
    # Where its pages are, what each last answered, and how far the daily reading has come.
    place: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # Whether each of its posts has been read at some time.
    read_whole: Mapped[bool] = mapped_column(default=False)
    # Why it cannot be read, how often in a row that has been so, and when the narrator was told.
    fault: Mapped[str] = mapped_column(default="")
    failures: Mapped[int] = mapped_column(default=0)
    told: Mapped[Time | None]
    # Whether it took the forum account to read it, so that its posts are not for outsiders.
    members_only: Mapped[bool] = mapped_column(default=False, server_default=false())


class ForumPost(Base):
    """A forum post as it was last seen."""

    __tablename__ = "forum_posts"
    __table_args__ = (Index(None, "topic_id", "number"), Index(None, "thread_id", "follows"))

    topic_id: Mapped[str] = mapped_column(
        ForeignKey("topics.id", ondelete="CASCADE"), primary_key=True
    )
    post: Mapped[str] = mapped_column(primary_key=True)
    thread_id: Mapped[OfThread]
    # Its id as a number, where it is one.
    number: Mapped[int | None] = mapped_column(BigInteger)
    author: Mapped[str]
    # The board's id for the author. Empty for a guest.
    account: Mapped[str]
    url: Mapped[str]
    prose: Mapped[str]
    # Its prose when somebody else first posted after it.
    answered: Mapped[str | None]
    # When it was written, as nearly as can be told. None if before its topic was added.
    written: Mapped[Time | None]
    # Its place in the story: the serial of the entry that it comes after, and its scene.
    follows: Mapped[int | None]
    scene: Mapped[int | None]
    # Whether it is new, and has yet to be held against the turn, as during a pause.
    pending: Mapped[bool] = mapped_column(default=False)
    gone: Mapped[bool] = mapped_column(default=False)
    # Its author has had it erased, so its words are never stored again.
    erased: Mapped[bool] = mapped_column(default=False)
    # Whether it is by pbp's own account.
    own: Mapped[bool] = mapped_column(default=False, server_default=false())


class Order(Base):
    """The commands of a post, which run once, as they were first seen."""

    __tablename__ = "orders"

    topic_id: Mapped[str] = mapped_column(
        ForeignKey("topics.id", ondelete="CASCADE"), primary_key=True
    )
    post: Mapped[str] = mapped_column(primary_key=True)
    thread_id: Mapped[OfThread]
    # One command to a line: as first seen, and as the post has them now.
    text: Mapped[str]
    latest: Mapped[str]
    # Its author had seen all that was signed up to this time.
    known_at: Mapped[Time]
    # "due", "ran" or "refused", and the serials of the entries that it made.
    state: Mapped[str] = mapped_column(default="due")
    first: Mapped[int] = mapped_column(default=0)
    stop: Mapped[int] = mapped_column(default=0)


class ForumReply(Base):
    """A reply that pbp has to post in a topic, and how far the posting has come."""

    __tablename__ = "forum_replies"

    id: Mapped[Id]
    thread_id: Mapped[OfThread]
    topic_id: Mapped[str] = mapped_column(ForeignKey("topics.id", ondelete="CASCADE"), index=True)
    # Whom it is for, and the entries that it shows.
    seat: Mapped[int]
    serials: Mapped[list[int]] = mapped_column(JSON)
    # What else it says, already worded.
    remark: Mapped[str] = mapped_column(default="")
    made: Mapped[Time]
    # Whether a member sent it from the pages, in place of a post of their own.
    from_page: Mapped[bool] = mapped_column(default=False, server_default=false())
    # With an account it is "waiting", "tried", "accepted" by the forum, and at last seen "posted".
    # Otherwise it is "left" to people, and goes once the topic is seen to have it.
    state: Mapped[str] = mapped_column(default="left", server_default="left")
    # The random word by which its post is known, when that was last sent, and how often.
    mark: Mapped[str] = mapped_column(default="", server_default="")
    tried: Mapped[Time | None]
    tries: Mapped[int] = mapped_column(default=0, server_default="0")


class ForumAccountRow(Base):
    """The account through which pbp reads and posts on one forum, for one thread."""

    __tablename__ = "forum_accounts"

    thread_id: Mapped[InThread]
    # The forum's scheme, host and port. The secret is sent nowhere else.
    origin: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    # The board's id for it, once one of its posts has been seen.
    account: Mapped[str] = mapped_column(default="")
    # Its password or key, and the cookies of its login. Both are encrypted.
    secret: Mapped[bytes]
    cookies: Mapped[bytes] = mapped_column(default=b"")
    posts_private: Mapped[bool] = mapped_column(default=False)
    # Why it cannot be used at all, and by topic why it cannot post there.
    fault: Mapped[str] = mapped_column(default="")
    stopped: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # When it may next post, and when it did in the last hour.
    send_at: Mapped[Time] = mapped_column(default=0)
    sent: Mapped[list[int]] = mapped_column(JSON, default=list)
    # The length of post to keep to, once the board has refused one as too long.
    longest: Mapped[int | None]


class Author(Base):
    """The forum account that posts for a seat."""

    __tablename__ = "authors"

    thread_id: Mapped[InThread]
    seat: Mapped[Key]
    name: Mapped[str]
    # By site. The name finds the account once, and from then on only its id counts.
    accounts: Mapped[dict[str, Any]] = mapped_column(default=dict)


class Alert(Base):
    """Something on the forum that the narrator should look at."""

    __tablename__ = "alerts"
    __table_args__ = (Index(None, "topic_id", "post"),)

    id: Mapped[Id]
    thread_id: Mapped[OfThread]
    topic_id: Mapped[str] = mapped_column(ForeignKey("topics.id", ondelete="CASCADE"))
    post: Mapped[str]
    what: Mapped[str]
    serial: Mapped[int | None]
    author: Mapped[str | None]
    url: Mapped[str | None]
    before: Mapped[str | None]
    after: Mapped[str | None]
    opened: Mapped[Time]
    # A dismissed alert is kept for as long as its cause is, so that it does not come again.
    dismissed: Mapped[bool] = mapped_column(default=False)


class Site(Base):
    """A forum's host, which is sent one request at a time."""

    __tablename__ = "sites"

    name: Mapped[str] = mapped_column(primary_key=True)
    # While a request is on its way.
    busy_until: Mapped[Time] = mapped_column(default=0)
    # When it has asked to be left alone until.
    rest_until: Mapped[Time] = mapped_column(default=0)
    robots: Mapped[str] = mapped_column(default="")
    robots_until: Mapped[Time] = mapped_column(default=0)
