import ssl
import statistics
import threading
import time
from contextlib import ExitStack
from itertools import count

from sqlalchemy import update

from pbp import http_client
from pbp.forum import watcher
from pbp.forum.watcher import add_topic, read_due, read_now, set_account
from pbp.service.topics import authors
from pbp.service.topics.watching.pasted_pages import check_posts
from pbp.store.models import Topic
from pbp.worker import scheduler
from tests.benchmarks.measuring import medians, new_host
from tests.support import boards
from tests.support.game import MARA, Game
from tests.support.tavern import PASSWORD, tavern


def idle_topics(folder):
    game = Game(host := new_host(folder))
    with host.db.writing() as session:
        for number in range(1000):
            place = {"url": f"https://board.example/{number}", "site": "board.example"}
            session.add(Topic(thread_id=game.id, **place, added=0, read_at=host.now + 3600))
    [taken] = medians(20, lambda: read_due(host))
    yield f"1,000 topics, none due: {taken * 1000:.1f} ms"


def forum_page(folder):
    game, story = Game(host := new_host(folder)), "He creeps along the wall, and listens. " * 20
    bodies = [f"{story}<br>{game.paste(game.roll(n % 3 + 1), 'html')}" for n in range(20)]
    posts = [boards.Written(n, "Alice", body) for n, body in enumerate(bodies, 1)]
    page = boards.page("phpbb", posts, per_page=20)
    thread = bytes.fromhex(game.id)
    report = check_posts(host, page, thread, None)
    assert (len(report.posts), report.complete) == (20, True)
    [taken] = medians(20, lambda: check_posts(host, page, thread, None))
    yield f"20 posts with a draw each, {len(page) // 1000} kB: {taken * 1000:.0f} ms"


def requests(folder):
    host = new_host(folder, forum_hosts="127.0.0.1")
    for posts in (50, 5000):
        game = Game(host)
        with tavern(folder) as board:
            board.per_page = 10
            for _ in range(posts):
                board.post("Gwen", "More.")
            topic = add_topic(host, game.visitor(MARA), {"url": board.url()})
            adding = len(board.asked())
            read_now(host, game.visitor(MARA), topic.id)
            yield f"{posts} posts: {adding} requests to add it, {len(board.asked())} a reading"


def unchanged_topic(folder):
    """The reader's own CPU time, for two phpBB pages of 20 posts with a draw each."""
    host, story = new_host(folder, forum_hosts="127.0.0.1"), "He creeps along, and listens. " * 25
    for kind in ("that answers 304", "that sends the same page", "whose page has a clock"):
        game, ticks = Game(host), count()
        bodies = [f"{story}<br>{game.paste(game.roll(n % 3 + 1), 'html')}" for n in range(40)]
        posts = [boards.Written(n, "Alice", body) for n, body in enumerate(bodies, 1)]
        with tavern(folder) as board:

            def answer(path, headers, kind=kind, posts=posts, ticks=ticks, base=board.base):
                if path == "/robots.txt" or headers["If-None-Match"]:
                    return 404 if path == "/robots.txt" else 304, {}, ""
                at = 20 * ("start=20" in path)
                place = {"number": at // 20 + 1, "pages": 2, "per_page": 20, "base": f"{base}/"}
                page = boards.page("phpbb", posts[at : at + 20], **place)
                clock = f"<p>{next(ticks)}</p>" if "clock" in kind else ""
                tag = {"ETag": '"1"'} if "304" in kind else {}
                return 200, tag, page.replace("</body>", f"{clock}</body>")

            board.answer = answer
            url = boards.address("phpbb", base=f"{board.base}/")
            topic, taken = add_topic(host, game.visitor(MARA), {"url": url, "commands": True}), []
            for _ in range(40):
                with host.db.writing() as session:
                    session.execute(update(Topic).filter_by(id=topic.id).values(read_at=0))
                start = time.thread_time()
                watcher._read_alone(host, topic.id)
                taken.append(time.thread_time() - start)
            with host.db.reading() as session:
                assert session.get_one(Topic, topic.id).fault == ""
            yield f"on a board {kind}: {statistics.median(taken) * 1000:.1f} ms of CPU"
    context, start = http_client._tls(), time.thread_time()
    for _ in range(10):
        context.wrap_bio(ssl.MemoryBIO(), ssl.MemoryBIO(), server_hostname="localhost")
    each = (time.thread_time() - start) / 10
    yield f"loading the trust store, for each https request: {each * 1000:.0f} ms"


def bad_neighbours(folder):
    """200 topics on 20 forums, of which 4 hang and 2 drip, in real time. At most five minutes."""
    host, ended = new_host(folder, forum_hosts="127.0.0.1"), threading.Event()
    with ExitStack() as stack:
        forums = [stack.enter_context(tavern(folder)) for _ in range(20)]
        stack.callback(ended.set)
        for board in forums:
            for tale in range(10, 0, -1):
                board.post("Gwen", "The door swings shut.", tale=tale)
                visitor = Game(host).visitor(MARA)
                topic = add_topic(host, visitor, {"url": board.url(tale), "commands": True})
            authors.tie(host, visitor, 1, "Alice")
            set_account(host, visitor, topic.id, {"name": "Dicebot", "secret": PASSWORD})
        # The worst case: all fall due together, and each command comes just after a reading.
        with host.db.writing() as session:
            session.execute(update(Topic).values(read_at=host.now + 120))
        for board in forums[:4]:
            board.instead = lambda _: ended.wait(60) and None
        for board in forums[4:6]:
            # A 304 has no body to drip.
            board.instead, board.drip = lambda _: (200, {}, "x" * 100), 0.5
        stack.callback(scheduler.start(host).shutdown)
        for when, limit in (("in a quiet topic", 200), ("just after a post", 100)):
            start, cpu = time.monotonic(), time.process_time()
            waiting = {board.base: (board, board.post("Alice", "/roll d6")) for board in forums[6:]}
            while waiting and time.monotonic() - start < limit:
                time.sleep(0.2)
                waiting = {k: v for k, v in waiting.items() if v[0].tales[1][-1] is v[1]}
            wall, used = time.monotonic() - start, time.process_time() - cpu
            yield f"{when}: {14 - len(waiting)} of 14 answered in {wall:.0f} s, {used:.1f} s of CPU"
            time.sleep(2)
