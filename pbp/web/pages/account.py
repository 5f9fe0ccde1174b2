"""The pages outside any game: the inbox, confirming an address, signing in, unsubscribing."""

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from pbp.language import CODES
from pbp.messages import message, one_of
from pbp.service.errors import NotFound
from pbp.service.members import (
    confirming_email,
    erasing,
    mail_preferences,
    private_links,
    signing_in,
)
from pbp.service.timing import DAY
from pbp.service.views import inbox
from pbp.table import Malformed
from pbp.web import browser_session
from pbp.web.browser_session import host
from pbp.web.errors import submit
from pbp.web.forms.settings_forms import feed_links, welcome_address

routes = Blueprint("account", __name__)


@routes.route("/inbox", methods=["GET", "POST"])
def owed() -> ResponseReturnValue:
    person, _ = browser_session.signed_in()

    def handle() -> Response:
        if request.form.get("do") == "sign-out":
            session.clear()
        elif request.form.get("do") == "erase":
            _erase_former(request.form.get("member", ""))
        elif request.form.get("do") == "feed" and person:
            feed_links(private_links.new_feed_of_all(host(), person.id))
        else:
            signing_in.ask_to_sign_in(
                host(), request.form.get("email", ""), browser_session.client()
            )
            sent = message("If that address is confirmed in a game here, a link is on its way.")
            flash(host().language.word(sent))
        return redirect(url_for(".owed"), 303)

    def show() -> str:
        visitors, formers = browser_session.everywhere(), browser_session.formers()
        with host().db.reading() as reading:
            views = inbox.views_of(reading, visitors)
            return render_template(
                "inbox.html", views=views, owed=inbox.owed_in(views), person=person, formers=formers
            )

    return submit(handle, show)


def _erase_former(member_id: str) -> None:
    if "_sure" not in request.form:
        raise Malformed("Tick the box if you are sure. This cannot be undone.")
    former = next((f for f in browser_session.formers() if f.visitor.member_id == member_id), None)
    if former is None:
        raise NotFound("This browser has no old seat in that game. It may be erased already.")
    erasing.erase(host(), former.visitor)
    erased = message("Your address and your posts are erased from {title}.", title=former.title)
    flash(host().language.word(erased))


@routes.route("/confirm/<token>", methods=["GET", "POST"])
def confirm(token: str) -> ResponseReturnValue:
    at_hand = browser_session.everywhere()
    awaited = confirming_email.awaited_by_link(host(), token, at_hand)

    def handle() -> Response:
        welcome_address(confirming_email.by_link(host(), token, at_hand))
        return redirect(url_for("thread.now", thread_id=awaited.thread_id), 303)

    words = message("Send the reminders of this game to {email}?", email=awaited.email)
    return submit(handle, lambda: _ask(message("Confirm your address"), words, message("Confirm")))


@routes.route("/language", methods=["GET", "POST"])
def language() -> ResponseReturnValue:
    def handle() -> Response:
        if (code := request.form.get("language", "")) not in CODES:
            raise Malformed("Choose {names}.", names=one_of(CODES))
        mail_preferences.set_language(host(), browser_session.everywhere(), code)
        response, path = redirect(url_for(".owed"), 303), request.script_root or "/"
        response.set_cookie(
            browser_session.language_cookie(), code, 400 * DAY, path=path, samesite="Lax"
        )
        return response

    return submit(handle, lambda: render_template("language.html"))


@routes.route("/sign-in/<token>", methods=["GET", "POST"])
def sign_in(token: str) -> ResponseReturnValue:
    def handle() -> Response:
        browser_session.sign_in(
            signing_in.sign_in(host(), token, browser_session.token_for("sign-in", token))
        )
        return redirect(url_for(".owed"), 303)

    return submit(
        handle,
        lambda: _ask(
            message("Sign in"), message("Open all your games in this browser?"), message("Sign in")
        ),
    )


@routes.route("/unsubscribe/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> ResponseReturnValue:
    """Stop all mail to a person.

    The token is enough, as mail programs send no cookie (RFC 8058).
    """
    if request.method == "GET":
        return _ask(
            message("Stop all mail"),
            message("Stop every reminder and post from this host?"),
            message("Stop all mail"),
        )
    mail_preferences.unsubscribe(host(), token)
    words = message(
        "No more reminders will come. To have them back, give your address again in a game."
    )
    return _ask(message("Mail is stopped"), words, "")


def _ask(title: str, words: str, button: str) -> str:
    return render_template("ask.html", title=title, words=words, button=button)
