import json
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests.benchmarks.measuring import draw_and_spend, new_host, played
from tests.support.game import Game
from tests.support.programs import PBP, environment, free_port, running, wait_for_port

CLIENTS, SECONDS, ROUNDS = 8, 3, 3


@contextmanager
def started(host, *command):
    port = free_port()
    with running(
        [*command, str(port)], env=environment(host.settings), stdout=subprocess.DEVNULL
    ) as process:
        wait_for_port(port)
        yield port, process.pid


def client(port, game, actions):
    times, stop = [], time.perf_counter() + SECONDS
    headers = {"Authorization": f"Bearer {game.tokens[1]}"}
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        while time.perf_counter() < stop:
            for action in actions:
                start = time.perf_counter()
                connection.request(
                    "POST",
                    f"/api/v1/threads/{game.id}/actions",
                    json.dumps(action).encode(),
                    headers,
                )
                answer = connection.getresponse()
                assert answer.read()
                assert answer.status == 200
                times.append(time.perf_counter() - start)
    return times


def load(port, games, actions):
    with ThreadPoolExecutor(CLIENTS) as pool:
        return [
            t for times in pool.map(lambda game: client(port, game, actions), games) for t in times
        ]


def draws(folder):
    host = new_host(folder)
    games = {
        system: [Game(host, system) for _ in range(CLIENTS)] for system in ("dice", "not-the-end")
    }
    roll = [{"action": "roll", "goal": "initiative", "dice": "2d6+1"}]
    bare = [sys.executable, "-m", "tests.benchmarks.bare", f"sqlite:///{folder}/bare.sqlite"]
    with (
        started(host, *PBP, "serve", "--port") as (port, _),
        started(host, *bare, "4") as (like_ours, _),
        started(host, *bare, "1") as (at_its_best, _),
    ):
        loads = {
            "bare, four threads": (like_ours, games["dice"], roll),
            "bare, one thread": (at_its_best, games["dice"], roll),
            "dice rolls": (port, games["dice"], roll),
            "bag draws and spends": (port, games["not-the-end"], [*map(draw_and_spend, (0, 1))]),
        }
        times = {name: [] for name in loads}
        for _ in range(ROUNDS):
            for name, given in loads.items():
                times[name] += load(*given)
    for name, each in times.items():
        rate, p99 = len(each) / SECONDS / ROUNDS, statistics.quantiles(each, n=100)[-1]
        shares = [f"{len(each) / len(times[bare]):.0%} of {bare}" for bare in list(loads)[:2]]
        yield f"{name}: {rate:.0f} a second, p99 {p99 * 1000:.0f} ms; {'; '.join(shares)}"


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def memory(folder):
    host = new_host(folder)
    games = {size: played(host, size) for size in (5000, 20_000)}
    with started(host, *PBP, "serve", "--port") as (port, pid):
        load(port, [Game(host) for _ in range(CLIENTS)], [*map(draw_and_spend, (0, 1))])
        yield f"serving under load: {peak_megabytes(pid):.0f} MB"
        for size, game in games.items():
            for path in ("", "/archive.html", "/history.md", "/ledger.txt"):
                with closing(HTTPConnection("127.0.0.1", port)) as connection:
                    connection.request("GET", f"/t/{game.id}{path}")
                    (folder / "ledger").write_bytes(connection.getresponse().read())
            with running(
                [*PBP, "audit", folder / "ledger"],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            ) as audit:
                while (
                    audit.poll() is None
                    and "VmHWM" in Path(f"/proc/{audit.pid}/status").read_text()
                ):
                    auditing = peak_megabytes(audit.pid)
                    time.sleep(0.05)
                assert audit.wait() == 0
            exporting = peak_megabytes(pid)
            yield f"{size} entries: exporting {exporting:.0f} MB, auditing {auditing:.0f} MB"
