"""Private feeds of what is owed: Atom for a reader, iCalendar for due times."""

from datetime import UTC, datetime
from hashlib import sha256

from flask import Blueprint, Response, render_template

from pbp.service.views import inbox
from pbp.web.browser_session import answer_in, host, own_host

routes = Blueprint("feeds", __name__, url_prefix="/feed")


def _rows(token: str) -> list[dict[str, str | datetime | None]]:
    with own_host().db.reading() as session:
        feed = inbox.feed(session, token, own_host().now)
        answer_in(feed.language)
        return [
            {
                "id": sha256(f"{view.id} {item.owed.key}".encode()).hexdigest()[:32],
                "title": f"{view.table.title}: {host().language.word(view.sentence(item))}",
                "url": f"{host().settings.base}/t/{view.id}/as/{item.owed.seat}",
                "since": datetime.fromtimestamp(item.since, UTC),
                "due": datetime.fromtimestamp(item.due, UTC) if item.due else None,
            }
            for view, item in feed.owed
        ]


@routes.get("/<token>.atom")
def atom(token: str) -> Response:
    rows, now = _rows(token), datetime.fromtimestamp(host().now, UTC)
    name = sha256(f"feed {token}".encode()).hexdigest()
    feed = render_template("feed.xml", rows=rows, now=now, name=name[:32])
    return Response(feed, mimetype="application/atom+xml")


@routes.get("/<token>.ics")
def calendar(token: str) -> Response:
    from icalendar import Calendar, Event, Timezone  # Large, and few hosts ever need it.

    feed = Calendar(prodid="-//pbp//due times//EN", version="2.0")
    # A calendar must have some component, even when nothing is due.
    feed.add_component(Timezone.from_tzid("UTC"))
    for row in _rows(token):
        if row["due"]:
            event = Event()
            for name, field in _EVENT.items():
                event.add(name, row[field])
            feed.add_component(event)
    return Response(feed.to_ical(), mimetype="text/calendar")


_EVENT = {"uid": "id", "summary": "title", "url": "url", "dtstamp": "since", "dtstart": "due"}
