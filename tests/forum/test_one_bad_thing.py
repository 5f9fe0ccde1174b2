"""One bad post, page, forum or process holds up nothing else."""

import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme
from pydantic import TypeAdapter
from sqlalchemy import select

from pbp import http_client
from pbp.check import proofs
from pbp.engines.splitting import read_page
from pbp.forum import reading_leases, topic_pages, watcher
from pbp.forum.watcher import SiteReaders, read_due, set_account
from pbp.service.topics.fault_messages import gaps_in
from pbp.store.models import ForumPost, Order, Topic
from pbp.systems.dice.rules.expressions.spelling import DiceText
from pbp.table import fields, names
from pbp.worker import scheduler
from tests.forum.conftest import Watched
from tests.support import boards
from tests.support.game import MARA
from tests.support.post import text_of
from tests.support.site import Browserless
from tests.support.tavern import PASSWORD, tavern

TANGLES = {
    "nested": "<b>" * 1100 + "Deep." + "</b>" * 1100,
    "unclosed": "<span>" * 1100,
    "wide": "<br>" * 61_000,
    "attributes": "<i " + " ".join(f"a{n}" for n in range(8000)) + ">x</i>",
}


def topic_of(game):
    with game.view() as view:
        return view.session.scalars(select(Topic).filter_by(thread_id=game.id)).one()


def stored(game):
    with game.view() as view:
        posts = select(ForumPost.prose).filter_by(thread_id=game.id, gone=False)
        return list(view.session.scalars(posts.order_by(ForumPost.number)))


@pytest.mark.parametrize("engine", ["phpbb", "smf", "mybb", "xenforo", "nodebb", "discourse"])
@pytest.mark.parametrize("tangle", TANGLES)
def test_a_tangled_post_keeps_its_id_and_author_and_the_rest_is_split(engine, tangle):
    bodies = ["Before.", f"Hello {TANGLES[tangle]}", "After."]
    written = [boards.Written(n, "Alice", body) for n, body in enumerate(bodies, 1)]
    before, bad, after = read_page(boards.page(engine, written)).posts
    assert (bad.id, bad.author, bad.body, bad.cut_short) == ("2", "Alice", "", True)
    assert ("Before." in before.body, "After." in after.body) == (True, True)


def test_a_tangled_post_hides_no_altered_roll_removes_none_and_is_told_once(game, board, smtp):
    first, second = game.roll(), game.roll()
    kept = board.post("Alice", game.html(first))
    game.later(), smtp.take()
    kept.body += TANGLES["nested"]
    game.later(), game.later()
    [mail] = smtp.take()
    assert ("too tangled" in text_of(mail), game.alerts) == (True, [])
    assert list(gaps_in(topic_of(game))) == [f"{board.url()}#{kept.id}"]
    page = Browserless(game.host).enter(game, MARA, "/forum").text
    assert "too tangled" in page
    board.post("Alice", game.html(second).replace("Lothar", "Ada"))
    assert ("altered", second.entry.serial) in game.later()
    kept.body = game.html(first)
    game.later()
    assert gaps_in(topic_of(game)) == {}


def test_a_post_with_too_many_receipts_is_passed_over_and_commands_are_answered(
    unwatched, board, monkeypatch
):
    game, topic = unwatched, unwatched.watch(board.url(), commands=True)
    set_account(game.host, game.visitor(MARA), topic.id, {"name": "Dicebot", "secret": PASSWORD})
    monkeypatch.setattr(proofs, "MAX_PROOFS", 5)
    board.post("Passer", "▌" * 50)
    board.post("Alice", "/roll d6")
    game.later()
    assert (len(gaps_in(topic_of(game))), board.tales[1][-1].author) == (1, "Dicebot")


@pytest.mark.parametrize("answer", [(200, {}, "<html><p>No posts.</p></html>"), (404, {}, "")])
def test_a_last_page_with_only_a_notice_is_passed_over(game, board, smtp, answer):
    board.post("Gwen", "Two."), board.post("Gwen", "Three.")
    board.post("Alice", game.html(game.roll()))
    game.later(), smtp.take()
    board.instead = lambda path: path.endswith("leaf=2") and answer
    board.tales[1][1].body = "Mended."
    game.later(), game.later()
    assert (topic_of(game).fault, stored(game)[1], len(stored(game))) == ("", "Mended.", 4)
    assert sum("last page" in text_of(mail) for mail in smtp.take()) == 1


