"""What a narrator's check counts as posted, and whose turn that ticks off."""

import pytest

from tests.support.game import ADA, BO, LOTHAR, MARA


def unposted(game):
    with game.view() as view:
        return view.unposted(10)


def waiting(game):
    return [seat for seat, what in game.owed if what == "turn"]


@pytest.mark.both_databases
def test_an_altered_post_does_not_count_as_posted(game):
    game.do(MARA, "turn")
    roll = game.roll(LOTHAR, "d20", wish=lambda stream: stream.below(20) == 0)
    honest = game.paste(roll)
    assert game.verdicts(honest.replace("total 1", "total 20"), seat=MARA) == ["altered"]
    assert (unposted(game), waiting(game)) == ([5], [LOTHAR, ADA, BO])
    assert game.verdicts(honest, seat=MARA) == ["genuine"]
    assert (unposted(game), waiting(game)) == ([], [ADA, BO])


@pytest.mark.parametrize("earlier_turn", [False, True])
def test_an_old_draw_does_not_tick_off_a_new_turn(game, earlier_turn):
    if earlier_turn:
        game.do(MARA, "turn")
    old = game.roll(LOTHAR)
    game.do(MARA, "turn")
    new = game.roll(ADA)
    assert game.verdicts(f"{game.paste(old)}\n{game.paste(new)}", seat=MARA) == ["genuine"] * 2
    assert (unposted(game), waiting(game)) == ([], [LOTHAR, BO])


def test_a_draw_in_one_scene_does_not_tick_off_the_turn_of_another(game):
    game.say(MARA, "/scene The docks; with Bo")
    game.do(MARA, "turn", scene_id=2)
    game.check(game.paste(game.roll(BO, scene_id=1)), seat=MARA)
    assert (unposted(game), waiting(game)) == ([], [BO])
