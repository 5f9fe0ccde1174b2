import mailbox
import subprocess
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from pbp.mail.outgoing.transport import Transport
from pbp.service.errors import TooOften
from pbp.service.members import mail_preferences, nudges, signing_in
from pbp.web import create_app
from pbp.worker import outbox, reminders
from tests.support.game import ADA, BASE, BO, LOTHAR, MARA, Game
from tests.support.post import ADDRESSES, confirm, links_in, text_of
from tests.support.programs import PBP, environment, free_port
from tests.support.site import Browserless


@pytest.fixture
def called(game):
    confirm(game, LOTHAR)
    game.do(MARA, "call", seat=LOTHAR, difficulty=4, danger=3, goal="catch the fugitive")
    return game


def changed(host, **settings):
    return replace(host, settings=replace(host.settings, **settings))


def hourly(tick, clock, hours, step=1):
    """Each mail of the coming hours, with the hour in which it went."""
    sent = []
    for hour in range(0, hours, step):
        sent += [(hour, mail) for mail in tick()]
        clock.advance(hours=step)
    return sent


def test_a_mail_comes_when_it_is_yours_and_again_a_day_later(called, tick, clock):
    [mail] = tick()
    assert mail["Subject"].startswith("[The Cells] Lothar is to draw at difficulty 4, danger 3")
    assert [part.get_content_type() for part in mail.iter_parts()] == ["text/plain", "text/html"]
    assert (mail["Auto-Submitted"], mail["To"]) == ("auto-generated", ADDRESSES[LOTHAR])
    assert not any(line.lstrip().startswith("/") for line in text_of(mail).splitlines())
    clock.advance(hours=23)
    assert not tick()
    clock.advance(hours=1)
    [again] = tick()
    assert again["References"] == mail["References"] == f"<thread-{called.id}@example.org>"


