"""Holding a signed line against the words of a post."""

import re

from pbp.markup.visible import tidy
from pbp.wording.italian_vocabulary import BEFORE_A_GOAL, LINK_WORDS

# What carries meaning: numbers, signs, letters and symbols. Forums are free with the rest.
_MARK = re.compile(r"""\d+|\*+|-(?= ?\d)|[^\s\x01-\x04"#$&'(),\-./:;<>?@\[\\\]^_`{|}~]""")
# What is left of a stray byte, or of an accent in a charset that was not declared.
_UNDECODED = "\ufffd"
_GOAL = re.compile(r', (?:to|for|per) ("[^"]*"|[^;]*)|("[^"]*")', re.IGNORECASE)
_VERB = re.compile(rf' (?:drew|rolled|called|asked|{BEFORE_A_GOAL}) |(?=")')
_RUNS_ON = re.compile(
    r"[*_]*+(?:[^\W_]|[.,]\d|[,;]? ?[*_]*+(?:[-+=] ?)?\d)"
    r"|[*_]*+[,;]? [*_]*+(?!proof\b|https?:|www\.|\S{1,200}/"
    rf"|(?:(?:my )?(?:link|here|receipt|draw|roll)|{LINK_WORDS})\x01)(?P<word>[^\W\d_])"
)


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
        elif mark[0] == _UNDECODED:
            reached |= {n + 1 for n in reached if n < len(signed) and _is_accented(line, signed[n])}
        else:
            for piece in _folded(mark[0]):
                reached = {n + 1 for n in reached if n < len(signed) and signed[n][0] == piece}
        reached = _skipping_symbols(reached, signed)
        if len(signed) in reached:
            end = mark.end()
        elif not reached:
            break
    return end


def marks(text: str) -> list[str]:
    """What carries meaning in a text, in order."""
    return [piece for mark in _MARK.findall(text) if mark[0] != "*" for piece in _folded(mark)]


def in_goal(line: str, at: int) -> bool:
    """Whether a place in a tidied line is within a person's own words."""
    verb = _VERB.search(line)
    goals = _GOAL.finditer(line, verb.end()) if verb else ()
    return any(goal.start(goal.lastindex or 0) <= at < goal.end() for goal in goals)


def _folded(mark: str) -> list[str]:
    return [mark] if mark[0].isdigit() else list(mark.casefold())


def _is_accented(line: str, mark: tuple[str, int]) -> bool:
    letter = line[mark[1]]
    return letter.isalpha() and not letter.isascii()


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
    if done == len(signed) or not in_goal(line, first := signed[done][1]):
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
