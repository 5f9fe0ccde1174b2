"""Calling a Discord-style webhook, in the way that Discord's documents ask."""

import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import parse_qsl, urlencode, urlsplit

from pbp import __version__, http_client
from pbp.service.timing import DAY

SECONDS = 10
_DISCORDS_PATH = re.compile(r"/api/(?:v\d+/)?webhooks/")


@dataclass(frozen=True)
class ChatResponse:
    # The HTTP status, or 0 if no response came.
    status: int
    # Seconds for which the chat asks not to be called, and whether that is for all its webhooks.
    rest: float = 0
    everywhere: bool = False

    @property
    def is_taken(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_final(self) -> bool:
        """Whether the webhook is deleted or forbidden. Discord bans a host that keeps calling."""
        return self.status in (401, 403, 404, 410)

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


def call(url: str, body: bytes, base: str, now: int) -> ChatResponse:
    """Post one message to a webhook. Follow no redirect, since it could lead anywhere."""
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"DiscordBot ({base.encode('ascii', 'ignore').decode()}, {__version__}) pbp",
    }
    try:
        response = http_client.request(
            _confirmed(url), body=body, headers=headers, private_hosts=None, seconds=SECONDS
        )
    except http_client.Unreachable:
        return ChatResponse(0)
    status, said = response.status, response.headers
    spent = said.get("X-RateLimit-Remaining", "").strip() == "0"
    rest = _seconds(said.get("X-RateLimit-Reset-After"), now) if spent else 0
    asked = _seconds(said.get("Retry-After"), now)
    if status != 429:
        return ChatResponse(status, max(rest, asked))
    details = _object_in(response.body)
    # The header comes first, since older versions of the API count the body's in milliseconds.
    asked = asked or _seconds(details.get("retry_after"), now)
    everywhere = "X-RateLimit-Global" in said or details.get("global") is True
    return ChatResponse(status, max(rest, asked) or 60, everywhere)


def _confirmed(url: str) -> str:
    """Add `wait` to a Discord URL, so that it answers only once it has kept the message."""
    parts = urlsplit(url)
    if not _DISCORDS_PATH.match(parts.path):
        return url
    query = dict(parse_qsl(parts.query)) | {"wait": "true"}
    return parts._replace(query=urlencode(query)).geturl()


def _seconds(given: object, now: int) -> float:
    """Read how long to wait from a number of seconds or a date. Anything else gives 0."""
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(str(given))
        seconds = mktime_tz(date) - now if date else float(str(given))
        return 0 if math.isnan(seconds) else min(max(seconds, 0), DAY)
    return 0


def _object_in(body: bytes) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(body), dict):
            return found
    return {}
