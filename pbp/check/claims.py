"""Finding the places where a line of pbp's may begin, and telling such a line from prose."""

import re
from dataclasses import dataclass

from pbp.wording import italian_vocabulary as italian
from pbp.wording.vocabulary import FORMS, RESULT_IN_FULL, WONDERING

# Cyrillic and Greek letters that would let a false line pass unnoticed.
_LOOK_ALIKES = str.maketrans("асԁеіӏорѕԝАСЕКОЅαο", "acdeilopswACEKOSao")
_GAP = r"[\s*_\x04]"
_LABEL = re.compile(rf"(?<![^\W_])([^\W\d_]{{2,12}}+){_GAP}{{0,9}}#?(\d{{1,9}})[*_ ]{{0,4}}:")
_IN_FULL = re.compile(RESULT_IN_FULL.replace(" ", _GAP + "{1,9}"), re.IGNORECASE)
# For each language: its forms, and the words that show that what stands before one is no name.
_FORMS = [
    (
        {
            label: re.compile(rf"(?i)(?:\w+ \d+:)?(?P<who>[^:?]{{1,130}}?) (?:{form})")
            for label, form in forms.items()
        },
        re.compile(rf"\b(?:{pronouns}|{WONDERING})\b"),
    )
    for forms, pronouns in (
        (FORMS, "I|(?i:if|you|he|she|we|they)"),
        (italian.FORMS, f"(?i:{italian.PRONOUNS})"),
    )
]
_GAPS = re.compile(_GAP + "+")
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
    for forms, no_name in _FORMS:
        match = label in forms and forms[label].match(_GAPS.sub(" ", _latin(words[:400])))
        if match and not no_name.search(match["who"]):
            return True
    return False


def likeness(line: str, words: str) -> tuple[int, float]:
    """How many of a line's words are among those after a label, and what share of both that is."""
    signed = set(_WORD.findall(line.partition(":")[2].casefold())) - italian.SLIGHT
    posted = set(_WORD.findall(_latin(words).casefold())) - italian.SLIGHT
    shared = len(signed & posted)
    return shared, shared / max(1, len(signed), len(posted))


def _latin(text: str) -> str:
    return text if text.isascii() else text.translate(_LOOK_ALIKES)
