"""Telling a mended typo from an edit that changes what a post says."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from unicodedata import normalize

from pbp.wording.cleaning import fold

# Words to show on each side of a change, and in all.
_AROUND, _MOST_SHOWN = 8, 120
# Comparing takes quadratic time, and a change this long is no typo.
_MOST_COMPARED = 1500
_SLIGHT = {"a", "an", "the", "of", "to", "and", "is", "it", "that"}
# One letter away from another word, each of these still turns a sentence round.
_WEIGHTY = re.compile(r".*\d.*|no|not|nor|never|none|(?:un|dis)\w{4,}")
# Words that people mix up, and mend.
_MIXED_UP = (
    *({"their", "there", "they're"}, {"was", "were"}, {"is", "are"}, {"has", "have", "of"}),
    {"do", "does"},
    *({"no", "know"}, {"to", "too", "2"}, {"your", "you're"}, {"who", "whom"}, {"write", "right"}),
)
_NEGATION = re.compile(r"\b(do|does|did|is|are|was|were|has|have|had|[cw]ould|should)n'?t\b")
_COUNTING = "zero one two three four five six seven eight nine ten"
_SPELLED_OUT = {word: str(n) for n, word in enumerate(_COUNTING.split())}
_SPELLED_OUT |= dict.fromkeys(("can't", "cant", "cannot"), "can not")
_SPELLED_OUT |= dict.fromkeys(("won't", "wont"), "will not")
_EDITORS_NOTE = re.compile(
    r"(?im)\b(?:edit(?:ed)?|eta)\b\W{1,3}(?:(?:for|fix\w*|to|an?|the|some|my|and|just|sorry|typos?"
    r"|spelling|grammar|format\w*|punctuation|colou?rs?|links?)\b\W{0,3}){1,6}$"
)
_WORD = re.compile(r"\w+(?:'\w+)*")


@dataclass(frozen=True)
class ChangedPassage:
    """The changed passage of a post, as it was and as it is now."""

    before: str
    after: str


def change_between(before: str, after: str) -> ChangedPassage | None:
    """Find the passage that was changed, or None if only spelling and punctuation were.

    >>> change_between("He atacks teh orc", "He attacks the orc.") is None
    True
    >>> change_between("He attacks the orc.", "He spares the orc.").after
    'He spares the orc.'
    """
    old, new = _middles(_words(before), _words(after))
    if len(old) + len(new) <= _MOST_COMPARED:
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        edits = [(old[i:j], new[k:m]) for tag, i, j, k, m in steps if tag != "equal"]
        if all(_is_typo(was, now) or _is_doubled(was, now, new) for was, now in edits):
            return None
    return _passage(before.split(), after.split())


def _words(text: str) -> list[str]:
    """Split a text into words of one spelling, without a note such as “Edit: typo”."""
    words = _WORD.findall(_NEGATION.sub(r"\1 not", fold(_EDITORS_NOTE.sub("", text))))
    return [part for word in words for part in _SPELLED_OUT.get(word, word).split()]


def _bare(word: str) -> str:
    """Strip a word of apostrophes and accents, which people leave out and mend."""
    return re.sub("['\u0300\u0301]", "", normalize("NFD", word))


def _is_typo(was: list[str], now: list[str]) -> bool:
    if _bare("".join(was)) == _bare("".join(now)):
        return True
    if len(was) != len(now):
        was, now = ([word for word in words if word not in _SLIGHT] for words in (was, now))
    return len(was) == len(now) and all(map(_is_misspelling, was, now))


def _is_doubled(was: list[str], now: list[str], new: list[str]) -> bool:
    return not now and len(was) == 1 and was[0] in new and not _WEIGHTY.fullmatch(was[0])


def _is_misspelling(was: str, now: str) -> bool:
    if _bare(was) == _bare(now):
        return True
    if any({was, now} <= alike for alike in (_SLIGHT, *_MIXED_UP)):
        return True
    if sorted(was) == sorted(now) and not any(map(str.isdigit, was)):
        return True
    weighty = [bool(_WEIGHTY.fullmatch(word)) for word in (was, now)]
    if any(weighty) and not (all(weighty) and was[:3] == now[:3] and was.isalpha()):
        return False
    if len(was) == len(now) < 6 and was[0] != now[0]:
        return False  # A slip is seldom in the first letter, and Mira is not Kira.
    steps = SequenceMatcher(None, was, now).get_opcodes()
    slips = sum(max(j - i, m - k) for tag, i, j, k, m in steps if tag != "equal")
    longer = max(len(was), len(now))
    return slips <= (1 if longer < 7 else 2)


def _shared_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """Count the words that both texts begin with, and those of the rest that both end with."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    return head, next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)


def _middles(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Cut off what both texts begin and end with. One word stays, to notice a doubled one."""
    head, tail = (max(0, count - 1) for count in _shared_ends(old, new))
    return old[head : len(old) - tail], new[head : len(new) - tail]


def _passage(old: list[str], new: list[str]) -> ChangedPassage:
    head, tail = (max(0, count - _AROUND) for count in _shared_ends(old, new))

    def excerpt(words: list[str]) -> str:
        kept = words[head : len(words) - tail]
        cut = tail or len(kept) > _MOST_SHOWN
        return " ".join([*["…"] * bool(head), *kept[:_MOST_SHOWN], *["…"] * bool(cut)])

    return ChangedPassage(excerpt(old), excerpt(new))
