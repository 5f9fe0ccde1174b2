"""The pages that lead into a game: starting one, taking an invite, opening a private link."""

from flask import Blueprint, Response, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response as AnyResponse

from pbp.messages import message
from pbp.service import credentials, recipes
from pbp.service.errors import NotFound, Unauthorised
from pbp.service.host import current_key
from pbp.service.members import erasing, threads
from pbp.service.members.where_played import VENUES
from pbp.service.views import inbox
from pbp.store.disk_space import require_room
from pbp.systems import SYSTEMS
from pbp.table import Refusal
from pbp.web import browser_session
from pbp.web.browser_session import host
from pbp.web.errors import submit
from pbp.web.forms.forum_forms import add_typed_topic

routes = Blueprint("front", __name__)


@routes.route("/", methods=["GET", "POST"])
def home() -> ResponseReturnValue:
    def start() -> AnyResponse:
        given = {
            n: request.form.getlist(n)[-1]
            for n in threads.NewThread.model_fields
            if n in request.form
        }
        if "/" in given.get("system", ""):
            given["system"], given["game"] = given["system"].split("/", 1)
        token = browser_session.token_for_this_form()
        thread_id, _ = threads.start(host(), given, browser_session.client(), token)
        browser_session.keep_link(thread_id, token)
        if url := request.form.get("url", "").strip():
            _watch(token, url)
        return redirect(url_for("thread.table", thread_id=thread_id), 303)

    def show() -> str:
        visitors = browser_session.everywhere()
        with host().db.reading() as session:
            views = inbox.views_of(session, visitors)
            return render_template(
                "home.html",
                systems=SYSTEMS.values(),
                games=recipes.names_of(host().settings),
                venues=VENUES,
                views=views,
            )

    return submit(start, show)


def _watch(token: str, url: str) -> None:
    """Add a new game's forum topic. If that is refused, say so, and let the game stand."""
    try:
        add_typed_topic(credentials.identify(host(), token))
    except Refusal as refusal:
        told = message(
            "The game is started, but {url} is not watched. {cause}",
            url=url[:300],
            cause=refusal.message,
        )
        flash(host().language.word(told))


@routes.get("/k/<token>")
def private_link(token: str) -> ResponseReturnValue:
    try:
        visitor = credentials.identify(host(), token)
    except Unauthorised:
        # It opens no seat, but the inbox will offer to erase what was posted with it.
        for former in erasing.formers(host(), [token], None):
            browser_session.keep_link(former.visitor.thread_id, token)
        raise
    # A mail's link runs out, so it must not push out a lasting one for the same seats.
    known = (kept for kept, other in browser_session.links(visitor.thread_id) if other == visitor)
    browser_session.keep_link(
        visitor.thread_id, next(known, token) if "m" in request.args else token
    )
    if reply := request.args.get("mend"):
        return redirect(url_for("thread.mend", thread_id=visitor.thread_id, reply=reply), 303)
    return redirect(url_for("thread.now", thread_id=visitor.thread_id), 303)


@routes.route("/i/<invite>", methods=["GET", "POST"])
def join(invite: str) -> ResponseReturnValue:
    token = browser_session.token_for("invite", invite.lower())

    def welcome(thread_id: str) -> AnyResponse:
        return redirect(url_for("thread.you", thread_id=thread_id, welcome=1), 303)

    try:
        invitation = threads.invitation(host(), invite)
    except NotFound:
        if (seated := browser_session.adopt(token)) is None:
            raise
        return welcome(seated.thread_id)
    visitor = browser_session.visitor(invitation.thread_id)

    def accept() -> AnyResponse:
        onto = visitor if request.form.get("onto") else None
        thread_id, _ = threads.accept(host(), invite, onto, token)
        browser_session.keep_link(thread_id, token)
        return welcome(thread_id)

    return submit(
        accept, lambda: render_template("join.html", invitation=invitation, visitor=visitor)
    )


@routes.get("/words.js")
def words() -> Response:
    """Serve the scripts' translated messages. The URL has the language, so it can be cached."""
    kept = {"Cache-Control": "private, max-age=3600"}
    return Response(render_template("words.js"), mimetype="text/javascript", headers=kept)


@routes.get("/health")
def health() -> Response:
    with host().db.reading() as session:
        host().keyring.private(current_key(session))
    if file := host().db.file:
        require_room(file.parent)
    return jsonify(status="ok")
