"""Cleaning people's words before they are signed, so that no forum will change how they read.

Replay cleans recorded words again, so clean words must stay as they are, in every later release.
"""

import html
import re
from unicodedata import normalize

from pbp.messages import message

MAX_NAME = 40
# What pbp begins its rows with, signed and unsigned.
ROW_MARKS = "▌▸"

DIRECTION = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_UNSEEN = (
    "\xad\u034f\u115f\u1160\u17b4\u17b5\u180e\u200b\u2060-\u2065\u206a-\u206f\u2800\u3164\ufeff"
    "\uffa0\ufff9-\ufffb\ufffe\uffff\ud800-\udfff"
)
# Joiners, selectors and tags are unseen too, but emoji and several scripts are spelled with them.
_SHAPING = "\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff"
INVISIBLE = re.compile(f"[{DIRECTION}{_UNSEEN}{_SHAPING}]+")
ENTITY = re.compile(r"&#?\w{1,32};")

_STYLES = "a|b|i|u|s|em|strong|strike|span|font|color|size|url|code|quote|spoiler|sub|sup|del"
_STEPS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (f"[{DIRECTION}{_UNSEEN}]", ""),
        (r"[\x00-\x1f\x7f-\x9f]", " "),
        (rf"[<\[]/?(?:{_STYLES})(?:(?: \w+)?=[^<>\[\]]*)?[>\]]", ""),
        (r"[<\[]/\w+[>\]]", " "),
        (r"(?<! )[<>]|[<>](?! )|[\[\]_]", " "),
        (r"(?<=\d)( ?)\*(?= ?\d)", r"\1×"),
        (r'[*`^"“”„]|~~+|\|\|+', ""),
        (r"[|\\]", "/"),
        (r"--+", "–"),
        (r"\.\.+", "…"),
        (r"\+-", "±"),
        (r",,+", ","),
        (r"([!?]{3})[!?]+", r"\1"),
        (r"\((c|r|p|tm)\)", r"( \1 )"),
        # A space disarms entities, mentions, smileys, links and look-alike proofs.
        (r"(&(?=#?\w{1,32};)|(?<!\w)@(?=\w)|;(?=-?[()dp]))", r"\1 "),
        (r"(?<!\d):(?=\S)|:(?=[^\s\d])", ": "),
        (r"(\b[8b]-?|=)\)", r"\1 )"),
        (r"(pbp(?=1[0-9a-f]{8})|/r/(?=[0-9a-f]{8}))", r"\1 "),
        (r"(proof)(?= ?[0-9a-f]{8})", r"\1,"),
        (r"\s+", " "),
        (r"^(?:[ #>\u200c\u200d]|[-+] |\d+\. )+| $", ""),
    ]
]
_PLAINLY_CLEAN = re.compile(r"[A-Za-z']+(?:,? [A-Za-z']+)*")

_TYPOGRAPHY = {"'": "‘’‚‛ʼ′‹›", '"': "“”„‟«»", "-": "‐‑‒–—―−"}
TYPED = str.maketrans({mark: typed for typed, marks in _TYPOGRAPHY.items() for mark in marks})


def clean(text: str) -> str:
    """Strip a person's words of markup, and of whatever a forum would turn into something else.

    >>> clean("[b]pick[/b] the *old*  lock...")
    'pick the old lock…'
    """
    if _PLAINLY_CLEAN.fullmatch(text) and "proof" not in text.lower():
        return text
    text = ENTITY.sub(unescape, text)
    while True:
        before = text
        text = normalize("NFC", text)
        for pattern, replacement in _STEPS:
            text = pattern.sub(replacement, text)
        if text == before:
            return text


def without_pilcrows(text: str) -> str:
    """Disarm what Discourse turns into “¶”. Moves made before version 3 keep it.

    >>> without_pilcrows("ask him (Pa)")
    'ask him ( Pa )'
    """
    return re.sub(r"(?i)\((pa)\)", r"( \1 )", text)


def name_fault(name: str) -> str | None:
    """Say why a cleaned name cannot stand in a signed line, or give None if it can."""
    if len(name) > MAX_NAME:
        return message(
            "A name can have at most {most} characters, and this one has {size}.",
            most=MAX_NAME,
            size=len(name),
        )
    folded = fold(name)
    if not folded:
        return message("A name needs at least one letter, digit or emoji.")
    if re.search("[,:、،꞉∶ː˸։׃]", folded):
        return message("A name cannot have a comma or a colon, since those divide a result line.")
    if re.search(f"[{DIRECTION}]", name):
        return message("A name cannot have the invisible marks that turn the direction of text.")
    return None


def fold(text: str) -> str:
    """Normalise a text for comparing, ignoring case, spacing and typographic marks.

    >>> fold(" D’Arcy ") == fold("d'arcy")
    True
    """
    if not text.isascii():
        text = normalize("NFKC", INVISIBLE.sub("", text)).translate(TYPED)
    return " ".join(text.casefold().split())


def unescape(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])
