"""Telling from its shape alone where an address has a page's number, and what it is without."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from pbp.engines.addresses import is_whole, joined

_LONGEST = 500
_SESSION = re.compile(
    r";jsessionid=[^?#]*|(?<=[?&;])(?:(?:s|sid)=[0-9a-f]{16,}|\w*sess(?:ion)?_?id=[^&;#]*)[&;]?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)(?:0|[1-9]\d{0,6})(?!\d)")
_NAMED = re.compile(r"(?<![a-z])(?:page|pagina|start|st|offset)[-_=/,]?$", re.IGNORECASE)
# What may lead up to a page's number: a parameter's name, a word or a letter, or only a mark.
_LEAD = re.compile(r"(?:[?&;][\w-]+=|[-_/,.]?(?<![a-z])[a-z]+[-_/,]?)$", re.IGNORECASE)
_MARK = re.compile(r"[-_/,.]$")


def on_site(link: str, base: str, here: str) -> str:
    """Resolve a link without its session id, or give "" if it leaves the site of `here`.

    >>> on_site("t?sid=0123456789abcdef&n=2#top", "http://www.a.example/", "https://a.example/")
    'https://a.example/t?n=2#top'
    """
    address = joined(base, link.strip())
    if not (is_whole(address) and is_whole(here)) or len(address) > _LONGEST:
        return ""
    try:
        there, site = urlsplit(_SESSION.sub("", address)), urlsplit(here)
    except ValueError:
        return ""
    if there.netloc.lower().removeprefix("www.") != site.netloc.lower().removeprefix("www."):
        return ""
    query = there.query.rstrip("&;")
    return there._replace(scheme=site.scheme, netloc=site.netloc, query=query).geturl()


def are_alike(one: str, other: str) -> bool:
    """Whether two addresses name the same thing, though one may have further parameters."""
    (path, _, query), (other_path, _, other_query) = one.partition("?"), other.partition("?")
    if path.rstrip("/") != other_path.rstrip("/"):
        return False
    fewer, more = sorted(
        ({*re.split("[&;]", each)} - {""} for each in (query, other_query)), key=len
    )
    return fewer == more or (fewer < more and has_id(f"{path}?{'&'.join(fewer)}"))


def has_id(address: str) -> bool:
    return bool(re.search(r"\d", address.split("/", 3)[-1]))


@dataclass(frozen=True)
class Slot:
    """An address with a hole where a page's number or offset may stand."""

    before: str
    after: str

    def holding(self, value: object) -> str:
        return f"{self.before}{value}{self.after}"

    def value_in(self, address: str) -> int | None:
        if address.startswith(self.before) and address.endswith(self.after):
            middle = address[len(self.before) : len(address) - len(self.after)]
            return int(middle) if _NUMBER.fullmatch(middle) else None
        return None

    def holds_a_title_in(self, address: str) -> bool:
        """Whether an address has words in this place, just after the topic's number.

        >>> Slot("https://a.example/t/77/", "").holds_a_title_in("https://a.example/t/77/the-inn")
        True
        """
        title = address.removeprefix(self.before).removesuffix(self.after)
        is_words = re.fullmatch(r"[^/?]+/?", title) and not title.rstrip("/").isdecimal()
        return bool(is_words and re.search(r"\d/$", self.before))

    @property
    def is_named(self) -> bool:
        """Whether the address itself says that this is a page."""
        return bool(_NAMED.search(self.before[-20:]))

    @property
    def is_parameter(self) -> bool:
        return self.before.endswith("=")

    def left_out(self) -> list[str]:
        """List what the address may be without its page, the barest first.

        >>> Slot("https://a.example/t?start=", "&t=7").left_out()
        ['https://a.example/t?t=7']
        """
        bare = []
        for lead in filter(None, (_LEAD.search(self.before), _MARK.search(self.before))):
            opens_query = lead[0].startswith("?") and self.after[:1] in ("&", ";")
            after = f"?{self.after[1:]}" if opens_query else self.after
            bare.append(self.before[: lead.start()] + after)
        return bare


def slots_in(address: str) -> Iterator[tuple[Slot, int]]:
    """Yield each of an address's last few numbers, with the address around it."""
    host_end = len(address) - len(address.split("/", 3)[-1])
    for found in [*_NUMBER.finditer(address, host_end)][:-5:-1]:
        yield Slot(address[: found.start()], address[found.end() :]), int(found[0])
