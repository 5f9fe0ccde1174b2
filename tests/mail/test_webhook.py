import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pbp.service.members import threads
from pbp.service.members.threads import webhook_allowed
from tests.support.game import MARA


def test_a_channel_is_told_with_no_mention(game, tick):
    bodies = []

    class Channel(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Channel) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        game.host = replace(game.host, settings=replace(game.host.settings, webhook_hosts=origin))
        threads.set_webhook(game.host, game.visitor(MARA), f"{origin}/hook")
        game.roll(goal="wake @everyone")
        tick(game.host)
    [body] = bodies
    assert body["allowed_mentions"] == {"parse": []}
    assert "Lothar rolled" in body["content"]
    assert "@everyone" not in body["content"]


@pytest.mark.parametrize(
    "url",
    [
        "http://chat.example/x",
        "https://chat.example.evil.example/",
        "https://chat.example@evil.example/",
    ],
)
def test_only_the_operators_hosts_are_allowed(settings, url):
    settings = replace(settings, webhook_hosts="chat.example")
    assert webhook_allowed(settings, "https://chat.example/hook")
    assert not webhook_allowed(settings, url)
