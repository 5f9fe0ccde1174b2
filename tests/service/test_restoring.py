"""A restore goes back in the story, and on nothing else."""

from dataclasses import replace

import pytest

from pbp.mail.incoming.replies import receive
from pbp.service import outbox
from pbp.service.admin import backups, keys
from pbp.service.admin.take_down import set_taken_down
from pbp.service.errors import NotFound, Unauthorised
from pbp.service.host import current_key
from pbp.service.members import erasing, mail_preferences, private_links, threads
from pbp.worker.expired_rows import sweep
from tests.support.game import ADA, BO, LOTHAR, MARA, Game
from tests.support.post import confirm, delivered, reply, text_of

pytestmark = pytest.mark.both_databases


@pytest.fixture
def back_up(host, tmp_path):
    """It gives the function that restores."""

    def back_up():
        backups.back_up(host, tmp_path / "backup.zip")
        return lambda settings=host.settings: backups.restore(settings, tmp_path / "backup.zip")

    return back_up


@pytest.mark.parametrize("lost", [False, True])
def test_a_replaced_key_stays_replaced(game, back_up, lost):
    restore = back_up()
    new = keys.rotate_key(game.host, lost=lost).key
    assert restore().carried_over
    with game.view() as view:
        assert (current_key(view.session), view.thread.key) == (new, new)
    assert game.check(game.paste(game.roll())).complete
    assert game.audits()


def test_an_ousted_player_and_a_replaced_link_stay_out(game, back_up):
    restore = back_up()
    invite = threads.invite_anew(game.host, game.visitor(MARA), LOTHAR)
    newcomer = threads.accept(game.host, invite)[1]
    renewed = private_links.replace_links(game.host, game.visitor(ADA))
    restore()
    for seat in (LOTHAR, ADA):
        with pytest.raises(Unauthorised):
            game.visitor(seat)
    game.tokens[LOTHAR : ADA + 1] = newcomer, renewed
    assert [game.visitor(seat).seats for seat in (LOTHAR, ADA, BO)] == [(1,), (2,), (3,)]


def test_a_thread_stays_taken_down(game, back_up):
    other, restore = Game(game.host), back_up()
    set_taken_down(game.host, game.id)
    restore()
    with pytest.raises(NotFound):
        game.roll()
    other.roll()
    set_taken_down(game.host, game.id, undo=True)
    assert game.kinds[-1] == "restored"


def test_what_was_erased_stays_erased(game, back_up):
    confirm(game, LOTHAR)
    game.say(LOTHAR, "Mine.")
    game.say(ADA, "Hers.")
    restore = back_up()
    erasing.erase(game.host, game.visitor(LOTHAR))
    restore()
    assert [each.prose for each in game.told if each.prose] == ["Hers."]
    with game.view(LOTHAR) as view:
        assert view.person is None


def test_waiting_mail_is_sent_and_a_reply_whose_move_is_lost_is_told_so(game, back_up):
    confirm(game, ADA)
    restore = back_up()
    mail_preferences.set_preferences(
        game.host, game.visitor(LOTHAR), {"email": "new@example.org"}, ""
    )
    serial, ada = game.roll(ADA).entry.serial, game.visitor(ADA).member_id
    span = {"member_id": ada, "first": serial, "stop": serial + 1}
    with game.host.db.writing() as session:
        outbox.queue(session, "news", game.host.now, **span)
        reply = {"trouble": "", "text": "", "questions": [], "message_id": "<a@example.org>"}
        outbox.queue(session, "answer", game.host.now, **span, **reply)
    restore()
    mails = {mail["To"]: text_of(mail) for mail in delivered(game.host)}
    assert len(delivered(game.host)) == 2
    assert "Confirm" in mails["new@example.org"]
    assert "gone back to a backup" in mails["ada@example.org"]


def test_a_restore_elsewhere_says_that_nothing_was_carried_over(game, back_up, tmp_path):
    elsewhere = replace(game.host.settings, instance=tmp_path / "elsewhere", database_url="")
    assert not back_up()(elsewhere).carried_over


@pytest.mark.usefixtures("restoring_by_the_clock")
def test_a_game_that_the_backup_lacks_is_named_and_its_player_is_answered(game, back_up, clock):
    host, restore = game.host, back_up()
    later = Game(host)
    confirm(later, ADA)
    later.do(MARA, "turn")
    [reminder] = delivered(host)
    assert restore().gone == (later.id,)
    for days, mails in ((89, 2), (400, 2)):
        clock.advance(days=days)
        sweep(host)
        receive(host, reply(reminder, "/pass"))
        assert len(delivered(host)) == mails
    assert "has no seat in a game here" in text_of(delivered(host)[-1])
