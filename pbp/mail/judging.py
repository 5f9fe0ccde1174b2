"""Whether what a reply says is a move. Where that cannot be told, its sender is asked."""

import re
from unicodedata import category

from pbp.mail import absences
from pbp.mail.incoming import Incoming
from pbp.mail.new_text import Reading
from pbp.mail.typing_slips import straightened
from pbp.messages import message
from pbp.table import Malformed
from pbp.table.commands.script import QUESTIONS, command_names, commands_for
from pbp.table.rules import Rules

UNREADABLE = message("pbp could not read this mail. Send it again as plain text.")
_REACTED = re.compile(
    r"(?i)(?:\[\w{1,12}\]|\W{1,12})?\s{0,9}[^\n]{1,100}"
    r" reacted (?:to your message|via \w+ ?\w*)\W{0,3}"
)


def playable(mail: Incoming, reading: Reading, rules: Rules) -> str:
    """The text to play. Raises a refusal that says why there is none."""
    if mail.kind == "too large":
        raise Malformed("A mail can be at most 10 MB. Send it again without attachments.")
    if mail.kind == "unreadable":
        raise Malformed(UNREADABLE)
    if mail.kind == "reaction" or _is_reaction(reading.text):
        raise Malformed("A reaction is no post, and takes no turn.")
    if reading.doubt:
        raise Malformed(reading.doubt)
    if is_away_notice(mail, reading):
        raise Malformed("This reads like an away notice, so it was not posted.")
    english = {each.name for each in commands_for(rules, narrator=True)}
    return straightened(reading.text, {*english, *QUESTIONS}, command_names(rules))


def is_away_notice(mail: Incoming, reading: Reading) -> bool:
    is_bare = bool(reading.text) and not (reading.has_quote or reading.has_command)
    return is_bare and absences.may_be_one(mail.subject, reading.text)


def _is_reaction(text: str) -> bool:
    """Only emoji, or the sentence that a mail program sends for one."""
    kinds = {category(letter) for letter in text[:200] if not letter.isspace()}
    is_emoji = "So" in kinds and kinds <= {"So", "Sk", "Mn", "Cf"} and len(text) < 200
    return is_emoji or _REACTED.fullmatch(text) is not None
