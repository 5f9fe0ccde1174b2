"""A mail's body as plain lines, whether it came as flowed text or as HTML."""

import re
from collections.abc import Iterable, Iterator
from email.message import Message

from pbp.mail.incoming.text.styled_rolls import marked
from pbp.mail.incoming.text.unwrapping import unwrapped
from pbp.markup.decoding import MailPart, mail_parts
from pbp.markup.tags import Tag, html_stream

MOST_READ = 200_000

# The elements that a browser begins on a new line.
_BLOCKS = {
    *("p", "div", "blockquote", "hr", "pre", "center", "address", "h1", "h2", "h3", "h4", "h5"),
    *("h6", "ul", "ol", "menu", "li", "dl", "dt", "dd", "table", "caption", "tr", "details"),
    *("summary", "figure", "figcaption", "form", "fieldset", "legend", "section", "article"),
    *("aside", "header", "footer", "main", "nav", "hgroup"),
}
_UNSEEN = {"style", "script", "title"}
# What stands in the text where a picture was.
_PICTURE = re.compile(r"\[(?:cid:|image: )[^\[\]\n]{1,200}\]|[\ufffc\ufeff\0]")


def body(message: Message) -> str:
    plain, rich = (mail_parts(message, kind)[:100] for kind in ("text/plain", "text/html"))
    text = _joined(plain)
    if rich != plain and not any(part.is_flowed for part in plain):
        text = unwrapped(text, _joined(rich))
    return marked(text, "".join(part.text for part in rich if part.is_html)[: 5 * MOST_READ])


def _joined(parts: list[MailPart]) -> str:
    text = "\n".join(map(_plain, parts))
    return _PICTURE.sub("", text[:MOST_READ]).replace("\xa0", " ")


def _plain(part: MailPart) -> str:
    if part.is_html:
        return _from_html(part.text[: 5 * MOST_READ])
    text = part.text[:MOST_READ]
    return _unflowed(text, delete_space=part.deletes_space) if part.is_flowed else text


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Rejoin flowed text (RFC 3676), where a line that ends in a space goes on in the next."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        flows = words.endswith(" ") and words != "-- "
        if open_depth != depth or words == "-- ":
            pieces.append("\n" + "> " * depth)
        pieces.append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]


def _from_html(html: str) -> str:
    """Turn a mail's HTML into plain lines, with quotes marked by `>`."""
    lines: list[str] = []
    pieces: list[str] = []
    quotes, is_unseen, is_verbatim, bullet = 0, False, False, ""

    def end_line() -> None:
        words = re.sub(r"\s+", " ", "".join(pieces)).lstrip()
        words = words if words == "-- " else words.rstrip()
        lines.append(("> " if quotes else "") + (bullet + words if words else ""))
        pieces.clear()

    for each in _with_cells_apart(_with_bars_as_quotes(html_stream(html))):
        if isinstance(each, str):
            for number, piece in enumerate(each.split("\n") if is_verbatim else [each]):
                if number:
                    end_line()
                if not is_unseen and (pieces or piece.strip()):
                    pieces.append(piece)
        elif each.name in _UNSEEN:
            is_unseen = not each.closing
        elif each.name == "br" or each.name in _BLOCKS:
            if pieces or each.name == "br":
                end_line()
                bullet = ""
                if each.name == "p" and each.closing:
                    end_line()
            if each.name == "blockquote":
                quotes = max(0, quotes + (-1 if each.closing else 1))
                lines += [] if quotes else [""]
            is_verbatim = not each.closing if each.name == "pre" else is_verbatim
            bullet = "- " if each.name == "li" and not each.closing else bullet
    end_line()
    # A quote's last paragraph needs no empty line below it.
    return "\n".join(lines).replace("\n> \n\n", "\n\n")


def _with_cells_apart(stream: Iterable[Tag | str]) -> Iterator[Tag | str]:
    """Put a bar between the words of two cells that share a line."""
    has_words, gap = False, ""
    for each in stream:
        if isinstance(each, str):
            if each.strip():
                yield gap
                has_words, gap = True, ""
        elif each.name in ("td", "th") and has_words:
            gap = " | "
        elif each.name == "br" or each.name in _BLOCKS:
            has_words, gap = False, ""
        yield each


def _with_bars_as_quotes(stream: Iterable[Tag | str]) -> Iterator[Tag | str]:
    """Turn each div with a left border into a blockquote, since some programs quote that way."""
    names: list[str] = []
    for each in stream:
        if isinstance(each, str) or each.name != "div":
            yield each
        elif each.closing:
            yield Tag(names.pop() if names else "div", closing=True)
        else:
            is_barred = "border-left" in (each.attrs.get("style") or "")
            names.append("blockquote" if is_barred else "div")
            yield Tag(names[-1])
