"""A secret roll from a post is answered in private."""

from pbp.forum.watcher import set_account
from tests.support.game import ADA, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm, text_of
from tests.support.tavern import PASSWORD


def test_the_topic_is_told_that_it_was_made_and_two_mails_tell_the_result(unwatched, board, smtp):
    game = unwatched
    game.topic = game.watch(board.url(), commands=True)
    account = {"name": "Dicebot", "secret": PASSWORD}
    set_account(game.host, game.visitor(MARA), game.topic.id, account)
    for seat in (MARA, LOTHAR, ADA):
        confirm(game, seat)
    board.post("Bob", "/hide d20+700")
    for _ in range(3):
        game.later(3 / 60)
    [answer] = [post.body for post in board.tales[1] if post.author == "Dicebot"]
    assert "Ada rolled in secret" in answer
    assert "+700" not in answer
    told = [mail["To"] for mail in smtp.take() if "1d20+700" in text_of(mail)]
    assert sorted(told) == [ADDRESSES[ADA], ADDRESSES[MARA]]
    assert (game.alerts, game.audits()) == ([], True)
