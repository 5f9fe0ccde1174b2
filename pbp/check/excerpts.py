"""What the words after one label amount to: a true line, a part of one, a false one, or prose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbp.check.claims import Claim, in_form, key_of, likeness
from pbp.check.copies import censored_end, has_outcome, is_excerpt, is_marked_as_cut, retold_end
from pbp.check.lines import line_end, marks, runs_on
from pbp.check.signs import in_a_row
from pbp.check.statements import contradicts, has_a_bag, misspends
from pbp.markup.visible import Visible, on_one_line, tidy
from pbp.receipts.entry import Entry

_SET_OFF = re.compile(
    r'(?i)(?:(?:recap|riepilogo)[\W_]{1,9}|(?:wrote|ha scritto):[\W_]{0,9}|(?<!\S)"[*_]{0,3})$'
)
_LINK_START = re.compile(r"(?i)\[?proof\s*(?:[0-9a-f]{8}\s*)?$|\S*://\S*$")


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a post that stands for a line."""

    # A "loose" one has a result in pbp's words, and no label.
    kind: Literal["whole", "part", "false", "loose"]
    at: int
    # Where its label ends, and where it does.
    body: int
    end: int
    # The entry whose line it is or claims to be, if there is one.
    entry: Entry | None = None
    censored: bool = False

    def words(self, page: Visible) -> str:
        words = on_one_line(page.text[self.at : self.end])
        return (words[:-200] + _LINK_START.sub("", words[-200:])).strip(" [")

    def start(self, page: Visible) -> int:
        """With the mark before it that makes it a recap or a quotation, if it has one."""
        mark = _SET_OFF.search(page.text, max(0, self.at - 16), self.at)
        return mark.start() if mark else self.at

    def is_quoted(self, page: Visible) -> bool:
        return self.start(page) < self.at or page.is_quoted(self.at, self.end)


def whole_line(page: Visible, claim: Claim, entries: Sequence[Entry], stop: int) -> Excerpt | None:
    text, own = page.text, [entry for entry in entries if key_of(entry.line) == claim.key]
    for entry in own:
        end = line_end(entry.line, text, claim.at, stop)
        if end is not None and not (end < stop and runs_on(text, end)):
            shown = text[claim.at : end]
            starred = "*" in shown and len(marks(shown)) < len(marks(tidy(entry.line)))
            return Excerpt("whole", claim.at, claim.end, end, entry, censored=starred)
    for entry in own:
        if end := censored_end(entry.line, text, claim.at, stop):
            return Excerpt("whole", claim.at, claim.end, end, entry, censored=True)
    return None


def other_line(
    page: Visible, claim: Claim, entries: Sequence[Entry], end: int, *, linked: bool
) -> Excerpt | None:
    """For words up to `end` that are no whole line. None if they are prose."""
    words, after = page.text[claim.at : end], page.text[claim.end : end]
    entry = next((entry for entry in entries if key_of(entry.line) == claim.key), None)
    false = Excerpt("false", claim.at, claim.end, end, entry)
    formal = in_form(claim.label, after)
    if entry is None:
        return false if formal or has_a_bag(after) else None
    shared, share = likeness(entry.line, after)
    formal = formal or (shared >= 3 and share >= 0.6) or (linked and share >= 0.4)
    if not formal:
        is_draw = "pools" in entry.facts
        is_false = contradicts(after, [entry.line]) if is_draw else misspends(after, entry.line)
        return false if is_false else None
    quoted, words = false.is_quoted(page), _LINK_START.sub("", words)
    is_ours = linked or (in_a_row(page.text, claim.at) and not is_marked_as_cut(words))
    if is_ours and not quoted:
        return false
    if is_excerpt(entry.line, words):
        # Cut off before its bad news, a line misleads, unless it is plainly an excerpt.
        plainly = quoted or not page.has_markup or is_marked_as_cut(words)
        honest = plainly or has_outcome(entry.line, words)
        return Excerpt("part", claim.at, claim.end, end, entry) if honest else false
    if false.start(page) < claim.at and is_excerpt(entry.line, inside := words.partition('"')[0]):
        return Excerpt("part", claim.at, claim.end, claim.at + len(inside), entry)
    if told := retold_end(entry.line, words):
        return Excerpt("part", claim.at, claim.end, claim.at + told, entry)
    return false
