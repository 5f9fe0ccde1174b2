"""Text that is made to keep a reader busy. The tests count the work, and a benchmark times it."""

import sys

from tests.support.boards import Written, page, rss

_BODIES = {
    "nested": "<div>" * 1_900_000,
    "deep": "<div>" * 59_000,
    "closed in a comment": "<div><!--</div>-->" * 19_000,
    "copied": "<p>" + "".join(f"<b id={n}>" for n in range(900)) + "<p>x" * 50_000,
    "attributes": f"<div {' '.join(f'a{n}' for n in range(200_000))}>",
}
HOSTILE = {
    **{name: page("phpbb", [Written(1, "Ada", body)]) for name, body in _BODIES.items()},
    "json": '{"a":' * 1_000_000,
    "in json": page("nodebb", [Written(1, "Ada", "<div>" * 59_000)]),
    "in a feed": rss(("", "<div>" * 59_000)),
    "entities": '<?xml version="1.0"?><!DOCTYPE rss [\n<!ENTITY a "b">\n]>' + rss(("", "x"))[21:],
}
REPEATED = [
    "Draw 5: ",
    "{line}\n",
    "{altered} {url} ",
    "I got 3 successes {url}\n",
    "▌a\n",
    "▌Draw 5: Lothar\n▌",
    "<b style='color:#fff'>a</b>b",
    "<blockquote>a",
    "[quote][s]a[/b]",
    "~~a ![a](",
    "[img]",
    "a?b",
    "> ",
]


def flood(unit, times, line, url):
    altered = line.replace(" and 1 complication", " and 9 complications")
    assert altered != line
    return unit.format(line=line, altered=altered, url=url) * times + "[/quote][/s]"


def calls_in(work):
    counted = []
    sys.setprofile(lambda *_: counted.append(1))
    try:
        work()
    finally:
        sys.setprofile(None)
    return len(counted)
