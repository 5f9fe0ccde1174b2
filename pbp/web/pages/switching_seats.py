"""Opening a game as one of the several seats that a browser may hold in it."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from pbp.service.views.thread_view import ThreadView
from pbp.web import browser_session

routes = Blueprint("switching", __name__)


@routes.get("/t/<thread_id>/as/<int:seat>")
def open_as(thread_id: str, seat: int) -> ResponseReturnValue:
    """Put the seat's private link in use, as opening that link would. This grants nothing new."""
    held = (token for token, visitor in browser_session.links(thread_id) if seat in visitor.seats)
    if token := next(held, None):
        browser_session.keep_link(thread_id, token)
    else:
        for each in browser_session.signed_in()[1]:
            if each.thread_id == thread_id and seat in each.seats:
                browser_session.choose(each.member_id)
    visitor = browser_session.visitor(thread_id)
    with browser_session.host().db.reading() as session:
        own = ThreadView(session, thread_id, visitor).readable().seats
    side = seat if len(own) > 1 else None
    return redirect(url_for("thread.now", thread_id=thread_id, seat=side), 303)
