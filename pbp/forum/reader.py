"""Fetching a topic's pages: the last two each time, and the older ones daily."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel

from pbp.engines.page import Page, Paging
from pbp.engines.splitting import read_page
from pbp.forum import guest_requests
from pbp.forum.faults import Unreadable
from pbp.service.host import Host
from pbp.service.timing import DAY
from pbp.service.topics.fault_messages import Fault
from pbp.service.topics.known_engines import engines_of
from pbp.service.topics.watching.stored_posts import Run

# The most pages fetched at once, in catching up with a topic or in the daily reading.
MOST_PAGES = 10
_FAULTS: dict[int, Fault] = {200: "unknown", 401: "login", 403: "login"}


class CachedPage(BaseModel):
    """What a page held when it was last fetched, so that the forum need not send it again."""

    conditions: dict[str, str]
    number: int
    ids: list[str]


class Place(BaseModel):
    """How far the reading of a topic has come. It is stored with the topic."""

    paging: Paging | None = None
    pages: int = 1
    answers: dict[str, CachedPage] = {}
    daily_at: int | None = None
    # The page at which the daily reading goes on, backward, while it lasts.
    daily_page: int | None = None


@dataclass(frozen=True)
class Leaf:
    number: int
    ids: Sequence[str]
    # None if the page has not changed since it was last fetched.
    page: Page | None


@dataclass(frozen=True)
class Stretch:
    """A run of consecutive pages, joined into one page of the posts that may have changed."""

    page: Page
    run: Run


@dataclass
class TopicReader:
    host: Host
    url: str
    place: Place
    # The last page that came whole, which tells the engine, title and address.
    sample: Page | None = None
    # The account to read as. With none, it reads as a guest.
    badge: guest_requests.Badge | None = None
    _answers: dict[str, CachedPage] = field(default_factory=dict)

    def latest(self) -> Stretch:
        """Fetch the newest pages, last first, since a deletion moves posts to earlier ones."""
        was_last = self.place.pages if self.place.paging else None
        leaves = [self._last_known()]
        for _ in range(3):
            if leaves[-1].number < self.place.pages:
                leaves.append(self._leaf(self.place.pages))
        if leaves[-1].number < self.place.pages:
            # The pager names a page that the board does not give, so it is misread.
            raise Unreadable("unknown")
        last, read = leaves[-1].number, {leaf.number: leaf for leaf in leaves}
        first = max(1, last - MOST_PAGES, min(last - 1, was_last or last))
        stretch = self._stretch([read.get(n) or self._leaf(n) for n in range(last, first - 1, -1)])
        self.place.answers = dict(self._answers)
        self.place.daily_at = self.place.daily_at or self.host.now + DAY
        return stretch

    def older(self) -> Stretch | None:
        """Fetch the next batch of older pages, if the daily reading is due. Batches overlap."""
        place = self.place
        if place.daily_page is None:
            if (place.daily_at or 0) > self.host.now:
                return None
            place.daily_at = self.host.now + DAY
            if place.pages <= 2:
                return None
        last = min(place.daily_page or place.pages, max(1, place.pages - 1))
        first = max(1, last - MOST_PAGES)
        stretch = self._stretch([self._leaf(number) for number in range(last, first - 1, -1)])
        place.daily_page = first if first > 1 else None
        return stretch

    def _last_known(self) -> Leaf:
        if self.place.paging:
            try:
                return self._leaf(self.place.pages)
            except Unreadable as unreadable:
                # Deletions may have taken the last page away.
                if unreadable.fault not in ("gone", "unknown") or self.place.pages == 1:
                    raise
        page = self._page(guest_requests.get(self.host, self.url, {}, badge=self.badge))
        self._note(page, self.url)
        if (page.number or page.view == "feed") and any(post.id for post in page.posts):
            return Leaf(page.number or 1, [post.id for post in page.posts], page)
        # A print view, or a page for people of a board that has JSON, only says where to read.
        return self._leaf(self.place.pages)

    def _leaf(self, number: int) -> Leaf:
        address = self.place.paging.address(number) if self.place.paging else self.url
        known = self.place.answers.get(address)
        conditions = known.conditions if known else {}
        answer = guest_requests.get(self.host, address, conditions, badge=self.badge)
        if answer.response.status == 304 and known:
            self._answers[address] = known
            return Leaf(known.number, known.ids, None)
        page = self._page(answer)
        if not any(ids := [post.id for post in page.posts]):
            raise Unreadable("unknown")
        self._note(page, address)
        number = page.number or number
        if tag := answer.response.headers.get("ETag"):
            conditions = {"If-None-Match": tag}
            self._answers[address] = CachedPage(conditions=conditions, number=number, ids=ids)
        return Leaf(number, ids, page)

    def _page(self, answer: guest_requests.Fetched) -> Page:
        response = answer.response
        if response.status in (404, 410):
            raise Unreadable("gone")
        page = read_page(
            response.body,
            url=answer.url,
            content_type=response.headers.get("Content-Type", ""),
            engines=engines_of(self.host.settings),
        )
        if response.status != 200 or not page.engine:
            raise Unreadable(page.obstacle or _FAULTS.get(response.status, "down"))
        if page.broken_off:
            raise Unreadable("down")
        return page

    def _note(self, page: Page, address: str) -> None:
        self.sample, self.place.pages = page, max(page.pages or 1, page.number or 1)
        self.place.paging = page.paging or self.place.paging or Paging(address)

    def _stretch(self, backward: list[Leaf]) -> Stretch:
        leaves = backward[::-1]
        fresh = [leaf.page for leaf in leaves if leaf.page]
        posts = {post.id: post for page in fresh for post in page.posts}
        numbers = [leaf.number for leaf in leaves]
        whole = numbers == list(range(numbers[0], numbers[-1] + 1))
        whole = whole and all(page.view == "topic" and page.number for page in fresh)
        run = Run(
            list(dict.fromkeys(each for leaf in leaves for each in leaf.ids)) if whole else (),
            from_start=whole and numbers[0] == 1,
            to_end=numbers[-1] >= self.place.pages,
        )
        page = replace(fresh[-1] if fresh else Page(()), posts=tuple(posts.values()))
        return Stretch(page, run if fresh else Run())
