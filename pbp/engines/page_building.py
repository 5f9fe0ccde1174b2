"""Building posts and a page from the values that a view picks out of HTML or JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from selectolax.lexbor import LexborNode

from pbp.engines.addresses import joined, written
from pbp.engines.engine import Engine, View
from pbp.engines.page import Page, Post
from pbp.engines.post_bodies import inside
from pbp.engines.selectors import Pick, every, first, numbers, seconds
from pbp.engines.too_deep_markup import unless_cut

_BASE = (Pick("base[href]", "href"),)


@dataclass(frozen=True)
class PageBuilder:
    """Builds posts and their page by one view of one engine. The URL may be unknown."""

    engine: Engine
    view: View
    url: str

    def post(self, heading: object, body: str) -> Post:
        """Build a post from its body and its heading, which holds none of the author's words."""
        view = self.view
        author, account = first(view.author, heading), first(view.account, heading)
        account = "" if account == "0" else account
        post = Post(
            body,
            id=first(view.id, heading),
            author=author,
            account=account,
            guest=bool(view.account and author and not account and not first(view.member, heading)),
            time=seconds(first(view.time, heading)),
            url=first(view.link, heading),
        )
        return unless_cut(post)

    def page(self, around: object, posts: Sequence[Post], *, whole: bool) -> Page | None:
        """Build the page, or give None if they do not fit the view, as after a redesign."""
        view, addresses = self.view, self.engine.addresses
        ids = {post.id for post in posts} - {""}
        if not any(post.body or post.cut_short for post in posts) or (
            view.id and len(ids) < len(posts)
        ):
            return None
        own = self._own_links(around, posts[0])
        parts = addresses.parts(*own, self.url)
        if topic := first(view.topic, around):
            parts["topic"] = topic
        # A board may be reached by another name than the one that it gives itself.
        here = parts | {k: v for k, v in addresses.parts(self.url).items() if k == "root"}
        number, pages = self._place(around, posts) if whole else (None, None)
        per_page = addresses.per_page
        if addresses.counts == "posts" and view.kind == "topic":
            per_page = self._per_page(around, number, parts) or max(per_page, len(posts))
            # A run of posts that starts in the middle of a page is none of the pages.
            if any(offset % per_page for offset in numbers([parts.get("page", "")])):
                number = None
        return Page(
            tuple(replace(p, url=written(addresses.post, here | {"post": p.id})) for p in posts),
            engine=self.engine.name,
            view=view.kind,
            title=first(view.title, around),
            topic=written(addresses.topic, parts),
            number=number,
            pages=pages,
            paging=addresses.paging(here, per_page),
            markup=self.engine.markup,
        )

    def _own_links(self, around: object, post: Post) -> list[str]:
        """List the URLs that the page gives for itself, the most trusted first."""
        base = joined(self.url, first(_BASE, around))
        links = [*islice(every(self.view.links, around), 20), post.url]
        return [joined(base, link) for link in links if link]

    def _place(self, around: object, posts: Sequence[Post]) -> tuple[int | None, int | None]:
        """Work out this page's number, and how many pages there are."""
        view = self.view
        if stream := list(every(view.stream, around)):
            size = max([*numbers(every(view.per_page, around)), 0])
            size = size or self.engine.addresses.per_page
            places = [stream.index(p.id) for p in (posts[0], posts[-1]) if p.id in stream]
            on = {place // size + 1 for place in places}
            return on.pop() if len(on) == 1 else None, -(-len(stream) // size)
        if not (view.pager or view.pages):
            return None, None
        current = [number for number in numbers(every(view.number, around)) if number][:1]
        shown = [*every(view.pages, around), *(link.text() for link in self._pager(around))]
        pages = max([1, *current, *numbers(text.strip() for text in shown)])
        return current[0] if current else 1 if pages == 1 else None, pages

    def _per_page(self, around: object, number: int | None, own: dict[str, str]) -> int:
        """How many posts a page holds, by the offset of any page but the first. 0 if unknown."""
        addresses = self.engine.addresses
        known = [
            (link.text().strip(), addresses.parts(link.attributes.get("href") or ""))
            for link in self._pager(around)
        ]
        for label, parts in [*known, (str(number), own)]:
            match numbers([label, parts.get("page", "")]):
                case [page, offset] if page > 1 and offset and offset % (page - 1) == 0:
                    return offset // (page - 1)
        return 0

    def _pager(self, around: object) -> list[LexborNode]:
        return inside(around, self.view.pager) if isinstance(around, LexborNode) else []
