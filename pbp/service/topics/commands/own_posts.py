"""Knowing pbp's own posts in a topic, and which of its replies they are."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pbp.engines.page import Post
from pbp.service.topics import forum_accounts
from pbp.service.topics.authors import Authors
from pbp.store.models import ForumPost, ForumReply, Topic
from pbp.wording.cleaning import fold


def recognise(
    session: Session, topic: Topic, read: Sequence[tuple[ForumPost, Post]], authors: Authors
) -> list[tuple[ForumReply, ForumPost]]:
    """Mark pbp's own posts as such, and give the replies that are now seen to be posted.

    Nobody else knows a mark before it is posted, so the first post that has it is pbp's. That may
    be an old post, since some boards join a second post to the first.
    """
    account, landed = forum_accounts.account_for(session, topic), []
    sent = ForumReply.topic_id == topic.id, ForumReply.mark != "", ForumReply.state != "posted"
    for reply in session.scalars(select(ForumReply).where(*sent)).all():
        if row := next((row for row, post in read if reply.mark in post.body), None):
            reply.state = "posted"
            if row.account and not authors.seats_of(row):
                row.own = True
                landed.append((reply, row))
                if account and not account.account:
                    account.account = row.account
    for row, _ in read:
        if account and row.account and not authors.seats_of(row):
            by_name = not account.account and fold(row.author) == fold(account.name)
            row.own |= by_name or row.account == account.account
    return landed
