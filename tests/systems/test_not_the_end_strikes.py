"""A strike follows all that came of its draw: what was used since, what waits, what was marked."""

import pytest

from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA
from tests.support.tabletop import Tabletop, drawing


@pytest.fixture
def t():
    t = Tabletop("not-the-end")
    t.do(LOTHAR, "hero", hive=HIVE)
    return t


def succeed(t, seat, words="", spend="2 outcome"):
    serial = t.table.next_serial
    t.say(seat, f"/draw 2 {words} difficulty 1 with Veteran, Cunning", drawing("SS", 2, 1))
    t.say(seat, f"/spend {spend}")
    return serial


@pytest.fixture
def grown(t):
    serial = succeed(t, LOTHAR, "crucial")
    t.say(LOTHAR, "/grow trait Ride")
    return serial


def test_a_draw_stands_while_a_defence_rests_on_its_trait(t, grown):
    t.say(ADA, "/attack Lothar")
    t.say(LOTHAR, "/defend with Ride")
    t.say(ADA, "/draw 1 with Sly")
    t.refuses("has built on it .Lothar, Ride", MARA, "strike", of=grown, reason="a slip")


def test_a_later_draw_that_used_other_traits_is_no_hindrance(t, grown):
    succeed(t, LOTHAR)
    t.say(MARA, f"/strike {grown} a slip")
    assert "Ride" not in t.game.hero(LOTHAR).hive.traits


def test_a_return_stands_while_its_hero_has_drawn_since(t):
    t.do(MARA, "hero", for_seat=LOTHAR, out=True)
    back = succeed(t, LOTHAR)
    succeed(t, LOTHAR)
    t.refuses("has built on it .Lothar, out", MARA, "strike", of=back, reason="a slip")


def test_help_a_defence_and_a_bag_that_wait_with_a_struck_trait_are_asked_for_again(t, grown):
    t.say(ADA, "/attack Lothar")
    t.say(LOTHAR, "/defend with Ride")
    t.say(MARA, "/contest Bo, Lothar")
    t.say(LOTHAR, "/join Bo with Ride")
    t.say(BO, "/draw 1 with Sly")
    t.say(MARA, f"/strike {grown} a slip")
    assert {(LOTHAR, "defend"), (BO, "draw")} <= set(t.owed)
    assert not any(call.aid for call in t.game.calls)


def test_a_strike_takes_off_its_own_marks_and_no_others(t):
    t.say(MARA, "/goal Escape depth 4\n/mark Escape")
    first, second = succeed(t, LOTHAR), succeed(t, ADA, spend="outcome, Cunning")
    assert t.say(MARA, "/mark 3 on Escape").endswith(f"reached, from draws {first} and {second}")
    assert "put “Escape” back at 2 of 4" in t.say(MARA, f"/strike {first} a slip")
    t.say(MARA, f"/strike {second} a slip")
    assert t.game.goals[0].marked == 1


def test_a_mark_can_name_its_draw_and_one_taken_off_is_not_taken_twice(t):
    t.say(MARA, "/goal Escape depth 4\n/mark Escape")
    first, second = succeed(t, LOTHAR), succeed(t, ADA)
    t.say(MARA, f"/mark 2 on Escape from draw {first}\n/mark -1 on Escape\n/strike {second} a slip")
    assert t.game.goals[0].marked == 2
    t.say(MARA, f"/strike {first} a slip")
    assert t.game.goals[0].marked == 1
    t.refuses("is not a recent draw", MARA, "mark", goal="Escape", draw=first)
