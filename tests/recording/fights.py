"""A fight in a game of plain dice, and a game's own rolls."""

from tests.recording.stage import Scripts
from tests.support.game import ADA, BO, LOTHAR, MARA

script = Scripts("fights", "dice")


@script
def wolves(game):
    game.say(MARA, "/house initiative Speed")
    game.say(LOTHAR, "/sheet HP 20/20, AC 16, Speed +3, Sword d20+15 to hit, d8+3 damage")
    game.say(ADA, "/sheet HP 9/9, AC 12, Stealth +7, Slots 3/3")
    game.say(MARA, "/foe Wolf x2 HP 11/11, AC 13, Bite d20+14, 2d4+2")
    for seat, command in (
        (MARA, "/init"),
        (MARA, "/order Lothar, Wolf 1, Ada, Bo, Wolf 2"),
        (LOTHAR, "/attack Wolf 1 with Sword"),
        (MARA, "/attack Ada by Wolf 1 with Bite"),
        (MARA, "/damage"),
        (MARA, "/mark Lothar prone 2 rounds"),
        (ADA, "/counter Slots -1"),
        (ADA, "/roll Stealth"),
        (MARA, "/unmark Lothar prone"),
        (MARA, "/remove Wolf 2"),
    ):
        game.say(seat, command)


@script
def recipes(game):
    for seat, command in (
        (MARA, "/game year-zero"),
        (LOTHAR, "/roll pool 6 skill 2 gear 1 to climb"),
        (LOTHAR, "/push"),
        (MARA, "/game genesys"),
        (ADA, "/roll 2a1p2d1f"),
        (MARA, "/game five-rings"),
        (ADA, "/roll 9k3 vs 20; 5d10!!kh3"),
        (ADA, "/roll {d8!!, d6!!}kh1; 7d10>=6f1; 3d6[fire] + d4[cold]; 3d{hit, -hit, star, 0}"),
        (BO, "/roll 4d6"),
        (MARA, "/allow Bo"),
    ):
        game.say(seat, command)
    game.move(ADA, "show", of=game.move(ADA, "hide", dice="5k3 vs 20"))
    game.move(BO, "reroll", faces=game.table.games["dice"].last_rolls[BO].faces[:2])
