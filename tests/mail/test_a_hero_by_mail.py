"""A hero of Not the End is written and played by reply."""

from pbp.mail.incoming.replies import receive
from tests.support.game import LOTHAR, MARA, Game
from tests.support.post import confirm, reply, text_of


def test_a_hero_is_written_and_draws_in_one_italian_mail(host, tick):
    game = Game(host, by_email=True, language="it")
    confirm(game, LOTHAR)
    game.say(MARA, "/chiama Lothar difficoltà 2 pericolo 1 per passare il ponte")
    mail = next(each for each in tick() if "passare il ponte" in text_of(each))
    words = "/eroe archetipo Pilota; qualità Furbo; abilità Vela\n/estrai 4 con furbo, vela\n/stato"
    receive(host, reply(mail, words, quote=False))
    assert game.kinds[-2:] == ["hero", "draw"]
    assert any("2 successi e 2 complicazioni" in text_of(each) for each in tick())
