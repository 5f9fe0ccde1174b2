"""Telling a chat channel what happened, by a Discord-style webhook."""

import json

from pbp import outgoing
from pbp.language import Language
from pbp.messages import message
from pbp.posts.paste import escape, link
from pbp.service.errors import NotNow, Rejected
from pbp.service.reading import history
from pbp.service.reading.views import ThreadView

_LONGEST = 2000


def announcement(view: ThreadView, first: int, stop: int, base: str, language: Language) -> bytes:
    lines = [
        escape(each.entry.line, "markdown")
        + (f" <{link(base, each.receipt)}>" if each.entry.chance else "")
        for each in history.span(view, first, stop)
    ]
    if waiting := dict.fromkeys(view.table.name(item.owed.seat) for item in view.items):
        sentence = message("Waiting for {names}", names=", ".join(waiting))
        lines.append(escape(language.word(sentence), "markdown"))
    content = "\n".join(lines).replace("@", "@\u200b")[:_LONGEST]
    return json.dumps({"content": content, "allowed_mentions": {"parse": []}}).encode()


def call(url: str, body: bytes) -> None:
    """No redirect is followed, so the call goes only where the operator allows."""
    try:
        headers = {"Content-Type": "application/json"}
        status = outgoing.request(url, body=body, headers=headers, private_hosts=None).status
    except outgoing.Unreachable as error:
        raise NotNow(type(error).__name__) from None
    if status == 429 or status >= 500:
        raise NotNow(f"HTTP {status}")
    if status >= 300:
        raise Rejected(f"HTTP {status}")
