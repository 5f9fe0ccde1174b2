"""Reading a CSS colour, as far as is needed to tell whether it could be a page's background."""

import colorsys
import re

Colour = tuple[int, int, int]

_PALE = """white snow ivory azure beige linen seashell honeydew mintcream aliceblue ghostwhite
    whitesmoke floralwhite oldlace cornsilk lavender lavenderblush lightcyan lightyellow gainsboro
    lightgray lightgrey antiquewhite papayawhip lemonchiffon mistyrose blanchedalmond
    lightgoldenrodyellow"""
_NAMED = dict.fromkeys(_PALE.split(), (248, 248, 248)) | {"black": (0, 0, 0)}
_HEX = re.compile(r"#?([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_NUMBER = re.compile(r"(\d{0,9}\.?\d{1,9})(%?)")
_CLEAR = 0.25


def read_colour(value: str) -> Colour | None:
    """Takes lower case. None for a name that is neither pale nor black, or for no colour.

    >>> read_colour("#ecf3f7"), read_colour("rgb(0, 0, 10%)"), read_colour("green")
    ((236, 243, 247), (0, 0, 26), None)
    """
    parts = _parts(value)
    if len(parts) < 3:
        return _NAMED.get(value)
    red, green, blue = (round(255 * min(1, part)) for part in parts[:3])
    return red, green, blue


def is_clear(value: str) -> bool:
    parts = _parts(value)
    return value == "transparent" or (len(parts) == 4 and parts[3] < _CLEAR)


def is_pale(colour: Colour) -> bool:
    return min(colour) >= 200


def is_dark(colour: Colour) -> bool:
    return max(colour) < 64


def are_alike(one: Colour, other: Colour) -> bool:
    return all(abs(a - b) < 48 for a, b in zip(one, other, strict=True))


def _parts(value: str) -> list[float]:
    """Red, green, blue and perhaps opacity, each from 0 to 1."""
    if match := _HEX.fullmatch(value):
        digits = match[1] if len(match[1]) > 4 else "".join(2 * each for each in match[1])
        return [byte / 255 for byte in bytes.fromhex(digits)]
    found = _NUMBER.findall(value[:60])[:4] if value.startswith(("rgb", "hsl")) else []
    scales = (255, 255, 255, 1) if value.startswith("rgb") else (360, 100, 100, 1)
    parts = [float(n) / (100 if unit else by) for (n, unit), by in zip(found, scales, strict=False)]
    if value.startswith("hsl") and len(parts) >= 3:
        parts[:3] = colorsys.hls_to_rgb(parts[0], min(1, parts[2]), min(1, parts[1]))
    return parts
