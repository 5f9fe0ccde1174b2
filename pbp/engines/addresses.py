"""Reading a board's URLs into parts, and writing the URL of a topic, a post or a page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urljoin

from pbp.engines.page import Paging

Parts = dict[str, str]

BLANK = re.compile(r"\{(\w+)\}")
_LONGEST = 1000


@dataclass(frozen=True)
class Addresses:
    """How one forum engine's URLs are read and written."""

    # Each named group is a part: `root`, `topic`, `post`, `page`, or any that a template uses.
    patterns: tuple[re.Pattern[str], ...] = ()
    # Templates, of which the first whose parts are all known is used.
    topic: tuple[str, ...] = ()
    post: tuple[str, ...] = ()
    page: tuple[str, ...] = ()
    reply: tuple[str, ...] = ()
    # Whether `{page}` counts pages from 1 or posts from 0.
    counts: Literal["pages", "posts"] = "pages"
    per_page: int = 10

    def parts(self, *addresses: str) -> Parts:
        """Read the named parts out of these URLs. Where they disagree, the first wins."""
        parts: Parts = {}
        for address in addresses:
            for pattern in self.patterns:
                found = pattern.search(address[:_LONGEST])
                told = {k: v for k, v in found.groupdict().items() if v} if found else {}
                if not is_whole(told.get("root", "")):
                    told.pop("root", None)
                parts = told | parts
        return parts

    def paging(self, parts: Parts, per_page: int) -> Paging | None:
        """Work out how to address each page of a topic, if these parts are enough."""
        template = written(self.page, parts | {"page": "{page}"})
        if not template:
            return None
        return Paging(template, 0, per_page) if self.counts == "posts" else Paging(template)


def written(templates: Iterable[str], parts: Parts) -> str:
    """Fill in the first template for which these parts give an absolute URL, or give ""."""
    for template in templates:
        if all(parts.get(name) for name in BLANK.findall(template)):
            address = BLANK.sub(lambda blank: parts[blank[1]], template)
            if is_whole(address):
                return address
    return ""


def is_whole(address: str) -> bool:
    return address.startswith(("http://", "https://"))


def joined(base: str, link: str) -> str:
    """Resolve a link against a base URL, or give "" if either is malformed."""
    try:
        return urljoin(base, link)
    except ValueError:
        return ""
