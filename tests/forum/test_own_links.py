"""Watching a board whose description has neither addresses nor a pager."""

import re

import pytest

from pbp.engines.engine import Engine
from pbp.forum.faults import Unreadable
from pbp.forum.topic_pages import Place, TopicReader

BARE = Engine.from_toml('name = "bare"\n[[views]]\npost = "article"\nbody = ".words"\nid = "@id"')


def reading(host, board, place):
    host.clock.advance(hours=1)
    reader = TopicReader(host, board.url(), place, own=BARE)
    return reader, reader.latest()


def with_pager(board, pager):
    def answer(path):
        if path.startswith("/tale/"):
            number = int(path.partition("=")[2] or 1)
            has_more = len(board.tales[1]) > number * board.per_page
            nav = pager.format(number + 1) if has_more else ""
            return 200, {}, re.sub("<nav>.*</nav>", nav, board.page(number))
        return None

    board.instead = answer


@pytest.mark.parametrize("pager", ["", '<a rel="next" href="?page={}">On</a>'])
def test_a_topic_of_one_page_is_followed_as_it_grows(host, board, pager):
    if pager:
        with_pager(board, pager)
    place, seen = Place(), set()
    for more in (2, 1, 0, 8, 1):
        for _ in range(more):
            board.post("Alice", "On we go.")
        reader, stretch = reading(host, board, place)
        seen |= {post.id for post in stretch.page.posts}
        assert seen == {str(post.id) for post in board.tales[1]}
        assert not reader.passed_over
    assert place.pages == 5


def test_a_page_that_cannot_be_reached_is_told_of_and_nothing_is_missed_for_it(host, board):
    with_pager(board, '<a rel="next" href="/more/xyz">On</a>')
    for _ in range(4):
        board.post("Alice", "On we go.")
    place = Place()
    for _ in range(2):
        reader, stretch = reading(host, board, place)
        assert reader.passed_over == {f"{board.base}/more/xyz": "page"}
        assert not stretch.run.ids


def test_a_later_page_with_no_pager_is_not_taken_for_the_whole_topic(host, board):
    for _ in range(4):
        board.post("Alice", "On we go.")
    place = Place()
    reading(host, board, place)
    bare = re.sub("<nav>.*</nav>", "", board.page(2))
    board.instead = lambda path: (200, {}, bare) if path.endswith("=2") else None
    with pytest.raises(Unreadable):
        reading(host, board, place)
