"""Today's code against the last release, both served at once, and loaded in turns."""

import io
import json
import statistics
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from pbp.settings import Settings
from tests.benchmarks.measuring import cpu_seconds, medians, new_host
from tests.support.game import BASE, Game
from tests.support.programs import PBP, environment, free_port, postgres, running, wait_for_port

RELEASE = "b5a3c4a"
ROOT = Path(__file__).parents[2]
CLIENTS, SECONDS, ROUNDS = 8, 1, 5
ROLL = {"action": "roll", "goal": "initiative", "dice": "2d6+1"}
STORY = "He creeps along the wall, and listens at the door. " * 6


def sources(folder):
    """Python imports from the folder that it runs in before any other."""
    packed = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        archive.extractall(folder / RELEASE, filter="data")
    return {"release": folder / RELEASE, "today": ROOT}


def post(connection, path, body, token=""):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    connection.request("POST", f"/api/v1{path}", json.dumps(body).encode(), headers)
    answer = connection.getresponse()
    content = answer.read()
    assert answer.status in (200, 201), content
    return content


def requests_of_a_table(port):
    """Checks have a game of their own, so that the quicker roller is not given a longer ledger."""
    with closing(HTTPConnection("127.0.0.1", port)) as connection:

        def ask(*request):
            return json.loads(post(connection, *request))

        def new_roll():
            game = ask("/threads", {"title": "The Cells", "narrator": "Mara", "system": "dice"})
            seat = ask(f"/threads/{game['id']}/seats", {"name": "Lothar"}, game["token"])
            token = ask(f"/invites/{seat['invite']}", {})["token"]
            return f"/threads/{game['id']}/actions", ROLL, token

        def new_check(rolls):
            roll = new_roll()
            entries = [ask(*roll)["entries"][0] for _ in range(rolls)]
            check = "/verify", {"text": f"{STORY}\n{entries[-1]['paste']['bbcode']}"}
            assert [each["verdict"] for each in ask(*check)["findings"]] == ["genuine"]
            return check

        return {
            "a check": new_check(1),
            "a check, 20 left out": new_check(21),
            "a roll": new_roll(),
        }


def client(port, request):
    times, stop = [], time.perf_counter() + SECONDS
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        while (start := time.perf_counter()) < stop:
            post(connection, *request)
            times.append(time.perf_counter() - start)
    return times


@contextmanager
def served(source, instance, command, database_url):
    settings = Settings(instance, BASE, database_url, rate_limits=False, backups_kept=0)
    options = {"cwd": source, "env": environment(settings)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    first_run = "import pbp.web; pbp.web.create_app()"
    subprocess.run([sys.executable, "-c", first_run], check=True, **options)
    port = free_port()
    with running(command(port), **options, **quiet) as process:
        wait_for_port(port)
        yield port, process.pid


def side_by_side(folder, command, new_database):
    with ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as pool:
        servers = {
            name: stack.enter_context(served(source, folder / name, command, new_database()))
            for name, source in sources(folder).items()
        }
        tables = {
            name: [requests_of_a_table(port) for _ in range(CLIENTS)]
            for name, (port, _) in servers.items()
        }
        for load in tables["today"][0]:
            times, cpu = {name: [] for name in servers}, dict.fromkeys(servers, 0)
            for _ in range(ROUNDS):
                for name, (port, pid) in servers.items():
                    before = cpu_seconds(pid)
                    for each in pool.map(partial(client, port), [t[load] for t in tables[name]]):
                        times[name] += each
                    cpu[name] += cpu_seconds(pid) - before
            figures = (f"{name} {_figures(times[name], cpu[name])}" for name in servers)
            ratio = len(times["today"]) / len(times["release"])
            yield f"{load}: {ratio:.2f} times; {'; '.join(figures)}"


def _figures(times, cpu):
    p99 = statistics.quantiles(times, n=100)[-1]
    rate = len(times) / SECONDS / ROUNDS
    return f"{rate:.0f} a second, p99 {p99 * 1000:.0f} ms, CPU {cpu / len(times) * 1000:.1f} ms"


def on_sqlite(folder):
    yield from side_by_side(folder, lambda port: [*PBP, "serve", "--port", str(port)], lambda: "")


def on_postgres(folder):
    def command(port):
        options = ["--workers", "2", "--threads", "16", "--bind", f"127.0.0.1:{port}"]
        return [sys.executable, "-m", "gunicorn", *options, "pbp.web:create_app()"]

    with postgres() as new_database:
        yield from side_by_side(folder, command, new_database)


def start_up(folder):
    game = Game(new_host(folder / "instance"), "dice")
    command = [*PBP, "verify", "-", "--key", game.told[0].receipt.text]
    given = {"input": game.paste(game.roll()).encode(), "check": True, "capture_output": True}
    runs = [partial(subprocess.run, command, cwd=cwd, **given) for cwd in sources(folder).values()]
    yield "verify --key: release {:.2f} s, today {:.2f} s".format(*medians(15, *runs))
