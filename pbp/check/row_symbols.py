"""Writing and checking the ✓✗ or dice before a block's row, which are not themselves signed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pbp.check.released_rows import is_released
from pbp.markup.block_words import BAR
from pbp.receipts.entry import Entry

_MOST = 12
_SIX_FACES = "⚀⚁⚂⚃⚄⚅"
_TOKENS = str.maketrans("SsCc", "✓✓✗✗")
SIGN = rf"[✓✔☑✅✗✘✕✖❌{_SIX_FACES}]|⟦\d{{1,9}}⟧"
_SAME = str.maketrans("✔☑✅✘✕✖❌", "✓✓✓✗✗✗✗")


def signs_of(entry: Entry) -> str:
    """Give the signs of one hand of tokens, unless they are too many to take in at a glance.

    Under versions 1 and 2 of the rules, dice and several hands have them too.
    """
    pools = entry.facts.get("pools", [])
    is_one_hand = len(pools) == 1 and "drawn" in pools[0] and "\n" not in entry.line
    if not (is_one_hand or is_released(entry)):
        return ""
    groups = [group for pool in pools for group in _groups(pool)]
    signs = " ".join(filter(None, groups))
    if not 0 < len(_each(signs)) <= _MOST:
        return ""
    return signs if entry.takes_further is None else f"+{signs}"


def false_signs(lead: str, entry: Entry) -> str:
    """Give the signs in what stands before a label, if they are not its entry's.

    With no bar, one tick alone is somebody's bullet. After a bar, any number or symbol is a sign.
    """
    before, bar, after = lead.partition(BAR)
    posted = _each("".join(re.findall(SIGN, before)) + after)
    is_claim = len(posted) > (0 if bar else 1)
    return "".join(posted) if is_claim and posted != _each(signs_of(entry)) else ""


def _each(signs: str) -> list[str]:
    return re.findall(r"[^\w\s\x00-\x7f\ufffd⟦⟧]|\d+", signs.translate(_SAME))


def _groups(pool: Mapping[str, Any]) -> Iterator[str]:
    yield pool.get("drawn", "").translate(_TOKENS)
    # A Fate die's faces are not the numbers that its line gives.
    for sides, faces in pool.get("dice", []) if "dF" not in pool.get("roll", "") else ():
        yield "".join(_SIX_FACES[face - 1] if sides == 6 else f"⟦{face}⟧" for face in faces)
