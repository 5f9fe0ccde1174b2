"""What a mail program writes above a quote: “On … wrote:”, a block of headers, or a title."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from pbp.mail.incoming.text.earlier_mail import is_command, is_frame, is_marked
from pbp.service.members.mailboxes import mailbox_of

_LONGEST = 500

_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,80}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}")
_ENDS_IN_ADDRESS = re.compile(r"(?:@[\w.-]+ ?[>\])]+|^\S+@\S+|^\W*pbp\W*)$")
_PBP = re.compile(r"(?<![\w/.])pbp(?![\w/])")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_TIME = re.compile(r"\d[:h.]\d\d(?!\d)")
_NUMERIC_DATE = re.compile(r"(?<!\d)\d{1,4}([./-])\d\d?\1\d{2,4}(?!\d)")
_OPENING = re.compile(
    r"\W{0,6}(?:On|At|Am|Le|Il|El|Em|Op|Den|Dne|Dnia|W dniu|In data|在) .{0,25}\d"
)
_WROTE = re.compile(
    r"(?i)\b(?:wrote|writes|schrieb|écrit|scritto|escribió|escreveu|schreef|geschreven|skrev"
    r"|kirjoitti|napisał|pisze|napsal|írta|scris|yazdı|έγραψε|написал|пишет|пише|menulis|viết)"
    r"|写道|寫道|書きました|작성|כתב|كتب"
)
_SENTENCE_END = re.compile(r"[.!?…][\"”’»*_)]*$")
_HEADER = re.compile(r"\W{0,3}([^\W\d][\w .-]{0,24}?)[ *]{0,3}[:：]\*{0,2} *(.*)")
_FROM = (
    "from|von|de|da|van|fra|från|od|от|від|lähettäjä|feladó|kimden|από"
    "|发件人|寄件者|差出人|보낸 사람"
)
_LABEL = re.compile(
    rf"(?i)(?P<sender>{_FROM})|sent|date|to|cc|reply-to|subject|gesendet|datum|an|betreff|envoyé"
    r"|envoyé le|message du|à|a|objet|sujet|inviato|data|oggetto|enviado|enviado el|fecha|para"
    r"|asunto|assunto|verzonden|aan|onderwerp|sendt|dato|til|emne|skickat|till|ämne|wysłano|do"
    r"|temat|отправлено|дата|кому|тема|发送时间|收件人|主题|送信日時|宛先|件名"
)
_TITLE = re.compile(
    r"(?i)\W{0,3}-{2,40} ?(?=.{0,30}(?:origin|forward|reply|urspr|weiterge|oprind|oorspr|transf"
    r"|inoltr|reenvi|исходн|原始))(?=.{0,30}(?:mess|mens|mail|nachr|besked|meddel|melding|bericht"
    r"|сообщ|邮件))[^-]{4,40}-{2,40}\W{0,3}|Begin forwarded message:"
)


class Weight(IntEnum):
    """How sure it is that a quote's heading was written by a mail program, and is not story."""

    # “Ada wrote:”, which leads in only to what is known for a quote.
    FAINT = 0
    # It may as well head a letter in the story.
    WEAK = 1
    # It has a mail program's form, but names neither pbp nor the sender.
    STRANGE = 2
    OURS = 3


@dataclass(frozen=True)
class LeadIn:
    start: int
    stop: int
    weight: Weight


def lead_ins(lines: Sequence[str], addresses: Collection[str]) -> Iterator[LeadIn]:
    # A line that cannot be part of a quote's heading becomes None.
    usable = [
        None
        if len(line) > _LONGEST or is_marked(line) or is_command(line) or is_frame(line)
        else line.strip()
        for line in lines
    ]
    at = 0
    while at < len(usable):
        found = None
        if line := usable[at]:
            read = _titled if _TITLE.fullmatch(line) else _untitled
            found = read(usable, at, addresses)
        if found:
            yield found
        at = found.stop if found else at + 1


def _untitled(lines: Sequence[str | None], at: int, addresses: Collection[str]) -> LeadIn | None:
    return _headers(lines, at, addresses) or _attribution(lines, at, addresses)


