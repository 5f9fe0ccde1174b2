"""Refusing a form that was sent from an outdated page.

Before a form is taken, its page is drawn again. If the form no longer reads as it did, nothing is
done, and it comes back with what was typed.
"""

from flask import request

from pbp.table import Refusal
from pbp.web.forms.state import Forms

# What the page's script sends for a preview that it could not bring up to date.
_NOT_SHOWN = "stale"


def changed() -> Refusal:
    return Refusal(
        "This has changed since you opened the page, so nothing was done. "
        "Look it over, and send it again if you still mean it."
    )


def require_same_terms(now: Forms, *, has_moved_on: bool) -> None:
    """Refuse a form that reads otherwise `now`. `has_moved_on` says if any move came between."""
    shown = request.form.get("_shown")
    if now.terms is None:
        raise Refusal("The game has moved on since you opened the page, so nothing was done.")
    if now.terms != request.form["_terms"] or (has_moved_on and shown not in (None, now.shown)):
        raise changed()
    if shown == _NOT_SHOWN:
        raise Refusal(
            "The page could not show what this would do. Look at it now, and send it again."
        )
