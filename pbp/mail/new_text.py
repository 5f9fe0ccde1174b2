"""The part of a reply that its sender has just written."""

import re
from email.message import Message
from html.parser import HTMLParser

from mailparser_reply import EmailReplyParser

from pbp.mail.letter import MARK
from pbp.posts.decoding import decode

# What senders mean by these names is the larger character set.
_MEANT = {
    "ks_c_5601-1987": "cp949",
    "euc-kr": "cp949",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "iso-8859-1": "cp1252",
    "us-ascii": "utf-8",
}
_MOST_READ = 200_000
_OUR_MAIL = re.compile(rf"{MARK}|\? pbp \?")
_HEADER_LINE = re.compile(r"\W{0,3}[^\W\d][\w .-]{0,24}\W{0,3}[:：].*|\W*[-_=]{3,}.*")
_ADDRESS_OR_DATE = re.compile(r"\w@\w|\d:\d\d|\b20\d\d\b")
_SIGNATURE = re.compile(r"(?ms)^-- $.*|^(?:Sent from my|Get Outlook for) [\w ]{1,30}\s*\Z")
_FORWARDED = re.compile(r"(?im)^\W*-{2,} ?(?:original|forwarded) message ?-{2,}")


def new_text(message: Message) -> str:
    lines = [line.replace("\xa0", " ") for line in body(message)[:_MOST_READ].split("\n")]
    marked = any(map(_is_quoted, lines))
    lines = _without_quotes(lines)
    start = next((n for n, line in enumerate(lines) if _OUR_MAIL.search(line)), None)
    if start is not None:
        text = "\n".join(_without_lead_in(lines[:start]))
    else:
        text = _FORWARDED.split("\n".join(lines))[0]
        text = text if marked else _above_any_header(text)
    return re.sub(r"\n{3,}", "\n\n", _SIGNATURE.sub("", text)).strip()


def body(message: Message) -> str:
    for wanted in ("text/plain", "text/html"):
        for part in _inline_parts(message):
            data = part.get_payload(decode=True)
            if part.get_content_type() == wanted and isinstance(data, bytes) and data.strip():
                text = _decoded(data, part.get_content_charset()).replace("\r\n", "\n")
                if wanted == "text/html":
                    return _Html.text_of(text[: 5 * _MOST_READ])
                if str(part.get_param("format", "")).lower() == "flowed":
                    return _unflowed(text, str(part.get_param("delsp", "")).lower() == "yes")
                return text
    return ""


def _inline_parts(message: Message) -> list[Message]:
    """An attached mail or file is not the sender's own text."""
    if message.get_content_maintype() != "multipart":
        return [] if message.get_content_disposition() == "attachment" else [message]
    children = (each for each in message.get_payload() if isinstance(each, Message))
    return [part for child in children for part in _inline_parts(child)]


def _decoded(data: bytes, charset: str | None) -> str:
    try:
        return data.decode(_MEANT.get(charset or "us-ascii", charset or ""))
    except (LookupError, ValueError):
        return decode(data)


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next of the same quote depth."""
    lines: list[str] = []
    open_depth = None
    for line in text[:_MOST_READ].split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        flows = words.endswith(" ") and words != "-- "
        words = words[:-1] if flows and delete_space else words
        if open_depth == depth:
            lines[-1] += words
        else:
            lines.append("> " * depth + words)
        open_depth = depth if flows else None
    return "\n".join(lines)


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _without_quotes(lines: list[str]) -> list[str]:
    kept: list[str] = []
    in_quote = False
    for line in lines:
        if _is_quoted(line):
            kept, in_quote = kept if in_quote else _without_lead_in(kept), True
        else:
            kept.append(line)
            in_quote = in_quote and not line.strip()
    return kept


def _without_lead_in(lines: list[str]) -> list[str]:
    """Drop what a mail program writes above a quote: “On … wrote:”, or a block of headers."""
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    start = end
    while start and end - start < 12 and _HEADER_LINE.fullmatch(lines[start - 1]):
        start -= 1
    if end - start > 1 and any(map(_ADDRESS_OR_DATE.search, lines[start:end])):
        return lines[:start]
    if not (end and lines[end - 1].rstrip().endswith((":", "："))):
        return lines[:end]
    last = lines[end - 1]
    above = lines[end - 2] if end > 1 else ""
    if re.search(r"\d:\d\d|\b20\d\d\b", above) and not re.search(r"\b20\d\d\b", last):
        return lines[:end] if above.lstrip().startswith("/") else lines[: end - 2]
    wrote = _ADDRESS_OR_DATE.search(last) or last.rstrip().endswith("wrote:")
    return lines[: end - 1] if wrote else lines[:end]


def _above_any_header(text: str) -> str:
    """For a quote that has neither marks nor our own first line."""
    replies = EmailReplyParser(languages=["en", "de", "fr", "it", "es"]).read(text[:30_000]).replies
    header = next((str(reply.headers).strip() for reply in replies if reply.headers), "")
    first_line = header.partition("\n")[0].strip()
    if not (_ADDRESS_OR_DATE.search(header) and first_line in text):
        return text
    return re.sub(r"\n[-_]{5,}\s*$", "", text[: text.index(first_line)])


class _Html(HTMLParser):
    """HTML as text, with a quote's lines marked as they would be in plain text."""

    def __init__(self) -> None:
        super().__init__()
        self.lines, self.quotes, self.unseen = [""], 0, False

    @classmethod
    def text_of(cls, html: str) -> str:
        reader = cls()
        reader.feed(html)
        reader.close()
        return "\n".join(line if line == "-- " else line.strip() for line in reader.lines)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.unseen |= tag in ("style", "script", "title")
        self.quotes += tag == "blockquote"
        if tag == "br" or (
            tag in ("p", "div", "li", "tr", "blockquote", "hr") and self.lines[-1].strip()
        ):
            self.lines.append("")
        if tag == "li" and not self.quotes:
            self.lines[-1] = "- "

    def handle_endtag(self, tag: str) -> None:
        self.unseen &= tag not in ("style", "script", "title")
        self.quotes = max(0, self.quotes - (tag == "blockquote"))
        if tag in ("p", "div", "li", "blockquote") and self.lines[-1].strip():
            self.lines += ["", ""] if tag == "p" else [""]

    def handle_data(self, data: str) -> None:
        if not self.unseen and (data.strip() or self.lines[-1]):
            mark = "> " if self.quotes and not self.lines[-1] else ""
            self.lines[-1] += mark + re.sub(r"\s+", " ", data)
