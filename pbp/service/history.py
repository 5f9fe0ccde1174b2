"""Reading a thread's entries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from pbp.receipts.entry import Entry
from pbp.receipts.signing import PREFIX, Receipt
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.views import ThreadView
from pbp.store import models
from pbp.store.models import Draw
from pbp.table import Luck
from pbp.table.actions.thread import FIRST_SCENE

Row = models.Entry
DRAWS = ("draw", "risk", "roll", "shown")
KINDS = {
    "draws": DRAWS,
    "calls": ("call", "amend"),
    "spends": ("spend",),
    "turns": ("turn", "pass"),
}
_AT_ONCE = 500


@dataclass(frozen=True)
class Told:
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
    def bare(self) -> "Told":
        """For an outsider to a private thread."""
        return Told(self.receipt, self.scene, struck=self.struck)


@dataclass(frozen=True)
class Filter:
    seat: int | None = None
    kind: str = ""
    scene: int | None = None
    before: int | None = None


@dataclass
class Fortune:
    """A seat's results in one unit. Each step is the running lead over the average."""

    got: Fraction = Fraction()
    mean: Fraction = Fraction()
    variance: float = 0
    steps: list[tuple[float, float]] = field(default_factory=list)

    def add(self, luck: Luck) -> None:
        self.got += luck.got
        # Exact sums of many unlike fractions grow without bound.
        self.mean = (self.mean + luck.mean).limit_denominator(10**12)
        self.variance += float(luck.variance)
        self.steps.append((float(self.got - self.mean), self.variance**0.5))


def told(session: Session, thread_id: str, *where: ColumnElement[bool], last: int) -> list[Told]:
    newest = select(Row).where(Row.thread_id == thread_id, *where).order_by(Row.serial.desc())
    rows = session.scalars(newest.limit(last)).all()[::-1]
    draws = [row.serial for row in rows if row.kind in DRAWS]
    later = select(Row.of, Row.kind).where(Row.thread_id == thread_id, Row.of.in_(draws))
    struck = {of for of, kind in session.execute(later) if kind == "void"} if draws else set()
    return [
        Told(Receipt.from_message(r.message), r.scene, r.prose, r.link, r.serial in struck)
        for r in rows
    ]


def span(view: ThreadView, first: int, stop: int, *, draws_only: bool = False) -> list[Told]:
    kinds = [Row.kind.in_(DRAWS)] if draws_only else []
    return told(view.session, view.id, Row.serial.between(first, stop - 1), *kinds, last=60)


def chosen(view: ThreadView, serials: Iterable[int]) -> list[Told]:
    return told(view.session, view.id, Row.serial.in_(list(serials)[:60]), last=60)


def with_risks(view: ThreadView, serials: set[int]) -> list[Told]:
    later = select(Row.serial, Row.kind).where(Row.thread_id == view.id, Row.of.in_(serials))
    risks = {serial for serial, kind in view.session.execute(later) if kind == "risk"}
    return chosen(view, serials | risks)


def latest(view: ThreadView, count: int, wanted: Filter | None = None) -> list[Told]:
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
    return told(view.session, view.id, *where, last=count)


def _batches(stop: int) -> Iterator[ColumnElement[bool]]:
    """Short reads, so that neither memory nor a transaction grows with the ledger."""
    for first in range(0, stop, _AT_ONCE):
        yield Row.serial.between(first, min(stop, first + _AT_ONCE) - 1)


def everything(
    host: Host, thread_id: str, stop: int, *where: ColumnElement[bool]
) -> Iterator[Told]:
    for within in _batches(stop):
        with host.db.reading() as session:
            batch = told(session, thread_id, within, *where, last=_AT_ONCE)
        yield from batch


def ledger_lines(host: Host, thread_id: str, stop: int) -> Iterator[str]:
    for within in _batches(stop):
        messages = select(Row.message).where(Row.thread_id == thread_id, within)
        with host.db.reading() as session:
            batch = session.scalars(messages.order_by(Row.serial)).all()
        yield from (f"{PREFIX}{message.hex()}\n" for message in batch)


def scene_titles(view: ThreadView) -> dict[int, str]:
    scenes = told(view.session, view.id, Row.kind == "scene", last=2000)
    return {1: FIRST_SCENE} | {each.scene: each.entry.facts["title"] for each in scenes}


def thread_of(session: Session, code: str) -> tuple[str, int]:
    code = code.lower().rstrip(".,)")
    found = select(Row.thread_id, Row.serial).where(Row.code == code)
    if not code.isalnum() or (row := session.execute(found).first()) is None:
        raise NotFound("This host has no entry with that code. Check that the link is whole.")
    return row.thread_id, row.serial


@dataclass(frozen=True)
class Setting:
    """One entry, and what a reader needs around it to trust it."""

    view: ThreadView
    told: Told
    followed: list[Told]
    neighbours: list[Told]


def setting_of(session: Session, thread_id: str, serial: int, visitor: Visitor | None) -> Setting:
    view = ThreadView(session, thread_id, visitor)
    [one] = chosen(view, [serial])
    followed = told(session, thread_id, Row.of == serial, last=20)
    near: list[int] = []
    if view.is_open_to_visitor:
        for seat in {pool["for"] for pool in one.entry.facts.get("pools", [])}:
            own = select(Draw.serial).where(Draw.thread_id == thread_id, Draw.seat == seat)
            near += session.scalars(
                own.where(Draw.serial < serial).order_by(Draw.serial.desc()).limit(2)
            )
            near += session.scalars(own.where(Draw.serial > serial).order_by(Draw.serial).limit(2))
    return Setting(
        view, one, followed, chosen(view, set(near) - {t.entry.serial for t in followed})
    )


def fortunes(host: Host, view: ThreadView) -> dict[tuple[int, str], Fortune]:
    found: dict[tuple[int, str], Fortune] = {}
    for each in everything(host, view.id, view.table.next_serial, Row.kind.in_(DRAWS)):
        for pool in each.entry.facts["pools"]:
            for luck in filter(None, (system.luck(pool) for system in view.rules.systems)):
                found.setdefault((pool["for"], luck.unit), Fortune()).add(luck)
    return dict(sorted(found.items()))
