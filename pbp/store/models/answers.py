"""The tables of pbp's own forum accounts, and of what it has to say through them."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from pbp.store.models.base import Base, Fates, Id, InThread, OfThread, Time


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
    # While it can be posted nowhere, it is "left". Once posted, it can be "lost" with its post.
    # One that no post can hold is "too long".
    state: Mapped[str] = mapped_column(default="left", server_default="left")
    # Whether its seat has been mailed it.
    mailed: Mapped[bool] = mapped_column(default=False, server_default=false())
    # How its post is known: by the code of a proof in it, or else by standing after this post.
    mark: Mapped[str] = mapped_column(default="", server_default="")
    after: Mapped[str] = mapped_column(default="", server_default="")
    # When it was last sent, unless the forum surely did not take it, and how often.
    tried: Mapped[Time | None]
    tries: Mapped[int] = mapped_column(default=0, server_default="0")

    fates = Fates(
        words="remark",
        story="id thread_id topic_id seat serials made from_page state mailed mark after "
        "tried tries",
    )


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
    # By topic, the board's own `words` for its last refusal, and `until` when pbp leaves it be.
    refusals: Mapped[dict[str, Any]] = mapped_column(default=dict, server_default="{}")
    # When it may next post, and when it did in the last hour.
    send_at: Mapped[Time] = mapped_column(default=0)
    sent: Mapped[list[int]] = mapped_column(JSON, default=list)
    # The length of post to keep to, once the board has refused one as too long.
    longest: Mapped[int | None]

    fates = Fates(
        kept="thread_id origin name account secret cookies posts_private fault stopped send_at "
        "sent longest refusals"
    )
