"""Whether a mail server's refusal, or a bounce, means that the address is bad.

Only a clear sign counts. A wrong pause silences a player, and a wrong retry costs nothing.
"""

import re
from email.message import Message

_LONGEST = 4000
# These can hold any word, and so are taken out before the words are weighed.
_NAMES = re.compile(r"https?://\S+|(?<!\S)\S*@\S+")
_STATUS = re.compile(r"(?<![\d.])([45]\.\d\.\d{1,3})(?!\.?\d)")
_REPLY = re.compile(r"(?<![\w.:-])([45][0-7]\d)[ :-]")
# RFC 3463 and RFC 7505: no such mailbox, no such domain, bad syntax, moved, and takes no mail.
_BAD_ADDRESS = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10"}
# The sender's address, a full mailbox, size, a sending limit, content, and policy.
_ANOTHER_CAUSE = re.compile(r"4\..*|5\.(?:1\.[78]|2\.[23]|3\.[14]|4\.5|[67]\.\d+)")
_ANOTHER_CAUSE_IN_WORDS = re.compile(
    r"sender(?:'s)? (?:verif|address|domain|reject|unknown|is |not )|from address|mail from"
    r"|(?:invalid|unknown|bad|unverified) sender|relay(?:ing)? (?:access|not|denied|prohibited)"
    r"|(?:to|not|don't) relay|authenticat|quota|is full|box full|\brate\b|\blimit|too many"
    r"|\bspam|\bblocked|(?:black|block|gr[ae]y) ?list|reputation|\b(?:spf|dkim|dmarc)\b|temporar"
)
_WHO = r"(?:user|recipient|mailbox|address|account|domain)"
_BAD_ADDRESS_IN_WORDS = re.compile(
    rf"\b(?:no such|unknown|invalid|non-?existent|unroute?able|bad|not a valid) (?:\w+ )?{_WHO}"
    rf"|{_WHO}\b[^.]{{0,50}}?(?:unknown|(?:not|n.t)(?: be)? (?:found|exist)|unavailable"
    r"|disabled|inactive|deactivated|discontinued|no longer)"
    r"|no mailbox here|doesn.t have an? \S+ account"
)
# Where a bounce begins to quote our own mail, whose words are the players'.
_QUOTE = re.compile(
    r"(?im)^[> ]*(?:return-path|received|dkim-signature|reply-to|message-id|mime-version):|⬡"
)


def tidied(said: str) -> str:
    """Put a mail server's words on one line, without addresses or links, fit to be logged."""
    words = " ".join(_NAMES.sub("…", said[:_LONGEST]).split())
    return "".join(filter(str.isprintable, words))


def is_bad_address(said: str) -> bool:
    """Whether a mail server's words clearly say that the recipient's address is bad.

    >>> [is_bad_address(each) for each in ("550 No such user", "550 relay not permitted")]
    [True, False]
    """
    words = tidied(said).lower()
    statuses, reply = _STATUS.findall(words), _REPLY.search(words)
    if (reply and reply[1] < "500") or any(map(_ANOTHER_CAUSE.fullmatch, statuses)):
        return False
    if _BAD_ADDRESS.intersection(statuses):
        return not re.search(r"sender (?:address|verif)", words)
    return not _ANOTHER_CAUSE_IN_WORDS.search(words) and bool(_BAD_ADDRESS_IN_WORDS.search(words))


def reason_in(bounce: Message) -> str:
    """Why the mail came back: the report's fields (RFC 3464), or else its text for people."""
    fields = [
        str(value)
        for part in bounce.walk()
        for name in ("status", "diagnostic-code")
        if "action" in part
        for value in part.get_all(name, [])
    ]
    # A status alone may say no more than that it failed.
    if len(fields) > 1 or any(".0.0" not in each for each in fields):
        return tidied(" ".join(fields))
    texts = (part for part in bounce.walk() if part.get_content_maintype() == "text")
    body = next((part.get_payload(decode=True) for part in texts), None)
    text = body[:_LONGEST].decode(errors="replace") if isinstance(body, bytes) else ""
    return tidied(" ".join([*fields, _QUOTE.split(text, maxsplit=1)[0]]))
