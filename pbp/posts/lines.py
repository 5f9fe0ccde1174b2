"""Holding a signed line against the words of a post."""

import re
from dataclasses import dataclass

from pbp.posts.markup import tidy
from pbp.posts.vocabulary import RESULT_LABELS, RESULT_WORD

# What carries meaning: numbers, signs, letters and symbols. Forums are free with the rest.
_MARK = re.compile(r"""\d+|\*+|-(?= ?\d)|[^\s\x01-\x04"#$&'(),\-./:;<>?@\[\\\]^_`{|}~]""")
_GOAL = re.compile(r", (?:to|for) ([^;]*)", re.IGNORECASE)
_VERB = re.compile(r" (?:drew|rolled|called|asked) ")
_RUNS_ON = re.compile(
    r"[*_]*+(?:[^\W_]|[.,]\d|[,;]? ?[*_]*+(?:[-+=] ?)?\d)"
    r"|[*_]*+[,;]? [*_]*+(?!proof\b|https?:|www\.|\S{1,200}/)(?P<word>[^\W\d_])"
)

# Cyrillic and Greek letters that would let a false line pass unnoticed.
_LOOK_ALIKES = str.maketrans("асԁеіӏорѕԝАСЕКОЅαο", "acdeilopswACEKOSao")
_GAP = r"[\s*_\x04]"
_LABEL = re.compile(rf"(?<![^\W_])([^\W\d_]{{2,12}}+){_GAP}{{0,9}}(\d{{1,10}})[*_ ]{{0,4}}:")
_RESULT = re.compile(
    (
        r"(?:drew|holds|rolled) \d+ success\w* and \d+ (?:complication|stress)"
        r"|rolled \d*+d[\d%f]\S{0,60} as -?\d"
    ).replace(" ", _GAP + "{1,9}"),
    re.IGNORECASE,
)
_RESULT_WORD = re.compile(RESULT_WORD, re.IGNORECASE)
_BOAST = re.compile(
    r"(?i)\b(?:\d{1,9}|one|two|three|four|five) (?:success|complication)"
    r"|\b(?:total|rolled|drew)(?: an?| of)? -?\d+"
)


@dataclass(frozen=True)
class Claim:
    """A place where a line may begin."""

    at: int
    label: str
    serial: int | None
    is_result: bool


def find_claims(text: str) -> list[Claim]:
    plain = text if text.isascii() else text.translate(_LOOK_ALIKES)
    claims = [Claim(match.start(), "", None, True) for match in _RESULT.finditer(plain)]
    for match in _LABEL.finditer(plain):
        label = match[1].lower()
        is_result = label in RESULT_LABELS and bool(
            _RESULT_WORD.search(plain, match.end(), match.end() + 130)
        )
        claims.append(Claim(match.start(), label, int(match[2]), is_result))
    return sorted(claims, key=lambda claim: claim.at)


def contradicts(words: str, line: str) -> bool:
    """Whether loose words beside a link give a figure that its line does not have."""
    numbers = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
    for boast in _BOAST.findall(words.lower()):
        first, *_, last = boast.split()
        if last[-1].isdigit():
            pattern = rf"(?:total|drew|holds|rolled) {last}\b"
        else:
            pattern = rf"\b{numbers.get(first, first)} {last}"
        if not re.search(pattern, line):
            return True
    return False


def runs_on(text: str, end: int) -> bool:
    """Whether the line is made longer than it was signed. A new sentence after it is story."""
    match = _RUNS_ON.match(text, end)
    return match is not None and not (match["word"] or "").isupper()


def line_end(line: str, text: str, start: int, limit: int) -> int | None:
    """Where the line ends, if the text shows it from `start`."""
    line = tidy(line)
    if text.startswith(line, start, limit):
        return start + len(line)
    signed = [(c, m.start()) for m in _MARK.finditer(line) for c in _folded(m[0])]
    # Each is a count of the line's marks that the text so far can account for.
    reached = _skipping_symbols({0}, signed)
    end = None
    for mark in _MARK.finditer(text, start, min(limit, start + 3 * len(line) + 200)):
        if mark[0][0] == "*":
            reached |= {n for done in reached for n in _censored(line, signed, done, mark)}
        else:
            for piece in _folded(mark[0]):
                reached = {n + 1 for n in reached if n < len(signed) and signed[n][0] == piece}
        reached = _skipping_symbols(reached, signed)
        if len(signed) in reached:
            end = mark.end()
        elif not reached:
            break
    return end


def _folded(mark: str) -> list[str]:
    return [mark] if mark[0].isdigit() else list(mark.casefold())


def _skipping_symbols(reached: set[int], signed: list[tuple[str, int]]) -> set[int]:
    """An emoji may be lost in copying, though never swapped for another."""
    for n in list(reached):
        while n < len(signed) and signed[n][0] >= "\u2600" and not signed[n][0].isalnum():
            n += 1
            reached.add(n)
    return reached


def _censored(
    line: str, signed: list[tuple[str, int]], done: int, stars: re.Match[str]
) -> list[int]:
    """How far a censor's asterisks can take us: over letters of one word of a goal."""
    verb = _VERB.search(line)
    if done == len(signed) or verb is None:
        return []
    first = signed[done][1]
    if not any(goal.start(1) <= first < goal.end() for goal in _GOAL.finditer(line, verb.end())):
        return []
    text = stars.string
    if text[stars.start() - 1].isalpha() != line[first - 1].isalpha():
        return []
    ends = []
    for n in range(done, len(signed)):
        at = signed[n][1]
        if not line[first : at + 1].isalpha():
            break
        if line[at + 1 : at + 2].isalpha() == text[stars.end() : stars.end() + 1].isalpha():
            ends.append(n + 1)
    return ends
