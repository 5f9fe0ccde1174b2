"""PNGs for forums: a result's tokens or dice, and whose move it is."""

import io
import math
import textwrap
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from pbp.table import Piece

WIDTH, MARGIN, PIECE, LINE = 800, 32, 84, 32
PAPER, INK, GOLD, SLATE, FAINT = "#faf6ee", "#26221c", "#f0c25e", "#33304a", "#8a8173"
_DICE = {"die": ("#ffffff", INK), "green": ("#1f6b45", "#ffffff"), "purple": ("#62399b", "#ffffff")}
_IN_A_ROW = (WIDTH - 2 * MARGIN) // PIECE
_MOST_ROWS = 8


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """DejaVu covers far more scripts than Pillow's own font, where the host has it."""
    try:
        return ImageFont.truetype("DejaVuSans.ttf", size)
    except OSError:
        return ImageFont.load_default(size)


def result(line: str, pools: Sequence[Sequence[Piece]]) -> bytes:
    rows = [pool[at : at + _IN_A_ROW] for pool in pools for at in range(0, len(pool), _IN_A_ROW)]
    rows, lines = rows[:_MOST_ROWS], textwrap.wrap(line, 56, max_lines=6, placeholder=" …")
    image, pen = _sheet(len(rows) * PIECE + len(lines) * LINE + 8)
    for down, row in enumerate(rows):
        for across, piece in enumerate(row):
            _piece(pen, piece, MARGIN + (across + 0.5) * PIECE, MARGIN + (down + 0.5) * PIECE)
    _write(pen, lines, MARGIN + len(rows) * PIECE + 12)
    return _png(image)


def status(title: str, sentences: Sequence[str]) -> bytes:
    lines = [
        piece for line in sentences for piece in textwrap.wrap(line, 56, subsequent_indent="    ")
    ]
    lines = lines if len(lines) <= 16 else [*lines[:15], "…"]
    image, pen = _sheet((len(lines) + 2) * LINE)
    pen.regular_polygon((MARGIN + 18, MARGIN + 20, 20), 6, fill=GOLD, outline=INK, width=2)
    pen.text((MARGIN + 52, MARGIN + 20), title[:38], INK, _font(30), anchor="lm")
    _write(pen, lines, MARGIN + 2 * LINE)
    return _png(image)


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
