"""Keeping an inline roll from running when a mail's HTML strikes it out, or sets it as code."""

import re
from collections import defaultdict, deque

from pbp.markup.parsing import visible
from pbp.table.commands.inline_rolls import INLINE

_CODE_TAG = re.compile(r"(?i)(</?)(?:code|pre|kbd|tt|samp)\b")


def marked(text: str, html: str) -> str:
    """Put the marks of plain text around each such roll.

    >>> marked("[[d6]] [[d6]] [[d8]]", "<s>[[d6]]</s> [[d6]] <code>[[d8]]</code>")
    '~~[[d6]]~~ [[d6]] `[[d8]]`'
    """
    if not (html and INLINE.search(text)):
        return text
    struck, in_code = _struck(html), _struck(_CODE_TAG.sub(r"\1s", html))

    def mark(found: re.Match[str]) -> str:
        roll = " ".join(found[0].split())
        is_struck, is_code = (each[roll] and each[roll].popleft() for each in (struck, in_code))
        return f"~~{roll}~~" if is_struck else f"`{roll}`" if is_code else found[0]

    return INLINE.sub(mark, text)


def _struck(html: str) -> dict[str, deque[bool]]:
    """Say of each roll, for each time that it occurs, whether it is struck."""
    page, found = visible(html, rendered=True), defaultdict[str, deque[bool]](deque)
    for each in INLINE.finditer(page.text):
        is_struck = any(look.struck for look in page.appearances(*each.span()))
        found[" ".join(each[0].split())].append(is_struck)
    return found
