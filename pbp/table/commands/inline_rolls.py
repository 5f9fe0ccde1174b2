"""Finding the rolls within a story: `[[d20+5 attack]]`, and the tags of other boards.

Brackets also make a wiki's links. So what they hold is a roll only if /roll knows it for one.
"""

import re
from difflib import get_close_matches

from pbp.markup.block_words import BAR
from pbp.messages import Message, message
from pbp.table.names import unaccented
from pbp.table.rules import Rules
from pbp.table.state import Table

_TAG = r"\[(?P<tag>dice|rollv?)(?: ?[= ](?P<label>[^\[\]\n]{1,200}))?\]"
INLINE = re.compile(
    r"(?i)\[\[(?: ?/r(?:oll)? )?(?P<words>(?:[^\[\]]|\[[^\[\]]{1,40}\]){1,300})\]\]"
    rf"|{_TAG}(?P<body>[^\[\]]{{0,300}})\[/(?P=tag)\]"
)
# A board that has rolled a tag leaves its seed in it, its result, or the result's number.
_ROLLED = re.compile(r"(?i)\b(?:seed|secure|result)=|(?:\s=|[⇒→])\s*\(?-?\d|^\s*\d+\s*$")
_DICE = r"(?<![^\W\d])d(?:\d{1,3}(?!\d)|%|f\b)"
_STARTS_WITH_DICE = re.compile(rf"(?i)[\s(\"']*\d*{_DICE}")
_HALF_WRITTEN = re.compile(rf"(?i)\[\[ ?\d*{_DICE}[^\n]*|\[(?:dice|rollv?)[= ]\d*{_DICE}[^\n]*")
_NOT_OWN = re.compile(
    r"(?ims)```.*?(?:```|\Z)|`[^`\n]*`|~~[^\n]*?~~|^ *>[^\n]*"
    r"|\[(code|s|strike|del)(?:=[^\]\n]*)?\].*?(?:\[/\1\]|\Z)"
)
_QUOTE_TAG = re.compile(r"(?i)(\[quote\b[^\[\]\n]*\]|\[/quote\])")


def own_text(typed: str) -> str:
    """Blank what is quoted, struck or code in a mail or the quick box. Lines keep their places.

    >>> own_text("a `b` ~~c~~[quote]d[quote]e[/quote]f[/quote]g").split()
    ['a', 'g']
    """
    parts, depth = [], 0
    for at, part in enumerate(_QUOTE_TAG.split(_NOT_OWN.sub(lambda m: _blank(m[0]), typed))):
        if at % 2:
            depth = max(0, depth + (-1 if part[1] == "/" else 1))
        parts.append(_blank(part) if depth or at % 2 else part)
    return "".join(parts)


def _blank(text: str) -> str:
    return " " + "\n" * text.count("\n")


def by_line(own: str) -> dict[int, list[str]]:
    """Give all that may be a roll, each in double brackets, under the line on which it begins.

    >>> by_line("He swings [[d20]], and [dice=Axe +1]d8[/dice].")
    {0: ['[[d20]]', '[[d8 "Axe +1"]]']}
    """
    found: dict[int, list[str]] = {}
    text, line, done = _without_rows(own), 0, 0
    for each in INLINE.finditer(text):
        line, done = line + text.count("\n", done, each.start()), each.start()
        if words := " ".join(_words(each).split()):
            found.setdefault(line, []).append(f"[[{words}]]")
    return found


def _without_rows(text: str) -> str:
    return "\n".join(line.partition(BAR)[0] for line in text.split("\n"))


def _words(found: re.Match[str]) -> str:
    dice, label = found["words"] or found["body"], found["label"] or ""
    if _STARTS_WITH_DICE.match(label) and not _STARTS_WITH_DICE.match(dice):
        dice, label = label.strip("\"' "), dice
    if _ROLLED.search(dice) or _ROLLED.search(f"={label}"):
        return ""
    label = re.sub('["“”]', "", label).strip("' ")
    return f'{dice} "{label}"' if label else dice


def is_inline(line: str) -> bool:
    """Whether a line of a post's stored commands is one that `by_line` gave."""
    return line.startswith("[[")


def as_command(inline: str, rules: Rules, table: Table, seat: int) -> str | None:
    """Give the /roll that this stands for, if it has dice or a name that the seat can roll."""
    words = inline[2:-2]
    rolls = (each for system in rules.systems for each in system.commands if each.name == "roll")
    is_roll = any(each.claims and each.claims(words, table, seat) for each in rolls)
    return f"/roll {words}" if is_roll else None


def hint_for(own: str, rules: Rules, table: Table, seat: int) -> Message | None:
    """Word a hint for the first thing in a story that just misses being a roll."""
    names = {unaccented(n): n for each in rules.systems for n in each.roll_names(table, seat)}
    text = _without_rows(own)
    for found in INLINE.finditer(text):
        words = " ".join(_words(found).split())
        if not words or as_command(f"[[{words}]]", rules, table, seat):
            continue
        alike = [name for name in names if name[0] == unaccented(words)[:1]]
        if near := get_close_matches(unaccented(words), alike, n=1, cutoff=0.7):
            return message(
                "“{line}” did nothing. Did you mean the roll called “{near}”?",
                line=found[0][:60],
                near=names[near[0]],
            )
        if found["tag"] or re.search(rf"(?i)\d*{_DICE}", words):
            return _how_to_roll(found[0])
    rest = without(text)
    half = _HALF_WRITTEN.search(rest) or re.search(rf"(?i){_TAG} ?\d*{_DICE}[^\n]*", rest)
    return _how_to_roll(half[0]) if half else None


def without(text: str) -> str:
    return INLINE.sub("", text)


def _how_to_roll(typed: str) -> Message:
    return message(
        "“{line}” did nothing. To roll within a sentence, put the dice first, between double "
        "square brackets.",
        line=" ".join(typed.split())[:60],
    )
