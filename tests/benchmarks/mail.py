import sys

from pbp.worker import scheduler
from tests.benchmarks.growth import fill
from tests.benchmarks.measuring import medians, new_host, seconds
from tests.support import programs
from tests.support.game import Game
from tests.support.post import confirm


def idle_pass(folder):
    fill(host := new_host(folder), 10_000, owed=10)
    [taken] = medians(20, lambda: scheduler.tick(host))
    yield f"100,000 open items, none due: {taken * 1000:.1f} ms"


def sending(folder):
    port = programs.free_port()
    sink = ["-n", "-l", f"127.0.0.1:{port}", "-c", "aiosmtpd.handlers.Sink"]
    with programs.running([sys.executable, "-m", "aiosmtpd", *sink]):
        programs.wait_for_port(port)
        host = new_host(
            folder, smtp_url=f"smtp://127.0.0.1:{port}", reply_address="pbp@example.org"
        )
        for number in range(200):
            game = Game(host)
            for seat in (1, 2, 3):
                confirm(game, seat, f"seat{seat}.{number}@example.org")
            game.do(0, "turn")
        sent = []
        taken = seconds(lambda: sent.append(scheduler.send_due(host)))
        assert sent == [600]
    yield f"600 reminders, written and sent: {600 / taken:.0f} a second"
