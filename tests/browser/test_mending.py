"""A player follows the link in an answer, and puts a mail right."""

from pbp.mail.incoming.replies import receive
from tests.support.game import LOTHAR, MARA, Game
from tests.support.post import confirm, delivered, links_in, reply


def test_a_held_mail_is_sent_and_its_post_then_mended(host, visit):
    game = Game(host, "dice", by_email=True)
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    receive(host, reply(delivered(host)[-1], "He wiats.\n/rol d6\n\nSent from my iPhone"))
    links = [link for mail in delivered(host) for link in links_in(mail)]
    lothar = visit(next(link for link in links if "mend=" in link))
    lothar.sees("Put your mail right")
    lothar.fill("Your post and commands", "He wiats.\n/roll d6")
    lothar.press("Send it")
    lothar.fill("Your post", "He waits.")
    lothar.press("Mend it")
    lothar.go("History")
    lothar.sees("It was mended later")
    assert [told.prose for told in game.told if told.prose] == ["He wiats.", "He waits."]
