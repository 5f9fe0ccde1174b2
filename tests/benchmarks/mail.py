from pbp.mail import scheduler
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
    with programs.smtp() as server:
        host = new_host(folder, smtp_url=server.url, reply_address="pbp@example.org")
        for number in range(200):
            game = Game(host)
            for seat in (1, 2, 3):
                confirm(game, seat, f"seat{seat}.{number}@example.org")
            game.do(0, "turn")
        taken = seconds(lambda: scheduler.send_due(host))
        assert len(server.raw) == 600
    yield f"600 reminders, written and sent: {600 / taken:.0f} a second"
