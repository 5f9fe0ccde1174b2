"""Other people's libraries, standing in for forums and for a check of the odds."""

import html
import re

import bbcode
import icepool
import markdown
from markdown_it import MarkdownIt

_IT = MarkdownIt("js-default", {"linkify": True, "typographer": True, "breaks": True})
_IT_WITH_HTML = MarkdownIt("js-default", {"linkify": True, "typographer": True, "html": True})

# Each engine, and the paste forms that a forum built on it would take.
FORUMS = {
    "markdown-it": (_IT.render, ("plain", "markdown")),
    "markdown-it with html": (_IT_WITH_HTML.render, ("html",)),
    "python-markdown": (
        lambda text: markdown.markdown(text, extensions=["smarty"]),
        ("plain", "markdown", "html"),
    ),
    "bbcode": (bbcode.render_html, ("plain", "bbcode")),
}


def copied(page):
    """What a browser's copy keeps as text."""
    page = re.sub(r"(?s)<!--.*?-->", "", page)
    return html.unescape(
        re.sub(r"<[^>]*>", "", re.sub(r"<br ?/?>\n?|</p>|</blockquote>", "\n", page))
    )


def icepool_odds(pool):
    green, purple = icepool.d6.pool(pool.positive), icepool.d6.pool(pool.negative)
    low = range(1, pool.characteristic + 1)
    successes = (green - purple).keep_outcomes(low).size()
    stress = (purple - green).size()
    return (
        tuple(successes.probability(n) for n in range(pool.positive + 1)),
        tuple(stress.probability(n) for n in range(pool.negative + 1)),
    )
