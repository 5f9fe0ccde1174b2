"""All that one person owes, over all their threads."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy.orm import Session

from pbp.service import credentials
from pbp.service.credentials import Visitor
from pbp.service.errors import NotFound
from pbp.service.views.mail_language import language_for
from pbp.service.views.thread_view import Item, ThreadView
from pbp.store.models import Member
from pbp.table import Refusal

log = logging.getLogger("pbp.inbox")


def views_of(session: Session, visitors: Iterable[Visitor]) -> list[ThreadView]:
    views = []
    for visitor in dict.fromkeys(visitors):
        try:
            view = ThreadView(session, visitor.thread_id, visitor)
            view.items_of(view.seats)
        except NotFound:
            continue
        except (Refusal, ValueError, LookupError):
            # The person's other games go on, in their inbox and their reminders.
            log.exception("Game %s cannot be read. Run pbp rebuild.", visitor.thread_id)
        else:
            views.append(view)
    return views


def owed_in(views: Iterable[ThreadView]) -> list[tuple[ThreadView, Item]]:
    """List what the visitor owes in these games, the most urgent first."""
    playing = [view for view in views if view.table.status == "playing"]
    owed = [(view, item) for view in playing for item in view.items_of(view.seats)]
    return sorted(owed, key=lambda pair: pair[1].urgency)


@dataclass(frozen=True)
class Feed:
    owed: list[tuple[ThreadView, Item]]
    # The language of its owner's mail, since a feed reader or a calendar sends no choice.
    language: str | None


def feed(session: Session, token: str, now: int) -> Feed:
    found = credentials.find(session, token, "feed", now)
    if found is None:
        raise NotFound("This feed has been replaced. Make a new one from your inbox.")
    if found.person_id:
        visitors = credentials.visitors_of(session, found.person_id)
    else:
        visitor = credentials.visitor_of(session, session.get_one(Member, found.member_id))
        visitors = [visitor] if visitor else []
    language = language_for(session, found.member_id, found.person_id)
    return Feed(owed_in(views_of(session, visitors)), language)
