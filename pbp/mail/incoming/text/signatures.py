"""Recognising the signature that a phone, a mail program or an employer adds to a mail."""

import re
from collections.abc import Sequence

from pbp.mail.incoming.text.earlier_mail import is_command

_MOST_LINES = 12
_LINK = re.compile(r"[<(]?https?://\S*")
_SENT = re.compile(
    r"(?i)\W{0,2}(?:sent (?:from|via|with|by|using)|get|from my|envoyé|obtenir|télécharger"
    r"|gesendet|von meinem|diese nachricht wurde|inviato|scarica|ottieni|enviado|obtener|obter"
    r"|verzonden|verstuurd|sendt|skickat|hämta|hent|lähetetty|wysłane|odesláno|отправлено"
    r"|надіслано|outlook (?:für|voor))\b|发自|從我的|从我的|获取|.{1,12}(?:から送信|에서 보냄)$"
)
_PRODUCT = re.compile(
    r"(?i)i(?:phone|pad|pod)|android|blackberry|outlook|samsung|huawei|xiaomi|xperia|yahoo|gmail"
    r"|proton|thunderbird|typeapp|bluemail|airmail|smartphone|mobilgerät|mobiltelefon|k-9"
    r"|(?-i:\b(?:Mail|Mailbox|Windows \d+|Galaxy|Pixel|AOL|Spark)\b)"
    r"|\b(?:my|a|via) (?:mobile|cell|phone|tablet)(?: device| phone)?\W*$"
)
_MY_BRAND = re.compile(r"Sent from my [A-Z][\w -]{0,30}\d[\w -]{0,12}")
_SLOGAN = re.compile(r"Yahoo!? Mail ?: [\w ]{1,30}(?:, [\w ]{1,40}){2}")
_APOLOGY = re.compile(r"(?i)[.,;-] {1,3}(?:please |so )?(?:excuse|pardon|forgive|sorry).*")
_CONTACT = re.compile(r"\w@\w|www\.|https?://|\d{3}[ )-]{1,2}\d{3}")
_LEGAL = re.compile(
    r"(?i)intended (?:recipient|solely|only)|confidential|privileged|in error|notify the sender"
    r"|this e-?mail|attachments"
)
RULE = re.compile(r"\s*(?:[-_=*~#+—] ?){2,}\s*|\s*[—ᐧ]\s*")


def is_phone_signature(line: str) -> bool:
    """Whether the line is a device's stock signature, such as “Sent from my iPhone”.

    >>> [is_phone_signature(each) for each in ("Inviato da iPhone", "Sent from my tower")]
    [True, False]
    """
    words = _APOLOGY.sub("", _LINK.sub("", line[:400])).strip()
    if _SLOGAN.fullmatch(words):
        return True
    if len(words) > 80 or "," in words or not _SENT.match(words):
        return False
    if words.lower().startswith("get ") and not re.match(r"Get \w+ ?\w* for \w+$", words):
        return False
    return bool(_PRODUCT.search(words) or _MY_BRAND.fullmatch(words))


def start_of_signature(lines: Sequence[str]) -> int:
    """Where the signature begins, or the number of lines if there is none."""
    end = next((n for n, line in enumerate(lines) if line == "-- "), len(lines))
    filled = [n for n in range(end) if lines[n].strip()]
    while filled and is_phone_signature(lines[filled[-1]]):
        end = filled.pop()
    for place, at in list(enumerate(filled))[-_MOST_LINES:]:
        below = [lines[n].strip() for n in filled[place + 1 :]]
        if any(map(is_command, [lines[at], *below])):
            continue
        opens_paragraph = not at or not lines[at - 1].strip()
        if not place and lines[at].strip() == "--":
            return at
        if _parts(lines[at].strip(), below) or (opens_paragraph and _is_legal(lines[at:end])):
            return at
    return end


def _parts(line: str, below: list[str]) -> bool:
    """Whether a line of dashes stands above a name or an address, and not above more story."""
    if not re.fullmatch(r"--|—+|_{2,}", line):
        return False
    is_prose = any(len(each) > 60 or re.search(r"[.!?…\"”*]$", each) for each in below[:2])
    return not is_prose and (line == "--" or any(map(_CONTACT.search, below)))


def _is_legal(lines: Sequence[str]) -> bool:
    paragraph = "\n".join(lines).partition("\n\n")[0][:2000].replace("\n", " ")
    return len({each.lower() for each in _LEGAL.findall(paragraph)}) > 2
