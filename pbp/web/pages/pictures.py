"""PNGs for forums: a result's tokens or dice, and whose move it is."""

import io
import math
import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from pbp.language import Language
from pbp.service.views.status import Banner
from pbp.table import Piece

WIDTH, MARGIN, PIECE, LINE = 800, 32, 84, 32
PAPER, INK, GOLD, SLATE, FAINT = "#faf6ee", "#26221c", "#f0c25e", "#33304a", "#8a8173"
_DICE = {"die": ("#ffffff", INK), "green": ("#1f6b45", "#ffffff"), "purple": ("#62399b", "#ffffff")}
_IN_A_ROW = (WIDTH - 2 * MARGIN) // PIECE
_MOST_LINES = 12
_MOST_ROWS = 8
_FONT = Path(__file__).parents[1] / "fonts" / "DejaVuSans.ttf"
# A banner is narrow, so that its words can still be read when a phone shrinks it.
_BANNER, _LEFT, _RIGHT = 640, 26, 624
_TRACKER_ROWS, _INDENT = 36, 16
_LATE, _QUIET = "#9c2f24", "#675e52"


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT, size)


def result(line: str, pools: Sequence[Sequence[Piece]]) -> bytes:
    rows = [pool[at : at + _IN_A_ROW] for pool in pools for at in range(0, len(pool), _IN_A_ROW)]
    rows = rows[:_MOST_ROWS]
    lines = [part for row in line.split("\n") for part in textwrap.wrap(row, 56)]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = ["…"]
    image, pen = _sheet(len(rows) * PIECE + len(lines) * LINE + 8)
    for down, row in enumerate(rows):
        for across, piece in enumerate(row):
            _piece(pen, piece, MARGIN + (across + 0.5) * PIECE, MARGIN + (down + 0.5) * PIECE)
    _write(pen, lines, MARGIN + len(rows) * PIECE + 12)
    return _png(image)


def status(banner: Banner, language: Language, *, is_stopped: bool) -> bytes:
    """Draw the status banner. Its stripe is red if somebody is late, grey if play has stopped."""
    room, date = _RIGHT - _LEFT, language.word(banner.date)
    [title] = _wrapped(banner.title, 16, room - _font(16).getlength(date) - 24, 1)
    headline = _wrapped(language.word(banner.headline), 21, room, 4)
    notes = [row for note in banner.notes for row in _wrapped(language.word(note), 16, room, 2)]
    tracker = _tracker([language.word(each) for each in banner.tracker], room)
    top = 36 + 28 * len(headline)
    below = top + 25 * len(tracker)
    image = Image.new("RGB", (_BANNER, below + 22 * len(notes) + 8), PAPER)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, _BANNER - 1, image.height - 1), outline=FAINT)
    stripe = FAINT if is_stopped else _LATE if banner.is_late else GOLD
    pen.rectangle((0, 0, 11, image.height), stripe)
    pen.text((_LEFT, 10), title, _QUIET, _font(16))
    pen.text((_RIGHT, 10), date, _QUIET, _font(16), anchor="ra")
    for down, row in enumerate(headline):
        pen.text((_LEFT, 35 + 28 * down), row, INK, _font(21))
    for down, (indent, row) in enumerate(tracker):
        pen.text((_LEFT + indent, top + 25 * down), row, INK, _font(18))
    for down, row in enumerate(notes):
        pen.text((_LEFT, below + 22 * down), row, _QUIET, _font(16))
    return _png(image)


def _tracker(told: Sequence[str], room: float) -> list[tuple[int, str]]:
    """Wrap a tracker into rows, each with its indent. If it is too long, its longest parts give."""
    parts = [_wrapped(each, 18, room - _INDENT, _TRACKER_ROWS) for each in told[:_TRACKER_ROWS]]
    most = _TRACKER_ROWS
    while sum(min(len(part), most) for part in parts) > _TRACKER_ROWS:
        most -= 1
    parts = [_wrapped(each, 18, room - _INDENT, most) for each in told[:_TRACKER_ROWS]]
    return [(_INDENT if at else 0, row) for part in parts for at, row in enumerate(part)]


def _wrapped(text: str, size: int, room: float, most: int) -> list[str]:
    """Wrap text into at most `most` rows, none wider than `room` pixels."""
    rows: list[str] = []
    for letters in range(90, 8, -2):
        rows = textwrap.wrap(text, letters, max_lines=most, placeholder=" …")
        if all(_font(size).getlength(row) <= room for row in rows):
            break
    return rows or [""]


def _sheet(height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", (WIDTH, height + 2 * MARGIN), PAPER)
    return image, ImageDraw.Draw(image)


def _write(pen: ImageDraw.ImageDraw, lines: Sequence[str], top: int) -> None:
    for down, line in enumerate(lines):
        pen.text((MARGIN, top + down * LINE), line, INK, _font(23))


def _piece(pen: ImageDraw.ImageDraw, piece: Piece, x: float, y: float) -> None:
    r = PIECE * 0.43
    if piece.kind == "success":
        pen.regular_polygon((x, y, r + 2), 6, fill=GOLD, outline=INK, width=2)
        pen.line([x - 15, y, x - 4, y + 12, x + 16, y - 13], INK, 6, joint="curve")
    elif piece.kind == "complication":
        pen.regular_polygon((x, y, r + 2), 4, rotation=45, fill=SLATE)
        for way in (1, -1):
            pen.line([x - 10, y - 10 * way, x + 10, y + 10 * way], PAPER, 6)
    else:
        out = piece.fate in ("cancelled", "dropped", "rerolled")
        fill, ink = (PAPER, _DICE[piece.kind][piece.kind == "die"]) if out else _DICE[piece.kind]
        edge, width = (GOLD, 7) if piece.fate == "success" else (FAINT, 2)
        corner = r if piece.kind == "purple" else 10
        pen.rounded_rectangle((x - r, y - r, x + r, y + r), corner, fill, edge, width)
        pen.text((x, y), piece.face, ink, _font(34 if len(piece.face) < 3 else 24), anchor="mm")
        if out:
            reach = r / math.sqrt(2)
            pen.line([x - reach, y + reach, x + reach, y - reach], INK, 3)


def _png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()
