"""The server is killed while people play. `PBP_KILLS=200` runs the long version."""

import os
import random
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import pytest

from tests.support.game import Game
from tests.support.programs import PBP, environment, free_port, running, wait_for_port
from tests.support.wire import act

pytestmark = pytest.mark.both_databases

KILLS = int(os.environ.get("PBP_KILLS", "3"))


def play_until_it_dies(port, game, seat, answered):
    acknowledged = []
    try:
        while True:
            acknowledged.append(act(port, game, seat, action="roll", dice="3d6")["receipt"])
            answered.set()
    except (OSError, HTTPException):
        return acknowledged


def test_every_acknowledged_entry_survives_sigkill(host, settings):
    games, moments, acknowledged = [Game(host), Game(host, "dice")], random.Random(7), set()
    for _ in range(KILLS):
        port, answered = free_port(), threading.Event()
        serve = [*PBP, "serve", "--port", str(port)]
        with running(serve, env=environment(settings), stdout=subprocess.DEVNULL) as server:
            wait_for_port(port)
            with ThreadPoolExecutor(6) as pool:
                seats = [(game, seat) for game in games for seat in (1, 1, 2)]
                players = [pool.submit(play_until_it_dies, port, *each, answered) for each in seats]
                answered.wait(60)
                time.sleep(moments.uniform(0, 0.3))
                server.kill()
        acknowledged.update(receipt for player in players for receipt in player.result())
    stored = [told.receipt for game in games for told in game.told]
    opened = [receipt.entry.chance.secret for receipt in stored if receipt.entry.chance]
    assert len(acknowledged) >= KILLS
    assert acknowledged <= {receipt.text for receipt in stored}
    assert len(set(opened)) == len(opened)
    assert all(game.audits() for game in games)
