"""Telling, line by line, what a sender has just written from what their mail quotes."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from pbp.mail.incoming.text.earlier_mail import (
    TELLING,
    EarlierMails,
    is_command,
    is_frame,
    is_hint,
    is_link,
    is_mark,
    is_marked,
    letters,
    unmarked,
)
from pbp.mail.incoming.text.quote_headings import LeadIn, Weight, lead_ins
from pbp.mail.incoming.text.signatures import RULE, is_phone_signature, start_of_signature
from pbp.mail.incoming.text.unwrapping import WRAPPED

_HEADING = re.compile(r"== .{1,200} ==")


class Whose(Enum):
    OWN = auto()
    QUOTED = auto()
    # It is not taken, but it may be the sender's own.
    UNSURE = auto()
    # It stands below a quote without marks, and looks like a signature.
    SIGNATURE = auto()


class Sorting:
    """Labels each line of a reply as the sender's own, quoted, a signature or unsure.

    Quotes with marks are found first, and then the one without, which runs to the end.

    Above pbp's own mail, nothing is a quote for its looks: only what pbp knows, or what names it.
    """

    def __init__(self, lines: list[str], known: EarlierMails) -> None:
        self.lines, self.known = lines, known
        self.whose = [Whose.OWN] * len(lines)
        # Whether a command that is left as the sender's own could yet be a quoted one.
        self.doubts_a_command = False
        # Whether a quote of a known mail has words in or below it that the mail did not.
        self.is_written_in = False
        self._leads = list(lead_ins(lines, known.addresses))
        self._lead_ending = {lead.stop: lead for lead in self._leads}
        ours = [lead.start for lead in self._leads if lead.weight is Weight.OURS]
        # Where pbp's own mail is first seen, or 0 if it is not.
        self._top = min([*ours, *(n for n, line in enumerate(lines) if is_frame(line))], default=0)
        # Otherwise its head was cut off, and some of its words may stand above that place.
        self._has_head = self._top in ours or any(map(is_mark, lines[self._top : self._top + 1]))
        self._has_frame = any(map(is_frame, lines))
        self._sort_marked()
        self._sort_unmarked()

    def _set(self, places: Iterable[int], whose: Whose) -> None:
        for at in places:
            self.whose[at] = whose

    def _above(self, at: int) -> int:
        """Step up past blank and ruled lines, to just after the nearest line with words."""
        while at and (not self.lines[at - 1].strip() or RULE.fullmatch(self.lines[at - 1])):
            at -= 1
        return at

    def _sort_marked(self) -> None:
        at, earlier = 0, Whose.OWN
        while at < len(self.lines):
            if not is_marked(self.lines[at]):
                at += 1
                continue
            stop, lead = self._end_of_marked(at), self._lead_ending.get(self._above(at))
            whose = self._whose_marked(at, stop, lead, earlier)
            if whose is not Whose.OWN:
                self._set(range(lead.start if lead else at, stop), whose)
                earlier = whose
            if whose is Whose.QUOTED:
                self._set(self._typed_within(at, stop), Whose.UNSURE)
            at = stop

    def _typed_within(self, start: int, stop: int) -> Iterator[int]:
        """Find lines typed into the middle of a quote, to which an editor gave quote marks."""
        filled = [(at, letters(unmarked(self.lines[at]))) for at in range(start, stop)]
        broke_in: list[int] = []
        before = ""
        for at, words in (pair for pair in filled if pair[1]):
            if self.known.goes_on(before, self.lines[at]):
                yield from broke_in
            elif len(before) == TELLING and not (is_link(self.lines[at]) or self.known.has(words)):
                broke_in.append(at)
                continue
            before, broke_in = (before + words)[-TELLING:], []

    def _end_of_marked(self, start: int) -> int:
        """Find where a marked quote ends, allowing for rewrapped lines that lost their mark."""
        before, is_recognised = "", False
        for at in range(start, len(self.lines)):
            line, above = self.lines[at], self.lines[at - 1]
            if not is_marked(line):
                is_between = any(map(is_marked, self.lines[at + 1 : at + 2]))
                goes_on = (
                    (self.known.goes_on(before, line) and not (is_hint(above) and is_command(line)))
                    or (is_link(line) and (is_between or above.endswith(":") or "://" in above))
                    or is_frame(line)
                )
                if not goes_on and is_between and len(above) > WRAPPED and not is_recognised:
                    self.doubts_a_command |= is_command(line)
                    goes_on = line[:1].islower()
                if not goes_on:
                    return at
            before = (before + letters(unmarked(line)))[-TELLING:]
            is_recognised = len(before) == TELLING and self.known.has(before)
        return len(self.lines)

    def _whose_marked(self, start: int, stop: int, lead: LeadIn | None, earlier: Whose) -> Whose:
        block = self.lines[start:stop]
        bare = [unmarked(line) for line in block]
        inner = next((e for e in lead_ins(bare[:6], self.known.addresses) if not e.start), None)
        weight = max((each.weight for each in (lead, inner) if each), default=Weight.FAINT)
        if weight is Weight.OURS or any(map(is_frame, block)):
            return Whose.QUOTED
        if stop <= self._top and self._has_head and not lead:
            return Whose.OWN
        is_told = any(map(self.known.tells, block))
        above = self._above(start) - 1
        is_introduced = above >= 0 and self.lines[above].rstrip().endswith(":") and not lead
        if is_introduced and self.whose[above] is Whose.OWN:
            return Whose.OWN
        is_known = self.known.has(letters(" ".join(bare)))
        has_command = any(is_command(line) or is_hint(line) for line in bare)
        if is_told or (is_known and (has_command or earlier is Whose.QUOTED)):
            return Whose.QUOTED
        if stop <= self._top:
            return Whose.OWN
        if earlier is Whose.QUOTED and not self.known.sent:
            return Whose.QUOTED
        is_only_quote = weight is Weight.WEAK and not self._has_frame
        if weight is Weight.STRANGE or is_only_quote or has_command or earlier is Whose.UNSURE:
            return Whose.UNSURE
        return Whose.OWN

    def _sort_unmarked(self) -> None:
        own = [at for at, whose in enumerate(self.whose) if whose is Whose.OWN]
        leads = [lead for lead in self._leads if self.whose[lead.start] is Whose.OWN]
        start = self._start_of_pbps_mail(own)
        is_quoted_below = Whose.QUOTED in self.whose or start < len(self.lines)
        sure = (e.start for e in leads if e.weight >= Weight.STRANGE and e.start >= self._top)
        start = min([start, *sure])
        if not is_quoted_below and start == len(self.lines):
            start = self._start_by_words_alone(own)
        weak = next((lead.stop for lead in leads if self._may_top_a_mail(lead)), len(self.lines))
        self.doubts_a_command |= any(is_command(self.lines[at]) for at in own if weak <= at < start)
        self._sort_rest([at for at in own if at >= start], leads)

    def _may_top_a_mail(self, lead: LeadIn) -> bool:
        below = [line for line in self.lines[lead.stop : lead.stop + 4] if line.strip()]
        words = letters("".join(below[:1]))
        if lead.start < self._top:
            return bool(words) and any(mail.startswith(words) for mail in self.known.received)
        return lead.weight >= Weight.WEAK or self.known.has(words)

    def _start_of_pbps_mail(self, own: list[int]) -> int:
        lines = self.lines

        def ends_hints(at: int) -> bool:
            return at > 0 and is_hint(lines[at - 1]) and lines[at].strip() == "• /help"

        start = next((at for at in own if is_frame(lines[at]) or ends_hints(at)), None)
        if start is None:
            return len(lines)
        after = letters(lines[start])
        while not is_mark(lines[start]) and (above := self._above(start) - 1) >= 0:
            line = lines[above]
            after = letters(line) + after[:12]
            if not (self.known.has(after) or _HEADING.fullmatch(line.strip()) or is_hint(line)):
                break
            start = above
        lead = self._lead_ending.get(self._above(start))
        return lead.start if lead else start

    def _start_by_words_alone(self, own: list[int]) -> int:
        filled = [at for at in own if self.lines[at].strip()]
        for place, at in enumerate(filled):
            words = letters(" ".join(self.lines[n] for n in filled[place : place + 2]))
            is_long = len(words) >= 2 * TELLING and letters(self.lines[at])
            if is_long and not is_command(self.lines[at]) and self.known.is_pbps_alone(words):
                return at
        return len(self.lines)

    def _sort_rest(self, rest: list[int], leads: list[LeadIn]) -> None:
        """Mark the remaining lines as quoted, but as unsure where the sender wrote among them."""
        self._set(rest, Whose.QUOTED)
        first = rest[0] if rest else len(self.lines)
        tops = {e.start: e for e in leads if e.weight > Weight.FAINT or e.start == first}
        mails: list[tuple[LeadIn | None, list[int]]] = []
        for place, at in enumerate(rest):
            if at in tops or not place or rest[place - 1] != at - 1:
                mails.append((tops.get(at), []))
            lead, body = mails[-1]
            if (not lead or at >= lead.stop) and self.lines[at].strip():
                body.append(at)
        for lead, body in mails:
            is_earlier_mail = lead and lead.weight is Weight.OURS and body is not mails[-1][1]
            strange = self._strange(body, is_earlier_mail=bool(is_earlier_mail))
            if strange and lead and lead.weight < Weight.OURS and strange[0] == body[0]:
                self._set(range(lead.start, lead.stop), Whose.UNSURE)
            self._set(strange, Whose.UNSURE)

    def _strange(self, body: list[int], *, is_earlier_mail: bool) -> list[int]:
        """Find the lines of a quoted mail that were not in it when it was sent."""
        ours: list[int] = []
        others, before = [], ""
        for at in body:
            line = self.lines[at]
            is_next = self.known.goes_on(before, line) or self.known.tells(line)
            if is_frame(line) or is_next or (ours and (is_link(line) or is_hint(line))):
                ours.append(at)
                before = (before + letters(line))[-TELLING:]
            elif not (RULE.fullmatch(line) or is_phone_signature(line)):
                others.append(at)
                before = before if ours else letters(line)
        if not ours:
            return [] if is_earlier_mail else self._without_signature(others)
        is_whole = self.known.holds_whole_mail(self.lines[at] for at in body)
        # A line with no letters, such as a post's divider, cannot be looked for in what was sent.
        within = [at for at in others if ours[0] < at < ours[-1] and letters(self.lines[at])]
        below = self._without_signature([at for at in others if at > ours[-1]])
        strange = [at for at in within if is_whole or is_command(self.lines[at])] + below
        self.is_written_in |= not all(is_command(self.lines[at]) for at in strange)
        return strange

    def _without_signature(self, places: list[int]) -> list[int]:
        if not places:
            return []
        start = self._above(places[0])
        end = start + start_of_signature(self.lines[start : places[-1] + 1])
        self._set((at for at in places if at >= end), Whose.SIGNATURE)
        return [at for at in places if at < end or is_command(self.lines[at])]
