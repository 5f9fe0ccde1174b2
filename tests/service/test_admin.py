from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import update

from pbp.receipts.audit import Audit, Fault, read_ledger
from pbp.receipts.trusted_keys import Pin
from pbp.service import thread_row
from pbp.service.admin import backups, keys, moving_hosts, rebuild, take_down
from pbp.service.errors import NotFound
from pbp.service.host import current_key, open_host
from pbp.service.members import notes
from pbp.settings import Settings, SetupError
from pbp.store.models import Thread
from pbp.systems import rules_for
from pbp.table import Refusal
from pbp.table.audit import audit_ledger
from tests.support.game import ADA, LOTHAR, MARA
from tests.support.post import confirm

pytestmark = pytest.mark.both_databases


def audit(ledger, *keys, others=()):
    pins = [Pin(key) for key in keys]
    return audit_ledger(read_ledger(ledger.split()), Audit(pins), rules_for, others)


def key_of(host):
    with host.db.reading() as session:
        return current_key(session)


def test_old_receipts_stay_good_after_a_rotation(game):
    old_key, before = key_of(game.host), game.roll()
    keys.rotate_key(game.host)
    after = game.roll()
    assert before.key_id != after.key_id
    assert game.check(f"{game.paste(before)}\n{game.paste(after)}").complete
    assert audit(game.ledger, old_key).audit.count == 7


def test_after_a_lost_key_an_audit_needs_the_new_one_named(game):
    old_key, new_key = key_of(game.host), keys.rotate_key(game.host, lost=True).key
    with pytest.raises(Fault, match="no handover"):
        audit(game.ledger, old_key)
    assert audit(game.ledger, old_key, new_key).audit.key == new_key


def test_a_restore_reseals_and_receipts_from_the_gap_are_lost(game, settings, clock, tmp_path):
    kept, secret = game.roll(), game.secret(ADA)
    backups.back_up(game.host, tmp_path / "backup.zip")
    gap = game.roll(ADA)
    game.host.close()
    assert backups.restore(settings, tmp_path / "backup.zip").kept.exists()
    with closing(open_host(settings, clock)) as game.host:
        assert game.kinds[-1] == "restored"
        assert game.secret(ADA) != secret
        assert game.verdicts(f"{game.paste(kept)}\n{game.paste(gap)}") == ["genuine", "lost"]
        assert audit(game.ledger, others=[gap]).forks == [5]


def test_a_damaged_backup_replaces_nothing(game, settings, tmp_path):
    file = tmp_path / "backup.zip"
    backups.back_up(game.host, file)
    file.write_bytes(file.read_bytes()[:-2000])
    with pytest.raises(SetupError, match="Nothing was changed"):
        backups.restore(settings, file)
    assert game.kinds[-1] == "seat"


def test_daily_backups_rotate(host, clock):
    host = replace(host, settings=replace(host.settings, backups_kept=2))
    for _ in range(3):
        backups.back_up_daily(host)
        clock.advance(days=1)
    names = sorted(file.name for file in (host.settings.instance / "backups").iterdir())
    assert names == ["daily-2031-07-15.zip", "daily-2031-07-16.zip"]


def test_a_thread_moves_to_another_host_and_back(game, tmp_path, clock):
    home, file = game.host, tmp_path / "move.json"
    confirm(game, ADA)
    notes.write_note(home, game.visitor(MARA), "", "The butler did it")
    hidden, draw = game.do(MARA, "hide", dice="d20"), game.draw()
    with closing(open_host(Settings(tmp_path / "away"), clock)) as away:
        moving_hosts.move_out(home, game.id, key_of(away), "https://away.example", file)
        with pytest.raises(Refusal, match="has moved"):
            game.roll()
        with pytest.raises(SetupError, match="does not extend"):
            moving_hosts.move_in(home, file)
        game.host = away
        moving_hosts.move_in(away, file)
        assert game.owed == [(LOTHAR, "spend")]
        game.do(MARA, "show", of=hidden.entry.serial)
        assert game.check(f"{game.paste(draw)}\n{game.paste(game.roll())}").complete
        assert audit(game.ledger, key_of(home)).audit.key == key_of(away)
        moving_hosts.move_out(away, game.id, key_of(home), "https://home.example", file)
    game.host = home
    moving_hosts.move_in(home, file)
    with game.view() as narrators, game.view(ADA) as adas:
        assert (narrators.notes, adas.person.email) == (
            {"": "The butler did it"},
            "ada@example.org",
        )
    assert game.audits()


def test_a_move_file_is_good_only_for_the_host_that_it_names(game, tmp_path):
    moving_hosts.move_out(
        game.host, game.id, bytes(32), "https://away.example", tmp_path / "move.json"
    )
    with closing(open_host(Settings(tmp_path / "stranger"))) as stranger:
        with pytest.raises(Fault, match="did not hand"):
            moving_hosts.move_in(stranger, tmp_path / "move.json")
        assert not thread_row.thread_ids(stranger)


def test_an_installation_is_copied_into_postgresql(game, settings, postgres, clock):
    game.draw()
    ledger, url = game.ledger, postgres()
    assert backups.copy_into(game.host, url) == 1
    with closing(open_host(replace(settings, database_url=url), clock)) as game.host:
        assert game.ledger == ledger
        game.do(LOTHAR, "risk")
        assert game.audits()


def test_a_thread_is_taken_down_and_put_back(game):
    roll = game.roll()
    take_down.set_taken_down(game.host, game.id)
    with pytest.raises(NotFound, match="taken this game down"):
        game.roll()
    assert not game.check(game.paste(roll, "plain")).findings[0].line
    take_down.set_taken_down(game.host, game.id, undo=True)
    assert game.check(game.paste(roll)).ok


def test_a_snapshot_is_rebuilt_from_the_ledger(game):
    game.draw()
    with game.host.db.writing() as session:
        session.execute(update(Thread).values(snapshot="{}"))
    assert rebuild.rebuild_thread(game.host, game.id)
    assert game.owed == [(LOTHAR, "spend")]
