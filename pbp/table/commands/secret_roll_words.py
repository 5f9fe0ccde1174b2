"""Noticing that somebody wants a roll kept secret, so that it is not made in the open.

Within a phrase, as in “Spot Hidden” or “to follow him secretly”, the same words say what the roll
is for. Words in quotation marks are never read.
"""

import re

from pbp.table.commands.command_words import pattern_for
from pbp.table.commands.own_words import masked
from pbp.table.refusal import Malformed

_DICE = r"\b\d*[dw](?:\d\S*|f\b|%)|[-+] ?\d+|\b(?:vs|dc|cd) ?\d+|\b(?:adv|dis)\b"
_SECRET = pattern_for("secret")
_WISH = re.compile(
    rf"(?i)(?:^|[,;:#(\[]| [-–—]) ?({_SECRET})\b"
    rf" ?(?:$|[,;:.!)\]]|{_DICE}|(?:to|{pattern_for('for')}) )"
    rf"|(?:{_DICE})[ ,(\[]+({_SECRET})\b|\b({pattern_for('for_the_narrator')})\b"
    # After a skill's name, as in “stealth in secret”. Skills are named “Spot Hidden”, though.
    rf"|(?:{_DICE}) (?!(?:to|{pattern_for('for')}) )(?:\w+ ){{1,2}}?(?!hidden$)({_SECRET})\W*$"
)
# Longer words are refused for their length, and searching them would be slow.
_MOST_READ = 1000


def require_no_wish_for_secrecy(words: str) -> None:
    if found := _WISH.search(" ".join(masked(words[:_MOST_READ]).split())):
        raise Malformed(
            "“{word}” hides nothing: everyone would see this roll. To roll in secret, use "
            "/hide d20. If that is what the roll is for, put it in quotation marks.",
            word=found[found.lastindex or 0],
        )
