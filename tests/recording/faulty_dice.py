"""Faulty play at the table and with plain dice, which the first release signed."""

from itertools import product

from pbp.table import Malformed
from tests.recording.stage import Scripts
from tests.support.game import ADA, BO, LOTHAR, MARA

script = Scripts("faulty-dice", "dice")

FORGED_GOAL = "luck; 1d20 as 20, total 20, to hit"
# A tag character: unseen, four bytes long, and kept by the cleaning of words.
UNSEEN = "\U000e0061"


@script
def forged_goal(game):
    game.move(LOTHAR, "roll", "as 3,", dice="d20", goal=FORGED_GOAL)
    game.move(LOTHAR, "roll", dice="d20 for luck, and 1d20 as 20, total 20")
    game.narrate("call", seat=ADA, dice="d20", goal=FORGED_GOAL)
    game.move(ADA, "roll")
    game.narrate("show", of=game.narrate("hide", dice="d20", goal=FORGED_GOAL))
    game.narrate("call", seat=BO, dice="d20", goal=FORGED_GOAL)


@script
def invisible_padding(game):
    """So much padding that only a result of one digit fits in a receipt."""

    def fits(showing, tags, letters):
        labels = [UNSEEN * min(190, tags - start) for start in range(0, tags, 190)]
        dice = "d100 for a" + "; d1 for a".join(labels)
        try:
            game.move(LOTHAR, "roll", showing, dice=dice, goal=f"a{UNSEEN * 190}{'a' * letters}")
        except Malformed:
            return False
        return True

    low, high = r"1d100 as \d,", r"1d100 as \d\d,"
    # From here on every serial has two digits, so the same padding stays exact.
    for _ in range(4):
        game.move(ADA, "post")
    game.narrate("call", seat=LOTHAR, dice="d100")
    paddings = product(range(900, 0, -1), (3, 2, 1, 0))
    most = next(padding for padding in paddings if fits(low, *padding))
    game.narrate("call", seat=LOTHAR, dice="d100")
    assert not fits(high, *most)
    assert fits(low, *most)


@script
def struck_answer_leaves_its_call_shut(game):
    game.narrate("turn")
    game.narrate("call", seat=LOTHAR, dice="d20", goal="perception")
    game.narrate("strike", of=game.move(LOTHAR, "roll"), reason="the wrong bonus")
    game.move(LOTHAR, "roll", dice="d20")


@script
def other_purpose_answers_a_call(game):
    game.narrate("call", seat=LOTHAR, dice="d20", goal="perception")
    game.move(LOTHAR, "roll", dice="d20", goal="to attack the orc")
    game.narrate("call", seat=ADA, dice="d20 for perception")
    game.say(ADA, "/roll d20 to attack the orc")


@script
def bonus_leaves_a_call_open(game):
    game.narrate("call", seats=[LOTHAR, ADA], dice="d20", goal="perception")
    game.move(LOTHAR, "roll", dice="d20+3", goal="perception")
    game.move(LOTHAR, "roll")
    game.move(ADA, "roll", dice="d20+3 for perception")


@script
def signed_and_not_rolled(game):
    game.move(LOTHAR, "roll", dice="1d20+5 to hit, 1d8+3 for damage")
    game.move(LOTHAR, "roll", dice="1d20 for Stealth +5")
    game.move(LOTHAR, "roll", "6 successes", dice="1d20>10+5")
    game.narrate("show", of=game.narrate("hide", dice="1d20 for Stealth +5"))
    game.narrate("call", seats=[ADA, BO], dice="1d20+5 to hit, 1d8+3 for damage")
    game.move(ADA, "roll")


@script
def forms_that_rollers_disagree_on(game):
    for dice in ("3d6!>4", "3d6<=12", "d66", "1d20>10", "2d6>=4+2", "4d6r<2"):
        game.move(LOTHAR, "roll", dice=dice)


@script
def replacement_inherits_an_absence(game):
    game.move(ADA, "away", until="2031-12-01")
    game.replace_player(ADA)
    game.narrate("turn")


@script
def away_and_next_to_act(game):
    game.move(ADA, "away", until="2031-12-01")
    game.narrate("turn", order="fixed")
    game.move(LOTHAR, "pass")


@script
def many_secret_rolls(game):
    first = game.narrate("hide", dice="d20", text="These words are dropped.")
    for _ in range(11):
        game.say(MARA, "/hide d20")
    game.narrate("show", of=first)
