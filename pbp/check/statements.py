"""Results that people state in their own words, as against those that they only wonder about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pbp.wording import italian_vocabulary as italian
from pbp.wording.cleaning import fold
from pbp.wording.vocabulary import (
    BAG,
    COUNTED,
    ELSEWHEN,
    NUMBERS,
    PLACING,
    SPENT,
    STATING,
    WONDERING,
)

_FIGURE = rf"\b(\d{{1,9}}|{'|'.join(NUMBERS)}) (?:di (?=stress))?({COUNTED})(?:e?s)?\b"
_FIGURES = re.compile(_FIGURE, re.IGNORECASE)
_JOINT = rf"(?:(?:and|&|with|but|\+|{italian.JOINTS}) )"
_RESULT = re.compile(
    rf"(?P<counts>{_FIGURE}(?:,? {_JOINT}?{_FIGURE}){{0,3}})"
    rf"|\b(?:(?P<italian>{italian.TOTAL})"
    r"|total(?: of| is|:)? |rolled(?: an?)?(?: natural| nat)? |nat(?:ural)? "
    r"|\d{0,3}d\d[-+\d]{0,12},? (?:and got|getting)(?: an?)? |\d{0,3}d\d[-+\d ]{0,12}= ?)"
    r"(?P<total>-?\d{1,9})\b"
    rf"(?! (?!(?(italian)(?:{italian.AFTER_A_TOTAL})|(?:to|for|on|and))\b"
    r"|proof\b|https?:)[^\W\d])",
    re.IGNORECASE,
)
_STATING = re.compile(
    rf"(?:\b(?:{STATING})|'s)(?: (?:only|just|exactly|me|{italian.JUST}))? $", re.IGNORECASE
)
_WONDERING = re.compile(
    rf"\b(?:{WONDERING})\b|(?:\bnot|n't|\bnever)(?: \w+){{0,2}} $"
    rf"|\b(?:{italian.NEGATING})(?: \w+){{0,3}} $",
    re.I,
)
# A MyBB page's header counts its reader's messages: “Unread 0, Total 3”.
_INBOX = re.compile(r"\(Unread \d+, $")
_NOT_NOW = re.compile(rf" (?:would|could|might|is what|next|{ELSEWHEN})\b|[^.!\n]{{0,200}}\?", re.I)
_GOES_ON = re.compile(r" (?!proof\b|https?:)[a-z]")
_BAG = re.compile(BAG, re.IGNORECASE)
_SPENT = re.compile(SPENT, re.IGNORECASE)
_PLACING = re.compile(rf"\b(?:{PLACING})", re.IGNORECASE)
# A line in either language has each counted word with this beginning.
_STEM = len("success")
_BEFORE_A_TOTAL = r"(?: (?:as|ottenendo) [^;]*?|totale? |(?:rolled|ottenuto) (?=\d+ ))"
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
    >>> list(statements("Private Messages (Unread 0, Total 3)"))
    []
    """
    for match in _RESULT.finditer(text):
        start, end = match.span()
        lead = _SENTENCE_END.split(text[max(0, start - 160) : start])[-1]
        if _WONDERING.search(lead) or _INBOX.search(lead) or _NOT_NOW.match(text, end):
            continue
        counts = _FIGURES.findall(match["counts"] or "")
        # “A success” is a way of speaking, unless a count stands beside it.
        if len(counts) == 1 and counts[0][0].lower() in ("a", *italian.ARTICLES):
            continue
        alone = not lead.rstrip()[-1:].isalpha() and not _GOES_ON.match(text, end)
        if match["total"] or len(counts) > 1 or alone or _STATING.search(lead):
            figures = [
                rf"\b{NUMBERS.get(n.lower(), n)} {word.lower()[:_STEM]}" for n, word in counts
            ]
            total = rf"{_BEFORE_A_TOTAL}(?<![\d-]){match['total']}\b"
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
    signed, told = _places(line), _places(words)
    doubt = "?" in words or _WONDERING.search(_PLACING.sub("", words))
    return bool(signed and told - signed and not doubt)


def _places(text: str) -> set[tuple[str, str]]:
    found = _SPENT.findall(text.lower())
    return {(count, italian.PLACES.get(place, place)) for count, place in found}
