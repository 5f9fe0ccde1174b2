"""A sheet keeps the order in which it was written, though signed facts sort their keys."""

from tests.support.game import LOTHAR, MARA, Game


def test_sheets_of_several_values_audit(host):
    game = Game(host, "dice")
    game.say(LOTHAR, "/sheet HP 20/20, AC 16, Sword d20+5, d8, Axe d20+4, d12")
    game.do(MARA, "foe", name="Wolf", values={"HP": "11/11", "AC": "13"})
    game.say(LOTHAR, "/attack Wolf")
    assert ("Sword" in game.told[-1].entry.line, game.audits()) == (True, True)
