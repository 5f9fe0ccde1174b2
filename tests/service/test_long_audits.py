"""A whole ledger is never replayed under the lock, which on SQLite is every table's."""

from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import update

from pbp.service.admin import moving_hosts, rebuild
from pbp.service.upgrading import upgrade_all
from pbp.store.database import Database
from pbp.store.models import Thread
from pbp.table.replay import Replay
from tests.support.game import ADA, Game


@pytest.fixture
def meanwhile(host, monkeypatch):
    """Have a game roll from another process's connection, as soon as a replay begins."""
    take, rolled = Replay.take, []

    def arrange(game):
        waiting = [Game.resumed(replace(host, db=impatient), game.tokens)]

        def roll_and_take(replay, entry):
            if waiting:
                rolled.append(waiting.pop().roll(ADA))
            take(replay, entry)

        monkeypatch.setattr(Replay, "take", roll_and_take)
        return rolled

    with closing(Database(host.settings.database, patience=0.1)) as impatient:
        yield arrange


def test_a_rebuild_lets_moves_be_made_and_loses_none(host, game, meanwhile):
    rolled = meanwhile(game)
    assert rebuild.rebuild_thread(host, game.id) is False
    assert game.table.next_serial == rolled[0].entry.serial + 1
    assert game.audits()


def test_other_tables_play_while_a_thread_is_audited_to_move_out(host, game, meanwhile, tmp_path):
    rolled = meanwhile(Game(host))
    moving_hosts.move_out(host, game.id, bytes(32), "https://new.example", tmp_path / "moved")
    assert len(rolled) == 1


def test_moves_are_made_while_another_process_upgrades_their_thread(host, game, meanwhile):
    with host.db.writing() as session:
        session.execute(update(Thread).values(upgraded_to=0))
    rolled = meanwhile(game)
    upgrade_all(host)
    assert game.table.next_serial == rolled[0].entry.serial + 1
    assert game.audits()