def _titled(lines: Sequence[str | None], at: int, addresses: Collection[str]) -> LeadIn:
    """Read a heading such as “Original Message”, with the attribution or headers below it."""
    below = None
    if at + 1 < len(lines) and lines[at + 1]:
        below = _untitled(lines, at + 1, addresses)
    elif at + 2 < len(lines) and lines[at + 1] == "":
        below = _headers(lines, at + 2, addresses)
    if below is None:
        return LeadIn(at, at + 1, Weight.STRANGE)
    return LeadIn(at, below.stop, max(below.weight, Weight.STRANGE))


def _names_us(text: str, addresses: Collection[str]) -> bool:
    named = {mailbox_of(each.lower()) for each in _ADDRESS.findall(text)}
    return bool(_PBP.search(text)) or not named.isdisjoint(addresses)


def _label(line: str | None) -> re.Match[str] | None:
    header = _HEADER.fullmatch(line or "")
    return _LABEL.fullmatch(header[1]) if header else None


def _headers(lines: Sequence[str | None], start: int, addresses: Collection[str]) -> LeadIn | None:
    first = _HEADER.fullmatch(lines[start] or "")
    if not first or not (_label(lines[start]) or _ENDS_IN_ADDRESS.search(first[2])):
        return None
    block: list[str] = []
    wrapped = 0
    for at in range(start, min(len(lines), start + 20)):
        line, following = lines[at], lines[at + 1] if at + 1 < len(lines) else None
        wrapped = 0 if _HEADER.fullmatch(line or "") else wrapped + 1
        # Some programs put an empty line after each header.
        goes_on = line or ((label := _label(following)) and not label["sender"])
        if line is None or not goes_on or wrapped > 2:
            break
        block.append(line)
    text, count = " ".join(block), sum(bool(_HEADER.fullmatch(line)) for line in block)
    labels = [label for line in block if (label := _label(line))]
    has_sender = any(label["sender"] for label in labels)
    if _names_us(text, addresses) and (count > 1 or has_sender):
        weight = Weight.OURS
    elif _ADDRESS.search(text) and (count > 2 or len(labels) > 1):
        weight = Weight.STRANGE
    elif has_sender and len(labels) > 1:
        weight = Weight.WEAK
    else:
        return None
    return LeadIn(start, start + len(block), weight)


def _is_dated(text: str) -> bool:
    has_day = _YEAR.search(text) and len(re.findall(r"\d+", text)) > 1
    return bool(has_day or _NUMERIC_DATE.search(text) or _OPENING.match(text))


def _attribution(
    lines: Sequence[str | None], start: int, addresses: Collection[str]
) -> LeadIn | None:
    text, stop = lines[start] or "", start + 1
    has_address = bool(_ADDRESS.search(text))
    if _SENTENCE_END.search(text) and not (has_address and text[-2].isdigit()):
        return None
    if (has_address or _is_dated(text)) and not text.endswith((":", "：")):
        rest = _wrapped_rest(lines[stop : stop + 3], is_dated=_is_dated(text))
        text, stop = " ".join([text, *rest]), stop + len(rest)
    has_address, is_dated = bool(_ADDRESS.search(text)), _is_dated(text)
    has_colon, wrote = text.endswith((":", "：")), bool(_WROTE.search(text))
    is_timed = is_dated and bool(_TIME.search(text) or _NUMERIC_DATE.search(text))
    is_bracketed = text.rstrip(":： ").endswith(">")
    if has_address and is_dated + has_colon + wrote + is_bracketed > 1:
        weight = Weight.STRANGE
    elif wrote and has_colon and (is_dated or _PBP.search(text)):
        weight = Weight.STRANGE if is_timed or _PBP.search(text) else Weight.WEAK
    elif is_timed and ("GMT" in text or (_OPENING.match(text) and _YEAR.search(text))):
        weight = Weight.WEAK
    elif has_colon and (wrote or is_dated or has_address or _PBP.search(text)):
        weight = Weight.FAINT
    else:
        return None
    is_ours = weight > Weight.FAINT and _names_us(text, addresses)
    return LeadIn(start, stop, Weight.OURS if is_ours else weight)


def _wrapped_rest(lines: Sequence[str | None], *, is_dated: bool) -> list[str]:
    """Find the rest of a wrapped “On … wrote:” line, up to its colon."""
    rest: list[str] = []
    for line in lines:
        if not line or _OPENING.match(line) or (is_dated and _is_dated(line)):
            break
        rest.append(line)
        if line.endswith((":", "：")):
            return rest
    return rest[:1] if rest and _ADDRESS.search(rest[0]) and not _label(rest[0]) else []
