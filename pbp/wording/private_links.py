"""Finding what may be a private link in people's words, however a mail program has broken it.

Every credential is a token of 32 hex digits, in a link or in a reply address.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pbp.wording.cleaning import INVISIBLE

TOKEN_DIGITS = 32
# With more than half of it gone, the rest of a token is no longer worth hiding.
_FEWEST_DIGITS = 16
_MOST_PIECES = 4

# What a wrapped and quoted line puts in the middle of a link.
_INITIALS = r"(?<=\n)[ \t]{0,8}+[^\W\d]{1,12}+ ?[>:|]"
_BREAK = rf"(?:{_INITIALS}|[\s>|=:*#}}\\]|&gt;|&shy;|<w?br ?/?>|{INVISIBLE.pattern}){{1,16}}+"
_BREAKS = re.compile(_BREAK)
_PIECE = re.compile(
    r"(?<=\n) ?[a-z]{1,12} ?[>:|]|%(?:25)*(?:2f|2b|40|20|3d)|<w?br ?/?>|([0-9a-f]+)", re.IGNORECASE
)
# Link scanners wrap a link in their own, and spell its slashes otherwise.
_SLASH = r"(?:[/_]|%(?:25)*2f)"
_PATHS = "k|i|feed|confirm|sign-in|unsubscribe|invites"
_LINK_BEGUN = re.compile(rf"{_SLASH}(?:{_PATHS}){_SLASH}\Z", re.IGNORECASE)
_ADDRESS_BEGUN = re.compile(r"(?:\+|%(?:25)*2b)\Z", re.IGNORECASE)
_ADDRESS_GOES_ON = re.compile(rf"(?:{_BREAK})?(?:@|%(?:25)*40)")
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|svg)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Suspect:
    """Hex digits that may be a token, and where they stand."""

    digits: str
    start: int
    end: int
    # Whether they stand as a token does in one of pbp's links or addresses.
    in_link: bool


def suspects(text: str) -> Iterator[Suspect]:
    r"""Find the runs of hex digits that may be a token, even across wrapped lines.

    >>> wrapped = "see /k/" + "ab" * 10 + "\n> " + "cd" * 6
    >>> [(len(each.digits), each.in_link) for each in suspects(wrapped)]
    [(32, True)]
    """
    pieces = [match for match in _PIECE.finditer(text) if match[1]]
    for index, first in enumerate(pieces):
        digits, end = first[0], first.end()
        for piece in pieces[index + 1 : index + _MOST_PIECES]:
            fits = len(digits) + len(piece[0]) <= TOKEN_DIGITS
            if not (fits and _BREAKS.fullmatch(text, end, piece.start())):
                break
            digits, end = digits + piece[0], piece.end()
        if len(digits) < _FEWEST_DIGITS:
            continue
        start = first.start()
        if len(digits) > TOKEN_DIGITS:
            # A word with hex letters at its edge may have been typed against it.
            yield Suspect(digits[:TOKEN_DIGITS].lower(), start, start + TOKEN_DIGITS, False)
            yield Suspect(digits[-TOKEN_DIGITS:].lower(), end - TOKEN_DIGITS, end, False)
        elif (in_link := _in_link(text, start, end)) or len(digits) == TOKEN_DIGITS:
            yield Suspect(digits.lower(), start, end, in_link)


def _in_link(text: str, start: int, end: int) -> bool:
    before = _BREAKS.sub("", text[max(0, start - 60) : start])
    if _ADDRESS_BEGUN.search(before):
        return _ADDRESS_GOES_ON.match(text, end) is not None
    return bool(_LINK_BEGUN.search(before)) and not _PICTURE.match(text, end)
