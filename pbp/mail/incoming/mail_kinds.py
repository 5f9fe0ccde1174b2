"""What kind of mail has come: a person's, a machine's answer, or a report of a failure."""

import re
from dataclasses import dataclass
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from hashlib import sha256
from typing import Literal

from pbp.mail.incoming import away_notices
from pbp.service.members.mail_preferences import address

MAX_MAIL = 10 * 1024 * 1024
HEADER_BYTES = 64 * 1024
_LONGEST_HEADER = 2000

Kind = Literal["person", "automatic", "bounce", "too large", "unreadable", "reaction"]

_TOKEN = re.compile(r"\+([0-9a-f]{32})@", re.IGNORECASE)
_MACHINE_HEADERS = ("x-autoreply", "x-autorespond", "x-failed-recipients")
_DAEMON = re.compile(r"(?i)\b(?:mailer-daemon|postmaster)\b")
_ACTION = re.compile(r"(?im)^action: *(\w+)")
_DELAY = re.compile(r"(?im)^status: *4\.|^subject:.*(?:delay|warning)")
_FAILURE = re.compile(
    r"(?i)\b5\.[0-7]\.\d+\b|\b55[0-4]\b|permanent|couldn.t be (?:found|delivered)"
)


@dataclass(frozen=True)
class Incoming:
    kind: Kind
    message: Message
    sender: str
    tokens: list[str]
    message_id: str

    @property
    def subject(self) -> str:
        return _header(self.message, "subject")

    @property
    def senders_name(self) -> str:
        """The From header up to the @, since the address may be all the name there is."""
        return _header(self.message, "from").rpartition("@")[0]


def read(raw: bytes) -> Incoming:
    too_large = len(raw) > MAX_MAIL
    try:
        message = message_from_bytes(raw[:HEADER_BYTES] if too_large else raw)
        kind = _kind(message)
    except (RecursionError, LookupError, TypeError, ValueError):
        # Its parts cannot be told apart, but its headers still say whom to answer.
        message = BytesHeaderParser().parsebytes(raw[:HEADER_BYTES])
        kind = "unreadable" if _kind(message) == "person" else "automatic"
    # A report goes to our From address, and has the token only in the headers that it quotes.
    places = [_all_text(message)] if kind == "bounce" else []
    # Each server has its own header for where a mail was sent, if To does not say.
    places += [str(value) for value in (*message.get_all("to", []), *message.values())]
    given_id = re.search(r"<[!-;=?-~]{1,250}>", str(message.get("message-id", "")))
    return Incoming(
        "too large" if too_large and kind == "person" else kind,
        message,
        _sender(message),
        list(dict.fromkeys(_TOKEN.findall(" ".join(places))))[:10],
        given_id[0] if given_id else f"<{sha256(raw).hexdigest()}@no-id.invalid>",
    )


def _header(message: Message, name: str) -> str:
    # Bytes outside ASCII are read as UTF-8, which is what RFC 6532 allows there.
    found = next((str(value) for key, value in message.raw_items() if key.lower() == name), "")
    value = found[:_LONGEST_HEADER].encode(errors="surrogateescape").decode(errors="replace")
    try:
        return str(make_header(decode_header(value))).strip().lower()
    except (MessageError, LookupError, ValueError):
        return value.strip().lower()


def _sender(message: Message) -> str:
    try:
        senders = getaddresses([str(v)[:_LONGEST_HEADER] for v in message.get_all("from", [])[:2]])
        return address(senders[0][1]) if len(senders) == 1 else ""
    except (RecursionError, ValueError):
        return ""


def _kind(message: Message) -> Kind:
    is_report = message.get_content_type() == "multipart/report"
    if is_report or _DAEMON.search(_header(message, "from")):
        return "bounce" if _has_failed(message) else "automatic"
    automatic = (
        _header(message, "auto-submitted").partition(";")[0] not in ("", "no")
        or _header(message, "precedence") in ("bulk", "junk", "list", "auto_reply")
        or _header(message, "return-path") == "<>"
        or _header(message, "x-apple-action") == "vacation"
        or any(name in message for name in _MACHINE_HEADERS)
        or away_notices.subject_says_so(_header(message, "subject"))
    )
    if automatic:
        return "automatic"
    return "reaction" if any(map(_is_reaction, message.walk())) else "person"


def _has_failed(report: Message) -> bool:
    """Whether a delivery report says that the mail failed for good, and is not just delayed."""
    text = _all_text(report)
    if action := _ACTION.search(text):
        return action[1].lower() == "failed"
    if "x-failed-recipients" in report:
        return True
    said = f"Subject: {_header(report, 'subject')}\n{text}"
    return bool(_FAILURE.search(text) and not _DELAY.search(said[:2000]))


def _is_reaction(part: Message) -> bool:
    """Whether this part is an emoji reaction, as Gmail sends one or as RFC 9078 has it."""
    return "email-reaction" in part.get_content_type() or (
        part.get_content_disposition() == "reaction"
    )


def _all_text(message: Message) -> str:
    pieces = []
    for part in message.walk():
        if part is not message:
            pieces += [f"{name}: {value}" for name, value in part.items()]
        if isinstance(body := part.get_payload(decode=True), bytes):
            pieces.append(body[:200_000].decode("latin-1"))
    return "\n".join(pieces)
