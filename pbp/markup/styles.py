"""How an element's tag and attributes make its words look."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from pbp.markup.colours import Colour, are_alike, is_clear, is_dark, is_pale, read_colour


class Look(StrEnum):
    """From the easiest to read to the hardest. Each is a character that no post can hold."""

    PLAIN = "\x10"
    COLOURED = "\x11"
    FOLDED = "\x12"
    # Whether these three can be read depends on the board.
    SMALL = "\x13"
    DARK = "\x14"
    PALE = "\x15"
    UNREADABLE = "\x16"


HIDING = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?<![\w-])color\s*:\s*transparent"
    r"|(?<![\w-])(?:font-size|opacity|(?:max-)?(?:height|width))\s*:\s*0?\.?0+(?![.\d])"
    r"|(?:left|top|text-indent)\s*:\s*-\d{4}",
    re.IGNORECASE,
)
_BLURRING = re.compile(r"line-through|blur\(|bidi-override|(?<![\w-])opacity\s*:\s*0?\.[01]")
_UNSEEN = {"script", "style", "template", "title", "textarea", "noscript", "comment", "iframe"}
_QUOTE_CLASS = re.compile(
    r"(?:^|[\s_-])(?:(?:block)?quote(?:d|_container|content|main)?|signature|onebox)(?:\s|$)"
)
_STRUCK_CLASS = re.compile(r"strike|line-through|(?:bbcode-|mycode_|bbc_)s\b")
_LENGTH = re.compile(r"(\d{0,9}\.?\d{1,9}) ?(px|pt|%|r?em|)")
# In pixels: a forum's usual text, and the least that can be read.
_USUAL, _LEAST = 13.0, 6.0
_SMALLER = 0.83


class Style(NamedTuple):
    hidden: bool = False
    quoted: bool = False
    folded: bool = False
    struck: bool = False
    size: float = _USUAL
    # BBCode's sizes are points on one board and per cent on another.
    maybe_small: bool = False
    ink: str = ""
    ground: Colour | None = None
    href: str = ""

    @property
    def look(self) -> Look:
        if self.struck or self.size < _LEAST or (self.ink and is_clear(self.ink)):
            return Look.UNREADABLE
        ink = read_colour(self.ink) if self.ink else None
        if ink and self.ground:
            if are_alike(ink, self.ground):
                return Look.UNREADABLE
        elif ink and is_pale(ink):
            return Look.PALE
        elif (tone := ink if self.ink else self.ground) and is_dark(tone):
            return Look.DARK
        if self.maybe_small:
            return Look.SMALL
        return Look.FOLDED if self.folded else Look.COLOURED if self.ink else Look.PLAIN


def styled(outer: Style, tag: str, attrs: Mapping[str, str], hiding: set[str]) -> Style:
    """The style inside an element. `hiding` has the selectors that the page's own sheets hide."""
    classes, css = attrs.get("class", ""), attrs.get("style", "").lower()
    names = {f"#{attrs.get('id')}", *(f".{name}" for name in classes.split())} if hiding else set()
    classes = classes.lower()
    folded = outer.folded or tag in ("details", "spoiler") or "spoil" in classes
    # A spoiler is hidden only until a reader opens it.
    hides = not folded and bool("hidden" in attrs or HIDING.search(css) or names & hiding)
    strikes = tag in ("s", "strike", "del") or (tag == "bdo" and attrs.get("dir") == "rtl")
    style = outer._replace(
        hidden=outer.hidden or hides or tag in _UNSEEN,
        quoted=outer.quoted or tag in ("blockquote", "quote", "q") or _has(_QUOTE_CLASS, classes),
        folded=folded,
        struck=outer.struck or strikes or _has(_STRUCK_CLASS, classes) or _has(_BLURRING, css),
        size=outer.size * (_SMALLER if tag in ("small", "sub", "sup") else 1),
        ink=attrs.get("color", outer.ink).lower() if tag == "font" else outer.ink,
        href=attrs.get("href", "") if tag == "a" else outer.href,
    )
    for declaration in css.split(";") if css else ():
        name, _, value = declaration.partition(":")
        style = _declared(style, name.strip(), value.replace("!important", "").strip())
    return style


def is_speck(attrs: Mapping[str, str]) -> bool:
    """Whether a picture is drawn too small for its words to be read."""
    sides = " ".join(f"{side}:{attrs.get(side, '')};" for side in ("width", "height"))
    sizes = re.findall(
        r"(width|height) ?: ?(\d{1,9})(?:px)? ?(?:;|$)", sides + attrs.get("style", "")
    )
    return any(int(size) < (150 if side == "width" else 30) for side, size in sizes)


def _has(pattern: re.Pattern[str], text: str) -> bool:
    return bool(text and pattern.search(text))


def _declared(style: Style, name: str, value: str) -> Style:
    if name == "color" and value not in ("inherit", "currentcolor"):
        return style._replace(ink=value)
    if name in ("background", "background-color") and not is_clear(value):
        return style._replace(ground=read_colour(value))
    if name != "font-size":
        return style
    if not (length := _LENGTH.fullmatch(value)):
        relative = {"smaller": _SMALLER, "larger": 1 / _SMALLER, "inherit": 1}
        return style._replace(size=style.size * relative[value] if value in relative else _USUAL)
    number, unit = float(length[1]), length[2]
    if not unit:
        return style._replace(maybe_small=number < 2 or 8 <= number <= 10 or 25 <= number <= 45)
    scales = {"px": 1, "pt": 4 / 3, "%": style.size / 100, "em": style.size, "rem": 16}
    return style._replace(size=number * scales[unit])
