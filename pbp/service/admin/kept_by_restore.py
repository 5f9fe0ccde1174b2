"""What a restore takes along from the data that it replaces.

Going back in the story must not go back on who may open a seat, on what was erased or taken down,
on which topics are read, or on which key signs. Each table's `fates` lists its columns.
"""

from typing import Any

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.service import stored_mail
from pbp.service.admin import keys
from pbp.service.host import Host, current_key, public_keys
from pbp.service.members import erasing, invites
from pbp.service.members.mail_preferences import SEATLESS
from pbp.service.topics import authors
from pbp.store import models
from pbp.store.keyring import write_privately
from pbp.store.models import (
    Base,
    Credential,
    EntryRow,
    ForumPost,
    ForumReply,
    HeldNews,
    Holder,
    HostKey,
    Member,
    Outgoing,
    Person,
    Thread,
    Topic,
)

Row = dict[str, Any]

_OF_THE_HOST = (models.MailFault, models.Rest, models.Tally, models.Site)
_OF_A_MEMBER = (Credential, models.MailText, HeldNews)
_OF_A_THREAD = (Holder, Topic, models.ForumAccountRow, models.Author)


def carry_over(live: Host, copy: Host) -> set[str]:
    """Copy what a restore must keep into the unpacked backup. Give the threads that both have."""
    with live.db.reading() as old, copy.db.writing() as new:
        shared = set(old.scalars(select(Thread.id))) & set(new.scalars(select(Thread.id)))
        people = _people(old, new)
        for model in _OF_THE_HOST:
            _keep(new, model, _rows(old, model))
        for thread_id in shared:
            _thread(old, new, thread_id, people)
        _seatless(new, set(people.values()), live.now)
        _outbox(old, new, live, shared, people)
    return shared


def _thread(old: Session, new: Session, thread_id: str, people: dict[str, str]) -> None:
    _erasures_since(old, new, thread_id)
    [row] = _rows(old, Thread, Thread.id == thread_id)
    # A thread with no secrets was taken down by a restore as broken, which is not carried over.
    row["taken_down"] &= bool(row["secrets"] or row["moved_to"])
    _keep(new, Thread, [row], Thread.id == thread_id)
    ours = Member.thread_id == thread_id
    members = [r | {"person_id": people.get(r["person_id"])} for r in _rows(old, Member, ours)]
    _keep(new, Member, members, ours)
    for of_member in _OF_A_MEMBER:
        theirs = of_member.member_id.in_([member["id"] for member in members])
        _keep(new, of_member, _rows(old, of_member, theirs), theirs)
    for of_thread in _OF_A_THREAD:
        its = of_thread.thread_id == thread_id
        _keep(new, of_thread, _rows(old, of_thread, its), its)
    new.expire_all()
    _lost_seats(old, new, thread_id)
    _lost_serials(new, thread_id)
    _erased_words(old, new, thread_id)
    _commands(old, new, thread_id)


def _keep(new: Session, model: type[Base], rows: list[Row], *where: Any) -> None:
    """Replace the backup's rows within `where` with these, except for their story columns."""
    key = [column.name for column in model.__table__.primary_key]
    story = {*model.fates.story.split()} - {*key}
    backed_up = {tuple(row[name] for name in key) for row in _rows(new, model, *where)}
    kept = {
        tuple(row[name] for name in key): {n: v for n, v in row.items() if n not in story}
        for row in rows
    }
    for gone in backed_up - kept.keys():
        new.execute(delete(model).filter_by(**dict(zip(key, gone, strict=True))))
    if changed := [row for each, row in kept.items() if each in backed_up]:
        new.execute(update(model), changed)
    _add(new, model, [row for each, row in kept.items() if each not in backed_up])


def carry_key(live: Host, copy: Host, shared: set[str]) -> None:
    """Carry over any key or secret that was replaced after the backup was made."""
    with live.db.reading() as old, copy.db.writing() as new:
        known, backed_up = public_keys(old), current_key(new)
        for key in known:
            if new.get(HostKey, key.public) is None:
                new.add(HostKey(public=key.public, made=key.made, current=False))
        current, path = known[0].public, live.keyring.path(known[0].public)
        is_replaced = backed_up in (key.public for key in known[1:])
        if (shared or is_replaced) and copy.keyring.take_secrets_of(live.keyring):
            for thread_id in set(new.scalars(select(Thread.id))) - shared:
                invites.cancel(new, thread_id)
        if not (is_replaced and path.exists()):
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
    """Copy the people and their credentials into the backup, and map their old ids to new."""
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
    """Delete people with no seat in the backup, but keep for a while those who may still reply."""
    for person_id in new.scalars(select(Person.id).where(SEATLESS)).all():
        if person_id in carried:
            theirs = Credential.person_id == person_id
            new.execute(delete(Credential).where(theirs, Credential.purpose != "unsubscribe"))
            new.execute(update(Credential).where(theirs).values(expires=now + stored_mail.LIFE))
        else:
            new.execute(delete(Person).where(Person.id == person_id))


