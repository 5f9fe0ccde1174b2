"""Logging in and replying, by a board's own forms or by its API."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlencode

from selectolax.lexbor import LexborNode

from pbp.engines import board_forms
from pbp.engines.addresses import BLANK, written
from pbp.engines.board_forms import Form
from pbp.engines.engine import Posting
from pbp.engines.login_walls import has_captcha
from pbp.engines.selectors import first
from pbp.forum.account_requests import AccountClient
from pbp.forum.faults import Flooded, ReplyTooLong, Stopped, Unreadable
from pbp.forum.guest_requests import Fetched
from pbp.markup.decoding import TooMuch, text_of
from pbp.markup.safe_html import Tangled, parsed
from pbp.markup.visible import on_one_line

# Sends a text. It returns if the forum has taken it, and raises `Unreadable` if that is not known.
Send = Callable[[str], None]

_USUAL_WAIT = 60
_LONGEST_REFUSAL = 300


def log_in(member: AccountClient) -> None:
    """Log the account in. Try the password once, since boards lock out repeated failures."""
    member.cookies, member.is_fresh = {}, True
    if member.posting.api:
        return
    for template in member.posting.login:
        if not (url := written([template], member.parts)):
            continue
        page = member.get(url)
        member.require_own(page.url)
        root = _tree(page)
        if has_captcha(root):
            raise Stopped("captcha")
        if form := board_forms.login_form(root):
            break
    else:
        raise Stopped("no-login")
    filled = board_forms.logging_in(form, page.url, member.account.name, member.secret)
    time.sleep(member.posting.pause)
    answer = member.followed(_submit(member, filled, page.url))
    root = _tree(answer)
    if answer.response.status == 429 or first(member.posting.flood, root):
        raise Unreadable("down")
    if has_captcha(root):
        raise Stopped("captcha")
    if board_forms.login_form(root):
        raise Stopped("password")


def prepare(member: AccountClient) -> Send:
    """Log in and fetch the reply form, posting nothing. Give the function that sends a reply."""
    if member.posting.api:
        return lambda text: _by_api(member, text)
    if not member.cookies:
        log_in(member)
    posting, url = member.posting, written(member.engine.addresses.reply, member.parts)
    if not url:
        raise Stopped("refused")
    page = member.get(url)
    root = _tree(page)
    form = board_forms.reply_form(root, posting.text)
    as_guest = _has(form, posting.guest) if form else board_forms.login_form(root) is not None
    if (as_guest or form is None) and not member.is_fresh:
        log_in(member)
        return prepare(member)
    if as_guest:
        raise Stopped("password")
    if has_captcha(root):
        raise Stopped("captcha")
    if form is None:
        _judge(member, page, root)
        raise Stopped("locked")
    if first(posting.queued, root):
        raise Stopped("moderation")
    member.require_own(board_forms.filled(form, page.url, {}, "").action)
    time.sleep(posting.pause)

    def send(text: str) -> None:
        given = _fields(member) | {posting.text: text}
        filled = board_forms.filled(form, page.url, given, posting.button)
        _judge_page(member, _submit(member, filled, page.url))

    return send


def _judge_page(member: AccountClient, answer: Fetched) -> None:
    if answer.response.status in (301, 302, 303):
        return
    root = _tree(answer)
    _judge(member, answer, root)
    if has_captcha(root):
        raise Stopped("captcha")
    is_back = board_forms.reply_form(root, member.posting.text) or board_forms.login_form(root)
    if is_back or answer.response.status != 200:
        # As when somebody else has posted meanwhile. A fresh form may do.
        raise Unreadable("unknown")


def _by_api(member: AccountClient, text: str) -> None:
    body = json.dumps(_fields(member) | {member.posting.text: text}).encode()
    if not (url := written(member.posting.api, member.parts)):
        raise Stopped("refused")
    kinds = {"Content-Type": "application/json", "Accept": "application/json"}
    answer = member.post(url, body, kinds)
    status = answer.response.status
    try:
        said = json.loads(answer.response.body)
    except (ValueError, RecursionError):
        said = None
    if said is None and has_captcha(_tree(answer)):
        raise Stopped("captcha")
    _judge(member, answer, said)
    if 300 <= status < 400:
        raise Stopped("elsewhere")
    if status in (401, 403):
        raise Stopped("password")
    if status >= 400 or said is None:
        raise Unreadable("unknown")


def _judge(member: AccountClient, answer: Fetched, said: object) -> None:
    posting, response = member.posting, answer.response
    member.refusal = _refusal_in(posting, said)
    if response.status == 429:
        asked = response.headers.get("Retry-After", "").strip()
        raise Flooded(_seconds(asked))
    if wait := first(posting.flood, said):
        raise Flooded(_seconds(wait))
    if answer.response.status == 413 or first(posting.too_long, said):
        raise ReplyTooLong
    if first(posting.locked, said):
        raise Stopped("locked")
    if first(posting.queued, said):
        raise Stopped("moderation")


def _seconds(wait: str) -> int:
    return int(wait[:9]) + 1 if wait.isascii() and wait.isdecimal() else _USUAL_WAIT


def _refusal_in(posting: Posting, said: object) -> str:
    """Give the board's own words: the whole text of wherever its known refusals stand."""
    picks = (*posting.flood, *posting.too_long, *posting.locked)
    words = first(tuple(replace(pick, pattern=None) for pick in picks), said)
    return on_one_line(words)[:_LONGEST_REFUSAL]


def _fields(member: AccountClient) -> dict[str, str]:
    pairs = (each.partition("=") for each in member.posting.fields)
    return {
        name: BLANK.sub(lambda blank: member.parts.get(blank[1], ""), value)
        for name, _, value in pairs
    }


def _submit(member: AccountClient, form: Form, page: str) -> Fetched:
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": page}
    return member.post(form.action, urlencode(form.fields).encode(), headers)


def _has(form: LexborNode, selector: str) -> bool:
    return bool(selector) and form.css_first(selector) is not None


def _tree(answer: Fetched) -> LexborNode:
    response = answer.response
    try:
        root = parsed(text_of(response.body, response.headers.get("Content-Type", "")))
    except (TooMuch, Tangled):
        raise Unreadable("large") from None
    if response.status >= 500 and not has_captcha(root):
        raise Unreadable("down")
    return root
