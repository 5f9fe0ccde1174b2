from pbp.forum.watcher import add_topic, read_due, read_now
from pbp.service.topics.watching.pasted_pages import check_posts
from pbp.store.models import Topic
from tests.benchmarks.measuring import medians, new_host
from tests.support import boards
from tests.support.game import MARA, Game
from tests.support.tavern import tavern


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
