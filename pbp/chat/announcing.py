"""The messages that tell a chat channel what happened."""

import json
import re
from collections.abc import Iterator

from pbp.language import Language
from pbp.markup.paste import link
from pbp.messages import message
from pbp.service.views import history
from pbp.service.views.thread_view import ThreadView

LONGEST = 2000
# Discord shows an entity as it is typed, and takes a backslash before any mark.
_MARK = re.compile(r"[\\`*_~|\[\]<]")
_OPENING = re.compile(r"^[#>+-]")
# Escaping at most doubles a piece, so any piece fits in a message.
_PIECE = re.compile(r" ?[^ ]{1,400}| ")
_NO_PREVIEWS = 1 << 2


def announcements(
    view: ThreadView, first: int, stop: int, base: str, language: Language
) -> list[bytes]:
    """Write the webhook messages for a range of entries. Only an overlong line is split."""
    rows: list[str] = []
    for each in history.span(view, first, stop):
        proof = [f" <{link(base, each.receipt)}>"] if each.entry.chance else []
        *upper, last = each.entry.line.split("\n")
        for row in upper:
            rows += _packed(list(_pieces(row)), "")
        rows += _packed([*_pieces(last), *proof], "")
    waiting = dict.fromkeys(view.table.name(item.owed.seat) for item in view.items)
    # Who is awaited is told only with the latest entry, since after delayed news it is out of date.
    if waiting and stop == view.table.next_serial:
        sentence = language.word(message("Waiting for {names}", names=", ".join(waiting)))
        rows += _packed(list(_pieces(sentence)), "")
    quiet = {"allowed_mentions": {"parse": []}, "flags": _NO_PREVIEWS}
    return [json.dumps({"content": text} | quiet).encode() for text in _packed(rows, "\n")]


def _pieces(line: str) -> Iterator[str]:
    for piece in _PIECE.findall(line):
        yield _MARK.sub(r"\\\g<0>", piece).replace("@", "@\u200b")


def _packed(pieces: list[str], between: str) -> list[str]:
    packs: list[str] = []
    for piece in pieces:
        # An emoji may count as two characters.
        if (
            packs
            and len((longer := packs[-1] + between + piece).encode("utf-16-le")) <= 2 * LONGEST
        ):
            packs[-1] = longer
        else:
            packs.append(_OPENING.sub(r"\\\g<0>", piece.lstrip(" ")))
    return packs
