"""Which words of a post belong to which proof, and which lines stand with no proof."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from pbp.check.claims import Claim, key_of
from pbp.check.excerpts import Excerpt, other_line, whole_line
from pbp.check.proofs import Proof
from pbp.markup.visible import Visible
from pbp.receipts.entry import Entry

# How much longer than its signed line a false one is taken to be, at most.
_BESIDE = 600
# Each try reads up to a whole line, so a flood of labels must not be tried without end.
_MOST_TRIES = 8
_LINE_END = re.compile(r"[\n\x02\x03]")
_APART = re.compile(r"\n[ \x04]*\n[\s\x04]*+(?!\S*$)\w|[\x02\x03]")
_NOTHING_BETWEEN = re.compile(r"[\W_]*+(?:proof\s*(?:[0-9a-f]{8})?|\S*)")


class Pairing:
    """`known` has, by serial, the entries that a line may be of."""

    def __init__(
        self,
        page: Visible,
        claims: Sequence[Claim],
        proofs: Sequence[Proof],
        known: Mapping[int, Sequence[Entry]],
    ) -> None:
        self._page, self._claims, self._proofs, self._known = page, claims, proofs, known
        self._places = [claim.at for claim in claims]
        self._stops = [*(proof.start for proof in proofs), len(page.text)]
        self._taken: set[int] = set()
        self._whole: dict[int, Excerpt] = {}
        # The whole lines that no proof has yet, by their entries' codes.
        self._spare: dict[str, dict[int, Excerpt]] = {}
        for claim in claims:
            entries = known.get(claim.serial, ()) if claim.at not in self._taken else ()
            found = entries and whole_line(page, claim, entries, self._stop(claim))
            if found and found.entry:
                self._whole[claim.at] = found
                self._spare.setdefault(found.entry.code, {})[claim.at] = found
                self._taken.update(each.at for each in self._within(claim.end, found.end))

    def words_for(self, index: int, entry: Entry | None) -> Excerpt | None:
        """Ask for each proof in order. `entry` is None where the proof could not be read."""
        proof = self._proofs[index]
        before = self._free(self._proofs[index - 1].end if index else 0, proof.start)[::-1]
        after = self._free(proof.end, self._stops[index + 1])
        spare = self._spare.get(entry.code, {}) if entry else {}
        found = next((spare[claim.at] for claim in before if claim.at in spare), None)
        found = found or self._before(before, proof, entry)
        # A line that follows is the next proof's, unless it is this one's very own.
        found = found or next((spare[claim.at] for claim in after if claim.at in spare), None)
        if not found and entry:
            own = [claim for claim in after if claim.key == key_of(entry.line)][:1]
            near = [claim for claim in own if claim.at - proof.end < _BESIDE]
            found = (
                self._alone(near[0], [entry]) if near and near[0].at not in self._whole else None
            )
        if not found and spare and (first := next(iter(spare.values()))).at < proof.start:
            found = first
        return found and self._take(found)

    def unlinked(self) -> Iterator[Excerpt]:
        """The lines that no proof has spoken for."""
        for claim in self._claims:
            if claim.at not in self._taken:
                entries = self._known.get(claim.serial, ())
                if found := self._whole.get(claim.at) or self._alone(claim, entries):
                    yield self._take(found)

    def _before(self, claims: list[Claim], proof: Proof, entry: Entry | None) -> Excerpt | None:
        """A line that leads up to a proof, and is not the whole of that proof's own."""
        text, unlabelled = self._page.text, None
        for claim in claims[:_MOST_TRIES]:
            if whole := self._whole.get(claim.at):
                touches = proof.start - whole.end < 200 and not self._is_apart(whole.end, proof)
                touches = touches and bool(_NOTHING_BETWEEN.fullmatch(text, whole.end, proof.start))
                return unlabelled or (whole if touches and not proof.picture else None)
            far = proof.start - claim.at > _BESIDE + (len(entry.line) if entry else 0)
            if far or proof.picture or self._is_apart(claim.at, proof):
                own = entry and claim.key == key_of(entry.line)
                return unlabelled or (self._alone(claim, [entry]) if entry and own else None)
            if not claim.label:
                unlabelled = self._unlabelled(claim, proof.start)
                continue
            entries = [*([entry] if entry else []), *self._known.get(claim.serial, ())]
            if found := other_line(self._page, claim, entries, proof.start, linked=True):
                is_own = entry is None or found.entry is entry or found.kind == "false"
                return found if is_own else None
        return unlabelled

    def _alone(self, claim: Claim, entries: Sequence[Entry]) -> Excerpt | None:
        longest = _BESIDE + max((len(entry.line) for entry in entries), default=0)
        stop = min(self._stop(claim), claim.at + longest)
        line_end = _LINE_END.search(self._page.text, claim.end, stop)
        end = line_end.start() if line_end else stop
        if not claim.label:
            return self._unlabelled(claim, end)
        # A line ends at the latest where the next begins, but may begin with another's label.
        following = self._within(claim.end + 4, end)
        end = next((each.at for each in following if each.label), end)
        return other_line(self._page, claim, entries, end, linked=False)

    def _unlabelled(self, claim: Claim, end: int) -> Excerpt:
        earlier = bisect_left(self._stops, claim.at)
        least = max(self._proofs[earlier - 1].end if earlier else 0, claim.at - 60)
        start = max(least, self._page.text.rfind("\n", least, claim.at) + 1)
        return Excerpt("loose", start, claim.at, end)

    def _is_apart(self, at: int, proof: Proof) -> bool:
        return _APART.search(self._page.text, at, proof.start) is not None

    def _stop(self, claim: Claim) -> int:
        return self._stops[bisect_left(self._stops, claim.at)]

    def _within(self, start: int, stop: int) -> Sequence[Claim]:
        return self._claims[bisect_left(self._places, start) : bisect_left(self._places, stop)]

    def _free(self, start: int, stop: int) -> list[Claim]:
        return [claim for claim in self._within(start, stop) if claim.at not in self._taken]

    def _take(self, found: Excerpt) -> Excerpt:
        self._taken.update(claim.at for claim in self._within(found.at, found.end))
        if found.entry:
            self._spare.get(found.entry.code, {}).pop(found.at, None)
        return found
