"""Which words of a post belong to which proof."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbp.posts.lines import Claim, contradicts, find_claims, line_end, runs_on
from pbp.posts.proofs import MAX_PROOFS, Proof

# How far from its link a false line still counts as that link's.
_BESIDE = 600
# Each try reads up to a whole line, so a flood of labels must not be tried without end.
_MOST_TRIES = 8
_RECAP = re.compile(r"(?i)recap[\W_]{1,9}$")
_LINK_START = re.compile(r"(?i)\[?proof\s*$|\S*://\S*$")


@dataclass(frozen=True)
class Excerpt:
    """What a post shows for one proof. With no text, the link stands bare."""

    at: int
    text: str = ""
    true: bool = True
    recap: bool = False


class Pairing:
    def __init__(self, text: str, proofs: Sequence[Proof]) -> None:
        self._text, self._proofs = text, proofs
        self._claims = find_claims(text)
        self._places = [claim.at for claim in self._claims]
        self._taken: set[int] = set()
        self._true_lines: dict[tuple[str, int], str] = {}

    def words_for(self, index: int, line: str | None) -> Excerpt:
        """Ask for each proof in order. `line` is None where the proof could not be read."""
        text, proof = self._text, self._proofs[index]
        start = self._proofs[index - 1].end if index else 0
        stop = self._proofs[index + 1].start if index + 1 < len(self._proofs) else len(text)
        before, after = self._free(start, proof.start), self._free(proof.end, stop)
        if line is None:
            near = [c for c in before if c.is_result and proof.start - c.at < _BESIDE]
            return (
                self._false(_first_of_last_line(near), proof.start)
                if near
                else Excerpt(proof.start)
            )
        label, _, number = line.partition(":")[0].lower().partition(" ")
        key = (label, int(number) if number.isdecimal() else -1)
        self._true_lines[key] = line
        if words := self._true(before[::-1], key, line, proof.start):
            return words
        reach = _BESIDE + len(line)
        rivals = [c for c in before if proof.start - c.at < reach and self._rivals(c, key)]
        if rivals:
            return self._false(_first_of_last_line(rivals), proof.start)
        # A line that follows is the next proof's, unless it is this one's very own.
        if words := self._true(after, key, line, stop):
            return words
        same_line = text.find("\n", proof.end, min(stop, proof.end + _BESIDE))
        end = min(stop, proof.end + _BESIDE) if same_line < 0 else same_line
        rivals = [c for c in after if (c.label, c.serial) == key and c.at - proof.end < _BESIDE]
        if rivals:
            return self._false(rivals[0], stop)
        lead = re.split(r"\n\s*", text[max(start, proof.start - _BESIDE) : proof.start])[-2:]
        loose = " ".join([*lead, text[proof.end : end] if end < stop or stop == len(text) else ""])
        if contradicts(loose, line):
            return Excerpt(proof.start, _readable(loose), true=False)
        return Excerpt(proof.start)

    def unsigned(self) -> Iterator[Excerpt]:
        """Result lines that no proof has spoken for. A true line's copy is not one."""
        found = 0
        for claim in self._claims:
            if not claim.is_result or claim.at in self._taken:
                continue
            line = self._true_lines.get((claim.label, claim.serial or -1))
            if line and (end := line_end(line, self._text, claim.at, len(self._text))):
                self._take(claim.at, end)
                if not runs_on(self._text, end):
                    continue
            yield self._false(claim, len(self._text))
            if (found := found + 1) >= MAX_PROOFS:
                return

    def _free(self, start: int, stop: int) -> list[Claim]:
        claims = self._claims[bisect_left(self._places, start) : bisect_left(self._places, stop)]
        return [claim for claim in claims if claim.at not in self._taken]

    def _take(self, start: int, stop: int) -> None:
        self._taken.update(claim.at for claim in self._free(start, stop))

    def _rivals(self, claim: Claim, key: tuple[str, int]) -> bool:
        return claim.is_result or claim.label == key[0] or claim.serial == key[1]

    def _true(
        self, claims: list[Claim], key: tuple[str, int], line: str, stop: int
    ) -> Excerpt | None:
        text = self._text
        for claim in [c for c in claims if (c.label, c.serial) == key][:_MOST_TRIES]:
            end = line_end(line, text, claim.at, stop)
            if end is not None and not (end < stop and runs_on(text, end)):
                self._take(claim.at, end)
                recap = bool(_RECAP.search(text[max(0, claim.at - 16) : claim.at]))
                return Excerpt(claim.at, _readable(text[claim.at : end]), recap=recap)
        return None

    def _false(self, claim: Claim, stop: int) -> Excerpt:
        text, start = self._text, claim.at
        if not claim.label:
            start = max(text.rfind("\n", max(0, start - 60), start) + 1, start - 60)
        words = text[claim.at : min(stop, claim.at + _BESIDE)].partition("\n\n")[0]
        # A line may be wrapped, and ends at the latest where the next result line begins.
        later = (
            c.at
            for c in self._free(claim.at + 16, claim.at + len(words))
            if c.label and c.is_result
        )
        end = next(later, claim.at + len(words))
        self._take(claim.at, end)
        return Excerpt(start, _readable(text[start:end]), true=False)


def _first_of_last_line(claims: list[Claim]) -> Claim:
    return next((claim for claim in reversed(claims) if claim.label), claims[-1])


def _readable(text: str) -> str:
    words = "".join(c for c in " ".join(text.split()) if c.isprintable())
    return (words[:-200] + _LINK_START.sub("", words[-200:])).strip(" [")
