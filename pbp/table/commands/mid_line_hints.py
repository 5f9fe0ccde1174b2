"""Noticing a command in the middle of a line, where it does nothing."""

import re
from collections.abc import Collection, Iterable

from pbp.messages import Message, message
from pbp.table.commands.command_words import pattern_for, words_for
from pbp.table.names import unaccented

# The slash stands at the start of a word, and the word is no part of a path or a file's name.
_SLASHED = re.compile(r"(?<=[\s(])/([^\W\d_]{1,20})(?![\w/-]|\.\w)")
# After these, a command is being explained to somebody, and not given.
_EXPLAINED = re.compile(rf"(?i)\b{pattern_for('explaining')}:? $")
# In prose these close an aside, as in “/end rant”, or are the second of two words: “in /out”.
_TALK = words_for("asides")
_LOOKED_BACK = 20


def hint_for(lines: Iterable[str], names: Collection[str]) -> Message | None:
    """Word a hint for the writer, if one of these commands stands within a line of prose.

    >>> hint_for(["He swings /roll d20"], ["roll"])
    'A command needs a line of its own, so the /roll within a line did nothing.'
    >>> hint_for(["Rock and/or roll on 8/1, at example.org/roll. Just type /roll."], ["roll"])
    """
    for line in lines:
        for found in _SLASHED.finditer(line):
            name = unaccented(found[1])
            before = line[max(0, found.start() - _LOOKED_BACK) : found.start()]
            if name in names and name not in _TALK and not _EXPLAINED.search(before):
                return message(
                    "A command needs a line of its own, so the /{name} within a line did nothing.",
                    name=found[1],
                )
    return None
