"""What comes of a mail that a server refuses, or sends back."""

from dataclasses import replace

import pytest

from pbp.mail.bad_addresses import is_bad_address
from pbp.mail.incoming.replies import receive
from pbp.service.members import mail_faults, mail_preferences, signing_in
from pbp.worker import outbox
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm, text_of
from tests.support.programs import free_port
from tests.support.site import Browserless

PLAYERS = (LOTHAR, ADA, BO)
BAD = [
    "550 No such user",
    "550 5.1.1 The email account that you tried to reach does not exist.",
    "550 5.1.1 <spam@example.org>: Recipient address rejected: User unknown in relay table",
    "550 5.5.0 Requested action not taken: mailbox unavailable",
    "550 5.2.1 The email account that you tried to reach is disabled.",
    "550 Unrouteable address",
    "556 5.1.10 Recipient address has null MX",
    "553 sorry, no mailbox here by that name",
]
NOT_BAD = [
    "550 relay not permitted",
    "550 Sender verify failed",
    "552 5.2.2 Mailbox full",
    "550 Verification failed for <pbp@example.org> Unrouteable address Sender verify failed",
    "550 5.1.1 <pbp@example.org>: Sender address rejected: User unknown",
    "553 5.1.8 Domain of sender does not exist",
    "554 5.7.1 Mailbox unavailable: client host is listed",
    "550 5.2.1 The user is receiving mail at a rate that prevents more",
    "550 Requested action not taken: mailbox unavailable. Sender address is not allowed.",
    "450 4.1.1 User unknown",
    "450 Domain not found",
    "530 Authentication required",
    "550 Refused from 5.1.1.9",
    "550 No",
]


@pytest.fixture
def turn(game):
    for seat in PLAYERS:
        confirm(game, seat)
    game.do(MARA, "turn")
    return game


def paused(game, seat=LOTHAR):
    with game.view(seat) as view:
        return view.person.paused


def told_to_host(game):
    with game.host.db.reading() as session:
        return mail_faults.standing(session, game.host.now)


def shown(game):
    return "Mail to Lothar" in Browserless(game.host).enter(game, MARA).text


def bounce(mail, status, said, explained="Your message was not delivered."):
    return (
        "From: MAILER-DAEMON@example.org\nTo: pbp@example.org\nSubject: Undelivered\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        f"--b\nContent-Type: text/plain\n\n{explained}\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n"
        f"Action: failed\nStatus: {status}\nDiagnostic-Code: smtp; {said}\n\n"
        f"--b\nContent-Type: text/rfc822-headers\n\nReply-To: {mail['Reply-To']}\n\n--b--\n"
    ).encode()


@pytest.mark.parametrize("said", BAD + NOT_BAD)
def test_only_a_clear_sign_makes_an_address_bad(said):
    assert is_bad_address(said) == (said in BAD)


@pytest.mark.parametrize("said", NOT_BAD[:3])
def test_another_refusal_is_told_retried_and_cleared(turn, smtp, tick, clock, caplog, said):
    smtp.refuses = dict.fromkeys(ADDRESSES, said)
    assert not tick()
    assert (paused(turn), told_to_host(turn), shown(turn)) == ("", {said: 3}, True)
    assert said in caplog.text
    assert "will be tried again" in Browserless(turn.host).enter(turn, LOTHAR, "/you").text
    smtp.refuses.clear()
    clock.now += 60
    assert len(tick()) == 3
    assert (told_to_host(turn), shown(turn)) == ({}, False)


@pytest.mark.both_databases
def test_a_full_mailbox_holds_up_nobody_else_and_is_not_named(turn, smtp, tick, caplog):
    smtp.refuses[ADDRESSES[LOTHAR]] = f"552 5.2.2 <{ADDRESSES[LOTHAR]}> is over quota"
    assert len(tick()) == 2
    assert told_to_host(turn) == {"552 5.2.2 … is over quota": 1}
    assert ADDRESSES[LOTHAR] not in caplog.text


