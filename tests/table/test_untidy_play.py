"""What every game shares, beside the straight path."""

import pytest

from pbp.table import Move
from pbp.table.actions.forum import SeePost, Watch
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.tabletop import Tabletop


def waiting(t):
    return [seat for seat, what in t.owed if what == "turn"]


def answered(system):
    """Lothar has taken his go with a called draw. Gives the game and the draw's serial."""
    t = Tabletop(system)
    t.say(MARA, "/turn Lothar then Ada, Bo")
    if system == "not-the-end":
        t.do(MARA, "call", seat=LOTHAR, difficulty=1)
        t.do(LOTHAR, "draw", [0], traits=["Veteran"], count=1)
        t.do(LOTHAR, "spend", outcome=1)
    else:
        t.say(MARA, "/call Lothar d20" if system == "dice" else "/call Lothar Dexterity")
        t.say(LOTHAR, "/roll" if system == "dice" else "/roll value 3")
    assert waiting(t) == [ADA, BO]
    return t, t.table.drawn[-1].serial


@pytest.mark.parametrize("system", ["dice", "not-the-end", "end-of-the-world"])
def test_a_strike_gives_back_the_go_in_its_own_place(system):
    t, draw = answered(system)
    t.do(ADA, "pass")
    t.do(BO, "pass")
    t.do(MARA, "strike", of=draw, reason="a slip")
    assert waiting(t) == [LOTHAR]
    assert (MARA, "next") not in t.owed


@pytest.mark.parametrize(
    ("seat", "meanwhile"),
    [(MARA, "/turn Ada"), (LOTHAR, "/retire"), (LOTHAR, "/away until 2031-08-01")],
)
def test_no_go_comes_back_in_a_later_turn_or_to_somebody_who_is_gone(seat, meanwhile):
    t, draw = answered("dice")
    t.say(seat, meanwhile)
    t.do(MARA, "strike", of=draw, reason="a slip")
    assert LOTHAR not in waiting(t)


def test_a_go_that_another_move_took_stays_taken():
    t = Tabletop("dice")
    t.say(MARA, "/turn")
    t.say(LOTHAR, "/roll d6\n/pass")
    t.do(MARA, "strike", of=t.table.drawn[-1].serial, reason="a slip")
    assert waiting(t) == [ADA, BO]


def test_a_strike_gives_back_the_go_of_the_post_that_showed_the_draw():
    t = Tabletop("dice")
    t.play(Move(Watch(everywhere=True), None), None)
    t.say(MARA, "/turn")
    t.say(LOTHAR, "/roll d6")
    draw = t.table.drawn[-1].serial
    t.play(Move(SeePost(seat=LOTHAR, takes_turn=True, shows=[draw]), None), None)
    t.do(MARA, "strike", of=draw, reason="a slip")
    assert (waiting(t), t.table.scenes[0].turn.by_post) == ([LOTHAR, ADA, BO], [])


def test_a_replacement_is_not_away():
    t = Tabletop("dice")
    t.say(ADA, "/away until 2031-08-01")
    t.do(MARA, "invite", seat=ADA)
    t.do(MARA, "turn")
    assert ADA in waiting(t)


def test_no_seat_takes_the_name_of_a_foe():
    t = Tabletop("end-of-the-world")
    t.say(MARA, "/foe Guards")
    t.refuses("a character called Guards", ADA, "rename", name="guards")
    t.refuses("a character called Guards", MARA, "seat", name="GUARDS")
    t.do(ADA, "rename", name="ADA")
