"""Moving one thread to another installation, with all that lives beside its ledger."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import LargeBinary, delete, insert, select, update
from sqlalchemy.orm import Session

from pbp.receipts.audit import Audit, Fault, read_ledger
from pbp.receipts.signing import PREFIX, Receipt, handover, is_handover
from pbp.service import upgrading
from pbp.service.admin import keys
from pbp.service.admin.ledger_health import trouble_of
from pbp.service.host import Host
from pbp.service.play.sitting import Sitting
from pbp.service.thread_row import lock, require_readable
from pbp.settings import SetupError
from pbp.store import models
from pbp.store.keyring import write_privately
from pbp.store.models import Base, Credential, Due, EntryRow, Member, Person, Thread
from pbp.systems import rules_for
from pbp.table.audit import audit_ledger

FORMAT = "pbp move 1"
_CARRIED: tuple[Any, ...] = (
    EntryRow,
    models.DrawRow,
    models.HiddenRoll,
    models.Note,
    Member,
    models.Holder,
)
_OF_THREAD = ("markup", "in_chat", "full_proofs", "ledger_at")
# A file from the first release has none of these.
_FORUM: tuple[Any, ...] = (
    models.Topic,
    models.ForumPost,
    models.Author,
    models.Alert,
    models.Order,
    models.ForumReply,
    models.Proposal,
)


def move_out(
    host: Host, thread_id: str, new_key: bytes, new_base: str, file: Path, *, again: bool = False
) -> None:
    """Write the file that moves a thread away, then close it here. `again` redoes a wrong move."""
    with host.db.reading() as session:
        require_readable(session.get(Thread, thread_id))
    # The audit is long, and on SQLite a lock stops every table's moves.
    trouble = trouble_of(host, thread_id)
    with host.db.writing() as session:
        thread = require_readable(lock(session, thread_id))
        if thread.moved_to not in ("", new_base) and not again:
            raise SetupError(
                f"This game has moved to {thread.moved_to} already. If that was a slip, add "
                "--again, and destroy the earlier file: two hosts must never both take it in."
            )
        if trouble:
            raise SetupError(f"{trouble} No other host could take it, so it stays here.")
        word = handover(
            host.keyring.private(thread.key), bytes.fromhex(thread.id), thread.head, new_key
        )
        members = select(Member.id).where(Member.thread_id == thread_id)
        people = select(Member.person_id).where(Member.thread_id == thread_id)
        links = Credential.member_id.in_(members) & Credential.expires.is_(None)
        rows: dict[str, list[dict[str, Any]]] = {
            m.__tablename__: list(_rows(session, m, m.thread_id == thread_id))
            for m in (*_CARRIED, *_FORUM)
        }
        rows["people"] = list(_rows(session, Person, Person.id.in_(people)))
        rows["credentials"] = list(_rows(session, Credential, links))
        moved = {"format": FORMAT, "handover": word.hex(), "rows": rows}
        moved |= {name: getattr(thread, name) for name in _OF_THREAD}
        write_privately(file, json.dumps(moved).encode())
        thread.moved_to, thread.ledger_at = new_base, None
        session.execute(delete(Due).where(Due.thread_id == thread_id))


def _rows(session: Session, model: type[Base], where: Any) -> Iterator[dict[str, Any]]:
    for row in session.execute(select(model.__table__).where(where)).mappings():
        yield {name: v.hex() if isinstance(v, bytes) else v for name, v in row.items()}


def move_in(host: Host, file: Path) -> str:
    """Take in a moved thread and give its id. Raise `Fault` if its ledger or handover fails."""
    try:
        moved = json.loads(file.read_bytes())
        if moved["format"] != FORMAT:
            raise ValueError(moved["format"])
        word = bytes.fromhex(moved["handover"])
        rows: dict[Any, list[dict[str, Any]]] = {
            model: [_typed(model, row) for row in moved["rows"][model.__tablename__]]
            for model in (*_CARRIED, Person, Credential)
        }
        for kind in _FORUM:
            rows[kind] = [_typed(kind, row) for row in moved["rows"].get(kind.__tablename__, [])]
    except (KeyError, TypeError, ValueError):
        raise SetupError(f"{file} is not a whole file from pbp move-out.") from None
    rows[EntryRow].sort(key=lambda row: row["serial"])
    audit = Audit(trust_key_changes=True)
    ledger = read_ledger(PREFIX + row["message"].hex() for row in rows[EntryRow])
    findings = audit_ledger(ledger, audit, rules_for)
    if findings.newer:
        raise SetupError(str(findings.newer))
    if (replay := findings.replay) is None:
        raise SetupError("That ledger does not record its actions, so it cannot be played on.")
    with host.db.writing() as session:
        thread = Thread(
            id=audit.thread.hex(),
            system=replay.table.system,
            snapshot=replay.rules.dump(replay.table),
            head=audit.head,
            key=audit.key,
            secrets=b"",
            **{name: moved[name] for name in _OF_THREAD if name in moved},
        )
        _make_room(session, thread.id, rows[EntryRow])
        session.add(thread)
        session.flush()
        _insert(session, thread.id, rows)
        sitting = Sitting(host, session, thread, None)
        keys.take_over(sitting, word, moved=True)
        if not is_handover(sitting.receipts[0].entry, audit.key):
            raise Fault(
                sitting.receipts[0].entry.serial,
                "the old key did not hand this game over to this host's key. On the old host, "
                f"run move-out with --again --key {thread.key.hex()}",
            )
        audit.take(sitting.receipts[0])
        upgrading.upgrade_thread(host, session, thread)
        return thread.id


def _typed(model: type[Base], row: dict[str, Any]) -> dict[str, Any]:
    columns = model.__table__.columns
    return {
        name: bytes.fromhex(v)
        if v is not None and isinstance(columns[name].type, LargeBinary)
        else v
        for name, v in row.items()
    }


def _make_room(session: Session, thread_id: str, entries: list[dict[str, Any]]) -> None:
    if (known := lock(session, thread_id)) is None:
        return
    digests = [Receipt.from_message(row["message"]).entry.digest for row in entries]
    if known.head not in digests[:-1]:
        raise SetupError("This host has that game already, and the file does not extend it.")
    session.delete(known)
    session.flush()


def _insert(session: Session, thread_id: str, rows: dict[Any, list[dict[str, Any]]]) -> None:
    """Store a moved thread's rows, letting none of them refer to another thread."""
    people, unsubscribed = {}, set()
    for person in rows.pop(Person):
        if person["paused"] == "unsubscribed":
            unsubscribed.add(person["id"])
        known = session.scalar(select(Person.id).where(Person.email == person["email"]))
        fields = {name: value for name, value in person.items() if name != "id"}
        if known is None:
            session.add(new := Person(**fields))
            session.flush()
        people[person["id"]] = known or new.id
    members = {member["id"] for member in rows[Member]}
    for member in rows[Member]:
        member["unsubscribed"] = member.get("unsubscribed") or member["person_id"] in unsubscribed
        member["person_id"] = people.get(member["person_id"])
    links = [
        row | {"person_id": None} for row in rows.pop(Credential) if row["member_id"] in members
    ]
    topics = {topic["id"] for topic in rows[models.Topic]}
    for model in (models.ForumPost, models.Alert, models.Order, models.ForumReply, models.Proposal):
        rows[model] = [row for row in rows[model] if row["topic_id"] in topics]
    for draw in rows[models.DrawRow]:
        draw["shown_in_topic"] = (
            draw["shown_in_topic"] if draw.get("shown_in_topic") in topics else None
        )
    for model, found in rows.items():
        if found:
            session.execute(insert(model.__table__), [r | {"thread_id": thread_id} for r in found])
    if links:
        session.execute(insert(Credential), links)
    strangers = models.Holder.thread_id == thread_id, models.Holder.member_id.not_in(members)
    session.execute(update(models.Holder).where(*strangers).values(member_id=None))
