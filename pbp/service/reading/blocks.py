"""Blocks of text for the forum: the first post, the status, a round's summary, a whole post."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from pbp.posts.paste import Markup, escape, link, paste, recap
from pbp.service.reading import history
from pbp.service.reading.history import StoredEntry
from pbp.service.reading.prose import to_markup
from pbp.service.reading.views import ThreadView
from pbp.table.state import Scene

_BREAK = {"plain": "\n", "bbcode": "\n", "markdown": "  \n", "html": "<br>\n"}


def status_lines(view: ThreadView) -> Iterator[str]:
    table = view.table
    if table.status != "playing":
        yield f"The game is {table.status}."
    for item in view.items:
        due = f", by {datetime.fromtimestamp(item.due, UTC):%a %d %b %H:%M} UTC" if item.due else ""
        yield f"{view.sentence(item)}{due}."
    if not view.items and table.status == "playing":
        yield "Nobody is being waited for."
    for system in view.rules.systems:
        yield from system.status(table)


def lines(texts: Iterable[str], markup: Markup) -> str:
    return _BREAK[markup].join(escape(text, markup) for text in texts)


def status(view: ThreadView, base: str, markup: Markup) -> str:
    text = lines([f"Where {view.table.title} stands", *status_lines(view)], markup)
    return text + _BREAK[markup] + _link(f"{base}/t/{view.id}", "The table", markup)


def first_post(view: ThreadView, base: str, markup: Markup) -> str:
    """It pins the thread and its key, so even in plain text it carries the whole receipt."""
    [opening] = history.chosen(view, [0])
    url = f"{base}/t/{view.id}"
    pinned = paste(opening.receipt, base, markup)
    if markup == "plain":
        pinned = f"{opening.entry.line}\n{link(base, opening.receipt, full=True)}"
    parts = [pinned, _link(url, "Whose move it is, and every draw", markup)]
    if not view.table.private:
        parts.append(picture(f"{url}/status.png", "Whose move it is", markup))
    return _joined(parts, markup)


def draws(stored: Iterable[StoredEntry], base: str, markup: Markup) -> str:
    return _BREAK[markup].join(paste(each.receipt, base, markup) for each in stored)


def summary(view: ThreadView, scene: Scene, base: str, markup: Markup) -> str:
    if (turn := scene.turn) is None:
        return ""
    stored = history.span(view, turn.serial, view.table.next_serial, draws_only=True)
    receipts = [each.receipt for each in stored if each.scene == scene.id and not each.struck]
    order = ", then ".join(", ".join(map(view.table.name, group)) for group in turn.groups)
    state = [line for system in view.rules.systems for line in system.status(view.table)]
    head = lines([f"{scene.title}, turn {turn.number}"], markup)
    tail = lines([*state, f"Next to act: {order}"], markup)
    return _joined([head, recap(receipts, base, markup), tail], markup)


def whole_post(
    view: ThreadView,
    prose: str,
    stored: list[StoredEntry],
    base: str,
    markup: Markup,
    *,
    with_status: bool,
) -> str:
    parts = [to_markup(prose, markup), draws(stored, base, markup)]
    return _joined([*parts, status(view, base, markup) if with_status else ""], markup)


def picture(url: str, words: str, markup: Markup) -> str:
    forms = {"bbcode": f"[img]{url}[/img]", "markdown": f"![{words}]({url})"}
    return (forms | {"html": f'<img src="{url}" alt="{words}">'}).get(markup, url)


def _link(url: str, words: str, markup: Markup) -> str:
    forms = {"bbcode": f"[url={url}]{words}[/url]", "markdown": f"[{words}]({url})"}
    return (forms | {"html": f'<a href="{url}">{words}</a>'}).get(markup, f"{words}: {url}")


def _joined(parts: Iterable[str], markup: Markup) -> str:
    return ("<br><br>\n" if markup == "html" else "\n\n").join(filter(None, parts))
