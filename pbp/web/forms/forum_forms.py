"""The forms of the narrator's Forum page."""

from collections.abc import Callable

from flask import flash, request

from pbp.forum.watcher import add_topic, read_now
from pbp.messages import message
from pbp.service.credentials import Visitor
from pbp.service.topics import alerts, authors, registry
from pbp.web.visiting import host


def add_typed_topic(visitor: Visitor) -> None:
    url = request.form.get("url", "").strip()
    given = {
        # People leave the scheme out when they type an address.
        "url": url if "://" in url or not url else f"https://{url}",
        "scene_id": request.form.get("scene_id") or None,
        "in_character": "false" not in request.form.getlist("in_character")[-1:],
        "commands": "true" in request.form.getlist("commands"),
    }
    add_topic(host(), visitor, given)


def _commands(visitor: Visitor) -> None:
    topic_id = request.form.get("topic", "")
    registry.set_commands(host(), visitor, topic_id, on=request.form.get("on") == "true")
    read_now(host(), visitor, topic_id)


def _tie(visitor: Visitor) -> None:
    for field, name in request.form.items():
        if (seat := field.removeprefix("author-")) != field and seat.isdecimal():
            authors.tie(host(), visitor, int(seat[:9]), name)
    flash(host().language.word(message("Saved.")))


FORUM_FORMS: dict[str, Callable[[Visitor], None]] = {
    "add-topic": add_typed_topic,
    "read-topic": lambda visitor: read_now(host(), visitor, request.form.get("topic", "")),
    "remove-topic": lambda visitor: registry.remove(host(), visitor, request.form.get("topic", "")),
    "commands": _commands,
    "tie": _tie,
    "dismiss": lambda visitor: alerts.dismiss(host(), visitor, request.form.get("alert", "")),
}
