"""The tokens or dice that stand before a line of a block. They are not signed, so are checked."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pbp.markup.block_words import BAR
from pbp.receipts.entry import Entry

_MOST = 12
_SIX_FACES = "⚀⚁⚂⚃⚄⚅"
_TOKENS = str.maketrans("SsCc", "✓✓✗✗")
_SIGN = rf"[✓✔☑✅✗✘✕✖❌{_SIX_FACES}]|⟦\d{{1,9}}⟧"
# After a bar, a number in any brackets passes for a die.
_LEAD = re.compile(rf"(?:{BAR}|{_SIGN})(?:{_SIGN}|[\s+*_])*+(?:{BAR}[\W\d_]*+)?\Z|{BAR}[\W\d_]*+\Z")
_ROW = re.compile(rf"{BAR}(?P<signs>[ +*_]*+(?:{_SIGN}))?[^\n{BAR}]*")
_SAME = str.maketrans("✔☑✅✘✕✖❌", "✓✓✓✗✗✗✗")
_REACH = 120


def signs_of(entry: Entry) -> str:
    """Nothing for an entry without chance, or with too much to take in at a glance."""
    pools = entry.facts.get("pools", [])
    is_one_hand = len(pools) == 1 and "drawn" in pools[0] and "\n" not in entry.line
    if not (is_one_hand or entry.facts.get("rules", 1) < 3):
        return ""
    groups = [group for pool in pools for group in _groups(pool)]
    signs = " ".join(filter(None, groups))
    if not 0 < len(_each(signs)) <= _MOST:
        return ""
    return signs if entry.takes_further is None else f"+{signs}"


def lead_start(text: str, at: int) -> int:
    """Where the bar and the signs begin that stand before a place in a text."""
    row = max(0, at - _REACH, text.rfind("\n", max(0, at - _REACH), at))
    lead = _LEAD.search(text, row, at)
    return lead.start() if lead else at


def false_signs(text: str, at: int, entry: Entry) -> str:
    """The signs before a line, if they are not its own. One tick alone is somebody's bullet."""
    lead = text[lead_start(text, at) : at]
    posted, true = _each(lead), _each(signs_of(entry))
    is_claim = len(posted) > 1 or (posted and BAR in lead)
    return lead.strip(f"{BAR} \n") if is_claim and "pools" in entry.facts and posted != true else ""


def in_a_row(text: str, at: int) -> bool:
    """Whether the words at a place begin a row of a block."""
    return BAR in text[lead_start(text, at) : at]


def rows_of(text: str) -> Iterator[re.Match[str]]:
    """Each row of any block, with the group `signs` where it begins with some."""
    return _ROW.finditer(text)


def _each(signs: str) -> list[str]:
    return re.findall(rf"[✓✗{_SIX_FACES}]|\d+", signs.translate(_SAME))


def _groups(pool: Mapping[str, Any]) -> Iterator[str]:
    yield pool.get("drawn", "").translate(_TOKENS)
    # A Fate die's faces are not the numbers that its line gives.
    for sides, faces in pool.get("dice", []) if "dF" not in pool.get("roll", "") else ():
        yield "".join(_SIX_FACES[face - 1] if sides == 6 else f"⟦{face}⟧" for face in faces)
