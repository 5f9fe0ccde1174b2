"""A game stores no more than its quota, and a full one loses nothing."""

from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import func, select, update

from pbp.service import quotas, stored_mail
from pbp.service.admin import backups, keys, moving_hosts
from pbp.service.host import current_key, open_host
from pbp.service.members import erasing, threads
from pbp.service.play import commands, moves
from pbp.service.play.request_envelope import Envelope
from pbp.service.play.sitting import Nonce, sit
from pbp.service.quotas import MEGABYTE, Full
from pbp.service.upgrading import upgrade_all
from pbp.settings import Settings
from pbp.store.models import HandledRequest, Thread
from pbp.worker import deadlines, expired_rows
from tests.support.game import ADA, LOTHAR, MARA, Game

pytestmark = pytest.mark.both_databases

LONGEST_POST = "🐉" * 20_000


@pytest.fixture
def settings(settings):
    return replace(settings, game_quota_mb=1)


def stored(game):
    with game.view() as view:
        return view.thread.stored


def pretend(game, size=MEGABYTE, **columns):
    with game.host.db.writing() as session:
        session.execute(update(Thread).filter_by(id=game.id).values(stored=size, **columns))


def flood(game):
    for _ in range(13):
        game.do(LOTHAR, "post", text=LONGEST_POST)


def test_a_flood_fills_its_own_game_until_the_host_raises_the_quota(game, host):
    flood(game)
    with pytest.raises(Full, match=r"full: it has stored the 1 MB .* raise PBP_GAME_QUOTA_MB"):
        game.say(ADA, "She waits.")
    assert Game(host).roll()
    raised = Settings.load({"PBP_INSTANCE": str(host.settings.instance), "PBP_GAME_QUOTA_MB": "2"})
    assert Game.resumed(replace(host, settings=raised), game.tokens).roll()


def test_what_is_charged_is_what_a_recount_and_an_upgrade_find(game, host):
    game.say(LOTHAR, "Perché 🐉\n/roll d6")
    with host.db.writing() as session:
        stored_mail.keep_reply(session, game.visitor(ADA).member_id, "Sì", "Ada", host.now)
    charged = stored(game)
    pretend(game, 0, upgraded_to=0)
    upgrade_all(host)
    assert stored(game) == charged + len(game.tokens) * quotas.ROW


def test_a_message_that_begins_with_room_is_played_to_its_end(game):
    pretend(game, MEGABYTE - 1)
    assert not game.say(LOTHAR, "He leaps.\n/roll d6\n/away until 2031-08-01").cut_short
    assert game.audits()


@pytest.mark.parametrize("action", ["roll", "hide"])
def test_a_full_game_opens_no_seal(game, action):
    secret = game.secret(MARA)
    pretend(game)
    with pytest.raises(Full):
        game.do(MARA, action, dice="d20")
    assert game.secret(MARA) == secret


def test_a_reserve_lets_a_player_be_shut_out_and_is_not_endless(game, host):
    pretend(game)
    threads.invite_anew(host, game.visitor(MARA), LOTHAR)
    game.do(ADA, "leave")
    pretend(game, 2 * MEGABYTE)
    with pytest.raises(Full):
        threads.invite_anew(host, game.visitor(MARA), LOTHAR)


def test_a_full_game_is_ended_rekeyed_restored_and_moved(game, host, tmp_path):
    flood(game)
    game.do(MARA, "end")
    with pytest.raises(Full):
        game.do(MARA, "resume")
    assert keys.rotate_key(host).troubles == []
    backups.back_up(host, tmp_path / "backup.zip")
    assert backups.restore(host.settings, tmp_path / "backup.zip").troubles == []
    assert stored(game) > MEGABYTE
    elsewhere = replace(host.settings, instance=tmp_path / "new", database_url="")
    with closing(open_host(elsewhere)) as new, new.db.reading() as session:
        moving_hosts.move_out(
            host, game.id, current_key(session), "https://b.example", tmp_path / "f"
        )
        moving_hosts.move_in(new, tmp_path / "f")
        assert Game.resumed(new, game.tokens).kinds[-4:] == ["end", "key", "restored", "key"]


def test_the_sweep_gives_back_erased_room_and_counts_sent_mail(game, host):
    flood(game)
    erasing.erase(host, game.visitor(LOTHAR))
    expired_rows.sweep(host)
    assert game.roll()
    with host.db.writing() as session:
        stored_mail.keep_sent(session, game.visitor(ADA).member_id, "a", "x" * MEGABYTE, host.now)
    expired_rows.sweep(host)
    with pytest.raises(Full):
        game.roll()


def test_questions_store_nothing_and_a_full_game_keeps_no_mail(game, host):
    pretend(game)
    assert commands.run(host, game.visitor(ADA), Envelope(text="/help"), "a key").questions
    with pytest.raises(Full), sit(host, game.id, Nonce(source="mail")) as sitting:
        moves.once(sitting, game.visitor(ADA), "mail 1", None, lambda _: moves.MoveResult())
    with host.db.reading() as session:
        assert session.scalar(select(func.count(HandledRequest.key))) == 0


def test_no_turn_is_passed_while_nobody_can_take_it(game, host, clock, caplog):
    game.do(MARA, "options", at_deadline="pass")
    game.do(MARA, "set_scene", pace_hours=24)
    game.do(MARA, "turn")
    owed = game.owed
    pretend(game)
    clock.advance(days=2)
    deadlines.pass_late_turns(host)
    assert (game.owed, caplog.text) == (owed, "")
