import pytest
import schemathesis
from hypothesis import given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from pbp.web import create_app
from tests.support import busy
from tests.support.game import MARA, hand


@pytest.fixture
def api(host):
    client = create_app(host).test_client()

    def call(method, path, token=None, headers=None, **body):
        headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
        return client.open(f"/api/v1{path}", method=method, headers=headers, json=body or None)

    return call


def test_the_whole_flow_under_the_fixed_names(api):
    started = api("POST", "/threads", title="The Cells", narrator="Mara", system="not-the-end").json
    thread, mara = f"/threads/{started['id']}", started["token"]
    seat = api("POST", f"{thread}/seats", mara, name="Lothar").json
    lothar = api("POST", f"/invites/{seat['invite']}").json["token"]
    saved = api("PUT", f"{thread}/me", lothar, email="l@example.org", timezone="Europe/Rome")
    assert (saved.status_code, saved.json) == (200, {"confirming": True})
    call = {
        "action": "call",
        "seat": seat["seat"],
        "goal": "catch him",
        "difficulty": 1,
        "danger": 3,
    }
    [called] = api("POST", f"{thread}/actions", mara, **call).json["entries"]
    draw = {"action": "draw", "call": called["serial"], "traits": ["Veteran"], "count": 2}
    first, again = (
        api("POST", f"{thread}/actions", lothar, {"Idempotency-Key": "1"}, **draw).json
        for _ in range(2)
    )
    [entry] = first["entries"]
    assert first == again
    assert entry.keys() >= {"serial", "kind", "line", "facts", "code", "receipt", "url", "paste"}
    assert [(item["seat"], item["what"]) for item in api("GET", thread).json["owed"]] == [
        (1, "spend")
    ]
    for form in ("plain", "bbcode", "markdown", "html"):
        report = api("POST", "/verify", text=entry["paste"][form], thread=started["id"]).json
        assert (report["complete"], report["findings"][0]["code"]) == (True, entry["code"])
    assert api("GET", f"{thread}/ledger").text.split()[-1] == entry["receipt"]
    assert api("GET", "/keys").json["keys"][0]["id"] == entry["receipt"][20:28]


def test_an_address_and_a_time_zone_are_saved_unless_one_is_wrong(api, game):
    me, token = f"/threads/{game.id}/me", game.tokens[MARA]
    saved = api("PUT", me, token, email="M@example.org", timezone="europe/rome")
    refused = api("PUT", me, token, email="other@example.org", timezone="Atlantis")
    assert (saved.status_code, refused.status_code) == (200, 422)
    with game.view() as view:
        assert view.member.unconfirmed_email == "m@example.org"
        assert view.member.timezone == "Europe/Rome"


def test_the_spend_of_the_fixed_surface(api, game):
    game.do(1, "draw", hand("SSCC", 2, 4), difficulty=4, traits=["Cunning", "Veteran"], count=4)
    spend = {
        "action": "spend",
        "outcome": 1,
        "strengthen": ["Cunning"],
        "scene": 1,
        "adrenaline": True,
    }
    assert api("POST", f"/threads/{game.id}/actions", game.tokens[1], **spend).status_code == 200


def test_a_wrong_move_is_a_problem_with_a_sentence(api, game):
    answer = api("POST", f"/threads/{game.id}/actions", game.tokens[1], action="risk")
    assert (answer.status_code, answer.mimetype) == (409, "application/problem+json")
    assert answer.json["detail"].startswith("Lothar has no hand to risk.")


def test_odds_are_exact_fractions(api):
    bag = api("GET", "/odds/bag?successes=4&complications=4&count=2").json
    pool = api("GET", "/odds/pool?positive=1&negative=1&characteristic=3").json
    assert bag["successes"] == ["3/14", "4/7", "3/14"]
    assert pool == {"successes": ["7/12", "5/12"], "stress": ["1/6", "5/6"]}


@pytest.mark.usefixtures("no_network")
@pytest.mark.parametrize("stage", busy.GAMES[:2])
def test_schemathesis_finds_no_server_error(host, stage):
    game, app = stage(host), create_app(host)
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == 20
    for operation in operations:

        @settings(max_examples=150 if "actions" in operation.path else 15)
        @given(operation.as_strategy())
        def probe(case):
            if "thread_id" in (case.path_parameters or {}):
                case.path_parameters["thread_id"] = game.id
            case.headers = {"Authorization": f"Bearer {game.tokens[MARA]}"}
            case.call_and_validate(checks=[not_a_server_error, response_schema_conformance])

        probe()
    assert game.audits()


@pytest.mark.parametrize("action", ["roll", "call", "hide"])
@pytest.mark.parametrize(
    ("dice", "spellings"),
    [("3d6<=12", ["3d6 vs 12 or less", "3d6 count <=12"]), ("d66", ["d6*10+d6", "d(66)"])],
)
def test_ambiguous_dice_are_refused_with_both_spellings(site, game, action, dice, spellings):
    url, move = f"/api/v1/threads/{game.id}/actions", {"action": action, "dice": dice}
    bearer = {"Authorization": f"Bearer {game.tokens[MARA]}"}
    answer = site.client.post(url, json=move, headers=bearer)
    assert answer.status_code == 422
    assert all(each in answer.json["detail"] for each in spellings)
