import re
from dataclasses import replace

import pytest

from pbp import __version__
from pbp.chat import announcing, webhook
from pbp.service.members import webhooks
from pbp.service.members.webhooks import webhook_allowed
from pbp.worker import chat_delivery as calling
from pbp.worker import scheduler
from tests.support.chat import chat_service
from tests.support.game import BASE, LOTHAR, MARA, Game
from tests.support.post import confirm
from tests.support.programs import wait_until
from tests.support.site import Browserless


@pytest.fixture
def chat():
    with chat_service() as service:
        yield service


@pytest.fixture
def settings(settings, chat):
    return replace(settings, webhook_hosts=chat.origin)


@pytest.fixture
def hooked(host, chat):
    def hooked(path="/hook"):
        game = Game(host, "dice")
        webhooks.set_webhook(host, game.visitor(MARA), chat.origin + path)
        return game

    return hooked


def roll(game, *goals):
    for goal in goals:
        game.do(LOTHAR, "roll", dice="d6", goal=goal)


def goals_in(chat):
    return re.findall(r"first|second|third", "\n".join(chat.shown))


def settings_page(game):
    return Browserless(game.host).enter(game, MARA, "/table").text


def test_a_channel_is_told_with_no_mention_and_no_entity(hooked, chat, tick):
    roll(hooked(), "wake @everyone at ~5")
    tick()
    [call] = chat.calls
    assert call.body["allowed_mentions"] == {"parse": []}
    assert "Roll 4: Lothar, “wake" in call.body["content"]
    assert "@everyone" not in call.body["content"]
    assert "at \\~5" in call.body["content"]


def test_a_channel_is_told_each_roll_in_a_row(hooked, chat, tick):
    hooked().roll(dice="d1 for luck; d1+1")
    tick()
    rows = chat.calls[0].body["content"].split(" <")[0].split("\n")
    assert rows == ["Roll 4: Lothar", "“luck”: total 1 on 1d1", "total 2 from 1 on 1d1+1"]


def test_discord_is_told_who_calls_and_is_asked_to_confirm(hooked, chat, tick):
    roll(hooked("/api/webhooks/1/abc?thread_id=7"), "first")
    tick()
    [call] = chat.calls
    assert call.headers["User-Agent"].startswith(f"DiscordBot ({BASE}, {__version__})")
    assert call.path == "/api/webhooks/1/abc?thread_id=7&wait=true"


@pytest.mark.parametrize("status", [401, 403, 404])
@pytest.mark.both_databases
def test_a_webhook_that_is_gone_is_never_called_again(hooked, chat, tick, clock, status):
    game, chat.answers = hooked(), [(status, {}, "")]
    for _ in range(2):
        roll(game, "first", "second")
        tick()
        clock.advance(days=1)
    assert len(chat.calls) == 1
    assert f"with {status}." in settings_page(game)
    assert "its webhook is turned off" in settings_page(game)
    webhooks.set_webhook(game.host, game.visitor(MARA), f"{chat.origin}/new")
    assert "The chat refused" not in settings_page(game)
    roll(game, "third")
    tick()
    assert goals_in(chat) == ["third"]


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        ((429, {"Retry-After": "900"}, '{"retry_after": 900000}'), 900),
        ((429, {}, '{"retry_after": 2.5}'), 3),
        ((429, {"Retry-After": "Mon, 14 Jul 2031 12:05:00 GMT"}, ""), 300),
        ((429, {"Retry-After": "nan"}, "<html>"), 60),
        ((503, {"Retry-After": "120"}, ""), 120),
        ((500, {}, ""), 60),
        ((204, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "4.2"}, ""), 5),
    ],
)
def test_a_webhook_rests_as_it_asks_and_keeps_its_order(hooked, chat, tick, clock, answer, seconds):
    game, chat.answers = hooked(), [answer]
    roll(game, "first", "second")
    tick()
    clock.now += seconds - 1
    roll(game, "third")
    tick()
    assert len(chat.calls) == 1
    clock.now += 1
    tick()
    assert goals_in(chat) == ["first", "second", "third"]
    assert "The chat refused" not in settings_page(game)


@pytest.mark.parametrize(("headers", "shown"), [({"X-RateLimit-Global": "true"}, 0), ({}, 1)])
def test_only_a_global_limit_holds_up_other_webhooks(hooked, chat, tick, headers, shown):
    chat.answers = [(429, {"Retry-After": "30"} | headers, "")]
    for path in ("/one", "/two"):
        roll(hooked(path), "first")
        tick()
    assert len(chat.shown) == shown


def test_a_message_that_is_refused_does_not_hold_up_the_next(hooked, chat, tick):
    chat.answers = [(400, {}, "")]
    roll(hooked(), "first", "second")
    tick()
    assert goals_in(chat) == ["second"]


@pytest.mark.both_databases
def test_a_webhook_that_fails_for_days_is_turned_off(hooked, chat, tick, clock):
    game, chat.answers = hooked(), [(502, {}, "")] * 99
    roll(game, "first", "second")
    for _ in range(calling.MOST_ATTEMPTS + 2):
        tick()
        clock.advance(hours=6)
    assert len(chat.calls) == calling.MOST_ATTEMPTS
    assert "its webhook is turned off" in settings_page(game)


@pytest.mark.both_databases
def test_a_long_roll_comes_whole_and_once_with_its_proof(hooked, chat, tick, clock):
    game = hooked()
    chat.answers = [(204, {}, ""), (429, {"Retry-After": "1"}, "")]
    entry = game.do(LOTHAR, "roll", dice="100d1000kh1+100d1000kh1", goal="a ~" * 60).entry
    for _ in range(2):
        tick()
        clock.now += 1
    assert len(chat.shown) > 1
    assert max(map(len, chat.shown)) <= announcing.LONGEST
    assert " ".join(chat.shown).replace("\\", "") == f"{entry.line} <{BASE}/r/{entry.code}>"


def test_a_webhook_that_hangs_holds_up_no_mail_and_no_other(hooked, chat, smtp, monkeypatch):
    monkeypatch.setattr(webhook, "SECONDS", 600)
    roll(hooked("/hung"), "first")
    game = hooked()
    confirm(game, LOTHAR)
    running = scheduler.start(game.host)
    try:
        wait_until(lambda: chat.calls)
        game.do(MARA, "turn")
        wait_until(lambda: smtp.raw and chat.shown)
        assert [call.status for call in chat.calls] == [None, 204]
    finally:
        chat.released.set()
        running.shutdown()


@pytest.mark.both_databases
def test_two_workers_do_not_call_one_webhook_at_once(hooked, chat, host):
    roll(hooked("/hung"), "first", "second")
    one, other = calling.Channels(host), calling.Channels(host)
    one.start_due()
    wait_until(lambda: chat.calls)
    other.start_due()
    assert (other.finish(), len(chat.calls)) == (0, 1)
    chat.released.set()
    assert (one.finish(), goals_in(chat)) == (2, ["first", "second"])


@pytest.mark.both_databases
def test_a_rest_that_began_while_the_clock_was_ahead_ends(hooked, chat, tick, clock):
    game, chat.answers = hooked(), [(429, {"Retry-After": "5"}, "")]
    clock.advance(days=200)
    roll(game, "first")
    tick()
    clock.advance(days=-200)
    tick()
    assert goals_in(chat) == ["first"]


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
