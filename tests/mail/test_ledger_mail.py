"""Seats are mailed the ledger, so that their posts' short links outlive the host."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import update

from pbp.mail.outgoing import ledger_letter
from pbp.service.admin import keys
from pbp.service.host import open_host
from pbp.service.members import mail_preferences
from pbp.store.models import Person
from pbp.worker import ledger_mail
from tests.support.game import ADA, BASE, BO, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm, links_in


@pytest.fixture
def game(game):
    confirm(game, LOTHAR)
    return game


def attached(mail):
    return {each.get_filename(): each.get_content() for each in mail.iter_attachments()}


def unsubscribe(game):
    with game.host.db.writing() as session:
        session.execute(update(Person).values(paused="unsubscribed"))


def test_each_confirmed_address_gets_the_ledger_once_when_the_game_ends(game, tick, clock):
    confirm(game, MARA)
    confirm(game, BO, ADDRESSES[LOTHAR])
    mail_preferences.set_preferences(game.host, game.visitor(ADA), {"email": ADDRESSES[ADA]}, "")
    tick()
    game.do(MARA, "end")
    mails = tick()
    assert sorted(mail["To"] for mail in mails) == [ADDRESSES[LOTHAR], ADDRESSES[MARA]]
    for mail in mails:
        assert mail["Subject"] == "[The Cells] The game has ended: its ledger, to keep"
        assert attached(mail) == {f"ledger-{game.id}.txt": game.ledger}
        assert mail["List-Unsubscribe"]
        assert not mail["Reply-To"]
        assert not [link for link in links_in(mail) if "/k/" in link]
    clock.advance(days=90)
    assert not tick()


def test_it_comes_monthly_and_only_while_the_game_moves(game, tick, clock):
    sent = []
    for day in range(0, 200, 5):
        sent += [(day, list(attached(mail).values()) == [game.ledger]) for mail in tick()]
        if day <= 40 or day == 150:
            game.roll()
        if day == 80:
            keys.rotate_key(game.host)
        clock.advance(days=5)
    assert sent == [(30, True), (60, True), (180, True)]


@pytest.mark.both_databases
def test_several_workers_and_a_restart_send_it_once(game, tick, clock, settings):
    clock.advance(days=30)
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(ledger_mail.queue_due_ledgers, [game.host] * 4))
    with closing(open_host(settings, clock)) as restarted:
        assert len(tick(restarted)) == 1
        # A worker that saw it due, and was slow.
        ledger_mail._queue(restarted, game.id, restarted.now)
        assert not tick(restarted)


@pytest.mark.parametrize("already_queued", [False, True])
@pytest.mark.both_databases
def test_none_goes_to_somebody_who_has_unsubscribed(game, tick, already_queued):
    game.do(MARA, "end")
    if already_queued:
        ledger_mail.queue_due_ledgers(game.host)
    unsubscribe(game)
    assert not tick()


@pytest.mark.parametrize("excess", [0, 1])
def test_a_ledger_too_large_to_attach_is_linked(game, tick, monkeypatch, excess):
    game.do(MARA, "end")
    monkeypatch.setattr(ledger_letter, "LARGEST_LEDGER", len(game.ledger) - excess)
    [mail] = tick()
    is_linked = f"{BASE}/t/{game.id}/ledger.txt" in links_in(mail)
    assert (is_linked, len(attached(mail))) == (bool(excess), 1 - excess)
