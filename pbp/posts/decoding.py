"""From whatever was pasted or saved to one text: any encoding, any line ends, or a raw email."""

import codecs
import re

from w3lib.encoding import html_to_unicode

MAX_PASTE = 10 * 1024 * 1024

_HEADER = re.compile(r"(?:[!-9;-~]+:|From ).*\n(?:[ \t].*\n)*")
_MAIL_HEADER = re.compile(r"(?im)^(?:content-type|mime-version|message-id|received):")


class TooMuch(ValueError):
    """The paste is past a limit; the message says which."""


def text_of(paste: str | bytes, content_type: str = "") -> str:
    size = len(
        paste if isinstance(paste, bytes) else paste[: MAX_PASTE + 1].encode(errors="replace")
    )
    if size > MAX_PASTE:
        raise TooMuch("A paste can be at most 10 MB. Check one page at a time.")
    text = _unix(
        decode(paste, content_type) if isinstance(paste, bytes) else paste.removeprefix("\ufeff")
    )
    if _is_mail(text):
        as_sent = isinstance(paste, bytes) and paste[:8] == text[:8].encode(errors="replace")
        return _unix(_mail_body(paste if as_sent else text)) or text
    return text


def decode(data: bytes, content_type: str = "") -> str:
    """Text in the charset that its mark, header or markup declares. A stray byte spoils itself."""
    return html_to_unicode(content_type, data, "utf-8", _undeclared)[1]


def _undeclared(data: bytes) -> str | None:
    """Tells UTF-16 from UTF-8.

    Windows-1252 is not on offer: a detector takes UTF-8 with one stray byte for it.
    """
    import chardet  # Slow to load, and pages declare their charset.

    offered = ["utf-8", "utf-16-le", "utf-16-be"]
    return chardet.detect(data, include_encodings=offered, no_match_encoding="utf-8")["encoding"]


def encoding_of(start: bytes) -> str:
    """For a ledger, which is read a line at a time. UTF-16 has a mark, or many zero bytes."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start.count(0) * 4 > len(start):
        return "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    return "utf-8-sig"


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_mail(text: str) -> bool:
    head = text[:50_000].partition("\n\n")[0] + "\n"
    return bool(_HEADER.match(head) and _MAIL_HEADER.search(head))


def _mail_body(raw: str | bytes) -> str:
    """What a reader of the mail sees, which is its HTML part if it has one."""
    import email  # Slow to load, and most pastes are not mail.

    try:
        message = email.message_from_bytes(
            raw if isinstance(raw, bytes) else raw.encode(errors="replace")
        )
        parts = {part.get_content_type(): part for part in reversed(list(message.walk()))}
    except RecursionError:
        return ""
    part = parts.get("text/html", parts.get("text/plain"))
    data = None if part is None else part.get_payload(decode=True)
    if part is None or not isinstance(data, bytes):
        return ""
    transfer = str(part.get("content-transfer-encoding", "")).strip().lower()
    decoded_already = isinstance(raw, str) and transfer not in ("base64", "quoted-printable")
    charset = "utf-8" if decoded_already else part.get_content_charset()
    return decode(data, f"text/plain; charset={charset}" if charset else "")
