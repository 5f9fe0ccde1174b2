"""A person across threads: the inbox, confirming an address, signing in, unsubscribing."""

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from pbp.service.members import people
from pbp.service.reading import inbox
from pbp.web import visiting
from pbp.web.errors import submit
from pbp.web.forms.settings_forms import feed_links
from pbp.web.visiting import host

routes = Blueprint("account", __name__)


@routes.route("/inbox", methods=["GET", "POST"])
def owed() -> ResponseReturnValue:
    person, _ = visiting.signed_in()

    def handle() -> Response:
        if request.form.get("do") == "sign-out":
            session.clear()
        elif request.form.get("do") == "feed" and person:
            feed_links(inbox.new_feed(host(), person_id=person.id))
        else:
            people.ask_to_sign_in(host(), request.form.get("email", ""), visiting.client())
            flash("If that address is confirmed in a game here, a link is on its way.")
        return redirect(url_for(".owed"), 303)

    def show() -> str:
        visitors = visiting.everywhere()
        with host().db.reading() as reading:
            views = inbox.views_of(reading, visitors)
            return render_template(
                "inbox.html", views=views, owed=inbox.owed_in(views), person=person
            )

    return submit(handle, show)


@routes.route("/confirm/<token>", methods=["GET", "POST"])
def confirm(token: str) -> ResponseReturnValue:
    with host().db.reading() as reading:
        _, email = people.confirmation(reading, token, host().now)

    def handle() -> Response:
        thread_id, signed_in = people.confirm(host(), token)
        visiting.sign_in(signed_in)
        flash("Confirmed. You will get a mail when it is your move.")
        return redirect(url_for("thread.now", thread_id=thread_id), 303)

    words = f"Send the reminders of this game to {email}?"
    return submit(handle, lambda: _ask("Confirm your address", words, "Confirm"))


@routes.route("/sign-in/<token>", methods=["GET", "POST"])
def sign_in(token: str) -> ResponseReturnValue:
    def handle() -> Response:
        visiting.sign_in(people.sign_in(host(), token))
        return redirect(url_for(".owed"), 303)

    return submit(
        handle, lambda: _ask("Sign in", "Open all your games in this browser?", "Sign in")
    )


@routes.route("/unsubscribe/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> ResponseReturnValue:
    """A mail program posts here with no cookie (RFC 8058), so the token alone must do."""
    if request.method == "GET":
        return _ask(
            "Stop all mail", "Stop every reminder and post from this host?", "Stop all mail"
        )
    people.unsubscribe(host(), token)
    words = "No more reminders will come. To have them back, give your address again in a game."
    return _ask("Mail is stopped", words, "")


def _ask(title: str, words: str, button: str) -> str:
    return render_template("ask.html", title=title, words=words, button=button)
