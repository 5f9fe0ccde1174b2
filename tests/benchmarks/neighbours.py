"""How long another table's roll and `/health` wait, while one table does something long."""

import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection

from tests.benchmarks.measuring import new_host, played, seconds
from tests.benchmarks.release import ROLL, STORY
from tests.benchmarks.serving import peak_megabytes, started
from tests.support import boards
from tests.support.game import Game
from tests.support.programs import PBP, environment
from tests.support.wire import act

ENTRIES = 20_000


def fetch(port, path, body=None, headers=()):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST" if body else "GET", path, body, dict(headers))
        answer = connection.getresponse()
        assert (answer.status, bool(answer.read())) == (200, True)


def stall(port, path):
    """Take the first bytes of a download, and then nothing for three seconds."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: pbp\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 200"
        time.sleep(3)


def worst_waits(port, game, works):
    probes = partial(act, port, game, 1, **ROLL), partial(fetch, port, "/health")
    waits, start = [], time.perf_counter()
    with ThreadPoolExecutor(len(works)) as pool:
        jobs = [pool.submit(work) for work in works]
        while not (waits and all(job.done() for job in jobs)):
            waits.append([seconds(probe) for probe in probes])
            time.sleep(0.05)
        for job in jobs:
            job.result()
    roll, health = map(max, zip(*waits, strict=True))
    return f"roll {roll:.2f} s, /health {health:.2f} s; done in {time.perf_counter() - start:.1f} s"


def neighbours(folder):
    host = new_host(folder)
    yield from beside(played(host, ENTRIES))


def beside(large):
    host, path = large.host, f"/t/{large.id}"
    other = Game(host, "dice")
    posts = "".join(f"{STORY}\n{large.paste(each.receipt)}\n\n" for each in large.told[4:4004])
    paste = json.dumps({"text": posts, "thread": large.id}).encode()
    quotes = json.dumps({"text": "[quote]a" * 1_200_000}).encode()
    bodies = (f"{STORY}<br>{large.paste(each.receipt, 'html')}" for each in large.told[4:204])
    written = [boards.Written(n, "Alice", body) for n, body in enumerate(bodies, 1)]
    page = json.dumps({"text": boards.page("phpbb", written, per_page=200), "thread": large.id})
    as_narrator = {"Authorization": f"Bearer {large.tokens[0]}"}
    rebuild = {
        "args": [*PBP, "rebuild"],
        "env": environment(host.settings),
        "stdout": subprocess.DEVNULL,
    }
    with started(host, *PBP, "serve", "--port") as (port, pid):
        act(port, other, 1, **ROLL)
        check = partial(fetch, port, "/api/v1/verify", paste)
        loads = {
            "40 stalled downloads": [partial(stall, port, f"{path}/ledger.txt")] * 40,
            "4 archives": [partial(fetch, port, f"{path}/archive.html")] * 4,
            "the archive again": [partial(fetch, port, f"{path}/archive.html")],
            "4 luck pages": [partial(fetch, port, f"{path}/luck")] * 4,
            f"4 checks of {len(paste) / 1e6:.1f} MB": [check] * 4,
            "the narrator's check of it": [partial(check, as_narrator)],
            "a check of 10 MB of quotes": [partial(fetch, port, "/api/v1/verify", quotes)],
            "the narrator's page of 200 posts": [
                partial(fetch, port, "/api/v1/verify", page.encode(), as_narrator)
            ],
            "rebuild": [partial(subprocess.run, check=True, **rebuild)],
        }
        fetch(port, f"{path}/ledger.txt")
        for name, works in loads.items():
            yield f"{name}: {worst_waits(port, other, works)}"
        yield f"the server's peak: {peak_megabytes(pid):.0f} MB"
