"""Storing, mailing and dismissing the narrator's alerts about the forum. They blame nobody."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, Literal

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pbp.messages import message
from pbp.service import outbox
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.play.sitting import sit
from pbp.store.models import Alert, ForumPost
from pbp.table import NARRATOR

What = Literal[
    "altered", "removed", "repeated", "wrong-author", "superseded", "unposted", "unsigned", "edited"
]
# A look is stored like an alert and shown on the narrator's Round. It is not mailed, or in the API.
LOOK: Final = "look"
Stored = What | Literal["look"]

SENTENCES: dict[str, str] = {
    "altered": message("A row in a post differs from what was signed"),
    "removed": message("A result is no longer in the post that showed it"),
    "repeated": message("An earlier result is shown again, as if it were new"),
    "wrong-author": message("A result is shown by another account than its player's"),
    "superseded": message("A draw is shown, and the one that took it further is not"),
    "unposted": message("Play has gone on, and no post shows this draw"),
    "unsigned": message("A post shows a result that this game did not sign"),
    "edited": message("A command that ran is changed or gone"),
    LOOK: message("A row in a post needs a look"),
}
MOST_SHOWN = 200
# A post with several faults is told of by the first of these that it has.
_WORST_FIRST = ("altered", "unsigned", "edited", "removed", "repeated", "wrong-author")


@dataclass(frozen=True)
class Cause:
    """A reason for an alert, as it stands now."""

    what: Stored
    post: ForumPost
    serial: int | None = None
    before: str | None = None
    after: str | None = None


def reconcile(
    session: Session, scope: Iterable[ColumnElement[bool]], causes: Iterable[Cause], now: int
) -> list[str]:
    """Open and close the alerts in a scope to match these causes. Give the ids of those to mail."""
    stored = session.scalars(select(Alert).where(*scope))
    standing, raised = {_key(each, each.what, each.serial): each for each in stored}, []
    for key, cause in {_key(c.post, c.what, c.serial): c for c in causes}.items():
        post, alert = cause.post, standing.pop(key, None)
        after = None if post.erased else cause.after
        if alert is None:
            place = {"thread_id": post.thread_id, "topic_id": post.topic_id, "post": post.post}
            alert = Alert(**place, what=cause.what, serial=cause.serial, opened=now)
            session.add(alert)
            raised.append(alert)
        elif alert.dismissed and alert.after != after:
            alert.dismissed, alert.opened = False, now
            raised.append(alert)
        alert.author, alert.url = post.author or None, post.url or None
        alert.before, alert.after = cause.before, after
    for mended in standing.values():
        session.delete(mended)
    session.flush()
    return [alert.id for alert in raised if alert.what != LOOK]


def mail(session: Session, thread_id: str, ids: list[str], now: int) -> None:
    """Mail the new alerts, except for a post that the narrator has been told of already."""
    by_post = _by_post(session, thread_id, Alert.what != LOOK) if ids else []
    ids = [same[0].id for same in by_post if all(each.id in ids for each in same)]
    for member, _ in outbox.reachable(session, thread_id, NARRATOR) if ids else []:
        outbox.queue(session, "alerts", now, member_id=member.id, alerts=ids[:MOST_SHOWN])


def open_alerts(session: Session, thread_id: str) -> list[Alert]:
    return _open(session, thread_id, Alert.what != LOOK)


def open_looks(session: Session, thread_id: str) -> list[Alert]:
    return _open(session, thread_id, Alert.what == LOOK)


def _open(session: Session, thread_id: str, which: ColumnElement[bool]) -> list[Alert]:
    return [same[0] for same in _by_post(session, thread_id, which)][:MOST_SHOWN]


def _by_post(session: Session, thread_id: str, which: ColumnElement[bool]) -> list[list[Alert]]:
    """Group the open alerts by their posts, the newest post and its worst fault first."""
    found = select(Alert).where(Alert.thread_id == thread_id, ~Alert.dismissed, which)
    posts: dict[tuple[str, str], list[Alert]] = {}
    for alert in session.scalars(found.order_by(Alert.opened.desc(), Alert.serial, Alert.what)):
        posts.setdefault((alert.topic_id, alert.post or alert.id), []).append(alert)
    return [
        sorted(same, key=lambda a: (*_WORST_FIRST, a.what).index(a.what)) for same in posts.values()
    ]


def dismiss(host: Host, visitor: Visitor, alert_id: str) -> None:
    visitor.require_narrator()
    with sit(host, visitor.thread_id) as sitting:
        session = sitting.session
        alert = session.get(Alert, alert_id) if alert_id.isalnum() else None
        if alert is None or alert.thread_id != visitor.thread_id:
            raise NotFound("That alert is closed already.")
        alike = Alert.what == LOOK if alert.what == LOOK else Alert.what != LOOK
        by_post = _by_post(session, visitor.thread_id, alike)
        for each in next((same for same in by_post if alert in same), []):
            each.dismissed = True


def _key(place: Alert | ForumPost, what: str, serial: int | None) -> tuple[object, ...]:
    # An unposted draw is one matter, whichever later post brings it to light.
    return (what, serial) if what == "unposted" else (what, serial, place.topic_id, place.post)
