from dataclasses import replace

import pytest

from pbp.forum.watcher import add_topic
from pbp.service.topics import authors
from pbp.worker import scheduler
from tests.support.game import MARA, Game
from tests.support.post import confirm
from tests.support.tavern import tavern


@pytest.fixture
def settings(settings, smtp):
    return replace(settings, forum_hosts="127.0.0.1", smtp_url=smtp.url)


@pytest.fixture
def board(settings):
    with tavern(settings.instance) as board:
        board.post("Gwen", "The door swings shut.")
        yield board


class Watched(Game):
    """Gwen narrates, and Alice, Bob and Cyd play Lothar, Ada and Bo."""

    def watch(self, url, tie=True, **options):
        topic = add_topic(self.host, self.visitor(MARA), {"url": url, **options})
        for seat, name in enumerate(("Gwen", "Alice", "Bob", "Cyd") if tie else ()):
            authors.tie(self.host, self.visitor(MARA), seat, name)
        return topic

    def later(self, hours=1.0):
        """Let time pass and the scheduler run, and give the open alerts."""
        self.host.clock.advance(hours=hours)
        scheduler.tick(self.host)
        return self.alerts

    def html(self, receipt):
        return self.paste(receipt, "html")


@pytest.fixture
def unwatched(host):
    game = Watched(host)
    confirm(game, MARA)
    return game


@pytest.fixture
def game(unwatched, board):
    unwatched.watch(board.url())
    return unwatched
