"""The answers to commands in posts that the forum has not been shown yet, and their text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from pbp.language import Language
from pbp.messages import message
from pbp.posts.block import BREAKS, Style, block
from pbp.posts.paste import escape
from pbp.service.reading import history
from pbp.service.reading.history import StoredEntry
from pbp.service.reading.views import Item, ThreadView
from pbp.store.models import ForumReply

_MOST = 30
_MOST_OWED = 12
# A space or a comma keeps these from being a mention, a link, or the label of a signed line.
_LIVE = re.compile(r"[@#](?=[^\s\d])|:(?=//)|(?<=\bwww)\.|(?P<label>(?<=\d) ?:)")


@dataclass(frozen=True)
class Untold:
    entries: list[StoredEntry]
    # Each with the seat that it is for.
    remarks: list[tuple[int, str]]

    def __bool__(self) -> bool:
        return bool(self.entries or self.remarks)


def waiting(view: ThreadView, seat: int | None = None) -> list[ForumReply]:
    found = select(ForumReply).where(ForumReply.thread_id == view.id)
    found = found if seat is None else found.where(ForumReply.seat == seat)
    return list(view.session.scalars(found.order_by(ForumReply.made).limit(_MOST)))


def gathered(view: ThreadView, replies: Sequence[ForumReply]) -> Untold:
    stored = history.chosen(view, sorted({serial for each in replies for serial in each.serials}))
    draws = history.unposted_among(view, stored)
    entries = [each for each in stored if not each.is_draw or each.entry.serial in draws]
    remarks = dict.fromkeys((each.seat, each.remark) for each in replies if each.remark)
    return Untold(entries, list(remarks))


def reply_text(view: ThreadView, untold: Untold, style: Style, language: Language) -> str:
    """One post: the results as a block, what could not be done, and what is now owed."""
    table = view.table
    said: list[str] = [
        message("{name}: {remark}", name=table.name(seat), remark=remark)
        for seat, remark in untold.remarks
    ]
    said += [_owed(view, item) for item in view.items[:_MOST_OWED] if item.owed.what != "show"]
    rows = style.rows(escape(inert(language.word(each)), style.markup) for each in said)
    results = block([each.receipt for each in untold.entries], style)
    return BREAKS[style.markup].join(filter(None, [results, rows]))


def inert(text: str) -> str:
    """
    >>> inert("In “/roll @everyone Draw 5: http://a.example”")
    'In “/roll @ everyone Draw 5, http: //a.example”'
    """
    return _LIVE.sub(lambda mark: "," if mark["label"] else f"{mark[0]} ", " ".join(text.split()))


def _owed(view: ThreadView, item: Item) -> str:
    if item.owed.hints and item.owed.what != "turn":
        return message(
            "{owed}, such as with {command}", owed=view.sentence(item), command=item.owed.hints[0]
        )
    return message("{owed}.", owed=view.sentence(item))
