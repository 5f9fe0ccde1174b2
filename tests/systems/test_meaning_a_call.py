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


def test_a_draw_for_another_goal_answers_a_call_only_by_its_number(game):
    call = game.do(MARA, "call", seat=ADA, difficulty=6, goal="catch the thief").entry.serial
    with pytest.raises(Refusal, match=f"add: call {call}"):
        game.say(ADA, "/draw 1 with Cunning to pick the lock")
    game.say(ADA, f"/draw 1 call {call} with Cunning to pick the lock")
    assert game.kinds[-1] == "draw"
