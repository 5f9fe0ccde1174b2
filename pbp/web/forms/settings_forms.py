"""A thread's forms that are not moves. Each names itself in the field `do`."""

from collections.abc import Callable

from flask import flash, request

from pbp.messages import message
from pbp.service.credentials import Visitor
from pbp.service.members import erasing, notes, nudges, people, threads, venues, webhooks
from pbp.service.reading import inbox
from pbp.table import Malformed
from pbp.table.actions.seats import MOST_SEATS
from pbp.table.commands import arguments
from pbp.web import visiting
from pbp.web.visiting import host


def feed_links(token: str) -> None:
    feed = f"{host().settings.base}/feed/{token}"
    _tell(
        message(
            "For a feed reader: {atom}\nFor a calendar: {ics}\nSave them now.",
            atom=feed + ".atom",
            ics=feed + ".ics",
        )
    )


def _tell(sentence: str) -> None:
    """It waits in the cookie for the next page, and so is worded first."""
    flash(host().language.word(sentence))


def _field(name: str) -> str:
    return request.form.get(name, "")


def _add_seats(visitor: Visitor) -> None:
    names = [name.strip() for name in _field("names").replace("\n", ",").split(",") if name.strip()]
    if not 0 < len(names) < MOST_SEATS:
        raise Malformed("Give 1 to {most} names, with commas between them.", most=MOST_SEATS - 1)
    threads.add_seats(host(), visitor, names)


def _invite(visitor: Visitor) -> None:
    was_empty = _field("seat") in request.form.getlist("_empty")
    threads.invite_anew(host(), visitor, arguments.number(_field("seat")), if_empty=was_empty)


def _nudge(visitor: Visitor) -> None:
    nudges.nudge(host(), visitor, arguments.number(_field("seat")))
    _tell(message("A gentle reminder is on its way."))


def _preferences(visitor: Visitor) -> None:
    named = people.Preferences.model_fields.keys() & request.form.keys()
    given = {name: _field(name).strip() or None for name in named}
    if given.get("timezone", "") is None:
        given["timezone"] = "UTC"
    is_emptied = given.get("email", "") is None
    if code := visiting.language_code():
        people.set_language(host(), [visitor], code)
    again = "again" in request.form
    asked = people.set_preferences(host(), visitor, given, visiting.client(), again=again)
    if is_emptied and people.forget_address(host(), visitor):
        _keep_a_way_in(visitor)
        _tell(
            message(
                "This game no longer has your address. "
                "Save your private link, which is now your only way in."
            )
        )
    elif asked:
        _tell(message("Look for a mail from us, and confirm your address there."))
    else:
        _tell(message("Saved."))


def _withdraw(visitor: Visitor) -> None:
    people.disown(host(), visitor, _field("email"))
    _keep_a_way_in(visitor)
    _tell(message("That address is withdrawn, and its link no longer works."))


def _keep_a_way_in(visitor: Visitor) -> None:
    """They may have come in by the address that has just been removed."""
    if visiting.visitor(visitor.thread_id) != visitor:
        token = threads.new_link(host(), visitor, revoke_others=False)
        visiting.keep_link(visitor.thread_id, token)


def _new_link(visitor: Visitor) -> None:
    token = threads.new_link(host(), visitor, revoke_others=bool(_field("revoke")))
    visiting.keep_link(visitor.thread_id, token)
    _tell(message("Here is your new private link. Save it."))


def _venue(visitor: Visitor) -> None:
    full = "true" in request.form.getlist("full_proofs")
    venues.choose(host(), visitor, _field("where"), full_proofs=full)
    _tell(message("Saved."))


def _erase(visitor: Visitor) -> None:
    if "true" not in request.form.getlist("sure"):
        raise Malformed("Tick the box if you are sure. This cannot be undone.")
    erasing.erase(host(), visitor)
    _keep_a_way_in(visitor)
    _tell(message("Your address and your posts are erased from this game."))


SETTINGS_FORMS: dict[str, Callable[[Visitor], None]] = {
    "add-seats": _add_seats,
    "invite": _invite,
    "nudge": _nudge,
    "preferences": _preferences,
    "withdraw": _withdraw,
    "new-link": _new_link,
    "erase": _erase,
    "feed": lambda visitor: feed_links(inbox.new_feed(host(), member_id=visitor.member_id)),
    "markup": lambda visitor: venues.choose(host(), visitor, _field("markup")),
    "venue": _venue,
    "note": lambda visitor: notes.write_note(host(), visitor, _field("topic"), _field("note")),
    "webhook": lambda visitor: webhooks.set_webhook(host(), visitor, _field("url")),
}
