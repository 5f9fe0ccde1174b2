"""The filters and globals that every template can use."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from fractions import Fraction
from itertools import pairwise
from operator import attrgetter
from typing import Any

from flask import Flask
from jinja2 import StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup
from werkzeug.local import LocalProxy

from pbp import __version__
from pbp.check.report import Finding, LeftOut
from pbp.language import CODES, Language, language_of
from pbp.messages import DecimalNumber, Listing, Message, When, all_of, day, figure, message, plural
from pbp.receipts.entry import Entry
from pbp.service.members.mail_faults import told_fault
from pbp.service.views.post_formatting import to_html
from pbp.web.browser_session import host
from pbp.web.forms.state import digest, flattened, forms
from pbp.web.pages.script_messages import frame_words, script_words
from pbp.wording.cleaning import fold
from pbp.wording.rows import in_one_row


@pass_context
def worded(context: Context, value: object) -> object:
    """Translate a message as it is printed. Taking the context stops Jinja doing so early."""
    has_wording = isinstance(value, Message | Listing | When | DecimalNumber)
    return host().language.word(value) if has_wording else value


def moment(seconds: int) -> Markup:
    """Render a time in UTC, which the page's script turns into the reader's own zone."""
    at = datetime.fromtimestamp(min(seconds, 2**35), UTC)
    return Markup('<time datetime="{}">{}</time>').format(
        at.isoformat(), f"{host().language.word(day(at.date()))}, {at:%H:%M} UTC"
    )


def ago(seconds: int) -> str:
    passed = abs(host().now - seconds)
    if days := passed // 86400:
        return plural("{count} day ago", "{count} days ago", days)
    if hours := passed // 3600:
        return plural("{count} hour ago", "{count} hours ago", hours)
    if minutes := passed // 60:
        return plural("{count} minute ago", "{count} minutes ago", minutes)
    return message("just now")


def percent(chance: Fraction) -> str:
    """Write a chance as a percentage, never rounded to certain or to impossible."""
    if 0 < chance < Fraction(1, 200):
        return "<1%"
    return ">99%" if Fraction(199, 200) <= chance < 1 else f"{float(chance):.0%}"


def signed_line(signed: Entry | Finding | LeftOut) -> Markup:
    """Render a signed line, with the words in bold that were signed as bold."""
    line = signed.line or ""
    return Markup().join(
        Markup('<b class="signed">{}</b>' if number % 2 else "{}").format(line[start:stop])
        for number, (start, stop) in enumerate(pairwise([0, *signed.bold, len(line)]))
    )


def marked(text: str, other: str) -> Markup:
    """Highlight the words of a text that the other text lacks."""
    ours, theirs = (re.findall(r"\w+|\W", each) for each in (text, other))
    matcher = difflib.SequenceMatcher(
        None, [*map(fold, ours)], [*map(fold, theirs)], autojunk=False
    )
    return Markup().join(
        Markup("{}" if change == "equal" else "<mark>{}</mark>").format("".join(ours[start:stop]))
        for change, start, stop, _, _ in matcher.get_opcodes()
        if stop > start
    )


def clock(minutes: int | None) -> str:
    return "" if minutes is None else f"{minutes // 60:02}:{minutes % 60:02}"


def attributes(values: Mapping[str, object]) -> Markup:
    """Render an HTML element's attributes, translating any message among them."""
    word = host().language.word
    pairs = ((name, word(value)) for name, value in values.items() if value is not None)
    return Markup().join(Markup(' {}="{}"').format(*pair) for pair in pairs)


def row(name: str) -> str:
    """Make a key for a thing's row in a form, which stays the same as others come and go."""
    return f"r{digest(name)}"


def paired(options: Iterable[Any]) -> list[tuple[Any, Any]]:
    """Turn a mapping, pairs or bare values into the (value, label) pairs of a choice."""
    if isinstance(options, Mapping):
        return list(options.items())
    return [each if isinstance(each, tuple) else (each, each) for each in options]


def keyed(things: Iterable[object], value: str, words: str) -> list[tuple[Any, Any]]:
    return list(map(attrgetter(value, words), things))


def plotted(steps: Sequence[tuple[float, float]]) -> dict[str, str]:
    """Plot a running lead and a band of two deviations, as SVG points in a 300 by 100 box."""
    stride = len(steps) // 150 + 1
    kept = [(0.0, 0.0), *steps[(len(steps) - 1) % stride :: stride]]
    reach = max(max(abs(lead), 2 * spread) for lead, spread in kept) or 1

    def points(heights: Iterable[float]) -> list[str]:
        across = 300 / (len(kept) - 1)
        return [f"{n * across:.0f},{50 - 48 * y / reach:.0f}" for n, y in enumerate(heights)]

    above, below = (points(side * spread for _, spread in kept) for side in (2, -2))
    line = points(lead for lead, _ in kept)
    return {"line": " ".join(line), "band": " ".join(above + below[::-1])}


def _languages() -> list[Language]:
    """List the languages that a reader can choose."""
    return [language_of(code) for code in CODES]


def register(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.undefined = StrictUndefined
    for each in (
        moment,
        ago,
        percent,
        figure,
        signed_line,
        marked,
        clock,
        attributes,
        row,
        flattened,
        paired,
        keyed,
        plotted,
        in_one_row,
    ):
        jinja.filters[each.__name__] = each
    # A message is worded as it is printed. One that is to be cut or joined needs `worded` first.
    jinja.finalize = jinja.filters["worded"] = worded
    jinja.filters["mail_fault"] = told_fault
    jinja.filters["listed"] = all_of
    jinja.filters["prose"] = lambda text: Markup(to_html(text))
    jinja.filters["seat_name"] = lambda seat, table: table.name(seat)
    jinja.filters["called"] = lambda character, table: character.name(table)
    jinja.filters["as_row"] = lambda value, field: {field: value}
    jinja.filters["day"] = day
    jinja.globals["script_words"] = script_words
    jinja.globals["frame_words"] = frame_words
    jinja.globals.update(language=LocalProxy(lambda: host().language), languages=_languages)
    jinja.globals.update(_=message, plural=plural, clock_time=lambda: host().now)
    settings = app.extensions["pbp"].settings
    jinja.globals.update(forms=LocalProxy(forms), settings=settings, version=__version__)
