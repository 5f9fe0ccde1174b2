"""Refusals and faults, as a page for people or as an RFC 9457 problem for programs."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from flask import Flask, Response, jsonify, make_response, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.wrappers import Response as AnyResponse

from pbp.markup.decoding import TooMuch
from pbp.messages import message, message_of
from pbp.receipts.signing import Damaged
from pbp.service.errors import NotFound, TooOften, Unauthorised
from pbp.settings import SetupError
from pbp.store.database import Unavailable
from pbp.table import Forbidden, Malformed, Refusal
from pbp.web.browser_session import host
from pbp.web.forms.state import forms, typed_text

log = logging.getLogger("pbp.web")

EXPECTED = (Refusal, TooMuch, Damaged, Unavailable)
_STATUS: dict[type[Exception], int] = {
    Unauthorised: 401,
    Forbidden: 403,
    NotFound: 404,
    TooMuch: 413,
    Malformed: 422,
    Damaged: 422,
    TooOften: 429,
    Refusal: 409,
}


def explain(error: Exception) -> tuple[int, str]:
    match error:
        case Refusal() | TooMuch() | Damaged():
            status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
            return status, message_of(error)
        case Unavailable() | SetupError():
            log.error("A request failed: %s", error)
            return 503, message(
                "The host's storage is full, busy or out of reach. Try again in a minute."
            )
        case CSRFError():
            return 400, message(
                "This form is from another visit, or cookies are off. Open the page again."
            )
        case RequestEntityTooLarge():
            return 413, message(
                "That is too large: a paste to check can be 10 MB, and anything else 1 MB."
            )
        case HTTPException(code=404):
            return 404, message("There is no such page here. Check that the link is whole.")
        case HTTPException():
            return error.code or 500, error.description or ""
    # The rule is logged rather than the path, which may hold a private link.
    log.error("A fault in %s %s", request.method, request.url_rule, exc_info=error)
    return 500, message("Something went wrong on the host. Look at the game before you try again.")


def submit(
    handle: Callable[[], AnyResponse | None], show: Callable[[], str]
) -> ResponseReturnValue:
    """Handle a posted form. If it is refused, show its page again, with the reason."""
    status = 200
    if request.method == "POST":
        try:
            if response := handle():
                return response
        except EXPECTED as error:
            status, forms().refusal = explain(error)
    return show(), status


def register(app: Flask) -> None:
    app.register_error_handler(Exception, _answer)


def _answer(error: Exception) -> Response:
    status, sentence = explain(error)
    title = HTTPStatus(status).phrase
    if request.path.startswith("/api/"):
        detail = host().language.word(sentence)
        response = jsonify(type="about:blank", title=title, status=status, detail=detail)
        response.mimetype = "application/problem+json"
    else:
        typed = [] if status == 413 else typed_text()
        page = render_template("error.html", status=status, sentence=sentence, typed=typed)
        response = make_response(page)
    response.status_code = status
    if isinstance(error, HTTPException):
        response.headers.extend((n, v) for n, v in error.get_headers() if n == "Allow")
    if status in (429, 503):
        response.headers["Retry-After"] = str(getattr(error, "seconds", 30))
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
