"""One bad thread never holds the others, and is named."""

from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import delete, select, update

from pbp.service.admin import backups
from pbp.service.errors import NotFound
from pbp.service.host import open_host
from pbp.store.models import EntryRow, Outgoing, Thread
from pbp.table.versions import LATEST
from pbp.worker import scheduler
from tests.support.game import LOTHAR, MARA, Game
from tests.support.post import ADDRESSES, confirm, text_of
from tests.support.versions import misworded, under_rules


def change(game, statement):
    with game.host.db.writing() as session:
        session.execute(statement)


def forge(game):
    message = game.roll().message
    signature_spoilt = message[:-1] + bytes([message[-1] ^ 1])
    change(
        game, update(EntryRow).where(EntryRow.message == message).values(message=signature_spoilt)
    )


def cut_short(game):
    change(game, delete(EntryRow).where(EntryRow.message == game.do(LOTHAR, "post").message))


def play_newer(game):
    with under_rules(LATEST + 1):
        game.roll()


def misword(game):
    with misworded():
        game.roll()


def garble_state(game):
    change(game, update(Thread).where(Thread.id == game.id).values(snapshot="{"))


@pytest.fixture
def bad(host):
    return Game(host, "dice", title="The Bad One")


@pytest.fixture
def elsewhere(settings, tmp_path):
    return replace(settings, instance=tmp_path / "elsewhere")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (forge, "Entry 4 fails: the signature fails."),
        (cut_short, "Its ledger does not end where it should."),
        (play_newer, "From entry 4 on, it was played by a newer pbp"),
    ],
)
def test_a_broken_thread_is_named_and_the_rest_restore(pbp, bad, game, elsewhere, spoil, cause):
    spoil(bad)
    file, named = elsewhere.instance.with_name("backup.zip"), f"Game {bad.id}: {cause}"
    for words, changed, verdict in [
        (["backup", file], {}, "would not restore"),
        (["doctor"], {"base_url": ""}, "would not restore"),
        (["rebuild"], {}, "Every other ledger holds"),
        (["restore", file], {"instance": elsewhere.instance}, "taken down"),
        (["take-down", bad.id, "--undo"], {"instance": elsewhere.instance}, "Nothing was changed"),
    ]:
        code, output = pbp(*words, **changed)
        assert (code, named in output, verdict in output) == (1, True, True), output
        assert game.id not in output
    with closing(open_host(elsewhere)) as restored:
        good = Game.resumed(restored, game.tokens)
        good.roll()
        assert good.kinds[-2:] == ["restored", "roll"]
        assert good.audits()
        with pytest.raises(NotFound, match="taken this game down"):
            Game.resumed(restored, bad.tokens).roll()


def test_a_thread_that_does_not_replay_is_reported_and_plays_on(pbp, bad, game, elsewhere):
    misword(bad)
    file = elsewhere.instance.with_name("backup.zip")
    named = f"Game {bad.id}: Entry 4 fails: its line does not follow"
    for words, changed in [(["backup", file], {}), (["restore", file], vars(elsewhere))]:
        code, output = pbp(*words, **changed)
        assert (code, named in output) == (0, True), output
    with closing(open_host(elsewhere)) as restored:
        kept = Game.resumed(restored, bad.tokens)
        kept.roll()
        assert kept.kinds[-3:] == ["roll", "restored", "roll"]
    code, output = pbp("move-out", bad.id, file, "--to", "https://b.example", "--key", "ab" * 32)
    assert (code, "so it stays here" in output) == (1, True)


def test_a_backup_with_no_whole_thread_changes_nothing(pbp, bad, elsewhere):
    forge(bad)
    backups.back_up(bad.host, file := elsewhere.instance.with_name("backup.zip"))
    code, output = pbp("restore", file, instance=elsewhere.instance)
    assert (code, "nothing was changed" in output) == (1, True)
    assert not elsewhere.is_installed


def test_a_thread_that_is_put_back_after_a_restore_gets_new_seals(pbp, bad, game, elsewhere):
    whole = bad.do(LOTHAR, "post").message
    change(bad, update(EntryRow).where(EntryRow.message == whole).values(message=whole[:-1]))
    backups.back_up(bad.host, file := elsewhere.instance.with_name("backup.zip"))
    backups.restore(elsewhere, file)
    with closing(open_host(elsewhere)) as restored:
        mended = Game.resumed(restored, bad.tokens)
        change(mended, update(EntryRow).where(EntryRow.message == whole[:-1]).values(message=whole))
        assert pbp("take-down", bad.id, "--undo", instance=elsewhere.instance)[0] == 0
        assert mended.secret(LOTHAR) != bad.secret(LOTHAR)
        assert mended.kinds[-1] == "restored"
        assert mended.audits()


def test_rebuild_mends_the_threads_after_a_broken_one(pbp, bad, host):
    others = [Game(host, "dice") for _ in range(3)]
    forge(bad)
    for other in others:
        garble_state(other)
    output = pbp("rebuild")[1]
    assert all(other.id in output.partition("State mended")[2] for other in others)
    assert all(other.audits() for other in others)


def test_a_new_key_reaches_every_thread_that_can_take_it(pbp, bad, game):
    garble_state(bad)
    code, output = pbp("rotate-key")
    assert (code, f"Game {bad.id}" in output, game.kinds[-1]) == (1, True, "key")


def test_doctor_tries_the_latest_daily_backup(pbp, game, settings):
    backups.back_up(game.host, file := settings.instance / "backups" / "daily-2031-07-14.zip")
    assert "ok   backups: every ledger holds, and daily-2031" in pbp("doctor", base_url="")[1]
    file.write_bytes(file.read_bytes()[:2000])
    assert "is not a whole pbp backup" in pbp("doctor", base_url="")[1].partition("FIX  backups")[2]


def test_audit_calls_a_newer_ledger_newer(pbp, bad, tmp_path):
    play_newer(bad)
    (file := tmp_path / "ledger.txt").write_text(bad.ledger)
    code, output = pbp("audit", file)
    assert (code, "played by a newer pbp" in output, "fails" in output) == (3, True, False)


def test_mail_and_deadlines_go_on_past_a_bad_thread(settings, clock, smtp, caplog):
    with closing(open_host(replace(settings, smtp_url=smtp.url), clock)) as host:
        bad, good = (Game(host, "dice", title=title, by_email=True) for title in ("Bad", "Good"))
        for game in (bad, good):
            confirm(game, LOTHAR)
            game.do(MARA, "options", at_deadline="pass")
            game.say(MARA, "It begins.\n/pace 1 day\n/turn")
        garble_state(bad)
        scheduler.tick(host)
        mails = smtp.take()
        assert {mail["To"] for mail in mails} == {ADDRESSES[LOTHAR]}
        assert any("take turn 1" in text_of(mail) for mail in mails)
        assert f"A news of game {bad.id} could not be written" in caplog.text
        with host.db.reading() as session:
            waiting = select(Outgoing.send_at).where(Outgoing.kind == "news")
            assert session.scalars(waiting).all() == [host.now + 3600]
        clock.advance(days=2)
        scheduler.tick(host)
        assert "deadline" in good.kinds
        assert f"A deadline in game {bad.id} failed" in caplog.text
