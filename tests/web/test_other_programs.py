"""What other programs are given: a generated client, a calendar, a Markdown file."""

import importlib
import subprocess
import sys

import pytest
from icalendar import Calendar
from markdown_it import MarkdownIt

from pbp.service.members import private_links
from pbp.web import browser_session
from tests.support.game import ADA
from tests.support.wire import serving


def test_a_generated_client_plays_a_move_once(site, game, tmp_path, monkeypatch):
    (tmp_path / "openapi.json").write_bytes(site.get("/api/v1/openapi.json").data)
    (tmp_path / "config.yml").write_text("post_hooks: []")
    generate = "generate --path openapi.json --config config.yml --meta none --fail-on-warning"
    subprocess.run(
        [sys.executable, "-m", "openapi_python_client", *generate.split()], cwd=tmp_path, check=True
    )
    monkeypatch.syspath_prepend(tmp_path)
    package, models, act = (
        importlib.import_module(f"pbp_client{part}") for part in ("", ".models", ".api.default.act")
    )
    with serving(game.host) as host:
        client = package.AuthenticatedClient(
            host.settings.base, game.tokens[ADA], httpx_args={"trust_env": False}
        )
        roll = models.Roll(action="roll", dice="2d6")
        first, second = (
            act.sync(game.id, client=client, body=roll, idempotency_key="k") for _ in range(2)
        )
        client.get_httpx_client().close()
    assert first.entries[0].line == second.entries[0].line == game.told[-1].entry.line


def test_a_calendar_with_nothing_due_still_has_a_component(site, game):
    token = private_links.new_feed(game.host, game.visitor(ADA))
    calendar = Calendar.from_ical(site.get(f"/feed/{token}.ics").data)
    assert ([each.name for each in calendar.subcomponents], calendar.events) == (["VTIMEZONE"], [])


@pytest.mark.parametrize(
    "prose",
    [
        "[a](javascript:alert(1))",
        "[a]( JaVa&#115;cript:alert(1))",
        "[a][r]\n\n[r]: javascript:alert(1)",
        "[a][r]\n\n[r]:\n data:text/html,x",
        "<javascript:alert(1)>",
        "![a](https://tracker.example/x.png)",
    ],
)
def test_the_markdown_export_keeps_only_links_to_the_web(site, game, prose):
    game.do(ADA, "post", text=f"[good](https://example.org/) {prose}")
    careless = MarkdownIt()
    careless.validateLink = lambda url: True
    page = careless.render(site.get(f"/t/{game.id}/history.md").text)
    assert page.count('href="') == page.count('href="https://') > 0
    assert "<img" not in page


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("2001:db8::1", "2001:DB8:0:0:ffff::2", True),
        ("2001:db8::1", "2001:db8::1:0:0:0:1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:c000:201", "::ffff:c000:202", False),
    ],
)
def test_a_client_is_one_address_or_one_ipv6_network(site, one, other, same):
    def client(address):
        with site.app.test_request_context(environ_base={"REMOTE_ADDR": address}):
            return browser_session.client()

    assert (client(one) == client(other)) == same
