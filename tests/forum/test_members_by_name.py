"""Who acts for a seat where a board shows no accounts."""

import pytest
from sqlalchemy import select

from pbp.engines.page import Post
from pbp.service.topics.authors import Authors, account_of
from pbp.store.models import ForumPost, Topic
from tests.forum.test_commands import MINUTES, rolls


@pytest.fixture
def game(unwatched, board):
    unwatched.watch(board.url(), commands=True)
    return unwatched


def test_a_name_is_enough_on_a_board_that_hides_its_links(unwatched, board):
    board.tales[1][0].account = None
    unwatched.watch(board.url(), commands=True)
    board.post("Alice", "/roll d20", account=None)
    unwatched.later(MINUTES)
    assert len(rolls(unwatched)) == 1


def test_a_board_may_begin_to_hide_its_links(game, board):
    board.post("Alice", "Hello.")
    game.later(MINUTES)
    board.post("Alice", "/roll d20")
    for post in board.tales[1]:
        post.account = None
    game.later(MINUTES)
    assert len(rolls(game)) == 1


def test_guests_who_fill_whole_pages_take_no_players_name(game, board):
    for _ in range(9):
        board.post("Alice", "/roll d20", account=None)
        game.later(MINUTES)
    assert not rolls(game)
    board.post("Alice", "/roll d20")
    game.later(MINUTES)
    assert len(rolls(game)) == 1


def test_a_bare_name_on_a_pasted_page_counts_only_where_no_member_was_ever_marked(host, game):
    pasted = ForumPost(account=account_of(Post("Hail.", author="Alice", unlinked=True)))
    with host.db.reading() as session:
        topic = session.scalars(select(Topic)).one()
        assert Authors(session, topic.thread_id, topic.site).seats_of(pasted) == set()
        assert Authors(session, topic.thread_id, "other.example").seats_of(pasted) == {1}
