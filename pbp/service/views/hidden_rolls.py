"""The secret rolls that a visitor may read, and that are still to be shown."""

from dataclasses import dataclass

from sqlalchemy import exists, select

from pbp.service.views.thread_view import ThreadView
from pbp.store.models import EntryRow, HiddenRoll
from pbp.table import NARRATOR

AT_ONCE = 10
# For so many entries after it, a secret roll is news.
_NEWS_FOR = 10
UNSHOWN = ~exists().where(
    EntryRow.thread_id == HiddenRoll.thread_id,
    EntryRow.of == HiddenRoll.serial,
    EntryRow.kind == "shown",
)


@dataclass(frozen=True)
class HiddenRolls:
    # The line of each, by its serial, the newest first.
    results: dict[int, str]
    # The serial before which there are more, if there are.
    older: int | None
    # Which of the visitor's seats can show each.
    shown_by: dict[int, int]
    # Whether the newest is recent, or these older ones were asked for.
    is_news: bool


def unshown(view: ThreadView, before: int | None, most: int = AT_ONCE) -> HiddenRolls:
    ours = select(HiddenRoll).where(view.readable_secrets, UNSHOWN)
    ours = ours if before is None else ours.where(HiddenRoll.serial < before)
    found = view.session.scalars(ours.order_by(HiddenRoll.serial.desc()).limit(most + 1)).all()
    rolls = found[:most]
    return HiddenRolls(
        results={each.serial: each.roll["result"] for each in rolls},
        older=rolls[-1].serial if found[most:] else None,
        shown_by={e.serial: NARRATOR if view.is_narrator else e.seat or 0 for e in rolls},
        is_news=before is not None or any(view.seen - e.serial < _NEWS_FOR for e in rolls),
    )
