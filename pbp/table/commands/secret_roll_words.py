"""Noticing that somebody wants a roll kept secret, so that it is not made in the open.

Only a wish that stands by itself counts. Within a phrase, as in “Spot Hidden” or “to follow him
secretly”, the same words say what the roll is for.
"""

import re

from pbp.table.commands.command_words import pattern_for
from pbp.table.refusal import Malformed

_DICE = r"\b\d*[dw](?:\d\S*|f\b|%)|[-+] ?\d+|\b(?:vs|dc|cd) ?\d+|\b(?:adv|dis)\b"
_ALONE = re.compile(
    rf"(?i)(?:^|[,;:#(\[]| [-–—]|{_DICE}) ?({pattern_for('secret')})\b"
    rf" ?(?:$|[,;:.!)\]]|{_DICE}|(?:to|{pattern_for('for')}) )"
)
# Longer words are refused for their length, and searching them would be slow.
_MOST_READ = 1000


def require_no_wish_for_secrecy(words: str) -> None:
    if found := _ALONE.search(" ".join(words[:_MOST_READ].split())):
        raise Malformed(
            "“{word}” hides nothing: everyone would see this roll. Only the narrator rolls in "
            "secret, with /hide d20 or on the desk. If that is what the roll is for, "
            "put it in a phrase, as in “to stay hidden”.",
            word=found[1],
        )
