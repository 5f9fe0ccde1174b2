import pytest
from sqlalchemy import select, update

from pbp.mail.incoming.replies import receive
from pbp.store.models import MailText, Thread
from tests.support.game import LOTHAR, MARA
from tests.support.post import confirm, reply, text_of


@pytest.mark.both_databases
def test_a_reply_to_a_full_game_is_told_why_and_is_not_kept(game, tick):
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    [mail] = tick()
    with game.host.db.writing() as session:
        session.execute(update(Thread).values(stored=10**10))
    receive(game.host, reply(mail, "He runs."))
    [answer] = tick()
    assert "This game is full" in text_of(answer)
    with game.view() as view:
        assert set(view.session.scalars(select(MailText.kind))) == {"sent"}
