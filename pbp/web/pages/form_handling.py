"""Handling a form that was sent to one of a thread's pages."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from urllib.parse import urlencode

from flask import flash, redirect, request, session
from werkzeug.datastructures import MultiDict
from werkzeug.wrappers import Response

from pbp.messages import message
from pbp.service import rate_limits
from pbp.service.credentials import Visitor
from pbp.service.errors import Unauthorised
from pbp.service.members import notes
from pbp.service.play import commands, mended_posts, moves, rounds
from pbp.service.play.moves import MoveResult, Overtaken
from pbp.service.play.request_envelope import ENVELOPE, Envelope
from pbp.table import Malformed
from pbp.table.rules import Rules
from pbp.web.browser_session import host
from pbp.web.forms import joined_forms, stale_pages
from pbp.web.forms.fields import request_from
from pbp.web.forms.forum_forms import FORUM_FORMS
from pbp.web.forms.round_form import steps_from
from pbp.web.forms.settings_forms import SETTINGS_FORMS
from pbp.web.forms.state import Forms
from pbp.web.pages.narrator_round import Round
from pbp.web.pages.post_to_paste import ADDITIONS
from pbp.web.pages.template_context import number

# What a page's address keeps after one of its forms is taken.
_KEPT = ("seat", "welcome", "scene", "tool", "reply")
_BESIDE_A_RESULT = ("markup", "send-block")
_TRIES = 3


@dataclass(frozen=True)
class Redrawn:
    """The page to which a form was sent, as it would be drawn now."""

    forms: Forms
    rules: Rules
    seen: int
    round: Round | None


def take(visitor: Visitor | None, look: Callable[[], Redrawn]) -> Response | None:
    """Carry out the posted form, and redirect to its result. Give None for a preview."""
    if visitor is None:
        raise Unauthorised("Open your private link first, or sign in by mail.")
    if "preview" in request.form:
        return None
    if "_grave" in request.form and "_sure" not in request.form:
        raise Malformed("Tick the box if you are sure. This cannot be undone.")
    kept: dict[str, Any] = {name: request.args[name] for name in _KEPT if name in request.args}
    has_more_to_keep = bool(joined_forms.beside()) and look().forms.is_changed_beside
    form = request.form.get("do", "move")
    if form in ("move", "noted", "script", "round", "mend"):
        with rate_limits.counting_refusals(host(), visitor.member_id):
            outcome = _move(visitor, form, look)
        serials = [receipt.entry.serial for receipt in outcome.receipts]
        kept |= {"new": serials[0], "to": serials[-1] + 1} if serials else {}
        kept |= {"round": 1} if form == "round" else {}
        kept |= _additions(request.form)
        kept |= dict.fromkeys(outcome.questions, 1)
        for notice in outcome.notices:
            flash(host().language.word(notice))
    elif handle := (SETTINGS_FORMS | FORUM_FORMS).get(form):
        # Skip the check for a form that changes nothing (a second click) or is no longer drawn.
        if "_terms" in request.form and (now := look().forms).differs:
            stale_pages.require_same_terms(now, has_moved_on=False)
        handle(visitor)
        kept |= {name: number(name) for name in ("new", "to", "round") if form in _BESIDE_A_RESULT}
        kept |= _additions(request.args) if form in _BESIDE_A_RESULT else {}
    else:
        raise Malformed("That form is not one of this page's.")
    # The next page tells its script, which may then drop the form's draft.
    session["taken"] = f"{request.form.get('key', '')[:16]}{request.form.get('form', '')[:8]}"
    query = urlencode({n: value for n, value in kept.items() if value is not None}, doseq=True)
    # After a 307 the browser sends its fields again, now with no button pressed, to be drawn.
    status = 307 if has_more_to_keep else 303
    return redirect(request.script_root + request.path + (f"?{query}" if query else ""), status)


def _additions(sent: MultiDict[str, str]) -> dict[str, list[str]]:
    return {name: [each for each in sent.getlist(name) if each] for name in ADDITIONS}


def _move(visitor: Visitor, form: str, look: Callable[[], Redrawn]) -> MoveResult:
    file = request.files.get("file")
    upload = file.read() if file else b""
    # A page that is sent twice as it stands makes one move; changed and sent again, another.
    # A script sends a line break as LF, and the browser itself as CRLF.
    fields = [(name, value.replace("\r\n", "\n")) for name, value in request.form.items(multi=True)]
    key = sha256(repr([*fields, upload]).encode()).hexdigest()
    for _ in range(_TRIES):
        now = look()
        # Asked after the look, so that a first click which lands during it is known too.
        if earlier := moves.made_before(host(), visitor, key):
            return earlier
        # A note that was saved by a first click has made no move to be known by.
        if form == "noted" and now.forms.terms and not now.forms.differs:
            flash(host().language.word(message("Saved.")))
            return MoveResult()
        if "_terms" in request.form:
            has_moved_on = request.form.get("seen") != str(now.seen)
            stale_pages.require_same_terms(now.forms, has_moved_on=has_moved_on)
        try:
            return _make(visitor, form, now, key, upload)
        except Overtaken:
            continue
    raise stale_pages.changed()


def _make(visitor: Visitor, form: str, now: Redrawn, key: str, upload: bytes) -> MoveResult:
    if form == "move":
        asked = request_from(request.form, now.rules, upload, now.forms.changed)
        return moves.act(host(), visitor, asked, key, ask=True, after=now.seen)
    if form == "noted":
        return _noted(visitor, now, key)
    envelope, _ = Envelope.open({n: v for n, v in request.form.items() if v and n in ENVELOPE})
    if form == "script":
        return commands.run(host(), visitor, envelope, key, after=now.seen)
    if form == "mend":
        reply, takes_turn = request.form.get("reply", ""), "_takes_turn" in request.form
        return mended_posts.send(
            host(), visitor, reply, envelope, key, takes_turn=takes_turn, after=now.seen
        )
    if now.round is None or now.round.scene.id != envelope.scene_id:
        raise stale_pages.changed()
    steps = list(steps_from(now.round, now.forms, now.rules))
    return rounds.run(host(), visitor, envelope, steps, key, after=now.seen)


def _noted(visitor: Visitor, now: Redrawn, key: str) -> MoveResult:
    """Save a private note and make its form's move. A note alone leaves no ledger entry."""
    fields = MultiDict(request.form)
    topic, note = fields.pop("topic", ""), fields.pop("note", "")
    asked = request_from(fields, now.rules, changed=now.forms.changed)
    notes.write_note(host(), visitor, topic, note)
    if set(now.forms.changed) - {"note"}:
        return moves.act(host(), visitor, asked, key, ask=True, after=now.seen)
    flash(host().language.word(message("Saved.")))
    return MoveResult()
