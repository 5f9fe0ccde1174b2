"""The short paste: several entries as rows that stand apart from a story, with one link."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pbp.check.lines import in_goal
from pbp.check.signs import BAR, signs_of
from pbp.markup.paste import LONGEST_SHOWN_LINK, RECAPS, Markup, escape, link, paste
from pbp.receipts.signing import Receipt
from pbp.wording.cleaning import TYPED
from pbp.wording.vocabulary import HEADLINE

# The link shows so many digits of its code. A copy that has lost the link is traced by them.
HINT = 8
BREAKS = {"plain": "\n", "bbcode": "\n", "markdown": "  \n", "html": "<br>\n"}

_BOLD = {"plain": "{}", "bbcode": "[b]{}[/b]", "markdown": "**{}**", "html": "<b>{}</b>"}
_HEADLINE = re.compile(HEADLINE)


@dataclass(frozen=True)
class Style:
    """How a table's blocks are written."""

    base: str
    markup: Markup
    # Whether each line carries its whole receipt, so that it can be checked with the key alone.
    full_proofs: bool = False
    # A chat unfolds every link into a preview, unless it stands in angle brackets.
    in_chat: bool = False
    # A host with no public address gives the code of a proof, and no link that nobody could open.
    has_links: bool = True

    def link(self, url: str, words: str) -> str:
        match self.markup:
            case "plain":
                return f"{words}: {url}"
            case "bbcode":
                return f"[url={url}]{words}[/url]"
            case "markdown":
                return f"[{words}](<{url}>)" if self.in_chat else f"[{words}]({url})"
            case "html":
                return f'<a href="{html.escape(url)}">{words}</a>'

    def rows(self, rows: Iterable[str]) -> str:
        return BREAKS[self.markup].join(BAR + row for row in rows)


def block(
    receipts: Sequence[Receipt], style: Style, *, recap: bool = False, language: str = "en"
) -> str:
    """The link is the last entry's, whose page also shows the entries that it builds on."""
    mark = RECAPS[language] if recap else ""
    if style.full_proofs and style.has_links:
        pastes = (mark + paste(each, style.base, style.markup) for each in receipts)
        return BREAKS[style.markup].join(pastes)
    rows = [_row(each, style.markup, mark) for each in receipts]
    if rows:
        rows[-1] += f" {_proof(receipts[-1], style)}"
    return style.rows(rows)


def _row(receipt: Receipt, markup: Markup, mark: str) -> str:
    line, signs = receipt.entry.line, signs_of(receipt.entry)
    typed, at = line.translate(TYPED), 0
    parts = [mark or (signs and f"{signs} ")]
    for found in _HEADLINE.finditer(line):
        if not in_goal(typed, found.start()):
            parts += [_within(line[at : found.start()], markup), _BOLD[markup].format(found[0])]
            at = found.end()
    return "".join([*parts, _within(line[at:], markup)])


def _within(text: str, markup: Markup) -> str:
    """Escaped as the middle of a row, where fewer marks have a meaning than at its start."""
    return escape(f"x{text}", markup)[1:]


def _proof(receipt: Receipt, style: Style) -> str:
    if not style.has_links:
        return f"proof {receipt.entry.code}"
    url, words = link(style.base, receipt), f"proof {receipt.entry.code[:HINT]}"
    if style.markup != "plain":
        return style.link(url, words)
    return f"{url} {words}" if len(url) > LONGEST_SHOWN_LINK else url
