"""Recognising the text of earlier mails, however it has been wrapped, quoted or re-encoded."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pbp.wording.cleaning import INVISIBLE

# A line of this many letters does not match an earlier mail by chance.
TELLING = 20

_LINK = re.compile(r"(?:https?://|mailto:)[^\s<>]*|\(hidden\)|[0-9a-f]{16,}")
_NOT_LETTERS = re.compile(r"[^\w/]+|_+")
_MARKS = re.compile(r"\s{0,8}(?:>|[^\W\d]{1,12}>(?= |$))[> ]*")
_COMMAND = re.compile(r"(?:• ?)?[/／] ?[^\W\d_]")
_HINT = re.compile(r"[•*?·-] {0,4}/\w")
# What every mail of pbp's has, so that one is known even if its words are no longer kept.
_MARK = re.compile(r"⬡ pbp ⬡|\? pbp \?|^[^a-zA-Z\s]{0,8} ?pbp ?[^a-zA-Z\s]{0,8}$")
_FRAME = re.compile(
    r"with each command at the start of its|^\W{0,4}Stop all mail from here"
    r"|^\W{0,4}(?:Make your move|Open the game|Confirm this address)(?::? ?<?http|:$)"
)
_LINK_PIECE = re.compile(r"(?=.*(?:[0-9a-f]{8}|://|\?m))[!-~]+")


def letters(text: str) -> str:
    r"""Reduce a text to what survives rewrapping. Links go too, since scanners rewrite them.

    >>> letters("> Make your\n> move: https://pbp.example/k/1 • /Pass")
    'makeyourmove/pass'
    """
    return _NOT_LETTERS.sub("", _LINK.sub("", text.casefold()))


def without_links(text: str) -> str:
    return _LINK.sub("…", text)


def is_marked(line: str) -> bool:
    return _MARKS.match(line) is not None


def unmarked(line: str) -> str:
    marks = _MARKS.match(line)
    return line[marks.end() if marks else 0 :].strip()


def is_command(line: str) -> bool:
    return _COMMAND.match(INVISIBLE.sub("", line).strip()) is not None


def is_hint(line: str) -> bool:
    """Whether the line is a command behind a bullet, as pbp's mails list them."""
    return _HINT.match(unmarked(line)) is not None


def is_mark(line: str) -> bool:
    return _MARK.search(unmarked(line)) is not None


def is_frame(line: str) -> bool:
    return is_mark(line) or _FRAME.search(unmarked(line)) is not None


def is_link(line: str) -> bool:
    """Whether the line is only a link, or a piece of one."""
    return _LINK_PIECE.fullmatch(unmarked(line)[:2000]) is not None and not is_command(line)


@dataclass(frozen=True)
class EarlierMails:
    """The mails between pbp and one sender, reduced by `letters`, for recognising quotes."""

    sent: tuple[str, ...] = ()
    received: tuple[str, ...] = ()
    # Those of the sender's mails that had both a post and commands, and were played.
    played: tuple[str, ...] = ()
    # pbp's addresses and the sender's, without what follows a plus.
    addresses: frozenset[str] = frozenset()

    def has(self, words: str) -> bool:
        return _among(words, self.sent) or _among(words, self.received)

    def is_pbps_alone(self, words: str) -> bool:
        """Whether pbp sent these words, and was not just giving the sender's own back."""
        return _among(words, self.sent) and not _among(words, self.received)

    def tells(self, line: str) -> bool:
        words = letters(unmarked(line))
        return len(words) >= TELLING and self.has(words)

    def goes_on(self, before: str, line: str) -> bool:
        """Whether a line follows these letters in an earlier mail."""
        words = letters(unmarked(line))
        return bool(before and words) and self.has(before[-12:] + words)

    def holds_whole_mail(self, lines: Iterable[str]) -> bool:
        """Whether all of one of pbp's mails is among these lines, with or without others."""
        ends = [0] * len(self.sent)
        for words in filter(None, (letters(unmarked(line)) for line in lines)):
            ends = [
                end + len(words) * mail.startswith(words, end)
                for mail, end in zip(self.sent, ends, strict=True)
            ]
        return any(0 < end == len(mail) for mail, end in zip(self.sent, ends, strict=True))


def _among(words: str, mails: tuple[str, ...]) -> bool:
    return any(words in mail for mail in mails)
