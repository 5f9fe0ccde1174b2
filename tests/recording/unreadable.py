"""Moves that the first release signed, and could not itself replay. Play goes on after each."""

from tests.recording.end_of_the_world import cast, fill_track
from tests.recording.stage import Scripts
from tests.support.game import ADA, BO, LOTHAR

dice = Scripts("unreadable-dice", "dice")
world = Scripts("unreadable-end-of-the-world", "end-of-the-world")

# The label fits until it is respelled with "for" before it.
LONG_LABEL = "d20 # " + "x" * 198


@dice
def long_label_rolled(game):
    game.move(LOTHAR, "roll", dice=LONG_LABEL)
    game.roll(ADA)


@dice
def long_label_called(game):
    game.narrate("call", seats=[LOTHAR, ADA], dice=LONG_LABEL)
    game.move(LOTHAR, "roll")
    game.roll(BO)


@dice
def long_label_shown(game):
    game.narrate("show", of=game.narrate("hide", dice=LONG_LABEL))
    game.roll(ADA)


@dice
def negative_target_called(game):
    call = game.narrate("call", seats=[LOTHAR, ADA], dice="4dF<0")
    game.move(LOTHAR, "roll", dice="4dF", call=call)
    game.roll(BO)


@dice
def long_respelling_called(game):
    game.narrate("call", seat=LOTHAR, dice=";".join(["d6#" + "x" * 45] * 20))
    game.narrate("call", seat=ADA, dice="d6+" * 200 + "1+" * 150 + "1")
    game.roll(BO)


@world
def starred_number_rolled(game):
    cast(game)
    call = game.narrate("call", seat=LOTHAR)
    game.move(LOTHAR, "roll", call=call, characteristic="*3*")
    game.move(ADA, "roll")


@world
def starred_number_clung(game):
    cast(game)
    fill_track(game, "Lothar")
    game.move(LOTHAR, "cling", characteristic="*5*")
    game.move(ADA, "roll")


@world
def starred_number_called(game):
    game.narrate("names", names="own", own=["Hand", "Heart", "3rd eye", "Will", "Charm", "Care"])
    cast(game)
    game.narrate("call", seats=[LOTHAR, ADA], characteristic="*3*")
    game.move(LOTHAR, "roll")
