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
from pbp.store.models import Alert, ForumPost, Order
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
    "unposted": message("A later draw is shown, and this one has not been seen"),
    "unsigned": message("A post shows a result that this game did not sign"),
    "edited": message("A post was edited after it was answered"),
    LOOK: message("A row in a post needs a look"),
}
MOST_SHOWN = 200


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
    standing = {_key(alert): alert for alert in session.scalars(select(Alert).where(*scope))}
    raised = []
    for cause in {(c.post.topic_id, c.post.post, c.what, c.serial): c for c in causes}.values():
        post = cause.post
        alert = standing.pop((post.topic_id, post.post, cause.what, cause.serial), None)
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
    for member, _ in outbox.reachable(session, thread_id, NARRATOR) if ids else []:
        outbox.queue(session, "alerts", now, member_id=member.id, alerts=ids[:MOST_SHOWN])


def open_alerts(session: Session, thread_id: str) -> list[Alert]:
    return _open(session, thread_id, Alert.what != LOOK)


def open_looks(session: Session, thread_id: str) -> list[Alert]:
    return _open(session, thread_id, Alert.what == LOOK)


def _open(session: Session, thread_id: str, which: ColumnElement[bool]) -> list[Alert]:
    found = select(Alert).where(Alert.thread_id == thread_id, ~Alert.dismissed, which)
    newest = found.order_by(Alert.opened.desc(), Alert.serial, Alert.what)
    return list(session.scalars(newest.limit(MOST_SHOWN)))


def dismiss(host: Host, visitor: Visitor, alert_id: str) -> None:
    visitor.require_narrator()
    with sit(host, visitor.thread_id) as sitting:
        session = sitting.session
        alert = session.get(Alert, alert_id) if alert_id.isalnum() else None
        if alert is None or alert.thread_id != visitor.thread_id:
            raise NotFound("That alert is closed already.")
        alert.dismissed = True
        if alert.what == "edited":
            # A further edit is held against the words that the narrator has now accepted.
            post = session.get_one(ForumPost, (alert.topic_id, alert.post))
            post.answered = None if post.gone else post.prose
            if order := session.get(Order, (alert.topic_id, alert.post)):
                order.text = "" if post.gone else order.latest
            session.delete(alert)


def _key(alert: Alert) -> tuple[str, str, str, int | None]:
    return alert.topic_id, alert.post, alert.what, alert.serial
