"""The doctor's trial of mail, through an SMTP server that passes it on to a real mailbox."""

import smtplib

import pytest

from pbp.mail.incoming.imap_polling import mailbox
from pbp.service.members import mail_faults
from tests.support import programs


@pytest.fixture
def post(smtp):
    with programs.dovecot() as (url, lmtp, _):

        def relay(to, raw):
            if to.startswith("pbp+"):
                with programs.wait_until(lambda: smtplib.LMTP("127.0.0.1", lmtp, "test")) as server:
                    server.sendmail("pbp@example.org", ["pbp@example.org"], raw)

        smtp.relay = relay
        yield url


@pytest.fixture
def doctor(pbp, host, smtp, post):
    def doctor(*words, **settings):
        return pbp("doctor", *words, base_url="", smtp_url=smtp.url, imap_url=post, **settings)

    return doctor


def put(url, folder, raw):
    with mailbox(url) as imap:
        if not imap.folder_exists(folder):
            imap.create_folder(folder)
        imap.append(folder, raw)


TRIAL = ("--send-to", "me@example.org", "--wait", "0")


def test_a_trial_goes_to_the_host_and_round_to_a_plus_address(doctor, smtp, post):
    code, output = doctor(*TRIAL[:2])
    assert (code, "ok   replies: a mail to a plus address came back" in output) == (0, True)
    assert [mail["To"][:3] for mail in smtp.take()] == ["me@", "pbp"]
    with mailbox(post) as imap:
        assert not imap.search(["UNSEEN"])


@pytest.mark.parametrize(
    ("folder", "words"),
    [("Junk", "went to the spam folder, Junk"), ("Games", "the folder Games"), ("", "not arrive")],
)
def test_a_trial_that_goes_astray_is_looked_for(doctor, smtp, post, folder, words):
    smtp.relay = lambda to, raw: folder and "+" in to and put(post, folder, raw)
    code, output = doctor(*TRIAL)
    assert (code, words in output.partition("FIX  replies")[2]) == (1, True)
    assert doctor()[0] == 0


def test_a_provider_that_drops_the_token_is_found(doctor, smtp, post):
    smtp.relay = lambda to, raw: put(post, "INBOX", raw.replace(to.encode(), b"pbp@example.org"))
    assert "without the part of its address after the +" in doctor(*TRIAL)[1]


def test_replies_in_the_spam_folder_are_found(doctor, post):
    put(post, "Spam", b"To: pbp@example.org\r\nSubject: Prizes\r\n\r\nWin.\r\n")
    assert doctor()[0] == 0
    put(post, "Spam", f"To: pbp+{'0' * 32}@example.org\r\nSubject: Re\r\n\r\n/pass\r\n".encode())
    assert "The spam folder, Spam, has unread replies: 1." in doctor()[1]


@pytest.mark.parametrize(("length", "code"), [(31, 0), (32, 1)])
def test_a_reply_address_must_have_room_for_its_token(pbp, host, length, code):
    found, output = pbp("doctor", base_url="", reply_address=f"{'a' * length}@example.org")
    assert (found, "too long by 1" in output) == (code, bool(code))


def test_a_mistyped_address_is_named(pbp, host):
    code, output = pbp("doctor", "--send-to", "me.example.org")
    assert (code, "ada@example.org" in output) == (2, True)


def test_the_host_is_told_why_mail_fails(pbp, host):
    with host.db.writing() as session:
        mail_faults.tell_host(session, "somebody", "550 relay not permitted", host.now)
    code, output = pbp("doctor", base_url="")
    assert (code, "550 relay not permitted" in output.partition("FIX  deliveries")[2]) == (1, True)


def test_the_doctor_says_that_there_are_more_faults_than_it_lists(pbp, host):
    with host.db.writing() as session:
        for number in range(7):
            mail_faults.tell_host(session, f"somebody {number}", f"55{number} no", host.now)
    assert "And 2 more kinds" in pbp("doctor", base_url="")[1]
