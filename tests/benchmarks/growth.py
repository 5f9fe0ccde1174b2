import random
from itertools import cycle

from sqlalchemy import insert

from pbp.store.models import DrawRow, Due, EntryRow, Thread
from tests.benchmarks.measuring import draw_and_spend, medians, new_host, played
from tests.support.site import Browserless


def visits(game):
    """Give a move by the API, and a visit to the thread's page."""
    site, serials = Browserless(game.host), cycle((0, 1))
    headers = {"Authorization": f"Bearer {game.tokens[1]}"}
    site.enter(game, 1)

    def act():
        url = f"/api/v1/threads/{game.id}/actions"
        for _ in range(2):
            assert (
                site.client.post(
                    url, json=draw_and_spend(next(serials)), headers=headers
                ).status_code
                == 200
            )

    def look():
        assert site.get(f"/t/{game.id}").status_code == 200

    return act, look


def compared(small, large):
    for name, *works in zip(
        ("a draw and its spend", "the thread page"), visits(small), visits(large), strict=True
    ):
        before, after = medians(40, *works)
        ratio = f"{after / before:.2f} times"
        yield f"{name}: {before * 1000:.1f} ms, then {after * 1000:.1f} ms, {ratio}"


def long_thread(folder):
    yield from compared(*(played(new_host(folder / str(n)), n) for n in (100, 10_000)))


def fill(host, threads, entries=0, owed=0):
    """Rows of the real size. Nothing reads them, so they need no signatures."""
    noise = random.Random(1).randbytes
    with host.db.writing() as session:
        connection = session.connection()
        for _ in range(threads):
            here = {"thread_id": noise(10).hex()}
            thread = {
                "system": "dice",
                "snapshot": " " * 4000,
                "head": b"",
                "key": b"",
                "secrets": b"",
            }
            connection.execute(insert(Thread), thread | {"id": here["thread_id"]})
            entry = here | {"message": noise(450), "kind": "draw", "scene": 1}
            due = here | {"seat": 1, "since": host.now, "reminders": 1}
            due |= dict.fromkeys(("due", "remind_at"), host.now + 3600)
            for model, rows in (
                (
                    EntryRow,
                    [entry | {"serial": n, "code": noise(12).hex()} for n in range(entries)],
                ),
                (DrawRow, [here | {"seat": 1, "serial": n} for n in range(0, entries, 2)]),
                (Due, [due | {"key": str(n)} for n in range(owed)]),
            ):
                if rows:
                    connection.execute(insert(model), rows)


def many_threads(folder):
    games = []
    for threads in (1000, 10_000):
        fill(host := new_host(folder / str(threads)), threads, entries=100, owed=3)
        games.append(played(host, 100))
    yield from compared(*games)
