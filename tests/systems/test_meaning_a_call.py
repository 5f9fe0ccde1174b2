"""A test of something else never answers an open call unasked."""

import pytest

from pbp.table import Refusal
from tests.support.game import ADA, MARA, Game


@pytest.fixture
def world(host):
    game = Game(host, "end-of-the-world")
    game.say(MARA, "/foe Orc\n/foe Guards")
    return game


@pytest.mark.parametrize("command", ["/attack Orc value 3", "/roll Logic value 3 to hack the door"])
def test_an_attack_or_another_goal_does_not_answer_a_test(world, command):
    world.say(MARA, "/call Ada Logic difficulty 2 to notice the trap")
    with pytest.raises(Refusal, match="for something else: “notice the trap”"):
        world.say(ADA, command)
    world.say(ADA, "/roll Charisma value 3 to charm the orc")
    world.say(ADA, "/roll value 3 to spot that trap")
    assert (ADA, "test") not in world.owed


def test_an_attack_on_one_foe_does_not_hit_another(world):
    world.say(MARA, "/call Ada Dexterity at Guards")
    with pytest.raises(Refusal, match="is an attack on Guards"):
        world.do(ADA, "roll", target="Orc", value=3)
    assert "Guards" in world.do(ADA, "roll", target="gua", value=3).entry.line


def test_a_draw_for_another_goal_answers_the_only_call_and_tells_both_goals(game):
    game.do(MARA, "call", seat=ADA, difficulty=6, goal="catch the thief")
    game.say(ADA, "/draw 1 with Cunning to pick the lock")
    line = game.told[-1].entry.line
    assert "Ada, “pick the lock”: " in line
    assert line.endswith("from 1 against 6, on a call for “catch the thief”")
