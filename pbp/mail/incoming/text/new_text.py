"""The part of a reply that its sender has just written."""

import re
from dataclasses import dataclass
from itertools import groupby

from pbp.mail.incoming.text.body_lines import MOST_READ
from pbp.mail.incoming.text.earlier_mail import EarlierMails, is_command, letters
from pbp.mail.incoming.text.quotes import Sorting, Whose
from pbp.mail.incoming.text.signatures import RULE, is_phone_signature, start_of_signature
from pbp.messages import message

_MOST_LINES = 5000
# A signature of more lines may be a story that happens to follow two dashes.
_LONGEST_SIGNATURE = 20


@dataclass(frozen=True)
class ReplyText:
    text: str
    # What may be a quote or may be the sender's own, and so is neither played nor dropped.
    passed_over: str = ""
    signature: str = ""
    # Why none of it can be played until its sender has looked at it.
    doubt: str = ""
    has_quote: bool = False
    # Whether its sender has yet to be told that this signature is left out. It may be story.
    is_signature_new: bool = False

    @property
    def has_command(self) -> bool:
        return any(map(is_command, self.text.split("\n")))


def read_reply(whole: str, known: EarlierMails) -> ReplyText:
    lines = whole.splitlines()
    sorting = Sorting(lines[:_MOST_LINES], known)
    own: list[str] = []
    unsure: list[str] = []
    signatures: list[str] = []
    runs = groupby(zip(sorting.lines, sorting.whose, strict=True), lambda pair: pair[1])
    has_quote = any(whose is not Whose.OWN for whose in sorting.whose)
    for whose, run in runs:
        piece = [line for line, _ in run]
        if whose is Whose.UNSURE:
            unsure += [*piece, ""]
        elif whose is Whose.SIGNATURE:
            signatures += piece
        elif whose is Whose.OWN:
            words, signature = _parted(piece)
            own += [*words, ""]
            (unsure if _is_more_than_a_signature(signature) else signatures).extend(signature)
    text, doubt = _joined(own), ""
    if sorting.doubts_a_command or _ends_with_earlier_mail(text, known):
        doubt = message("pbp cannot tell whether a command here is yours or is quoted.")
    elif sorting.is_written_in or (unsure and not _stands_alone(text, unsure)):
        doubt = message(
            "pbp cannot tell how much of this is yours and how much is quoted, "
            "so it has passed over all of it. Write above the quote."
        )
    elif (len(lines) > _MOST_LINES or len(whole) >= MOST_READ) and sorting.whose[-1] is Whose.OWN:
        doubt = message("This mail is too long to be read to its end.")
    signed = _joined(signatures)
    is_new = bool(letters(signed)) and letters(signed) not in known.received
    return ReplyText(text, _joined(unsure), signed, doubt, has_quote, is_new)


def _stands_alone(text: str, unsure: list[str]) -> bool:
    """Whether the text is a whole move, even if what was passed over is the sender's too."""
    has_command = any(map(is_command, text.split("\n")))
    return bool(text) and (has_command or not any(map(is_command, unsure)))


def _is_more_than_a_signature(lines: list[str]) -> bool:
    below_a_phones = bool(lines) and is_phone_signature(lines[0]) and start_of_signature(lines) > 0
    return below_a_phones or len(lines) > _LONGEST_SIGNATURE or any(map(is_command, lines))


def _parted(lines: list[str]) -> tuple[list[str], list[str]]:
    """Split a sender's lines into their words and their signature."""
    start = next((n for n, line in enumerate(lines) if line.strip()), 0)
    # Some people write below their phone's signature.
    start += is_phone_signature(lines[start])
    end = len(lines)
    while end > start and _is_filler(lines[end - 1]):
        end -= 1
    cut = start + start_of_signature(lines[start:end])
    cut = next((at for at in range(start, cut) if is_phone_signature(lines[at])), cut)
    signature = [line for line in lines[:start] + lines[cut:end] if line.strip()]
    while signature and cut > start and _is_filler(lines[cut - 1]):
        cut -= 1
    return lines[start:cut], signature


def _is_filler(line: str) -> bool:
    return not line.strip() or RULE.fullmatch(line) is not None


def _joined(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(e if e.strip() else "" for e in lines)).strip()


def _ends_with_earlier_mail(text: str, known: EarlierMails) -> bool:
    """Whether the text ends with a mail that was played, which some programs quote unmarked."""
    words = letters(text)
    return any(words.endswith(earlier) and words != earlier for earlier in known.played)
