"""Sending each game's chat messages in order, with no webhook waiting for another."""

import logging
import math
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from threading import Event, Thread
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from pbp.chat import webhook
from pbp.chat.announcing import announcements
from pbp.service.errors import NotFound
from pbp.service.host import Host
from pbp.service.members.webhooks import webhook_allowed
from pbp.service.timing import back_off
from pbp.service.views.thread_view import ThreadView
from pbp.store import models
from pbp.store.database import Unavailable, changed, upsert
from pbp.store.models import Outgoing, Rest

log = logging.getLogger("pbp.chat")

# If its caller dies, a webhook is free again after this long.
CLAIM = 6 * webhook.SECONDS
# A webhook that fails so often in a row, which takes three days, is turned off.
MOST_ATTEMPTS = 20

_THREAD = Outgoing.data["thread"].as_string()
_WAITING = (
    select(_THREAD.label("thread_id"), models.Thread.webhook)
    .select_from(Outgoing)
    .outerjoin(models.Thread, models.Thread.id == _THREAD)
    .where(Outgoing.kind == "webhook")
    .distinct()
)


@dataclass(frozen=True)
class WebhookCall:
    row: Outgoing
    url: str
    # The messages of the row that have yet to be taken. None if they could not be written.
    bodies: list[bytes] | None


class Channels:
    """Sends the waiting chat messages, with a Python thread for each game."""

    def __init__(self, host: Host, stopping: Event | None = None) -> None:
        self._host, self._stopping = host, stopping or Event()
        self._running: dict[str, Thread] = {}
        self._sent: list[str] = []

    def start_due(self) -> None:
        self._running = {game: run for game, run in self._running.items() if run.is_alive()}
        if not self._running:
            self._sent.clear()
        with self._host.db.reading() as session:
            waiting = session.execute(_WAITING).all()
            due = [game for game, url in waiting if not _rests(session, url or "", self._host.now)]
        for thread_id in set(due) - self._running.keys():
            run = Thread(target=self._empty, args=(thread_id,), daemon=True)
            run.start()
            self._running[thread_id] = run

    @property
    def threads(self) -> list[Thread]:
        return list(self._running.values())

    def finish(self) -> int:
        """Wait for the calls that have begun, and say how many messages went."""
        for run in self.threads:
            run.join()
        return len(self._sent)

    def _empty(self, thread_id: str) -> None:
        host = self._host
        try:
            while not self._stopping.is_set() and (call := _claim(host, thread_id)):
                answer = webhook.ChatResponse(0)
                if call.bodies:
                    answer = webhook.call(call.url, call.bodies[0], host.settings.base, host.now)
                with host.db.writing() as session:
                    _settle(session, thread_id, call, answer, host.clock())
                if answer.is_taken:
                    self._sent.append(thread_id)
        except Unavailable as trouble:
            log.warning("The chat of game %s will be tried again: %s", thread_id, trouble)


def _claim(host: Host, thread_id: str) -> WebhookCall | None:
    """Claim a game's oldest chat message for sending, so that no other process sends it."""
    with host.db.writing() as session:
        url = ""
        with suppress(NotFound):
            view = ThreadView(session, thread_id, None)
            url = view.thread.webhook
        if not webhook_allowed(host.settings, url):
            session.execute(delete(Outgoing).where(*_of(thread_id)))
            return None
        new = upsert(session, Rest).values(key=_key(url), since=0, until=0)
        session.execute(new.on_conflict_do_update(index_elements=["key"], set_={"key": _key(url)}))
        if _rests(session, url, host.now):
            return None
        oldest = select(Outgoing).order_by(Outgoing.data["first"].as_integer()).limit(1)
        while row := session.scalar(oldest.where(*_of(thread_id))):
            if (bodies := _unsent(host, view, row)) != []:
                _rest(session, url, host.now, CLAIM)
                return WebhookCall(row, url, bodies)
            session.delete(row)
        return None


def _unsent(host: Host, view: ThreadView, row: Outgoing) -> list[bytes] | None:
    first, stop, taken = row.data["first"], row.data["stop"], row.data.get("taken", 0)
    try:
        with view.session.begin_nested():
            language = host.language_of(view.table.language)
            return announcements(view, first, stop, host.settings.base, language)[taken:]
    except Exception:
        log.exception("A chat message of game %s could not be written.", view.id)
        return None


def _settle(
    session: Session, thread_id: str, call: WebhookCall, answer: webhook.ChatResponse, now: float
) -> None:
    row, rest = call.row, answer.rest
    this_row = update(Outgoing).where(Outgoing.id == row.id)
    failed = answer.may_pass and answer.status != 429
    is_off = answer.is_final or (failed and row.attempts + 1 >= MOST_ATTEMPTS)
    if answer.status != 429:
        _show(session, thread_id, call.url, answer, is_off=is_off)
    if failed:
        session.execute(this_row.values(attempts=row.attempts + 1))
        rest = max(rest, back_off(row.attempts + 1))
    elif answer.is_taken and len(call.bodies or ()) > 1:
        taken = {"taken": row.data.get("taken", 0) + 1}
        session.execute(this_row.values(data=row.data | taken, attempts=0))
    elif not answer.may_pass:
        session.execute(delete(Outgoing).where(Outgoing.id == row.id))
    _rest(session, call.url, now, rest)
    if answer.everywhere:
        _rest(session, urlsplit(call.url).netloc, now, rest)


def _show(
    session: Session, thread_id: str, url: str, answer: webhook.ChatResponse, *, is_off: bool
) -> None:
    """Record the chat's answer for the narrator. The URL is a secret, and is never logged."""
    fault = "" if answer.is_taken else str(answer.status or "nothing")
    if fault:
        log.warning("The webhook of game %s answered %s.", thread_id, fault)
    game = models.Thread
    users = update(game).where(game.id == thread_id, game.webhook == url)
    session.execute(users.where(game.webhook_fault != fault).values(webhook_fault=fault))
    if is_off and changed(session, users.values(webhook="")):
        session.execute(delete(Outgoing).where(*_of(thread_id)))


def _of(thread_id: str) -> tuple[ColumnElement[bool], ...]:
    return Outgoing.kind == "webhook", thread_id == _THREAD


def _key(place: str) -> bytes:
    return sha256(place.partition("?")[0].encode()).digest()


def _rests(session: Session, url: str, now: int) -> bool:
    keys = _key(url), _key(urlsplit(url).netloc)
    return bool(session.scalar(select(Rest.key).where(Rest.key.in_(keys), Rest.until > now)))


def _rest(session: Session, place: str, now: float, seconds: float) -> None:
    span = {"since": int(now), "until": math.ceil(now + seconds) if seconds else 0}
    row = upsert(session, Rest).values(key=_key(place), **span)
    session.execute(row.on_conflict_do_update(index_elements=["key"], set_=span))
