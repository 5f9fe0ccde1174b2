"""Plain dice as people type them, saved rolls, and which call a roll answers."""

from tests.recording.stage import CY, Scripts
from tests.support.game import ADA, BO, LOTHAR

script = Scripts("dice", "dice")


@script
def habitual_forms(game):
    for dice in (
        *("1d20+5 attack", "1d20+5 (attack)", "d20+2 [str]", "d20+5 adv", "d20 dis", "4d6d1"),
        *("(2d6+8)*2", "8d6/2", "d6//2*3", "-(d8+3)", "6x 4d6kh3", "1d20+-1", "2w6", "d(66)"),
        *("1d20+5 to hit, 1d8+3 for damage", "3d6 [fire] + d4 [cold]", "(8d10>=7)+1", "4dF<0"),
        *("3d6!6>=5", "3d6 count <=12", "3d6!>4", "3d6<=12", "d66"),
    ):
        game.move(LOTHAR, "roll", dice=dice)
    for dice in ("2d6+2 vs 7", "3d6 vs 10 or less", "d4 vs 2 exactly"):
        for verdict in ("succeeds", "fails"):
            game.move(ADA, "roll", verdict, dice=dice, goal="to hold on")
    game.narrate("show", of=game.narrate("hide", dice="2x d20+1 adv vs 12 ambush"))


@script
def saved_rolls(game):
    game.say(LOTHAR, "/save sword d20+5 to hit, d8+3 for damage\n/save Stealth d20+1")
    game.say(LOTHAR, "/r sword")
    game.say(LOTHAR, "/save stealth d20+2")
    game.say(LOTHAR, "/r stealth+1 adv")
    game.say(LOTHAR, "/forget sword")
    game.narrate("save_roll", name="morale", dice="2d6 vs 7")
    game.narrate("call", seat=ADA, dice="morale")
    game.narrate("show", of=game.narrate("hide", dice="morale"))
    game.move(CY, "save_roll", name="bow", dice="d8")
    game.move(CY, "leave")


@script
def answers_to_calls(game):
    game.narrate("turn")
    game.narrate("call", seats=[LOTHAR, ADA, BO], dice="d20", goal="perception")
    game.move(LOTHAR, "roll", dice="d20", goal="to attack the orc")
    game.move(ADA, "roll", dice="d20+3 for perception")
    game.narrate("strike", of=game.move(BO, "roll", dice="d20 adv"), reason="no advantage")
    game.move(BO, "roll")
