"""Reading a thread's entries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from pbp.receipts.entry import Entry
from pbp.receipts.signing import Receipt
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.ledgers import AT_ONCE, batches
from pbp.service.reading.views import ThreadView
from pbp.store import models
from pbp.store.models import Draw
from pbp.table.actions.thread import FIRST_SCENE

Row = models.Entry
DRAWS = ("draw", "risk", "roll", "shown")
KINDS = {
    "draws": DRAWS,
    "calls": ("call", "amend"),
    "spends": ("spend",),
    "turns": ("turn", "pass"),
}


@dataclass(frozen=True)
class StoredEntry:
    """An entry with what stands beside it."""

    receipt: Receipt
    scene: int
    prose: str | None = None
    link: str | None = None
    struck: bool = False

    @property
    def entry(self) -> Entry:
        return self.receipt.entry

    @property
    def is_draw(self) -> bool:
        return self.entry.kind in DRAWS

    @property
    def bare(self) -> "StoredEntry":
        """For an outsider to a private thread."""
        return StoredEntry(self.receipt, self.scene, struck=self.struck)


@dataclass(frozen=True)
class Filter:
    seat: int | None = None
    kind: str = ""
    scene: int | None = None
    before: int | None = None


def stored_entries(
    session: Session, thread_id: str, *where: ColumnElement[bool], last: int
) -> list[StoredEntry]:
    newest = select(Row).where(Row.thread_id == thread_id, *where).order_by(Row.serial.desc())
    rows = session.scalars(newest.limit(last)).all()[::-1]
    draws = [row.serial for row in rows if row.kind in DRAWS]
    later = select(Row.of, Row.kind).where(Row.thread_id == thread_id, Row.of.in_(draws))
    struck = {of for of, kind in session.execute(later) if kind == "void"} if draws else set()
    return [
        StoredEntry(Receipt.from_message(r.message), r.scene, r.prose, r.link, r.serial in struck)
        for r in rows
    ]


def span(view: ThreadView, first: int, stop: int, *, draws_only: bool = False) -> list[StoredEntry]:
    kinds = [Row.kind.in_(DRAWS)] if draws_only else []
    return stored_entries(
        view.session, view.id, Row.serial.between(first, stop - 1), *kinds, last=60
    )


def chosen(view: ThreadView, serials: Iterable[int]) -> list[StoredEntry]:
    return stored_entries(view.session, view.id, Row.serial.in_(list(serials)[:60]), last=60)


def with_risks(view: ThreadView, serials: set[int]) -> list[StoredEntry]:
    later = select(Row.serial, Row.kind).where(Row.thread_id == view.id, Row.of.in_(serials))
    risks = {serial for serial, kind in view.session.execute(later) if kind == "risk"}
    return chosen(view, serials | risks)


def latest(view: ThreadView, count: int, wanted: Filter | None = None) -> list[StoredEntry]:
    wanted, where = wanted or Filter(), []
    if wanted.seat is not None:
        draws = select(Draw.serial).where(Draw.thread_id == view.id, Draw.seat == wanted.seat)
        where.append(or_(Row.seat == wanted.seat, Row.serial.in_(draws)))
    if wanted.kind == "posts":
        where.append(or_(Row.kind == "post", Row.prose.is_not(None)))
    elif wanted.kind in KINDS:
        where.append(Row.kind.in_(KINDS[wanted.kind]))
    where += [] if wanted.scene is None else [Row.scene == wanted.scene]
    where += [] if wanted.before is None else [Row.serial < wanted.before]
    return stored_entries(view.session, view.id, *where, last=count)


def everything(
    host: Host, thread_id: str, stop: int, *where: ColumnElement[bool]
) -> Iterator[StoredEntry]:
    for within in batches(stop):
        with host.db.reading() as session:
            batch = stored_entries(session, thread_id, within, *where, last=AT_ONCE)
        yield from batch


def scene_titles(view: ThreadView) -> dict[int, str]:
    scenes = stored_entries(view.session, view.id, Row.kind == "scene", last=2000)
    return {1: FIRST_SCENE} | {each.scene: each.entry.facts["title"] for each in scenes}


def thread_of(session: Session, code: str) -> tuple[str, int]:
    code = code.lower().rstrip(".,)")
    found = select(Row.thread_id, Row.serial).where(Row.code == code)
    if not code.isalnum() or (row := session.execute(found).first()) is None:
        raise NotFound("This host has no entry with that code. Check that the link is whole.")
    return row.thread_id, row.serial


@dataclass(frozen=True)
class Surroundings:
    """One entry, and what a reader needs around it to trust it."""

    view: ThreadView
    stored: StoredEntry
    followed: list[StoredEntry]
    neighbours: list[StoredEntry]


def surroundings_of(
    session: Session, thread_id: str, serial: int, visitor: Visitor | None
) -> Surroundings:
    view = ThreadView(session, thread_id, visitor)
    [one] = chosen(view, [serial])
    followed = stored_entries(session, thread_id, Row.of == serial, last=20)
    near: list[int] = []
    if view.is_open_to_visitor:
        for seat in {pool["for"] for pool in one.entry.facts.get("pools", [])}:
            own = select(Draw.serial).where(Draw.thread_id == thread_id, Draw.seat == seat)
            near += session.scalars(
                own.where(Draw.serial < serial).order_by(Draw.serial.desc()).limit(2)
            )
            near += session.scalars(own.where(Draw.serial > serial).order_by(Draw.serial).limit(2))
    return Surroundings(
        view, one, followed, chosen(view, set(near) - {t.entry.serial for t in followed})
    )