def test_a_last_page_with_only_a_deleted_post_shows_it_gone(unwatched, board):
    written = [boards.Written(n, "Alice", f"Post {n}.") for n in range(1, 22)]
    deleted = []

    def nodebb(path):
        number = 2 if "page=2" in path else 1
        posts = written[20:] if number == 2 else written[:20]
        page = json.loads(
            boards.page("nodebb", posts, number=number, pages=2, base=board.base + "/")
        )
        for post in page["posts"] if number == 2 else ():
            post["deleted"] = len(deleted)
        return path != "/robots.txt" and (200, {}, json.dumps(page))

    board.instead = nodebb
    unwatched.watch(f"{board.base}/topic/7")
    assert len(stored(unwatched)) == 21
    deleted.append(21)
    unwatched.later(), unwatched.later()
    topic = topic_of(unwatched)
    assert (topic.fault, len(stored(unwatched)), len(gaps_in(topic))) == ("", 20, 1)


@contextmanager
def hanging(board):
    asked, may_answer = threading.Event(), threading.Event()
    board.instead = lambda _: asked.set() or not may_answer.wait(20)
    try:
        yield asked
    finally:
        may_answer.set()


def test_a_hanging_forum_delays_no_other_however_often_that_is_read(game, board, settings, clock):
    with tavern(settings.instance) as healthy:
        healthy.post("Gwen", "Elsewhere.")
        (other := Watched(game.host)).watch(healthy.url())
        sites = SiteReaders(game.host)
        clock.advance(hours=1)
        with hanging(board) as asked:
            for words in ("One.", "Two."):
                healthy.post("Gwen", words)
                clock.advance(hours=1)
                sites.start_due()
                assert asked.wait(10)
                sites._running[topic_of(other).site].join()
                assert stored(other)[-1] == words
        for thread in sites.threads:
            thread.join()


@pytest.mark.both_databases
def test_a_reading_that_was_killed_comes_again_within_the_lease(game, board, clock):
    clock.advance(hours=1)
    board.post("Gwen", "News.")
    assert reading_leases.take(game.host, topic_of(game).id)
    assert not read_due(game.host)
    clock.now += 30
    assert (read_due(game.host), stored(game)[-1]) == (True, "News.")


