"""Who is at the browser. Its cookie holds the private links that it has opened."""

from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network

from flask import current_app, g, request, session

from pbp.language import CODES
from pbp.service import credentials
from pbp.service.credentials import Visitor
from pbp.service.errors import Unauthorised
from pbp.service.host import Host
from pbp.service.members import erasing, signing_in
from pbp.store.models import Person

# A cookie holds 4 KB.
MOST_LINKS = 24


def host() -> Host:
    """In the reader's language: the one that they chose, or else their browser's."""
    if "host" not in g:
        g.host = own_host().speaking(language_code())
    found: Host = g.host
    return found


def answer_in(code: str | None) -> None:
    """Word this answer in a given language, whatever the request asks for."""
    g.host = own_host().speaking(code)


def own_host() -> Host:
    found: Host = current_app.extensions["pbp"]
    return found


def language_code() -> str | None:
    chosen = request.cookies.get(language_cookie())
    asked = request.accept_languages
    # A browser's first choice may be a dialect, which must not lose to a later exact match.
    spoken = (tag.partition("-")[0].partition("_")[0].lower() for tag, quality in asked if quality)
    return chosen if chosen in CODES else next((code for code in spoken if code in CODES), None)


def language_cookie() -> str:
    return f"{own_host().settings.cookie_name}-language"


def client() -> str:
    """Whom a rate limit counts against. One IPv6 customer has a whole /64."""
    written = request.remote_addr or ""
    try:
        address = IPv6Address(written.strip("[]"))
    except ValueError:
        return written
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


def links(thread_id: str | None = None) -> list[tuple[str, Visitor]]:
    """The links that still work, with the one in use first."""
    found = []
    for thread, token in session.get("links", []):
        if thread_id in (None, thread):
            with suppress(Unauthorised):
                found.append((token, credentials.identify(host(), token)))
    return found


def keep_link(thread_id: str, token: str) -> None:
    others = [pair for pair in session.get("links", []) if pair[1] != token]
    session.permanent = True
    session["links"] = [[thread_id, token], *others][:MOST_LINKS]


def signed_in() -> tuple[Person | None, list[Visitor]]:
    return signing_in.signed_in_as(host(), session["person"]) if "person" in session else (None, [])


def sign_in(token: str) -> None:
    session.permanent = True
    session["person"] = token


def visitor(thread_id: str) -> Visitor | None:
    if own := links(thread_id):
        return own[0][1]
    return next((each for each in signed_in()[1] if each.thread_id == thread_id), None)


def everywhere() -> list[Visitor]:
    return [*(visitor for _, visitor in links()), *signed_in()[1]]


def formers() -> list[erasing.Former]:
    """The seats that this browser's links or address have lost."""
    person, _ = signed_in()
    tokens = [token for _, token in session.get("links", [])]
    return erasing.formers(host(), tokens, person.id if person else None)


def invites(thread_id: str) -> list[str]:
    """Those that the first release left in the narrator's cookie."""
    return [invite for thread, _, invite in session.get("invites", []) if thread == thread_id]
