"""Deciding what text of a reply can be played. Where that is unclear, its sender is asked."""

import re
from textwrap import shorten
from unicodedata import category

from pbp.mail.incoming import away_notices
from pbp.mail.incoming.mail_kinds import Incoming
from pbp.mail.incoming.text.earlier_mail import is_command, without_links
from pbp.mail.incoming.text.mangled_commands import is_name_in, sign_off, straightened
from pbp.mail.incoming.text.new_text import ReplyText
from pbp.messages import message
from pbp.table import Malformed
from pbp.table.commands import mid_line_hints
from pbp.table.commands.script import command_names, list_words
from pbp.table.rules import Rules

UNREADABLE = message("pbp could not read this mail. Send it again as plain text.")
_MOST_REPEATED = 1000
_REACTED = re.compile(
    r"(?i)(?:\[\w{1,12}\]|\W{1,12})?\s{0,9}[^\n]{1,100}"
    r" reacted (?:to your message|via \w+ ?\w*)\W{0,3}"
)


def playable(mail: Incoming, reading: ReplyText, rules: Rules) -> str:
    """Give the text of a reply to play, or raise a refusal that says why there is none."""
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
    if reading.is_signature_new and not reading.text:
        raise Malformed(_left_out(reading.signature))
    names = command_names(rules)
    signed = sign_off(reading.text, names, mail.senders_name)
    return straightened(reading.text.removesuffix(signed), names, list_words(rules))


def hints(mail: Incoming, reading: ReplyText, rules: Rules) -> list[str]:
    """Write the warnings for a mail that was played, but perhaps not as it was meant."""
    names = command_names(rules)
    prose = (line for line in reading.text.split("\n") if not is_command(line))
    said: list[str] = [hint] if (hint := mid_line_hints.hint_for(prose, names)) else []
    signed = sign_off(reading.text, names, mail.senders_name)
    if signed and not is_name_in(signed, mail.senders_name):
        taken = message("“{line}” is no command, and was taken for your name.", line=signed.strip())
        said.append(taken)
    if reading.is_signature_new:
        said.append(_left_out(reading.signature))
    return said


def _left_out(signature: str) -> str:
    """Tell the sender what was left out as a signature, without links, which may be private."""
    words = shorten(without_links(signature).lstrip("-—_ \n"), _MOST_REPEATED, placeholder=" …")
    return message("This was taken for your signature, and left out: “{words}”", words=words)


def is_away_notice(mail: Incoming, reading: ReplyText) -> bool:
    is_bare = bool(reading.text) and not (reading.has_quote or reading.has_command)
    return is_bare and away_notices.may_be_one(mail.subject, reading.text)


def _is_reaction(text: str) -> bool:
    """Whether the text is only emoji, or the sentence that a mail program sends for a reaction."""
    kinds = {category(letter) for letter in text[:200] if not letter.isspace()}
    is_emoji = "So" in kinds and kinds <= {"So", "Sk", "Mn", "Cf"} and len(text) < 200
    return is_emoji or _REACTED.fullmatch(text) is not None