def test_the_gaps_widen_and_then_the_narrator_is_told(called, tick, clock):
    confirm(called, MARA)
    sent = [(hour // 24, mail["To"][:4]) for hour, mail in hourly(tick, clock, 24 * 30, 24)]
    assert sent == [(0, "loth"), (1, "loth"), (3, "loth"), (7, "loth"), (14, "mara")]


def test_a_paced_turn_warns_before_it_is_due_and_passes_at_the_deadline(game, tick, clock):
    confirm(game, ADA)
    clock.set("2031-07-18T12:00")  # A Friday.
    game.draw(LOTHAR)
    game.do(MARA, "set_scene", pace_hours=48, weekends_off=True)
    game.do(MARA, "options", at_deadline="pass")
    game.do(MARA, "turn")
    assert [hour for hour, _ in hourly(tick, clock, 96, 12)] == [0, 84]
    assert (ADA, "turn") in game.owed
    tick()
    assert game.owed == [(LOTHAR, "spend"), (MARA, "next")]
    assert game.audits()


def test_a_reminder_is_dropped_if_the_player_acts_after_it_is_queued(called, tick):
    reminders.queue_due_reminders(called.host)
    called.do(LOTHAR, "draw", count=1)
    assert not tick()


def test_a_reminder_is_sent_if_the_player_only_looks(called, tick):
    reminders.queue_due_reminders(called.host)
    assert "catch the fugitive" in Browserless(called.host).enter(called, LOTHAR).text
    assert len(tick()) == 1


def test_three_days_of_downtime_give_one_current_mail(called, tick, clock):
    called.do(MARA, "turn")
    reminders.queue_due_reminders(called.host)
    clock.advance(days=3)
    called.do(MARA, "amend", call=4, difficulty=2)
    [mail] = tick() + tick()
    assert "difficulty 2" in text_of(mail)


def test_five_threads_make_one_digest(host, tick, clock):
    for number in range(5):
        game = Game(host, title=f"Game {number}")
        confirm(game, ADA, digest_at="18:00")
        game.do(MARA, "turn")
    [(hour, mail)] = hourly(tick, clock, 24, 2)
    assert (hour, text_of(mail).count("Ada is to take turn 1")) == (6, 5)


@pytest.mark.parametrize("start", ["2031-03-07T12:00", "2031-10-31T12:00"])
@pytest.mark.parametrize("at", ["00:00", "01:30", "02:30"])
def test_a_digest_comes_once_a_day_across_a_clock_change(game, tick, clock, start, at):
    clock.set(start)
    confirm(game, ADA, digest_at=at, timezone="America/New_York")
    game.do(MARA, "turn")
    zone = ZoneInfo("America/New_York")
    sent = [
        mail["Date"].datetime.astimezone(zone)
        for _, mail in hourly(tick, clock, 96)
        if "ledger" not in mail["Subject"]
    ]
    assert [(each.date() - sent[0].date()).days for each in sent] == [0, 1, 2, 3]
    assert max(each.hour for each in sent) <= 4


@pytest.mark.both_databases
def test_quiet_hours_hold_a_mail_until_morning(called, tick, clock):
    confirm(called, LOTHAR, timezone="Asia/Tokyo", quiet_from="20:00", quiet_until="08:00")
    assert [hour for hour, _ in hourly(tick, clock, 13)] == [11]


def test_no_mail_comes_while_away_or_paused(called, tick, clock):
    called.do(LOTHAR, "away", until="2031-07-17")
    assert not hourly(tick, clock, 48, 12)
    called.do(MARA, "pause")
    assert not hourly(tick, clock, 96, 24)
    called.do(MARA, "resume")
    assert len(tick()) == 1


@pytest.mark.both_databases
def test_four_scheduler_processes_send_one_mail(called, settings, smtp, clock):
    now = datetime.fromtimestamp(clock(), UTC).isoformat()
    command = [*PBP, "tick", "--now", now]
    workers = [subprocess.Popen(command, env=environment(settings)) for _ in range(4)]
    assert [worker.wait() for worker in workers] == [0] * 4
    assert len(smtp.take()) == 1


def test_a_crash_after_claiming_is_sent_later_with_the_same_id(called, settings, tick, clock):
    class Dying(Transport):
        def send(self, to, message):
            self.meant = message
            raise KeyboardInterrupt

    reminders.queue_due_reminders(called.host)
    with pytest.raises(KeyboardInterrupt):
        outbox.deliver(called.host, dying := Dying(settings))
    assert not tick()
    clock.advance(hours=0.2)
    [mail] = tick()
    assert f"Message-ID: {mail['Message-ID']}".encode() in dying.meant


def test_451_is_tried_again_with_back_off(called, smtp, tick, clock):
    smtp.refuses[ADDRESSES[LOTHAR]] = "451 Try later"
    for seconds in (60, 119):
        assert not tick()
        clock.now += seconds
    smtp.refuses.clear()
    assert not tick()
    clock.now += 1
    assert len(tick()) == 1


def test_550_is_not_retried_and_is_shown_and_the_others_are_delivered(game, smtp, tick, clock):
    for seat in (LOTHAR, ADA, BO):
        confirm(game, seat)
    smtp.refuses[ADDRESSES[ADA]] = "550 No such user"
    game.do(MARA, "turn")
    for _ in range(2):
        assert {mail["To"] for mail in tick()} == {ADDRESSES[LOTHAR], ADDRESSES[BO]}
        smtp.refuses.clear()
        clock.advance(days=1)
    page = Browserless(game.host).enter(game, MARA).text
    assert "Mail to Ada was refused with 550" in page
    assert ADDRESSES[ADA] not in page


def test_a_dead_mail_server_fails_no_draw_and_loses_no_mail(called, tick, clock):
    called.host = changed(called.host, smtp_url=f"smtp://127.0.0.1:{free_port()}")
    assert not tick(called.host)
    assert called.roll().entry.chance
    clock.advance(hours=1)
    assert len(tick()) == 1


def test_with_no_smtp_mail_goes_to_the_maildir(called, tick, settings):
    tick(changed(called.host, smtp_url=""))
    assert [mail["To"] for mail in mailbox.Maildir(settings.instance / "mail")] == [
        ADDRESSES[LOTHAR]
    ]


@pytest.mark.both_databases
def test_an_unconfirmed_address_gets_one_mail(game, tick, clock):
    for _ in range(2):
        mail_preferences.set_preferences(
            game.host, game.visitor(ADA), {"email": "ada@example.org"}, ""
        )
    game.do(MARA, "turn")
    [(_, mail)] = hourly(tick, clock, 96, 24)
    assert "Confirm" in mail["Subject"]


@pytest.mark.both_databases
def test_mail_follows_a_changed_address_in_any_letter_case(called, tick):
    other = Game(called.host, title="Other")
    confirm(other, ADA, "new@example.org")
    tick()
    mail_preferences.set_preferences(
        called.host, called.visitor(LOTHAR), {"email": " New@Example.ORG"}, ""
    )
    [asking] = tick()
    site = Browserless(called.host)
    site.enter(called, LOTHAR)
    site.submit(site.get(links_in(asking)[0]), "Confirm")
    assert sorted(mail["To"] for mail in tick()) == [ADDRESSES[LOTHAR], "new@example.org"]
    assert "Other" in site.get("/inbox").text


def test_a_scanner_that_gets_every_link_twice_changes_nothing(called, tick):
    mail_preferences.set_preferences(
        called.host, called.visitor(ADA), {"email": "ada@example.org"}, ""
    )
    signing_in.ask_to_sign_in(called.host, ADDRESSES[LOTHAR], "")
    links = {link.split("/")[3]: link for mail in tick() for link in links_in(mail)}
    assert links.keys() == {"confirm", "sign-in", "k", "unsubscribe"}
    for link in [*links.values()] * 2:
        assert Browserless(called.host).get(link).status_code in (200, 403)
    with called.view(ADA) as adas, called.view(LOTHAR) as lothars:
        assert (adas.person, lothars.person.paused) == (None, "")
    for name, button, words in (
        ("confirm", "Confirm", "Confirmed"),
        ("sign-in", "Sign in", "Signed in"),
    ):
        site = Browserless(called.host)
        site.enter(called, ADA)
        assert words in site.submit(site.get(links[name]), button).text
    assert "Lothar, your move" in Browserless(called.host).get(links["k"]).text


def test_a_long_unsubscribe_link_is_not_encoded_and_takes_one_click(called, smtp, tick, clock):
    host = changed(called.host, base_url=f"{BASE}/{'long' * 22}")
    reminders.queue_due_reminders(host)
    outbox.deliver(host)
    raw = smtp.raw[0].decode()
    [mail] = smtp.take()
    link = links_in(mail)[-1]
    assert len(link) >= 150
    assert (
        f"\r\nList-Unsubscribe: <{link}>\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click"
        in raw
    )
    create_app(host).test_client().post(link, data={"List-Unsubscribe": "One-Click"})
    clock.advance(days=1)
    assert not tick()


def test_a_title_stays_text_in_headers_and_html(host, tick):
    game = Game(host, title="夜の渡し 🏹 =?utf-8?q?x?=\r\nBcc: a@example.org & < b")
    confirm(game, ADA)
    game.do(MARA, "turn")
    [mail] = tick()
    assert (mail["Bcc"], mail["Subject"]) == (None, f"[{game.table.title}] Ada is to take turn 1")


def test_a_seat_is_nudged_once_a_day(called, tick):
    tick()
    nudges.nudge(called.host, called.visitor(ADA), LOTHAR)
    assert len(tick()) == 1
    with pytest.raises(TooOften):
        nudges.nudge(called.host, called.visitor(BO), LOTHAR)
