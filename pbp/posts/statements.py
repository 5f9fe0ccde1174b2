"""Results that people state in their own words, as against those that they only wonder about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pbp.posts.vocabulary import BAG, COUNTED, ELSEWHEN, NUMBERS, SPENT, STATING, WONDERING
from pbp.posts.words import fold

_FIGURE = rf"\b(\d{{1,9}}|{'|'.join(NUMBERS)}) ({COUNTED})(?:e?s)?\b"
_FIGURES = re.compile(_FIGURE, re.IGNORECASE)
_RESULT = re.compile(
    rf"(?P<counts>{_FIGURE}(?:,? (?:and |& |with |but |\+ )?{_FIGURE}){{0,3}})"
    r"|\b(?:total(?: of| is|:)? |rolled(?: an?)?(?: natural| nat)? |\d{0,3}d\d[-+\d ]{0,12}= ?)"
    r"(?P<total>-?\d{1,9})\b"
    r"(?! (?!to\b|for\b|on\b|and\b|proof\b|https?:)[^\W\d])",
    re.IGNORECASE,
)
_STATING = re.compile(rf"(?:\b(?:{STATING})|'s)(?: only| just| exactly| me)? $", re.IGNORECASE)
_WONDERING = re.compile(rf"\b(?:{WONDERING})\b|(?:\bnot|n't|\bnever)(?: \w+){{0,2}} $", re.I)
_NOT_NOW = re.compile(rf" (?:would|could|might|is what|next|{ELSEWHEN})\b|[^.!\n]{{0,200}}\?", re.I)
_GOES_ON = re.compile(r" (?!proof\b|https?:)[a-z]")
_BAG = re.compile(BAG, re.IGNORECASE)
_SPENT = re.compile(SPENT, re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?]\s|\n")


@dataclass(frozen=True)
class Statement:
    # Its sentence, as far as the result's end.
    words: str
    # Each is a pattern that a line with this result would have.
    figures: tuple[str, ...]
    # Whether it gives successes and their opposite together, as a draw's result does.
    is_whole: bool

    def fits(self, line: str) -> bool:
        return all(re.search(figure, line) for figure in self.figures)

    def named(self, names: Iterable[str]) -> list[str]:
        words = fold(self.words)
        return [
            name for name in names if re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", words)
        ]


def statements(text: str) -> Iterator[Statement]:
    """
    >>> [each.words for each in statements("I need 3 successes. Ada got two successes, alas.")]
    ['Ada got two successes']
    """
    for match in _RESULT.finditer(text):
        start, end = match.span()
        lead = _SENTENCE_END.split(text[max(0, start - 160) : start])[-1]
        if _WONDERING.search(lead) or _NOT_NOW.match(text, end):
            continue
        counts = _FIGURES.findall(match["counts"] or "")
        # “A success” is a way of speaking, unless a count stands beside it.
        if len(counts) == 1 and counts[0][0].lower() == "a":
            continue
        alone = not lead.rstrip()[-1:].isalpha() and not _GOES_ON.match(text, end)
        if match["total"] or len(counts) > 1 or alone or _STATING.search(lead):
            figures = [rf"\b{NUMBERS.get(n.lower(), n)} {word.lower()}" for n, word in counts]
            total = rf"(?: as [^;]*?|total |rolled (?=\d+ ))(?<![\d-]){match['total']}\b"
            yield Statement((lead + match[0]).strip(), (*(figures or [total]),), len(counts) > 1)


def contradicts(words: str, lines: Sequence[str], others: Iterable[str] = ()) -> bool:
    """Whether the words state a result that none of the lines has, and not as another player's."""
    return any(
        not any(map(each.fits, lines)) and not each.named(others) for each in statements(words)
    )


def has_a_bag(words: str) -> bool:
    """Whether the words state a result together with its bag, as only pbp's lines do."""
    return bool(_BAG.search(words) and any(statements(words)))


def misspends(words: str, line: str) -> bool:
    """Whether the words put another number of tokens on a place than the signed line does."""
    signed = {(count, place.lower()) for count, place in _SPENT.findall(line)}
    told = {(count, place.lower()) for count, place in _SPENT.findall(words)}
    doubt = "?" in words or _WONDERING.search(re.sub(r"(?i)\bspen[dt]\w*", "", words))
    return bool(signed and told - signed and not doubt)
