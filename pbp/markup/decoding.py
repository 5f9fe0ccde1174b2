"""Turning a paste or a saved file into text, whatever its encoding, even from a raw email."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from w3lib.encoding import html_to_unicode

from pbp.messages import message

if TYPE_CHECKING:
    from email.message import Message

MAX_PASTE = 10 * 1024 * 1024

_HEADER = re.compile(r"(?:[!-9;-~]+:|From ).*\n(?:[ \t].*\n)*")
_MAIL_HEADER = re.compile(r"(?im)^(?:content-type|mime-version|message-id|received):")


class TooMuch(ValueError):
    """Raised for a paste that is past a limit. The message says which."""


@dataclass(frozen=True)
class MailPart:
    """One readable part of an email, decoded."""

    text: str
    is_html: bool
    # As RFC 3676 has them.
    is_flowed: bool
    deletes_space: bool


def text_of(paste: str | bytes, content_type: str = "") -> str:
    """Decode a paste to text with Unix line ends. Of a raw email, give the body."""
    size = len(
        paste if isinstance(paste, bytes) else paste[: MAX_PASTE + 1].encode(errors="replace")
    )
    if size > MAX_PASTE:
        raise TooMuch(message("A paste can be at most 10 MB. Check one page at a time."))
    text = _unix(
        decode(paste, content_type) if isinstance(paste, bytes) else paste.removeprefix("\ufeff")
    )
    if _is_mail(text):
        as_sent = isinstance(paste, bytes) and paste[:8] == text[:8].encode(errors="replace")
        return _unix(_mail_body(paste if as_sent else text)) or text
    return text


def decode(data: bytes, content_type: str = "") -> str:
    """Decode bytes by the charset that they or their header declare, replacing bad bytes."""
    return html_to_unicode(content_type, data, "utf-8")[1]


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_mail(text: str) -> bool:
    head = text[:50_000].partition("\n\n")[0] + "\n"
    return bool(_HEADER.match(head) and _MAIL_HEADER.search(head))


def _mail_body(raw: str | bytes) -> str:
    """Extract what a reader of the mail sees, which is its HTML part if it has one."""
    import email  # Slow to load, and most pastes are not mail.

    try:
        message = email.message_from_bytes(
            raw if isinstance(raw, bytes) else raw.encode(errors="replace")
        )
        parts = mail_parts(message, "text/html", is_text=isinstance(raw, str), attached=True)
    except RecursionError:
        return ""
    pages = [part for part in parts if part.is_html]
    return "\n".join(part.text for part in pages or parts)


def mail_parts(
    message: "Message", preferred: str, *, is_text: bool = False, attached: bool = False
) -> list[MailPart]:
    """List the texts that a mail shows, in order. Of alternatives, take the preferred type.

    `is_text` says that the mail was pasted as text, and `attached` asks for attachments too.
    """
    kind, payload = message.get_content_type(), message.get_payload(decode=True)
    is_file = message.get_content_disposition() == "attachment" or kind.startswith("message/")
    if is_file and not attached:
        return []
    if isinstance(payload, bytes):
        is_readable = kind in ("text/plain", "text/html") and payload.strip()
        return [_mail_part(message, payload, is_text=is_text)] if is_readable else []
    children = [
        parts
        for child in message.get_payload() or ()
        if not isinstance(child, str)
        and (parts := mail_parts(child, preferred, is_text=is_text, attached=attached))
    ]
    if kind == "multipart/alternative" and children:
        wants_html = preferred == "text/html"
        return next((e for e in children if any(p.is_html == wants_html for p in e)), children[0])
    return [part for parts in children for part in parts]


def _mail_part(part: "Message", data: bytes, *, is_text: bool) -> MailPart:
    transfer = str(part.get("content-transfer-encoding", "")).strip().lower()
    header = str(part.get("content-type", ""))[:1000].lower().replace('"', "")
    is_decoded = is_text and transfer not in ("base64", "quoted-printable")
    try:
        charset = "utf-8" if is_decoded else part.get_content_charset("us-ascii")
        # Programs that say ASCII, and send something else, mean UTF-8.
        text = decode(data, "" if charset == "us-ascii" else f"text/plain; charset={charset}")
    except (LookupError, TypeError, ValueError):
        # Python has codecs that are no character sets.
        text = data.decode(errors="replace")
    return MailPart(
        _unix(text.encode(errors="replace").decode()),
        part.get_content_type() == "text/html",
        "format=flowed" in header,
        "delsp=yes" in header,
    )