@pytest.mark.both_databases
def test_a_reading_that_is_stopped_is_due_at_once(game, board, clock, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE", 0)
    clock.advance(hours=1)
    board.post("Gwen", "News.")
    before = set(threading.enumerate())
    with hanging(board) as asked:
        running = scheduler.start(game.host)
        assert asked.wait(10)
        running.shutdown()
        board.instead = None
        assert (read_due(game.host), stored(game)[-1]) == (True, "News.")
    for thread in set(threading.enumerate()) - before:
        thread.join(10)


def test_a_long_reading_keeps_its_lease(game, board, clock):
    for _ in range(15):
        board.post("Gwen", "More.")
    left = []

    def dawdle(_):
        clock.now += 9
        left.append(topic_of(game).read_at - clock.now)

    board.instead = dawdle
    game.later()
    assert (len(left), min(left) > 0) == (6, True)


@pytest.mark.parametrize(("trusted", "fault"), [(False, "certificate"), (True, "gone")])
def test_a_certificate_is_held_against_the_systems_store(
    unwatched, tmp_path, monkeypatch, caplog, trusted, fault
):
    class Nothing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "store.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "store.pem"))
    monkeypatch.setattr(http_client, "_tls", http_client._tls.__wrapped__)
    with HTTPServer(("127.0.0.1", 0), Nothing) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        topic = unwatched.watch(f"https://127.0.0.1:{server.server_port}/tale/1")
        server.shutdown()
    assert (topic.fault, "certificate verify failed" in caplog.text) == (fault, not trusted)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_redirect_with_raw_bytes_is_followed(unwatched, board, encoding):
    raw = "/città/tale/1".encode(encoding).decode("latin-1")
    board.instead = lambda path: path == "/old" and (301, {"Location": raw}, "")
    assert unwatched.watch(f"{board.base}/old").fault == ""
    assert board.asked()[1][0] == f"/citt{'%C3%A0' if encoding == 'utf-8' else '%E0'}/tale/1"


def test_a_cookie_that_a_redirect_sets_is_sent_back(unwatched, board):
    board.members_only, gate = True, {"Location": board.url(), "Set-Cookie": "in=1; Path=/"}
    board.instead = lambda path: path == "/gate" and (302, gate, "")
    assert unwatched.watch(f"{board.base}/gate").fault == ""


def test_robots_txt_with_a_byte_order_mark_is_obeyed(unwatched, board):
    board.robots = "\ufeffUser-agent: *\nDisallow: /tale"
    assert unwatched.watch(board.url()).fault == "robots"


@pytest.mark.parametrize("door", ["/session/sso", "/auth/oidc"])
@pytest.mark.parametrize("robots", ["", "User-agent: *\nDisallow: /session\nDisallow: /auth/"])
def test_single_sign_on_is_a_login(unwatched, board, door, robots):
    answers = {"/tale/1": (302, {"Location": door}, ""), door: (200, {}, "<html>Welcome</html>")}
    board.robots, board.instead = robots, answers.get
    assert unwatched.watch(board.url()).fault == "login"


@pytest.mark.parametrize(("version", "signed"), [(2, "(pa)"), (3, "( pa )")])
def test_pa_in_brackets_is_spaced_out_from_version_3(version, signed):
    for kind, typed in ((fields.Words, "ask (pa)"), (DiceText, "d6 to ask (pa)")):
        assert f"ask {signed}" in TypeAdapter(kind).validate_python(typed, context=version)
    assert names.matches("Bo (pa)", [f"Bo {signed}", "Ada"]) == [f"Bo {signed}"]


def test_after_a_long_gap_every_new_page_is_read_oldest_first(unwatched, board, monkeypatch):
    monkeypatch.setattr(topic_pages, "MOST_NEW_PAGES", 12)
    unwatched.watch(board.url(), commands=True)
    for number in range(48):
        board.post("Alice", "More." if number % 16 else f"/roll d{number + 4}")
    board.asked()
    unwatched.later(), unwatched.later(0)
    pages = [int(path.rpartition("=")[2]) for path, status in board.asked() if status == 200]
    assert (pages, len(stored(unwatched))) == (list(range(1, 18)), 49)
    with unwatched.view() as view:
        ran = view.session.scalars(select(Order.text).filter_by(state="ran").order_by(Order.first))
        assert list(ran) == ["/roll d4", "/roll d20", "/roll d36"]


def test_a_failure_halfway_through_a_gap_keeps_what_was_read(game, board):
    for _ in range(17):
        board.post("Gwen", "More.")
    board.instead = lambda path: path.endswith("leaf=5") and (500, {}, "")
    game.later()
    assert len(stored(game)) == 12
    board.instead = None
    game.later(0)
    assert len(stored(game)) == 18


def test_unchanged_posts_are_neither_split_nor_checked_without_a_304(game, board, monkeypatch):
    def with_a_clock(path):
        return 200, {}, board.page().replace("<footer>", f"<footer>{game.host.now}")

    board.instead = with_a_clock
    game.later()
    with monkeypatch.context() as patch:
        patch.setattr(topic_pages, "read_page", None)
        patch.setattr(watcher, "checked", None)
        game.later()
        assert topic_of(game).last_read == game.host.now
    board.tales[1][0].body = "The door swings open."
    game.later()
    assert stored(game) == ["The door swings open."]


def test_a_topic_with_commands_is_read_often_for_ten_minutes_after_a_post(unwatched, board):
    unwatched.watch(board.url(), commands=True)
    board.post("Alice", "He waits.")
    waits = []
    for minutes in (2, 9, 1.1):
        unwatched.later(minutes / 60)
        waits.append(topic_of(unwatched).read_at - unwatched.host.now)
    assert waits == [30, 30, 120]


def test_a_429_on_posting_stops_no_reading(unwatched, board):
    game, topic = unwatched, unwatched.watch(board.url(), commands=True)
    set_account(game.host, game.visitor(MARA), topic.id, {"name": "Dicebot", "secret": PASSWORD})
    board.instead_of_taking = lambda *_: (429, {"Retry-After": "36000"}, "")
    board.post("Alice", "/roll d6")
    game.later()
    board.post("Gwen", "News.")
    game.later()
    assert (stored(game)[-1], board.sent[-1][0]) == ("News.", "/tell/1")


def test_a_new_chapter_is_read_from_its_first_page(unwatched, board):
    unwatched.watch(board.url(), commands=True)
    for _ in range(15):
        board.post("Gwen", "Meanwhile.", tale=2)
    board.post("Gwen", f"/chapter {board.url(2)}")
    unwatched.later(), unwatched.later(0)
    assert stored(unwatched).count("Meanwhile.") == 15
