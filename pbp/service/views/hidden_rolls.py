"""The narrator's hidden rolls that are still to be shown."""

from dataclasses import dataclass

from sqlalchemy import exists, select

from pbp.service.views.thread_view import ThreadView
from pbp.store.models import EntryRow, HiddenRoll

AT_ONCE = 10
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


def unshown(view: ThreadView, before: int | None) -> HiddenRolls:
    ours = select(HiddenRoll.serial).where(HiddenRoll.thread_id == view.id, UNSHOWN)
    ours = ours if before is None else ours.where(HiddenRoll.serial < before)
    serials = view.session.scalars(ours.order_by(HiddenRoll.serial.desc()).limit(AT_ONCE + 1)).all()
    results = sorted(view.hidden_results(serials[:AT_ONCE]).items(), reverse=True)
    return HiddenRolls(dict(results), serials[AT_ONCE - 1] if len(serials) > AT_ONCE else None)
