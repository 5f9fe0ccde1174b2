"""A draw whose move fails after its seal is opened, which no sound rule does."""

from unittest.mock import patch

from pbp.systems.dice.rules import actions
from pbp.table.rehearsal import Highest
from tests.recording.stage import Scripts
from tests.support.game import LOTHAR

script = Scripts("spoilt", "dice")


@script
def roll(game):
    sound = actions.roll

    def faulty(expressions, chance):
        results = sound(expressions, chance)
        if not isinstance(chance.chance, Highest):
            raise ArithmeticError
        return results

    with patch.object(actions, "roll", faulty):
        game.move(LOTHAR, "roll", dice="2d6")
        game.narrate("roll", dice="d20", for_=LOTHAR)
    game.narrate("strike", of=6, reason="roll again")
