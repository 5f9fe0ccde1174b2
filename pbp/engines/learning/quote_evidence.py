"""Telling whether what a description sets aside is really how its board shows a quote."""

import re
from collections.abc import Sequence

from pbp.engines.page import Post
from pbp.markup.parsing import visible

_PHRASE_END = re.compile(r"[\n.!?:…]")
_FEWEST_WORDS = 4
# A caption may run into a phrase's first words, so only so many of its last are looked for.
_LAST_WORDS = 6
# These keep the work bounded, whatever the page.
_MOST_POSTS, _MOST_PHRASES, _LONGEST_BODY = 60, 20, 10_000


def show_a_quote(posts: Sequence[Post]) -> bool:
    """Whether one of these has, in a quote, a phrase of another author's earlier story.

    Markup alone proves nothing, since people indent and frame their own words too.
    """
    stories: list[tuple[str, str]] = []
    for post in posts[-_MOST_POSTS:]:
        page = visible(post.body[:_LONGEST_BODY], rendered=True)
        quoted = "\n".join(page.text[start:stop] for start, stop in page.quotes)
        phrases = (each.split()[-_LAST_WORDS:] for each in _PHRASE_END.split(quoted))
        endings = ["".join(words) for words in phrases if len(words) >= _FEWEST_WORDS]
        others = " ".join(story for author, story in stories if author != post.author)
        if any(each and each in others for each in map(letters, endings[:_MOST_PHRASES])):
            return True
        edges = [0, *(edge for quote in page.quotes for edge in quote), len(page.text)]
        own = (page.text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))
        stories.append((post.author, letters("".join(own))))
    return False


def letters(text: str) -> str:
    """Keep what no theme changes of a text: its letters and digits."""
    return "".join(filter(str.isalnum, text))
