"""Replacing the names of a seat's saved rolls, in typed text, with their dice."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbp.systems.dice.rules.expressions.parser import LONGEST, parse, require_unmistakable
from pbp.systems.dice.rules.expressions.spelling import led_among_dice
from pbp.systems.dice.rules.expressions.sums import MOST_ROLLS
from pbp.systems.dice.rules.state import Saved

_TIMES = r"(?:([1-9][0-9]?) ?[x#] ?)?"


def _pattern(saved: Sequence[Saved]) -> str:
    """Build a pattern that matches any saved name, longest first, with a group for each."""
    order = sorted(enumerate(saved), key=lambda pair: -len(pair[1].name))
    words = ((n, re.sub("['’]", "['’]", re.escape(each.name))) for n, each in order)
    return "(?:" + "|".join(f"(?P<n{n}>{name})" for n, name in words) + r")(?!\w)"


def after_a_name(text: str, saved: Sequence[Saved]) -> str | None:
    """Give the text after the saved roll's name that it begins with, or None if it has none."""
    found = re.match(f"(?i){_TIMES}{_pattern(saved)}", text) if saved else None
    return text[found.end() :].strip() if found else None


def expanded(text: str, saved: Sequence[Saved]) -> str:
    """Replace each saved name in typed dice with the dice that it stands for.

    >>> expanded("Sword+2 adv; d6", [Saved(1, "sword", "1d20+5")])
    '2d20kh1+5+2 for sword; d6'
    """
    if not saved or len(text) > LONGEST:
        return text
    names = _pattern(saved)
    unnamed = re.sub(r"\(\?P<n\d+>", "(?:", names)
    ends = rf"[;\n]|, *{_TIMES}{unnamed}|\Z"

    def spelled_out(found: re.Match[str]) -> str:
        chosen = next(each for n, each in enumerate(saved) if found[f"n{n}"])
        times = min(int(found[2] or 1), MOST_ROLLS + 1)
        return "; " * bool(found[1]) + "; ".join([_with(chosen, found["rest"].strip())] * times)

    return re.sub(
        rf"(?i)(^|[;,\n])\s*{_TIMES}{names}(?!:)(?P<rest>.*?)(?={ends})", spelled_out, text
    )


def _with(saved: Saved, rest: str) -> str:
    """Spell a saved roll, its first roll taking any bonus, target or purpose typed after it."""
    if not rest:
        return saved.offered
    first, *others = parse(saved.offered)
    dice = first.unmistakable_sum
    text = f"({dice}) {rest}" if re.match(r"[*×/÷]|x ?\d", rest) else f"{dice} {rest}"
    require_unmistakable(text)
    changed, *more = parse(text)
    purpose = led_among_dice(changed.purpose) or first.purpose
    changed = replace(changed, purpose=purpose, target=changed.target or first.target)
    rolls = (
        changed,
        *others,
        *(replace(each, purpose=led_among_dice(each.purpose)) for each in more),
    )
    return "; ".join(each.unmistakable() for each in rolls)
