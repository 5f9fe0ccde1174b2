"""What a restore takes along from the data that it replaces.

Going back in the story must not go back on who may open a seat, on what was erased or taken down,
or on which key signs.
"""

from typing import Any

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.service import mail_texts
from pbp.service.admin import keys
from pbp.service.host import Host, current_key, public_keys
from pbp.service.members.people import SEATLESS
from pbp.store.keyring import write_privately
from pbp.store.models import (
    Alert,
    Author,
    Base,
    Credential,
    Entry,
    ForumAccount,
    ForumPost,
    Holder,
    HostKey,
    MailText,
    Member,
    Outgoing,
    Person,
    Thread,
    Topic,
)

Row = dict[str, Any]


def carry_over(live: Host, copy: Host) -> bool:
    """`copy` is the backup as it was unpacked. Says whether the two have a thread in common."""
    with live.db.reading() as old, copy.db.writing() as new:
        shared = set(old.scalars(select(Thread.id))) & set(new.scalars(select(Thread.id)))
        people = _people(old, new)
        for thread_id in shared:
            _seats(old, new, thread_id, people)
            _erasures(old, new, thread_id)
            _commands(old, new, thread_id)
            _forum_accounts(old, new, thread_id)
            was, thread = old.get_one(Thread, thread_id), new.get_one(Thread, thread_id)
            thread.moved_to, thread.webhook = was.moved_to, was.webhook
            # One with no secrets was taken down by a restore, for being broken.
            thread.taken_down = was.taken_down and bool(was.secrets)
        _seatless(new, set(people.values()), live.now)
        _outbox(old, new, live, shared, people)
    return bool(shared)


def carry_key(live: Host, copy: Host) -> None:
    """A key that has been replaced since the backup was made stays replaced."""
    with live.db.reading() as old, copy.db.writing() as new:
        known, backed_up = public_keys(old), current_key(new)
        for key in known:
            if new.get(HostKey, key.public) is None:
                new.add(HostKey(public=key.public, made=key.made, current=False))
        current, path = known[0].public, live.keyring.path(known[0].public)
        if backed_up not in (key.public for key in known[1:]) or not path.exists():
            return
        write_privately(copy.keyring.path(current), path.read_bytes())
        new.flush()
        new.execute(update(HostKey).values(current=HostKey.public == current))
    keys.hand_over_all(copy, current, lost=not copy.keyring.path(backed_up).exists())


def _rows(session: Session, model: type[Base], *where: Any) -> list[Row]:
    return [dict(row) for row in session.execute(select(model.__table__).where(*where)).mappings()]


def _add(session: Session, model: type[Base], rows: list[Row]) -> None:
    if rows:
        session.execute(insert(model), rows)


def _people(old: Session, new: Session) -> dict[str, str]:
    """Give the id that each person of the old data now has."""
    ids = {}
    for row in _rows(old, Person):
        known = new.scalar(select(Person.id).where(Person.email == row["email"]))
        ids[row["id"]] = person_id = known or row["id"]
        if known:
            new.execute(update(Person).where(Person.id == known).values(row | {"id": known}))
        else:
            _add(new, Person, [row])
        new.execute(delete(Credential).where(Credential.person_id == person_id))
        tokens = _rows(old, Credential, Credential.person_id == row["id"])
        _add(new, Credential, [token | {"person_id": person_id} for token in tokens])
    return ids


def _seatless(new: Session, carried: set[str], now: int) -> None:
    """One whose game the backup lacks is kept while they may still reply, and so be told."""
    for person_id in new.scalars(select(Person.id).where(SEATLESS)).all():
        if person_id in carried:
            theirs = Credential.person_id == person_id
            new.execute(delete(Credential).where(theirs, Credential.purpose != "unsubscribe"))
            new.execute(update(Credential).where(theirs).values(expires=now + mail_texts.LIFE))
        else:
            new.execute(delete(Person).where(Person.id == person_id))


def _seats(old: Session, new: Session, thread_id: str, people: dict[str, str]) -> None:
    members = _rows(old, Member, Member.thread_id == thread_id)
    new.execute(delete(Member).where(Member.thread_id == thread_id))
    _add(new, Member, [row | {"person_id": people.get(row["person_id"])} for row in members])
    for holder in _rows(old, Holder, Holder.thread_id == thread_id):
        seat = update(Holder).filter_by(thread_id=thread_id, seat=holder["seat"])
        new.execute(seat.values(holder))
    ids = [row["id"] for row in members]
    _add(new, MailText, _rows(old, MailText, MailText.member_id.in_(ids)))
    tokens = _rows(old, Credential, Credential.member_id.in_(ids))
    last = new.scalar(select(func.max(Entry.serial)).filter_by(thread_id=thread_id)) or 0
    # Serials past the backup's last will be used again, for entries that no mail has shown.
    _add(new, Credential, [t | {"seen": t["seen"] and min(t["seen"], last)} for t in tokens])


def _erasures(old: Session, new: Session, thread_id: str) -> None:
    bare = set(old.scalars(select(Entry.code).filter_by(thread_id=thread_id, salt=None)))
    for entry in new.scalars(
        select(Entry).where(Entry.thread_id == thread_id, Entry.salt.is_not(None))
    ).all():
        if entry.code in bare:
            entry.prose = entry.salt = entry.link = entry.author = None
    for post in _rows(old, ForumPost, ForumPost.thread_id == thread_id, ForumPost.erased):
        where = {"topic_id": post["topic_id"], "post": post["post"]}
        new.execute(update(ForumPost).filter_by(**where).values(post))
        new.execute(delete(Alert).filter_by(**where))
    tied = list(old.scalars(select(Author.seat).filter_by(thread_id=thread_id)))
    new.execute(delete(Author).where(Author.thread_id == thread_id, Author.seat.not_in(tied)))


def _commands(old: Session, new: Session, thread_id: str) -> None:
    """No post that was read before the restore runs its commands again."""
    for topic in _rows(old, Topic, Topic.thread_id == thread_id):
        newest = old.scalar(select(func.max(ForumPost.number)).filter_by(topic_id=topic["id"]))
        after = topic["commands_after"] and str(newest or 0)
        new.execute(
            update(Topic)
            .filter_by(id=topic["id"])
            .values(commands=topic["commands"], commands_after=after)
        )


def _forum_accounts(old: Session, new: Session, thread_id: str) -> None:
    """An account that was removed stays removed, and a consent that was withdrawn stays so."""
    for account in new.scalars(select(ForumAccount).filter_by(thread_id=thread_id)).all():
        if (now := old.get(ForumAccount, (thread_id, account.origin))) and now.name == account.name:
            account.posts_private = now.posts_private
        else:
            new.delete(account)


def _outbox(
    old: Session, new: Session, live: Host, shared: set[str], people: dict[str, str]
) -> None:
    """Mail about entries that the backup lacks is dropped, but a reply is still answered."""
    threads = dict(new.execute(select(Member.id, Member.thread_id)).all())
    for row in _rows(old, Outgoing):
        data, thread_id = row["data"], threads.get(row["member_id"]) or row["data"].get("thread")
        if thread_id not in shared and row["person_id"] not in people:
            continue
        if "stop" in data and new.get(Entry, (thread_id, data["stop"] - 1)) is None:
            if row["kind"] != "answer":
                continue
            lost = message(
                "The host has gone back to a backup, which lacks your move. Send it again."
            )
            data = data | {"first": 0, "stop": 0, "trouble": live.language.word(lost)}
        _add(new, Outgoing, [row | {"data": data, "person_id": people.get(row["person_id"])}])
