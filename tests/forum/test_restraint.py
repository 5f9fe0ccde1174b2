"""Nobody can make pbp read a forum, or store it, without end."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from pbp.forum.watcher import read_due
from pbp.service import rate_limits
from pbp.service.errors import TooOften
from pbp.service.timing import DAY
from pbp.store.models import ForumPost, Topic
from pbp.table import Refusal
from pbp.worker.wrong_clock_repair import rewind
from tests.support.game import LOTHAR, MARA
from tests.support.site import Browserless, forms_on

CALL = {"action": "call", "seat": LOTHAR, "difficulty": 1}
INVALID = [CALL | {"seat": 99}, {"action": "turn", "seen": "x"}, {"action": "dance"}, ["turn"]]


@pytest.fixture
def settings(settings):
    return replace(settings, rate_limits=True, game_quota_mb=1)


@pytest.fixture
def game(unwatched, board):
    unwatched.watch(board.url(), commands=True)
    board.asked()
    # What setting the table up has counted is of an earlier minute.
    unwatched.host.clock.now += 60
    return unwatched


@pytest.fixture
def send(game):
    client = Browserless(game.host).client

    def send(move, key=""):
        headers = {"Authorization": f"Bearer {game.tokens[MARA]}", "Idempotency-Key": key}
        url = f"/api/v1/threads/{game.id}/actions"
        return client.post(url, json=move, headers=headers).status_code

    return send


def topic_of(game):
    with game.view() as view:
        return view.session.scalars(select(Topic)).one()


def wait_after_reading(game, **time):
    game.host.clock.advance(**time)
    assert read_due(game.host)
    return topic_of(game).read_at - game.host.now


def test_each_refused_move_counts_once_and_reads_nothing(send, board, monkeypatch):
    monkeypatch.setitem(rate_limits.LIMITS, "moves", (len(INVALID), 60))
    assert {send(move) for move in INVALID} <= {409, 422}
    assert {send(move) for move in [CALL, *INVALID]} == {429}
    assert board.asked() == []


def test_a_form_never_reads_the_forum(game, board, monkeypatch):
    monkeypatch.setitem(rate_limits.LIMITS, "moves", (3, 60))
    site = Browserless(game.host)
    page = site.enter(game, MARA)
    token = {"csrf_token": forms_on(page)[0].fields["csrf_token"]}

    def sent(**fields):
        return site.send(page, token | fields).status_code, len(board.asked())

    assert sent(do="script", text="/dance") == (422, 0)
    assert sent(do="script", text="Rain.", seen="x") == (422, 0)
    assert sent(do="script", text="/roll d6") == (200, 0)
    assert sent(do="script", text="Rain.") == (429, 0)
    assert game.kinds.count("roll") == 1


def test_a_refusal_counts_from_the_quick_box_and_from_a_post(game, board, monkeypatch):
    monkeypatch.setitem(rate_limits.LIMITS, "moves", (2, 60))
    board.post("Alice", "/roll d0")
    wait_after_reading(game, hours=1)
    with pytest.raises(Refusal):
        game.say(LOTHAR, "/roll d0")
    with pytest.raises(TooOften):
        game.roll()


def test_no_move_waits_for_the_forum(game, send, board):
    assert (send(CALL, "one"), board.asked()) == (200, [])
    assert (send(CALL, "one"), board.asked()) == (200, [])
    assert game.kinds.count("call") == 1


def test_a_topic_slows_down_as_it_goes_quiet(game):
    waits = [wait_after_reading(game, days=days) for days in (6, 2, 21, 700)]
    assert waits == [120, 240, 1920, DAY]
    rewind(game.host)
    assert topic_of(game).read_at == game.host.now + DAY


def test_a_new_post_brings_the_pace_back(game, board):
    wait_after_reading(game, days=700)
    board.post("Alice", "Is anybody there?")
    assert [wait_after_reading(game, days=1) for _ in range(2)] == [30, 120]


@pytest.mark.parametrize("was_down", [False, True])
def test_a_move_brings_the_pace_back(game, board, was_down):
    board.instead = lambda _: was_down and (404, {}, "")
    assert wait_after_reading(game, days=700) == DAY
    board.instead = None
    game.say(LOTHAR, "/away until 2033-12-01")
    assert wait_after_reading(game, hours=0.05) == 120


def test_a_topic_that_fills_its_game_is_no_longer_read_or_stored(game, board):
    for _ in range(7):
        board.post("Stranger", "🐉" * 20_000)
    wait_after_reading(game, hours=1)
    board.asked()
    board.post("Stranger", "More.")
    wait_after_reading(game, hours=1)
    game.check(board.page(), seat=MARA)
    assert (board.asked(), topic_of(game).fault) == ([], "full")
    with game.view() as view:
        assert len(view.session.scalars(select(ForumPost.post)).all()) == 8