def test_a_daily_limit_loses_no_mail(turn, smtp, tick, clock):
    smtp.refuses_data = "550 5.4.5 Daily user sending limit exceeded."
    tick()
    assert told_to_host(turn) == {smtp.refuses_data: 1}
    for _ in range(3):
        assert not tick()
    smtp.refuses_data = ""
    clock.advance(hours=1)
    assert {mail["To"] for mail in tick()} == {ADDRESSES[seat] for seat in PLAYERS}


@pytest.mark.parametrize(("server_is_down", "mails"), [(True, 1), (False, 0)])
def test_a_mail_is_given_up_at_last_unless_no_mail_can_go(
    game, smtp, tick, clock, monkeypatch, server_is_down, mails
):
    monkeypatch.setattr(outbox, "MOST_ATTEMPTS", 2)
    mail_preferences.set_preferences(game.host, game.visitor(ADA), {"email": ADDRESSES[ADA]}, "")
    smtp.refuses_data = "554 5.7.1 Spam"
    url = f"smtp://127.0.0.1:{free_port()}" if server_is_down else smtp.url
    for _ in range(3):
        tick(replace(game.host, settings=replace(game.host.settings, smtp_url=url)))
        clock.advance(hours=6)
    smtp.refuses_data = ""
    assert len(tick()) == mails


def test_a_paused_address_keeps_its_fault(turn, smtp, tick):
    smtp.refuses[ADDRESSES[LOTHAR]] = BAD[0]
    tick()
    smtp.refuses.clear()
    signing_in.ask_to_sign_in(turn.host, ADDRESSES[LOTHAR], "")
    assert len(tick()) == 1
    assert (paused(turn), shown(turn), told_to_host(turn)) == ("bounced", True, {})


@pytest.mark.parametrize(
    ("status", "said", "is_bad"),
    [
        ("5.1.1", "550 5.1.1 User unknown", True),
        ("5.0.0", "550 No such user here", True),
        ("5.7.26", "550 5.7.26 Unauthenticated mail is not accepted", False),
        ("5.2.2", "552 5.2.2 Over quota", False),
        ("4.4.7", "Delivery time expired", False),
        ("4.2.2", "452 4.2.2 Mailbox full", False),
    ],
)
def test_a_bounce_pauses_only_a_bad_address(game, tick, clock, status, said, is_bad):
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    tick()
    clock.advance(days=1)
    [second] = tick()
    report = bounce(second, status, said, "Perhaps the address does not exist.")
    assert receive(game.host, report) == "noted: a bounce"
    assert (bool(paused(game)), shown(game), bool(told_to_host(game))) == (is_bad, True, not is_bad)
    clock.advance(days=1)
    assert (len(tick()), shown(game)) == (not is_bad, is_bad)


def test_a_report_of_a_delay_is_no_bounce_whatever_it_quotes(turn, tick):
    report = bounce(tick()[0], "4.4.1", "No answer").replace(b"failed", b"delayed")
    report = report.replace(b"\n\n--b--", b"\n\nAction: failed, 550 times\n\n--b--")
    assert receive(turn.host, report) == "ignored: an automatic message"


@pytest.mark.both_databases
def test_the_mail_that_a_bounce_quotes_is_not_taken_for_its_reason(turn, tick):
    mail = next(each for each in tick() if each["To"] == ADDRESSES[LOTHAR])
    report = (
        "From: MAILER-DAEMON@example.org\n\nThis is a permanent error.\n\n"
        f"Reply-To: {mail['Reply-To']}\n\nThe terminal blinks: 550 5.1.1 user unknown.\n"
    )
    assert (receive(turn.host, report.encode()), paused(turn)) == ("noted: a bounce", "")


@pytest.mark.parametrize(
    ("pace", "hours", "words"),
    [(24, 120, "4 days late"), (24, 27, "3 hours late"), (0, 96, "waiting for 4 days")],
)
def test_a_reminder_says_how_late_it_is(game, tick, clock, pace, hours, words):
    confirm(game, LOTHAR)
    game.do(MARA, "set_scene", pace_hours=pace)
    game.do(MARA, "turn")
    [first] = tick()
    clock.advance(hours=hours)
    [later] = tick()
    assert first["Subject"] == "[The Cells] Lothar is to take turn 1"
    assert later["Subject"] == f"[The Cells] ({words}) Lothar is to take turn 1"
    assert f", {words})." in text_of(later)
