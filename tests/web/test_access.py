"""Every route, as a stranger, another thread's seat, a player and the narrator."""

import pytest

from tests.support.game import LOTHAR, MARA, Game
from tests.support.site import forms_on

ROLES = ("stranger", "outsider", "player", "narrator")
NARRATORS = {"thread.desk", "thread.forum", "api.add_seat", "api.invite_anew"}
NARRATORS |= {"api.add_topic", "api.tie_author", "api.open_alerts"}
OF_A_TOPIC = {
    "thread.edited",
    "api.forum_account",
    "api.set_forum_account",
    "api.remove_forum_account",
}
SEATED = {"thread.you", "thread.write", "thread.mend", "api.me", "api.act", "api.topics"}
SEATED |= {"api.confirm"}
BODIES = {"api.add_seat": {"name": "Eve"}, "api.act": {"action": "post"}, "api.me": {}}
BODIES |= {"api.add_topic": {"url": "https://board.example/1"}, "api.tie_author": {"name": "Al"}}
BODIES |= {"api.set_forum_account": {"name": "Dicebot", "secret": "knock"}}
BODIES |= {"api.invite_anew": {}, "api.confirm": {"code": "00000000"}}


@pytest.mark.usefixtures("no_network")
@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("role", ROLES)
def test_each_route_of_a_thread_lets_in_only_whom_it_should(site, host, role, private):
    game, headers = Game(host, private=private), {}
    own = {"outsider": (Game(host), MARA), "player": (game, LOTHAR), "narrator": (game, MARA)}
    if role in own:
        site.enter(*own[role])
        headers = {"Authorization": f"Bearer {own[role][0].tokens[own[role][1]]}"}
    seated, urls = role in ("player", "narrator"), site.app.url_map.bind("")
    csrf = forms_on(site.get("/"))[0].fields["csrf_token"]
    rules = [rule for rule in site.app.url_map.iter_rules() if "thread_id" in rule.arguments]
    assert len(rules) > 15
    for rule in rules:
        values = {name: game.id if name == "thread_id" else 2 for name in rule.arguments}
        url = site.base + urls.build(rule.endpoint, values)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            form = {"data": {"csrf_token": csrf, "action": "post"}} if method == "POST" else {}
            body = {"json": BODIES[rule.endpoint]} if rule.endpoint in BODIES else form
            allowed = seated or (method == "GET" and not private and rule.endpoint not in SEATED)
            if rule.endpoint in NARRATORS:
                allowed = role == "narrator"
            # No topic has this id. The forum's tests let the narrator in to one that does.
            allowed &= rule.endpoint not in OF_A_TOPIC
            allowed &= not (private and rule.endpoint == "downloads.status_picture")
            before = game.table.next_serial
            answer = site.client.open(url, method=method, headers=headers, **body)
            taken = (409,) if rule.endpoint == "api.confirm" else (200, 201, 303)
            assert answer.status_code in (taken if allowed else (401, 403, 404)), (method, rule)
            assert game.table.next_serial == before or (allowed and method != "GET")
            assert allowed or not private or "The Cells" not in answer.text


def test_the_other_routes_take_a_wrong_token_calmly(site):
    urls = site.app.url_map.bind("")
    for rule in site.app.url_map.iter_rules():
        for wrong in ("0" * 32, "é\0"):
            values = {name: 1 if name in ("who", "seat") else wrong for name in rule.arguments}
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                answer = site.client.open(urls.build(rule.endpoint, values), method=method)
                shown = (
                    rule.endpoint in ("account.sign_in", "account.unsubscribe") and method == "GET"
                )
                assert answer.status_code < 500, rule
                assert answer.status_code >= 400 or shown or not rule.arguments, rule


@pytest.mark.parametrize(
    "fields",
    [
        {"do": "add-seats", "names": "Eve"},
        {"do": "invite", "seat": 0, "for": "new"},
        {"do": "note", "note": "Mine now"},
        {"do": "webhook"},
        {"action": "end"},
        {"action": "post", "as": 0},
    ],
)
def test_a_player_cannot_send_the_narrators_forms(site, game, fields):
    page = site.enter(game, LOTHAR)
    csrf = forms_on(page)[0].fields["csrf_token"]
    assert site.send(page, fields | {"csrf_token": csrf}).status_code == 403


def test_only_the_narrator_sees_notes_and_hidden_results(site, game):
    game.do(MARA, "hide", dice="d20", goal="notice the burglar")
    notes = site.enter(game, MARA, "/desk?tool=notes")
    assert "burglar" in site.submit(notes, "Save the notes", {"note": "The burglar is Bo"}).text
    assert "burglar" in site.enter(game, MARA, "/desk?tool=table.hide").text
    for path in ("", "/history", "/archive.html", "/luck"):
        assert "burglar" not in site.enter(game, LOTHAR, path).text
