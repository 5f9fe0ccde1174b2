"""Saying how late something is, or how long the table has waited for it."""

from pbp.messages import message, plural
from pbp.service.timing import DAY, HOUR
from pbp.service.views.thread_view import Item


def lateness(item: Item, now: int) -> str | None:
    """Say how late an owed item is, or how long it has waited. None if it is too soon to say."""
    if item.due is None:
        days = (now - item.since) // DAY
        waiting = plural("waiting for {count} day", "waiting for {count} days", days)
        return waiting if days > 0 else None
    late = now - item.due
    if late >= DAY:
        return plural("{count} day late", "{count} days late", late // DAY)
    if late >= HOUR:
        return plural("{count} hour late", "{count} hours late", late // HOUR)
    return None


def with_lateness(owed: str, item: Item, now: int) -> str:
    """Put the lateness at the start of a mail's subject, since a long one is cut short."""
    late = lateness(item, now)
    return message("({late}) {owed}", late=late, owed=owed) if late else owed
