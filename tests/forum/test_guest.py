"""The watcher is a good guest, and a forum in trouble is only a notice."""

import threading
import time

import pytest

from pbp.forum import guest_requests
from pbp.forum.watcher import read_due
from pbp.service.topics import registry
from tests.forum.conftest import Watched
from tests.support.game import LOTHAR, MARA
from tests.support.post import text_of

MINUTE = 1 / 60


def fault_of(game):
    with game.view() as view:
        return registry.added_topics(view.session, game.id)[0].fault


@pytest.mark.both_databases
def test_adding_a_topic_finds_its_engine_markup_and_one_address(unwatched, board):
    for _ in range(7):
        board.post("Gwen", "More.")
    topic = unwatched.watch(f"{board.url()}?leaf=2&sid=abc")
    assert (topic.engine, topic.url, topic.title) == ("tavern", board.url(), "The Cells")
    assert unwatched.watch(board.url()).id == topic.id
    with unwatched.view() as view:
        assert view.thread.markup == "html"
    assert all(headers["User-Agent"].startswith("pbp/") for *_, headers in board.requests)


@pytest.mark.parametrize("posts", [50, 5000])
def test_each_reading_asks_for_the_last_two_pages_with_their_etags(unwatched, board, posts):
    for _ in range(posts - 1):
        board.post("Gwen", "More.")
    unwatched.watch(board.url(), tie=False)
    assert len(board.asked()) == 3
    unwatched.later()
    last = -(-posts // 3)
    assert board.asked() == [(f"/tale/1?leaf={last}", 304), (f"/tale/1?leaf={last - 1}", 304)]


def test_it_reads_every_two_minutes_while_a_post_is_awaited_and_else_hourly(game, board):
    def readings(minutes):
        board.asked()
        for _ in range(minutes):
            game.later(MINUTE)
        return len(board.asked())

    readings(1)
    assert (readings(59), readings(1)) == (0, 1)
    game.do(MARA, "turn")
    assert readings(10) == 5
    game.do(MARA, "end")
    assert readings(130) == 0
    game.do(MARA, "resume")
    assert readings(1) == 1


def test_older_pages_are_read_daily_a_few_at_a_time(game, board):
    roll = game.roll()
    post = board.post("Alice", game.html(roll))
    game.later()
    for _ in range(90):
        board.post("Gwen", "More.")
    game.later()
    post.body = "Nothing."
    assert game.later(hours=20) == []
    board.asked()
    assert game.later(hours=3) == []
    assert len(board.asked()) == 13
    game.later(2 * MINUTE)
    assert game.later(2 * MINUTE) == [("removed", roll.entry.serial)]


def test_robots_txt_is_obeyed_and_asked_for_once_a_day(unwatched, board):
    board.robots = "User-agent: *\nDisallow: /private\n\nUser-agent: pbp\nDisallow: /*/1"
    assert unwatched.watch(board.url()).fault == "robots"
    unwatched.later()
    assert [path for path, *_ in board.requests] == ["/robots.txt"]
    board.robots = ""
    unwatched.later(hours=24)
    assert fault_of(unwatched) == ""


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("wait", ["10800", "Mon, 14 Jul 2031 16:00:00 GMT"])
@pytest.mark.both_databases
def test_retry_after_is_obeyed(game, board, status, wait):
    board.instead = lambda path: (status, {"Retry-After": wait}, "")
    game.later()
    board.instead = None
    board.asked()
    game.later(), game.later()
    assert board.asked() == []
    game.later(), game.later()
    assert (bool(board.asked()), fault_of(game)) == (True, "")


@pytest.mark.both_databases
def test_one_request_at_a_time_goes_to_a_host(game, board):
    for _ in range(3):
        Watched(game.host).watch(board.url())
    busy, overlaps = threading.Lock(), []

    def dawdle(path):
        overlaps.append(not busy.acquire(blocking=False))
        time.sleep(0.05)
        if not overlaps[-1]:
            busy.release()

    board.instead = dawdle
    workers = [threading.Thread(target=read_due, args=(game.host,)) for _ in range(3)]
    for each in workers:
        each.start()
    for each in workers:
        each.join()
    assert overlaps == [False] * 4


TROUBLES = {
    "down": lambda path: (500, {}, "Oops"),
    "slow": lambda path: time.sleep(0.4),
    "gone": lambda path: (302, {"Location": path}, ""),
    "unknown": lambda path: (200, {}, "<html><body><main>A fresh new look!</main></body></html>"),
    "login": lambda path: (
        200,
        {},
        '<title>Who goes there?</title><form class="door"><input type="password"></form>',
    ),
    "large": lambda path: (200, {}, "x" * 5_000_000),
    "private": lambda path: (302, {"Location": "file:///etc/hostname"}, ""),
}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("fault", TROUBLES)
@pytest.mark.both_databases
def test_a_forum_in_trouble_gives_one_notice_and_turns_go_by_hand(
    game, board, smtp, monkeypatch, fault
):
    board.post("Alice", game.html(game.roll()))
    game.later()
    game.do(MARA, "turn", seats=[LOTHAR])
    board.instead = TROUBLES[fault]
    with monkeypatch.context() as patch:
        patch.setattr(guest_requests, "SECONDS", 0.2 if fault == "slow" else guest_requests.SECONDS)
        assert [game.later() for _ in range(4)] == [[]] * 4
    [notice] = smtp.take()
    assert (fault_of(game), "turns are marked by hand" in text_of(notice)) == (fault, True)
    game.do(MARA, "call", seat=LOTHAR, dice="d6")
    game.roll(dice="d6")
    assert game.owed == [(MARA, "next")]
    board.instead = None
    assert (game.later(), fault_of(game), game.table.watches(1)) == ([], "", True)
    assert game.audits()


def test_one_hiccup_troubles_nobody(game, board, smtp):
    entries, board.instead = game.kinds, TROUBLES["down"]
    game.later()
    board.instead = None
    game.later(2 * MINUTE)
    assert (game.kinds, smtp.take(), fault_of(game)) == (entries, [], "")


def test_another_topic_at_the_same_address_removes_nothing(game, board):
    board.post("Alice", game.html(game.roll()))
    game.later()
    board.tales[1].clear()
    board.post("Passer", "For sale: one lute.")
    assert (game.later(), fault_of(game)) == ([], "changed")


def test_a_board_that_cannot_be_read_gets_it_all_from_pasted_pages(unwatched, board):
    game, board.instead = unwatched, lambda path: (403, {}, "Members only")
    assert game.watch(f"{board.url()}?leaf=1").fault == "login"
    game.check(board.page(), seat=MARA)
    game.do(MARA, "turn")
    roll = game.roll()
    post = board.post("Alice", game.html(roll))
    board.post("Bob", "She waits.")
    assert game.check(board.page(), seat=MARA).ticked == ["Lothar", "Ada"]
    post.body = "Never mind."
    report = game.check(board.page(), seat=MARA)
    assert (("removed", roll.entry.serial) in game.alerts, report.complete) == (True, False)


def test_a_stale_pasted_page_of_a_watched_topic_raises_nothing(game, board):
    stale = board.page()
    board.post("Alice", game.html(game.roll()))
    game.later()
    game.check(stale, seat=MARA)
    assert game.alerts == []


def test_a_pager_that_names_a_page_which_never_comes_gives_a_notice(game, board):
    for _ in range(3 * board.per_page):
        board.post("Gwen", "More.")
    first = board.page(1, next(iter(board.tales)))
    board.instead = lambda path: (200, {}, first) if path != "/robots.txt" else None
    game.later()
    assert fault_of(game) == "unknown"
