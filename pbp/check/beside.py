"""A result that somebody states in their own words, right beside the link of a draw."""

import re
from collections.abc import Iterator

from pbp.check.knowledge import Knowledge
from pbp.check.reading import Reading
from pbp.check.statements import statements
from pbp.markup.visible import on_one_line
from pbp.wording.italian_vocabulary import OF_ONESELF, TO_ANOTHER

_REACH = 400
# “Unlike your draw, I got …” sets the writer's own result against the one that is linked.
_TO_ANOTHER = re.compile(
    rf"\b(?:yours?|unlike|{TO_ANOTHER})\b|\b\w+'s (?:draw|roll)\b", re.IGNORECASE
)
_OF_ONESELF = re.compile(rf"\b(?:I|[Mm]ine|{OF_ONESELF})\b")


def false_words_beside(reading: Reading, index: int, known: Knowledge) -> str:
    """The words that give this mention's draw a result that it does not have, if there are any."""
    mention = reading.mentions[index]
    entry, finding = mention.entry, mention.finding
    if not (mention.proof and entry and "pools" in entry.facts) or finding.quoted:
        return ""
    # The words may be of what followed, and the verdict must not tell an outsider what that was.
    unseen_sequel = mention.recorded and mention.recorded.follow_ups and not known.ledger
    if finding.verdict != "genuine" or unseen_sequel:
        return ""
    kin = {entry.serial, entry.takes_further or entry.serial}
    beside = list(_words_beside(reading, index))
    to_another = any(_TO_ANOTHER.search(words) for words, _ in beside)
    for words, is_close in beside:
        for stated in statements(words):
            if stated.fits(entry.line) or (mention.excerpt and not stated.is_whole):
                continue
            if to_another and _OF_ONESELF.search(stated.words):
                continue
            # Further off, the words may retell any draw.
            retold = (e for e in known.draws if not is_close or kin & {e.serial, e.takes_further})
            others = [name for name in known.names if name not in entry.line]
            if not (stated.named(others) or any(stated.fits(each.line) for each in retold)):
                return on_one_line(stated.words)
    return ""


def _words_beside(reading: Reading, index: int) -> Iterator[tuple[str, bool]]:
    """Those on the link's own line, or else on the line above, and whether they touch it."""
    page, mentions, mention = reading.page, reading.mentions, reading.mentions[index]
    (start, end), text = mention.span, page.text
    least = max(start - _REACH, mentions[index - 1].span[1] if index else 0)
    following = mentions[index + 1].span[0] if index + 1 < len(mentions) else len(text)
    *above, before = text[least:start].rpartition("\x03")[2].split("\n")
    has_words = len(before.split()) > 1
    yield before, mention.excerpt is None
    if mention.excerpt is None and not has_words:
        line = next((line for line in reversed(above) if line.strip()), "")
        is_picture = bool(mention.proof and mention.proof.picture)
        if "\x04" not in line:
            yield line, above[-1:] == [line] and not (is_picture or line.rstrip().endswith("."))
    after, broken, _ = text[end : min(following, end + _REACH)].partition("\n")
    # Words between two links on one line are the second's.
    if broken or following == len(text):
        yield after, mention.excerpt is None
