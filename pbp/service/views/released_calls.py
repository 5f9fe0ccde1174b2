"""Finding the call that an entry of rules 1 or 2 answers. Only those old entries need this.

They name their call in their words alone, which are frozen. Later ones sign it as the fact `call`.
"""

import re
from collections.abc import Iterator

from pbp.check.released_rows import is_released
from pbp.check.rows import own_words_in
from pbp.receipts.entry import Entry

_NAMED = re.compile(r"\b(?:(?:on|of|let) call|(?:sulla|della) chiamata) (\d{1,9})\b")


def calls_in_line(entry: Entry) -> Iterator[int]:
    """Give the calls that an old line names, outside a person's own words."""
    if is_released(entry):
        own = own_words_in(entry.line, entry)
        for found in _NAMED.finditer(entry.line):
            if not any(start <= found.start() < stop for start, stop in own):
                yield int(found[1])
