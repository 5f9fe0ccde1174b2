"""Reading the lines of rules 1 and 2, whose wording is frozen. Only old posts need this.

Their lines do not always put a person's words in quotation marks, a story may go on after them on
the same line, and their blocks begin unsigned rows, such as who is awaited, with the bar.
"""

import re
from collections.abc import Iterator

from pbp.receipts.entry import Entry

_FIRST_WITH_ROWS = 3
# The fields of an action that hold a person's own words.
_WORDS = {"goal", "reason", "story", "title", "lesson", "weapon", "trait", "traits", "hive"}
_WORDS |= {"misfortune", "misfortune_name", "scar", "trauma", "place", "period"}
# A purpose ends its clause. It is not in the action if it came from a call, or was typed as dice.
_PURPOSE = re.compile(r", (?:to|for|per) ([^,;“]+)(?=;|$|, on call \d|, sulla chiamata \d)")
# What may follow a whole row on its line: a new sentence, or a remark in brackets.
STORY_GOES_ON = re.compile(r"[*_)]*(?:[.!?]+ | [(A-Z])")


def tells_its_version(entry: Entry) -> bool:
    """Whether an entry records its version of the rules, as only a move's first does."""
    return "action" in entry.facts


def is_released(entry: Entry) -> bool:
    """Whether an entry that tells its version was made under version 1 or 2."""
    return bool(entry.facts.get("rules", 1) < _FIRST_WITH_ROWS)


def is_known_as_released(entry: Entry) -> bool:
    return tells_its_version(entry) and is_released(entry)


def unquoted_words(entry: Entry) -> Iterator[tuple[int, int]]:
    """Find where a person's own words stand in a line of rules 1 or 2."""
    if not is_known_as_released(entry):
        return
    for words in _typed(entry.facts["action"]):
        # pbp's own words come first, and a goal may repeat them.
        if found := list(re.finditer(rf"(?<= ){re.escape(words)}(?=[,;]| and | e |$)", entry.line)):
            yield found[-1].span()
    if "pools" in entry.facts or entry.kind == "call":
        yield from (purpose.span(1) for purpose in _PURPOSE.finditer(entry.line))


def _typed(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _typed(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _typed(each, field)
    elif isinstance(value, str) and value and field in _WORDS:
        yield value
