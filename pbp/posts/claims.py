"""Finding the places where a line of pbp's may begin, and telling such a line from prose."""

import re
from dataclasses import dataclass

from pbp.posts.vocabulary import FORMS, RESULT_IN_FULL, WONDERING

# Cyrillic and Greek letters that would let a false line pass unnoticed.
_LOOK_ALIKES = str.maketrans("асԁеіӏорѕԝАСЕКОЅαο", "acdeilopswACEKOSao")
_GAP = r"[\s*_\x04]"
_LABEL = re.compile(rf"(?<![^\W_])([^\W\d_]{{2,12}}+){_GAP}{{0,9}}#?(\d{{1,9}})[*_ ]{{0,4}}:")
_IN_FULL = re.compile(RESULT_IN_FULL.replace(" ", _GAP + "{1,9}"), re.IGNORECASE)
_FORMS = {
    label: re.compile(rf"(?:\w+ \d+:)?(?P<who>[^:?]{{1,130}}?) (?:{form})", re.IGNORECASE)
    for label, form in FORMS.items()
}
_GAPS = re.compile(_GAP + "+")
_NO_NAME = re.compile(rf"\b(?:I|(?i:if|you|he|she|we|they)|{WONDERING})\b")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Claim:
    """A label such as “Draw 13:”, or a result in pbp's words that has none."""

    at: int
    end: int
    label: str = ""
    serial: int = -1

    @property
    def key(self) -> tuple[str, int]:
        return self.label, self.serial


def find_claims(text: str) -> list[Claim]:
    plain = _latin(text)
    claims = [Claim(*match.span()) for match in _IN_FULL.finditer(plain)]
    claims += [Claim(*m.span(), m[1].lower(), int(m[2])) for m in _LABEL.finditer(plain)]
    return sorted(claims, key=lambda claim: claim.at)


def key_of(line: str) -> tuple[str, int]:
    label, _, number = line.partition(":")[0].lower().partition(" ")
    return label, int(number) if number.isdecimal() else -1


def in_form(label: str, words: str) -> bool:
    """Whether the words after a label are put as pbp puts them.

    >>> in_form("draw", "Ada drew 2 successes"), in_form("draw", "if Ada drew 2 successes")
    (True, False)
    """
    form = _FORMS.get(label)
    match = form.match(_GAPS.sub(" ", _latin(words[:400]))) if form else None
    return match is not None and not _NO_NAME.search(match["who"])


def likeness(line: str, words: str) -> tuple[int, float]:
    """How many of a line's words are among those after a label, and what share of both that is."""
    signed = set(_WORD.findall(line.partition(":")[2].casefold()))
    posted = set(_WORD.findall(_latin(words).casefold()))
    shared = len(signed & posted)
    return shared, shared / max(1, len(signed), len(posted))


def _latin(text: str) -> str:
    return text if text.isascii() else text.translate(_LOOK_ALIKES)
