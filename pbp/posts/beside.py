"""A result that somebody states in their own words, right beside the link of a draw."""

from pbp.posts.knowledge import Knowledge
from pbp.posts.mentions import Mention
from pbp.posts.reading import Reading
from pbp.posts.statements import statements
from pbp.posts.visible import on_one_line

_REACH = 400


def false_words_beside(reading: Reading, index: int, known: Knowledge) -> str:
    """The words that give this mention's draw a result that it does not have, if there are any."""
    mention = reading.mentions[index]
    entry, finding = mention.entry, mention.finding
    if not (mention.proof and entry and "pools" in entry.facts) or finding.quoted:
        return ""
    if finding.verdict != "genuine" or (
        mention.recorded and mention.recorded.follow_ups and not known.ledger
    ):
        return ""
    for stated in statements(_words_beside(reading, index)):
        if stated.fits(entry.line) or (mention.excerpt and not stated.is_whole):
            continue
        # It may be of the draw that this one took further or was taken to, or of another player's.
        kin = {entry.serial, entry.takes_further}
        lines = [each.line for each in known.draws if kin & {each.serial, each.takes_further or -1}]
        others = [name for name in known.names if name not in entry.line]
        if not (any(map(stated.fits, lines)) or stated.named(others)):
            return on_one_line(stated.words)
    return ""


def _words_beside(reading: Reading, index: int) -> str:
    """Those on the link's own line, or on the line above if it has none."""
    page, mentions = reading.page, reading.mentions
    (start, end), text = span(mentions[index]), page.text
    least = max(start - _REACH, span(mentions[index - 1])[1] if index else 0)
    following = span(mentions[index + 1])[0] if index + 1 < len(mentions) else len(text)
    after, broken, _ = text[end : min(following, end + _REACH)].partition("\n")
    *above, before = text[least:start].rpartition("\x03")[2].split("\n")
    is_bare = mentions[index].excerpt is None
    if (
        is_bare
        and len(before.split()) < 2
        and above
        and not page.is_quoted(start - len(before) - 2, start)
    ):
        before = next((line for line in reversed(above) if line.strip()), "")
    # Words between two links on one line are the second's.
    return f"{before}\n{after if broken or following == len(text) else ''}"


def span(mention: Mention) -> tuple[int, int]:
    proof, excerpt = mention.proof, mention.excerpt
    starts = [*([proof.start] if proof else []), *([excerpt.at] if excerpt else [])]
    return min(starts), max(part.end for part in (proof, excerpt) if part)
