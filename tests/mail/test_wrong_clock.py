"""The clock was ahead for a while, and has been set right."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from pbp.service.admin import backups
from pbp.service.members import mail_preferences, nudges
from pbp.service.timing import DAY
from pbp.store.models import Base, Due, Site, Tally, Topic
from pbp.worker import scheduler
from pbp.worker.wrong_clock_repair import rewind
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm
from tests.support.programs import wait_until


@pytest.fixture(params=[3, 200])
def ahead(request, clock):
    @contextmanager
    def ahead():
        clock.advance(days=request.param)
        yield
        clock.advance(days=-request.param)

    return ahead


def reminders(mails):
    return [mail for mail in mails if "take turn" in mail["Subject"]]


def everything(host):
    with host.db.reading() as session:
        return [session.execute(table.select()).all() for table in Base.metadata.sorted_tables]


@pytest.mark.parametrize("preferences", [{}, {"digest_at": "12:00"}])
@pytest.mark.both_databases
def test_reminders_and_digests_go_on(game, tick, clock, ahead, preferences):
    confirm(game, LOTHAR, **preferences)
    game.do(MARA, "turn")
    tick()
    with ahead():
        tick()
    assert reminders(tick())
    assert not tick()


def test_a_turn_that_began_then_is_told_and_has_its_whole_time(game, tick, clock, ahead):
    confirm(game, LOTHAR)
    game.do(MARA, "options", at_deadline="pass")
    game.do(MARA, "set_scene", pace_hours=48)
    with ahead():
        game.do(MARA, "turn")
    assert len(reminders(tick())) == 1
    clock.advance(hours=47)
    tick()
    assert "deadline" not in game.kinds
    clock.advance(hours=1)
    tick()
    assert "deadline" in game.kinds


@pytest.mark.both_databases
def test_a_pace_that_was_set_then_runs_from_now(game, host, clock):
    game.do(MARA, "turn")
    clock.advance(days=200)
    game.do(MARA, "set_scene", pace_hours=48)
    clock.advance(days=-200)
    rewind(host)
    with host.db.reading() as session:
        assert set(session.scalars(select(Due.due))) == {host.now + 2 * DAY}


@pytest.mark.parametrize("was_tried", [False, True])
@pytest.mark.both_databases
def test_mail_that_was_waiting_goes(game, smtp, tick, ahead, was_tried):
    with ahead():
        mail_preferences.set_preferences(
            game.host, game.visitor(ADA), {"email": ADDRESSES[ADA]}, ""
        )
        smtp.refuses_data = "451 Later"
        assert not (was_tried and tick())
    smtp.refuses_data = ""
    assert len(tick()) == 1


@pytest.mark.both_databases
def test_a_nudge_and_a_confirmation_can_be_sent_again(game, tick, ahead):
    def ask():
        nudges.nudge(game.host, game.visitor(MARA), LOTHAR)
        given = {"email": ADDRESSES[ADA]}
        mail_preferences.set_preferences(game.host, game.visitor(ADA), given, "")
        mail_preferences.send_again(game.host, game.visitor(ADA), "")
        return {mail["To"] for mail in tick()}

    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    with ahead():
        ask()
    tick()
    assert ask() == {ADDRESSES[LOTHAR], ADDRESSES[ADA]}


@pytest.mark.both_databases
def test_the_ledger_is_still_mailed(game, tick, clock):
    confirm(game, LOTHAR)
    clock.advance(days=200)
    tick()
    game.roll()
    clock.advance(days=-200)
    assert ["ledger" in mail["Subject"] for mail in tick()] == [True]


@pytest.mark.both_databases
def test_forums_are_read_again_and_no_limit_stays(game, host):
    then = host.now + 200 * DAY
    with host.db.writing() as session:
        times = dict.fromkeys(("added", "read_at", "last_read", "told"), then)
        session.add(Topic(thread_id=game.id, url="", site="", place={"daily_at": then}, **times))
        session.add(Site(name="", busy_until=then, rest_until=then, robots_until=then))
        session.add(Tally(key=b"", count=99, until=then))
    rewind(host)
    with host.db.reading() as session:
        topic, site, tally = (session.scalars(select(each)).one() for each in (Topic, Site, Tally))
        assert topic.told is None
        assert {topic.added, topic.read_at, topic.last_read, topic.place["daily_at"]} == {host.now}
        assert {site.busy_until, site.rest_until, site.robots_until, tally.until} == {host.now}


@pytest.mark.both_databases
def test_times_that_are_rightly_far_off_stay(game, host, smtp, tick, clock):
    confirm(game, LOTHAR, digest_at="11:00")
    confirm(game, ADA, quiet_from="11:00", quiet_until="10:00")
    confirm(game, MARA)
    game.do(BO, "away", until="2032-01-01")
    game.do(MARA, "set_scene", pace_hours=24 * 14, weekends_off=True)
    game.do(MARA, "turn")
    for hours in (1, 13, 24, 24 * 7, 24 * 7, 24 * 7):
        tick()
        clock.advance(hours=0.01)
        before = everything(host)
        rewind(host)
        assert everything(host) == before
        clock.advance(hours=hours)


def test_daily_backups_go_on_and_the_newest_are_kept(host, clock, ahead):
    host = replace(host, settings=replace(host.settings, backups_kept=2))
    with ahead():
        for _ in range(2):
            backups.back_up_daily(host)
            clock.advance(days=1)
        clock.advance(days=-2)
    for day in range(14, 19):
        backups.back_up_daily(host)
        assert [each.name for each in backups.daily_backups(host)][1:] == [
            f"daily-2031-07-{day}.zip"
        ]
        clock.advance(days=1)


def test_a_backup_with_a_wrong_date_does_not_pass_for_that_days(game, clock):
    host = replace(game.host, settings=replace(game.host.settings, backups_kept=7))
    for days in (1, -1, 1):
        clock.advance(days=days)
        backups.back_up_daily(host)
    assert len(backups.daily_backups(host)) == 3


def test_a_job_that_fails_is_run_again(host, monkeypatch):
    runs = []
    monkeypatch.setattr(scheduler.Channels, "start_due", lambda _: runs.append(1) or 1 / 0)
    running = scheduler.start(host)
    try:
        assert wait_until(lambda: len(runs) > 1)
    finally:
        running.shutdown()


def test_a_job_that_was_set_for_next_year_runs_again_now(host, monkeypatch):
    runs = []
    monkeypatch.setattr(scheduler, "keep_house", runs.append)
    running = scheduler.start(host)
    try:
        wait_until(lambda: runs)
        [job] = (each for each in running.jobs.get_jobs() if each.name == "Housekeeping")
        # A job that has not quite ended would be skipped.
        running._executor.threads[job.id].join()
        running.bring_back()
        job.modify(next_run_time=datetime.now(UTC) + timedelta(days=365))
        assert len(runs) == 1
        running.bring_back()
        wait_until(lambda: len(runs) == 2)
    finally:
        running.shutdown()
