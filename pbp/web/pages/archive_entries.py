"""Preparing entries for the archive page, whose script checks all that they display."""

from dataclasses import dataclass
from datetime import UTC, datetime

from markupsafe import Markup, escape

from pbp.check.row_symbols import signs_of
from pbp.service.views.history import StoredEntry


@dataclass(frozen=True)
class Exhibit:
    """All that the archive displays of one entry."""

    stored: StoredEntry
    classes: str
    signs: str
    # The prose, letter for letter.
    words: Markup
    is_erased: bool
    time: str


def exhibit_of(stored: StoredEntry) -> Exhibit:
    entry = stored.entry
    weight = "drawn" if stored.is_draw else "" if "text" in entry.facts else "minor"
    return Exhibit(
        stored,
        classes=f"{weight} struck" if stored.struck else weight,
        signs=signs_of(entry),
        # A browser would drop a bare carriage return, which was signed with the rest.
        words=escape(stored.prose or "").replace("\r", Markup("&#13;")),
        is_erased="text" in entry.facts and not stored.prose,
        time=f"{datetime.fromtimestamp(entry.time, UTC):%Y-%m-%d %H:%M} UTC",
    )
