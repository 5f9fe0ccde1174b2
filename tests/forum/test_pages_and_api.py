import html
import re
from urllib.parse import unquote

import pytest

from tests.support.game import LOTHAR, MARA
from tests.support.site import Browserless


@pytest.fixture
def site(host):
    return Browserless(host)


def test_the_api_adds_a_topic_ties_an_author_and_lists_alerts(site, unwatched, board):
    game = unwatched

    def call(method, path, seat=MARA, **body):
        url, token = f"{site.base}/api/v1/threads/{game.id}/{path}", game.tokens[seat]
        headers = {"Authorization": f"Bearer {token}"}
        return site.client.open(url, method=method, json=body, headers=headers)

    added = call("POST", "topics", url=board.url(), scene_id=1, commands=True)
    assert (added.status_code, added.json["engine"], added.json["fault"]) == (201, "tavern", None)
    assert added.json["learning"] is None
    assert call("GET", "topics", LOTHAR).json == {"topics": [added.json]}
    assert call("POST", "topics", url=board.url(), scene_id=9).status_code == 409
    assert call("PUT", "seats/1/author", name="Alice").status_code == 200
    assert call("PUT", "seats/9/author", name="Alice").status_code == 409
    roll = game.roll()
    post = board.post("Bob", game.html(roll))
    game.later()
    assert call("GET", "alerts").json["alerts"] == [
        {
            "what": "wrong-author",
            "serial": roll.entry.serial,
            "author": "Bob",
            "url": f"{board.url()}#{post.id}",
            "before": None,
            "after": roll.entry.line,
        }
    ]
    assert call("GET", "alerts", LOTHAR).status_code == 403
    assert call("PUT", "seats/1/author", LOTHAR, name="Bob").status_code == 403


def test_the_narrator_adds_a_topic_accepts_the_ties_and_dismisses_an_alert(site, unwatched, board):
    game = unwatched
    post = board.post("Alice", "He <b>waits</b> &lt;here&gt;.", game.html(game.roll()))
    page = site.enter(game, MARA, "/forum")
    refused = site.submit(page, "Watch this topic", {"url": "ftp://board.example/7"})
    assert (refused.status_code, 'value="ftp://board.example/7"' in refused.text) == (422, True)
    page = site.submit(page, "Watch this topic", {"url": board.url()})
    assert "He waits &lt;here&gt;." in page.text
    assert 'name="author-1" value="Alice"' in page.text
    site.submit(page, "Save who is who")
    game.do(MARA, "turn")
    game.later()
    post.body = "He waits."
    board.post("Alice", "He runs.")
    page = site.submit(site.enter(game, MARA, "/forum"), "Read it now")
    assert "A result is no longer in the post" in page.text
    assert "no longer in the post" not in Browserless(game.host).enter(game, LOTHAR).text
    site.submit(site.enter(game, MARA), "Dismiss")
    assert (game.alerts, (LOTHAR, "turn") in game.owed) == ([], False)
    site.submit(site.enter(game, LOTHAR), "That was not my turn yet")
    assert (LOTHAR, "turn") in game.owed
    assert site.enter(game, LOTHAR, "/forum").status_code == 403


@pytest.mark.both_databases
def test_the_bookmarks_token_sends_pages_and_opens_nothing(site, unwatched, board):
    game = unwatched
    page = site.submit(site.enter(game, MARA, "/forum"), "Make the bookmark")
    [token] = set(re.findall(r"'token',\"(\w{32})", unquote(html.unescape(page.text))))
    game.do(MARA, "turn")
    board.post("Alice", game.html(game.roll()))
    elsewhere = site.app.test_client(use_cookies=False)

    def send(token):
        given = {"token": token, "url": board.url(), "page": board.page()}
        answer = elsewhere.post(f"{site.base}/check/page", data=given)
        assert "Set-Cookie" not in answer.headers
        return answer

    assert (send("0" * 32).status_code, (LOTHAR, "turn") in game.owed) == (401, True)
    assert (send(token).status_code, (LOTHAR, "turn") in game.owed) == (200, False)
    assert site.get(f"/k/{token}").status_code == 401