def _lost_seats(old: Session, new: Session, thread_id: str) -> None:
    """Drop the holders of seats that the backup lacks, or that a different entry made there."""
    joined = (
        select(EntryRow.code).filter_by(thread_id=thread_id, kind="seat").order_by(EntryRow.serial)
    )
    backed_up = new.scalars(joined).all()
    common = len({*backed_up} & {*old.scalars(joined)})
    lost = select(Holder).where(Holder.thread_id == thread_id, Holder.seat > common)
    for holder in new.scalars(lost).all():
        authors.untie(new, holder)
        new.delete(holder)
    new.flush()
    empty = range(common + 1, len(backed_up) + 1)
    _add(new, Holder, [{"thread_id": thread_id, "seat": seat} for seat in empty])


def _lost_serials(new: Session, thread_id: str) -> None:
    """Drop references to entries that the backup lacks, since their serials will be reused."""
    last = new.scalar(select(func.max(EntryRow.serial)).filter_by(thread_id=thread_id)) or 0
    members = select(Member.id).filter_by(thread_id=thread_id)
    mailed = update(Credential).where(Credential.member_id.in_(members), Credential.seen > last)
    new.execute(mailed.values(seen=last))
    new.execute(delete(HeldNews).where(HeldNews.member_id.in_(members), HeldNews.stop > last + 1))
    added = update(Topic).where(Topic.thread_id == thread_id, Topic.added_serial > last + 1)
    new.execute(added.values(added_serial=last + 1))


def _erasures_since(old: Session, new: Session, thread_id: str) -> None:
    """Erase from the backup the posts of members who have erased their data since it was made."""
    counts = dict(
        old.execute(select(Member.id, Member.erasures).filter_by(thread_id=thread_id)).all()
    )
    for member in new.scalars(select(Member).filter_by(thread_id=thread_id)).all():
        if counts.get(member.id, 0) > member.erasures:
            erasing.erase_entries(new, thread_id, EntryRow.author == member.id)
            new.execute(delete(models.Proposal).filter_by(thread_id=thread_id))
            for post in authors.posts_by(new, member):
                if old.get(ForumPost, (post.topic_id, post.post)) is None:
                    authors.erase_post(new, post)


def _erased_words(old: Session, new: Session, thread_id: str) -> None:
    """Erase from the backup any words that the old data no longer has."""
    with_words = select(EntryRow.code).where(
        EntryRow.thread_id == thread_id, EntryRow.salt.is_not(None)
    )
    bare = old.scalars(select(EntryRow.code).filter_by(thread_id=thread_id, salt=None))
    for code in {*new.scalars(with_words)} & {*bare}:
        erasing.erase_entries(new, thread_id, EntryRow.code == code)
    unplaced = dict.fromkeys(("follows", "scene", "saw", "asks")) | {"shows": "", "lost": ""}
    for row in _rows(old, ForumPost, ForumPost.thread_id == thread_id, ForumPost.erased):
        post = new.get(ForumPost, (row["topic_id"], row["post"]))
        # One that the backup lacks must be known as erased when it is read again.
        new.add(post := post or ForumPost(**row | unplaced))
        authors.erase_post(new, post)
    remarks = {*old.scalars(select(ForumReply.remark).filter_by(thread_id=thread_id))}
    for reply in new.scalars(select(ForumReply).filter_by(thread_id=thread_id)).all():
        if reply.remark not in remarks:
            authors.forget_remark(new, reply)
    topics = select(Topic.id).filter_by(thread_id=thread_id)
    unread = models.DrawRow.thread_id == thread_id, models.DrawRow.shown_in_topic.not_in(topics)
    new.execute(
        update(models.DrawRow).where(*unread).values(shown_in_topic=None, shown_in_post=None)
    )


def _commands(old: Session, new: Session, thread_id: str) -> None:
    """Keep the posts that were read before the restore from running their commands again."""
    for topic in _rows(old, Topic, Topic.thread_id == thread_id):
        newest = old.scalar(select(func.max(ForumPost.number)).filter_by(topic_id=topic["id"]))
        # After an earlier restore, the old data may know of fewer posts than have run.
        since = topic["commands_after"] or ""
        after = str(max(newest or 0, int(since) if since.isdecimal() else 0)) if since else None
        new.execute(update(Topic).filter_by(id=topic["id"]).values(commands_after=after))


def _outbox(
    old: Session, new: Session, live: Host, shared: set[str], people: dict[str, str]
) -> None:
    """Carry waiting mail over. Drop any about lost entries, but still answer a reply."""
    threads = dict(new.execute(select(Member.id, Member.thread_id)).all())
    for row in _rows(old, Outgoing):
        data, thread_id = row["data"], threads.get(row["member_id"]) or row["data"].get("thread")
        if thread_id not in shared and row["person_id"] not in people:
            continue
        if "stop" in data and new.get(EntryRow, (thread_id, data["stop"] - 1)) is None:
            if row["kind"] != "answer":
                continue
            lost = message(
                "The host has gone back to a backup, which lacks your move. Send it again."
            )
            data = data | {"first": 0, "stop": 0, "trouble": live.language.word(lost)}
        _add(new, Outgoing, [row | {"data": data, "person_id": people.get(row["person_id"])}])
