"""Blocks of text for the forum: the first post, the status, a round's summary, a whole post."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import reduce

from pbp.language import Language
from pbp.messages import message
from pbp.posts.paste import Markup, escape, link, paste, recap
from pbp.service.privacy import without_secrets
from pbp.service.reading import history
from pbp.service.reading.history import StoredEntry
from pbp.service.reading.prose import to_markup
from pbp.service.reading.views import ThreadView
from pbp.store.models import Entry
from pbp.table.actions.turns import next_to_act
from pbp.table.state import Scene

_MOST_IN_A_SUMMARY = 60
_BREAK = {"plain": "\n", "bbcode": "\n", "markdown": "  \n", "html": "<br>\n"}


def status_lines(view: ThreadView) -> Iterator[str]:
    table = view.table
    if table.status == "paused":
        yield message("The game is paused.")
    elif table.status == "ended":
        yield message("The game is ended.")
    for item in view.items:
        if item.due:
            moment = f"{datetime.fromtimestamp(item.due, UTC):%a %d %b %H:%M} UTC"
            yield message("{owed}, by {moment}.", owed=view.sentence(item), moment=moment)
        else:
            yield message("{owed}.", owed=view.sentence(item))
    if not view.items and table.status == "playing":
        yield message("Nobody is being waited for.")
    for system in view.rules.systems:
        yield from system.status(table)


def lines(texts: Iterable[str], markup: Markup) -> str:
    return _BREAK[markup].join(escape(text, markup) for text in texts)


def status(view: ThreadView, base: str, markup: Markup, language: Language) -> str:
    head = message("Where {title} stands", title=view.table.title)
    text = lines(map(language.word, [head, *status_lines(view)]), markup)
    table = _link(f"{base}/t/{view.id}", language.word(message("The table")), markup)
    return text + _BREAK[markup] + table


def first_post(view: ThreadView, base: str, markup: Markup, language: Language) -> str:
    """It pins the thread and its key, so even in plain text it carries the whole receipt."""
    [opening] = history.chosen(view, [0])
    url = f"{base}/t/{view.id}"
    pinned = paste(opening.receipt, base, markup)
    if markup == "plain":
        pinned = f"{opening.entry.line}\n{link(base, opening.receipt, full=True)}"
    words = language.word(message("Whose move it is, and every draw"))
    parts = [pinned, _link(url, words, markup)]
    if not view.table.private:
        words = language.word(message("Whose move it is"))
        parts.append(picture(f"{url}/status.png", words, markup))
    return _joined(parts, markup)


def draws(stored: Iterable[StoredEntry], base: str, markup: Markup) -> str:
    return _BREAK[markup].join(paste(each.receipt, base, markup) for each in stored)


def summary(
    view: ThreadView, scene: Scene, base: str, markup: Markup, language: Language, now: int = 0
) -> str:
    """Of the scene's turn, or of its last if turns have stopped. `now` tells who is away."""
    table, systems = view.table, view.rules.systems
    if (turn := scene.turn or scene.last_turn) is None:
        return ""
    stop = table.next_serial if scene.turn else scene.stopped_at
    during = Entry.serial.between(turn.serial, stop - 1) | Entry.serial.in_(turn.opening)
    wanted = (during, Entry.scene == scene.id, history.IS_DRAW)
    stored = history.stored_entries(view.session, view.id, *wanted, last=_MOST_IN_A_SUMMARY)
    receipts = [each.receipt for each in stored if not each.struck]
    state = [line for system in systems for line in system.status(table)]
    if scene.turn and (groups := next_to_act(table, systems, scene, now)):
        order = reduce(_then, (", ".join(map(table.name, group)) for group in groups))
        state.append(message("Next to act: {order}", order=order))
    title = message("{scene}, turn {number}", scene=scene.title, number=turn.number)
    head, tail = lines([language.word(title)], markup), lines(map(language.word, state), markup)
    return _joined([head, recap(receipts, base, markup), tail], markup)


def whole_post(
    view: ThreadView,
    prose: str,
    stored: list[StoredEntry],
    base: str,
    markup: Markup,
    language: Language,
    *,
    with_status: bool,
) -> str:
    prose = without_secrets(view.session, prose)
    parts = [to_markup(prose, markup), draws(stored, base, markup)]
    return _joined([*parts, status(view, base, markup, language) if with_status else ""], markup)


def picture(url: str, words: str, markup: Markup) -> str:
    forms = {"bbcode": f"[img]{url}[/img]", "markdown": f"![{words}]({url})"}
    return (forms | {"html": f'<img src="{url}" alt="{words}">'}).get(markup, url)


def _then(first: str, later: str) -> str:
    return message("{first}, then {later}", first=first, later=later)


def _link(url: str, words: str, markup: Markup) -> str:
    forms = {"bbcode": f"[url={url}]{words}[/url]", "markdown": f"[{words}]({url})"}
    return (forms | {"html": f'<a href="{url}">{words}</a>'}).get(markup, f"{words}: {url}")


def _joined(parts: Iterable[str], markup: Markup) -> str:
    return ("<br><br>\n" if markup == "html" else "\n\n").join(filter(None, parts))
