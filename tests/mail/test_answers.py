"""A confirmed sender gets an answer, and nobody else does."""

from contextlib import closing
from dataclasses import replace

import pytest

from pbp.mail.incoming.replies import receive
from pbp.service.admin import backups, moving_hosts, take_down
from pbp.service.host import current_key, open_host
from pbp.service.members import mail_preferences, signing_in
from tests.support.game import LOTHAR, MARA, Game
from tests.support.mailed_turn import MailedTurn
from tests.support.post import ADDRESSES, confirm, links_in, reply, text_of

NO_GAME = {"To": "pbp@example.org"}


@pytest.fixture
def elsewhere(settings, tmp_path):
    return replace(
        settings, instance=tmp_path / "new", database_url="", base_url="https://new.example"
    )


def test_a_reply_to_a_digest_is_told_each_games_address(host, tick):
    games = [Game(host, "dice", title=title) for title in ("The Cells", "The Docks")]
    for game in games:
        confirm(game, LOTHAR)
        game.do(MARA, "turn")
    [digest] = tick()
    raw = reply(digest, "Visit evil.example\n/pass", headers=NO_GAME)
    receive(host, raw)
    receive(host, raw)
    [answer] = tick()
    assert (answer["To"], answer["Auto-Submitted"]) == (ADDRESSES[LOTHAR], "auto-replied")
    assert "evil" not in text_of(answer)
    docks = text_of(answer).partition("== The Docks ==")[2]
    address = next(word for word in docks.split() if "@" in word).rstrip(",")
    receive(host, reply(answer, "/pass", headers={"To": address}))
    assert [game.kinds[-1] for game in games] == ["turn", "pass"]


def test_a_mail_of_no_one_game_is_replied_to_where_replies_are_read(host, game, tick):
    confirm(game, LOTHAR)
    host = replace(host, settings=replace(host.settings, mail_from="noreply@example.org"))
    signing_in.ask_to_sign_in(host, ADDRESSES[LOTHAR], "")
    assert [mail["Reply-To"] for mail in tick(host)] == ["pbp@example.org"]


@pytest.mark.parametrize(
    "headers", [{"From": "eve@example.org"}, {"From": "%@example.org"}, {"Precedence": "bulk"}]
)
def test_a_stranger_or_a_machine_gets_nothing(turn, tick, headers):
    turn.send("/pass", headers=NO_GAME | headers)
    assert tick() == []


def test_an_address_that_has_stopped_its_mail_is_not_woken_by_a_forgery(turn, tick):
    mail_preferences.unsubscribe(turn.game.host, links_in(turn.mail)[-1].rpartition("/")[2])
    turn.send("/pass", headers=NO_GAME)
    assert tick() == []


def test_answers_to_mail_for_no_game_run_dry(turn, tick):
    host = replace(turn.game.host, settings=replace(turn.game.host.settings, rate_limits=True))
    for _ in range(12):
        receive(host, reply(turn.mail, "Hello?", headers=NO_GAME))
    assert len(tick()) == 10


def test_an_address_with_a_plus_can_be_written_from_without_it(host, tick):
    turn = MailedTurn(host, tick, "me+games@example.org")
    for headers in ({}, NO_GAME):
        turn.send("He waits.", headers={"From": "me@example.org"} | headers)
        assert turn.answer()["To"] == "me+games@example.org"
    assert turn.game.told[-1].prose == "He waits."
    assert "not yours" in turn.send("/roll d6", headers={"From": "me2@example.org"})


def test_after_a_restore_that_lost_its_address_a_reply_gets_a_new_one(
    host, game, tick, elsewhere, clock, tmp_path
):
    confirm(game, LOTHAR)
    backups.back_up(host, tmp_path / "backup.zip")
    game.do(MARA, "turn")
    [mail] = tick()
    backups.restore(elsewhere, tmp_path / "backup.zip")
    with closing(open_host(elsewhere, clock)) as restored:
        receive(restored, reply(mail, "/roll d6"))
        [answer] = tick(restored)
        assert receive(restored, reply(answer, "/roll d6")) == "done"


def test_after_a_move_both_hosts_answer(turn, tick, elsewhere, clock, tmp_path):
    with closing(open_host(elsewhere, clock)) as new:
        with new.db.reading() as session:
            key = current_key(session)
        moving_hosts.move_out(turn.game.host, turn.game.id, key, elsewhere.base, tmp_path / "move")
        moving_hosts.move_in(new, tmp_path / "move")
        tick(new)
        turn.send("/roll d6")
        assert f"https://new.example/t/{turn.game.id}" in text_of(turn.answer())
        receive(new, reply(turn.mail, "/roll d6"))
        [answer] = tick(new)
        assert receive(new, reply(answer, "/roll d6")) == "done"


def test_a_reply_to_a_game_that_was_taken_down_is_told_so(turn):
    take_down.set_taken_down(turn.game.host, turn.game.id)
    receive(turn.game.host, reply(turn.mail, "/pass"))
    assert "taken this game down" in text_of(turn.answer())


def test_a_command_within_a_line_is_posted_as_prose_and_gets_a_hint(turn):
    turn.send("He swings. /roll d20")
    assert (turn.post, turn.actions) == ("He swings. /roll d20", ["post"])
    assert "/roll within a line did nothing" in text_of(turn.answer())


def test_a_command_that_is_only_quoted_gets_no_hint(turn):
    turn.send("He waits.", quote=True)
    assert "did nothing" not in text_of(turn.answer())


@pytest.mark.parametrize(("last", "action"), [("/Scritto", "post"), ("/tira1d20", "1d20")])
def test_an_italian_command_is_straightened_and_is_no_sign_off(turn, last, action):
    turn.send(f"/tira d6\n{last}")
    assert action in "; ".join(turn.actions).split("; ")


def test_the_status_tells_what_others_owe_once(turn):
    turn.send("/pass\n/status")
    assert text_of(turn.answer()).count("Ada") == 1


def test_a_rolls_answer_says_once_that_it_is_public_and_has_what_is_not_posted(host, tick):
    game = Game(host, "dice")
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    [mail] = tick()
    hit = game.roll(dice="d20")
    receive(host, reply(mail, "/roll d8\n/roll d6"))
    [answer] = tick()
    assert text_of(answer).count("Everyone sees a /roll.") == 1
    assert hit.entry.code in text_of(answer).partition("Post these too")[2]
    receive(host, reply(answer, "/status"))
    assert "Everyone sees a /roll." not in text_of(tick()[0])
