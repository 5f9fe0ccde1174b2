"""A message has one nonce, and so it draws once."""

import pytest

from tests.support.game import LOTHAR, MARA

pytestmark = pytest.mark.both_databases

SECOND_DRAW = (
    "The draw stands, and the commands after it did not run. "
    "One message draws once. Send the next draw by itself."
)


@pytest.mark.parametrize(
    ("seat", "script", "kind"),
    [
        (LOTHAR, "/roll d20\n/draw 1 with Archery", "roll"),
        (LOTHAR, "/draw 1 with Archery\n/risk", "draw"),
        (MARA, "/for Lothar /roll d20\n/for Ada /roll d20", "roll"),
        (MARA, "/roll d20\n/hide d20", "roll"),
        (MARA, "/hide d20\n/roll d20", "hidden"),
        (MARA, "/hide d20\n/hide d6", "hidden"),
    ],
)
def test_one_message_draws_once(game, seat, script, kind):
    game.do(MARA, "call", seat=LOTHAR, difficulty=4)
    assert game.say(seat, script).cut_short == SECOND_DRAW
    assert game.kinds[5:] == [kind]
    assert game.audits()
