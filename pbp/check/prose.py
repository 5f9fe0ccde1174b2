"""An author's own readable words: a post without its quotes, and without what pbp wrote."""

import re
from collections.abc import Iterator

from pbp.check.knowledge import Knowledge
from pbp.check.proofs import HINT
from pbp.check.reading import Reading
from pbp.check.signs import lead_start
from pbp.check.statements import statements
from pbp.markup.styles import Look
from pbp.markup.visible import LINK_END, on_one_line
from pbp.messages import message

_MOST_LOOKED_AT = 50
# An address may be shortened for show, and may carry a session's id.
_ADDRESS = re.compile(
    r"(?<![^\s\[(<])[\[(<]?(?:https?://|www\.|[^\s?\[(<]{1,200}+\?\w+=)\S*+(?: \.\.\. \S++)?"
)
_LINK_START = re.compile(r"[\[(<*_]{0,4}(?:(?:https?:|www\.)\S*)?$")
_LINK_REST = re.compile(r"(?:#\w*| ?\.\.\. ?[0-9a-f]+\b|[\])>*_\x01])*+")


def own_words(reading: Reading) -> Iterator[tuple[int, int]]:
    """The stretches of the text that are its author's own, and can be read."""
    page, text = reading.page, reading.page.text
    cuts = [*page.quotes, *page.stretches(Look.UNREADABLE)]
    cuts += [hint.span() for hint in HINT.finditer(text)]
    for mention in reading.mentions:
        if excerpt := mention.excerpt:
            cuts.append(_widened(text, lead_start(text, excerpt.start(page)), excerpt.end))
        if (proof := mention.proof) and text[proof.start : proof.end] != LINK_END:
            cuts.append(_widened(text, proof.start, proof.end))
    at = 0
    for start, end in [*sorted(cuts), (len(text), len(text))]:
        if start > at:
            yield at, start
        at = max(at, end)


def prose_of(reading: Reading) -> str:
    """One line of it to each line of the post."""
    text = " ".join(reading.page.text[start:end] for start, end in own_words(reading))
    lines = map(on_one_line, _ADDRESS.sub("", text).split("\n"))
    return "\n".join(line for line in lines if line.strip(" .,;:()[]<>*_"))


def stray_results(reading: Reading, known: Knowledge) -> Iterator[str]:
    """A quiet note for each result in prose that no draw has."""
    accused = {mention.finding.posted for mention in reading.mentions}
    for _, stated in zip(range(_MOST_LOOKED_AT), statements(reading.prose), strict=False):
        names = stated.named(known.names)
        theirs = (e for e in known.draws if not names or any(name in e.line for name in names))
        if stated.words in accused or any(stated.fits(entry.line) for entry in theirs):
            continue
        if author := reading.post.author:
            yield message(
                "{author} wrote “{words}”, which matches no draw that is known here.",
                author=author,
                words=stated.words,
            )
        else:
            yield message("“{words}” matches no draw that is known here.", words=stated.words)


def _widened(text: str, start: int, end: int) -> tuple[int, int]:
    """With the rest of the address, and any brackets or stars that are left around it."""
    before, after = (
        _LINK_START.search(text, max(0, start - 120), start),
        _LINK_REST.match(text, end),
    )
    return before.start() if before else start, after.end() if after else end
