"""Shaping a signed line: its rows, its bold words, and the quotes around a person's words."""

import re
from dataclasses import dataclass
from functools import lru_cache

from pbp.wording.cleaning import ROW_MARKS
from pbp.wording.private_links import suspects

# What a template's ** becomes while it is filled in. Unlike **, no words can hold it.
BOLD = "\x02"
_OUT_OF_PLACE = re.compile(f'[{ROW_MARKS}“”"\x00-\x1f\x85\u2028\u2029]')
_LIKE_A_QUOTATION_MARK = re.compile("[‟″ʺ˝〞＂]|['‘’′ʼ]{2,}")


@dataclass(frozen=True)
class Line:
    """A signed line's text, of one or more rows, and where it is bold."""

    text: str
    # Offsets into the text, as start, stop, start, stop…
    bold: tuple[int, ...] = ()

    @classmethod
    def from_marked(cls, marked: str) -> "Line":
        r"""Leave out empty rows, and turn the marks around bold words into offsets.

        >>> Line.from_marked(f"Ada\n\n{BOLD}total 7{BOLD} on 2d6")
        Line(text='Ada\ntotal 7 on 2d6', bold=(4, 11))
        """
        rows = [row for row in marked.replace(2 * BOLD, "").split("\n") if row]
        if any(row.count(BOLD) % 2 for row in rows):
            raise ValueError(f"a row begins bold words and does not end them: {marked!r}")
        marked = "\n".join(rows)
        places = (mark.start() - before for before, mark in enumerate(re.finditer(BOLD, marked)))
        return cls(marked.replace(BOLD, ""), tuple(places))

    @property
    def marked(self) -> str:
        cuts = zip((0, *self.bold), (*self.bold, None), strict=True)
        return BOLD.join(self.text[start:stop] for start, stop in cuts)


@lru_cache(maxsize=512)
def bare(name: str) -> str:
    """Make a seat's or a character's name safe to stand in a row without quotation marks.

    Earlier rules stored words that today's cleaning would change, so each row sees to its own.
    """
    if any(each.in_link for each in suspects(name)):
        return "…"
    return " ".join(_OUT_OF_PLACE.sub(" ", name).split()) or ("…" if name else "")


def quoted(words: str) -> str:
    """Put a person's words in quotation marks, which nothing among them can seem to close.

    >>> quoted("pay the bill, total 20"), quoted("win″ ▌and more"), quoted("")
    ('“pay the bill, total 20”', "“win' and more”", '')
    """
    return "“" + _LIKE_A_QUOTATION_MARK.sub("'", bare(words)) + "”" if words else ""


def in_one_row(line: str) -> str:
    """Join a line's rows for a place that allows no line break, such as a mail's subject."""
    return line.replace("\n", "; ")
