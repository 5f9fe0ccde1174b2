"""Opening a host gives each thread the state and the clocks that a rebuild would."""

import pytest
from sqlalchemy import delete, select, update

from pbp.service import ledgers
from pbp.service.admin.rebuild import rebuild_thread
from pbp.service.host import open_host
from pbp.store.models import Due, EntryRow, Thread
from pbp.table.versions import LATEST
from tests.support.game import ADA, LOTHAR, MARA, Game

pytestmark = pytest.mark.both_databases


@pytest.fixture
def game(game):
    game.do(MARA, "set_scene", pace_hours=48)
    game.do(MARA, "turn")
    game.do(MARA, "call", seat=LOTHAR, dice="d20")
    return game


def change(host, *statements):
    with host.db.writing() as session:
        for statement in statements:
            session.execute(statement)


def clocks(game):
    with game.view() as view:
        rows = view.session.execute(select(Due.__table__).where(Due.thread_id == game.id))
        return {row.key: row for row in rows}


def upgrade(game):
    change(game.host, update(Thread).values(upgraded_to=0))
    open_host(game.host.settings, game.host.clock).close()


def rebuild(game):
    assert rebuild_thread(game.host, game.id) is True


@pytest.mark.parametrize("mend", [upgrade, rebuild])
@pytest.mark.parametrize(
    "fault",
    [delete(Due), update(Due).values(key="gone"), update(Due).values(due=None, remind_at=None)],
    ids=["missing", "stray", "stopped"],
)
def test_a_wrong_clock_is_mended_and_the_others_run_on(game, clock, mend, fault):
    before = clocks(game)
    key = next(key for key, row in before.items() if row.seat == ADA)
    change(game.host, fault.where(Due.key == key))
    clock.advance(hours=5)
    mend(game)
    after = clocks(game)
    assert after.pop(key).due == before.pop(key).due + 5 * 3600
    assert after == before
    assert rebuild_thread(game.host, game.id) is False


def test_a_state_that_older_rules_kept_is_made_anew(game):
    old = Game(game.host)
    with old.view() as view:
        change(game.host, update(Thread).values(snapshot=view.thread.snapshot))
    upgrade(game)
    assert (LOTHAR, "roll") in game.owed
    assert game.audits()


def test_a_ledger_that_has_lost_its_end_does_not_take_the_state_back(game):
    table = game.table
    change(game.host, delete(EntryRow).where(EntryRow.serial == table.next_serial - 1))
    upgrade(game)
    assert game.table == table


def test_a_thread_that_fails_holds_up_no_other_and_is_tried_again(game, host, caplog):
    others = [Game(host), Game(host)]
    change(host, update(Thread).filter_by(id=others[0].id).values(system="uninstalled"))
    upgrade(game)
    with host.db.reading() as session:
        marks = dict(session.execute(select(Thread.id, Thread.upgraded_to)).all())
    assert marks == {game.id: LATEST, others[0].id: 0, others[1].id: LATEST}
    assert f"Game {others[0].id} could not be upgraded" in caplog.text


def test_a_thread_that_is_up_to_date_is_not_replayed(game, monkeypatch):
    replayed = []
    monkeypatch.setattr(ledgers, "examined", lambda _, thread_id: replayed.append(thread_id))
    open_host(game.host.settings).close()
    assert replayed == []
