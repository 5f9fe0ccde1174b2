"""Prose among commands: whose post it is, where it goes, and whether it takes the turn."""

import pytest

from pbp.service.members import threads
from pbp.service.play import commands
from pbp.service.play.request_envelope import Envelope
from pbp.table import Refusal
from tests.support.game import ADA, BO, LOTHAR, MARA

MOVED_ON = "The game has moved on: Lothar is now to"


def sent(game, seat, text, **envelope):
    outcome = commands.run(game.host, game.visitor(seat), Envelope(text=text, **envelope))
    return [receipt.entry.kind for receipt in outcome.receipts]


def waiting(game):
    return [seat for seat, what in game.owed if what == "turn"]


@pytest.fixture
def turn(game):
    return game.do(MARA, "turn").entry.serial


def test_a_post_takes_the_turn_whatever_others_owe(game, turn):
    game.do(MARA, "call", seats=[LOTHAR, BO], dice="d20")
    assert sent(game, ADA, "She waits.", seen=turn) == ["post"]
    assert waiting(game) == [LOTHAR, BO]


def test_a_post_keeps_the_turn_of_one_who_has_more_to_do(game, turn):
    game.do(MARA, "call", seat=LOTHAR, dice="d20")
    sent(game, LOTHAR, "He takes aim.")
    assert waiting(game) == [LOTHAR, ADA, BO]


def test_a_post_keeps_a_turn_that_its_writer_has_not_seen(game, turn):
    sent(game, LOTHAR, "He waits.", seen=turn - 1)
    sent(game, ADA, "She waits.", seen=turn + 1)
    assert waiting(game) == [LOTHAR, BO]


def test_a_post_with_a_question_keeps_the_turn(game, turn):
    sent(game, LOTHAR, "Where were we?\n/status")
    assert waiting(game) == [LOTHAR, ADA, BO]


def test_a_narrators_prose_comes_before_their_commands_and_a_players_after(game):
    assert sent(game, MARA, "/turn\nThe door opens.") == ["post", "turn"]
    assert sent(game, LOTHAR, "He leaps.\n/roll d20") == ["roll", "post"]


def test_a_narrators_prose_takes_their_turn_only_when_it_comes_alone(game):
    game.do(MARA, "turn", seats=[MARA, LOTHAR])
    sent(game, MARA, "A bell rings.\n/call Ada d20")
    assert waiting(game) == [MARA]
    sent(game, MARA, "It stops.")
    assert waiting(game) == [LOTHAR]


@pytest.mark.parametrize("seat", [MARA, LOTHAR])
def test_prose_goes_with_the_command_that_carries_a_post(game, seat):
    assert sent(game, seat, "It is on the forum.\n/posted") == ["post"]
    assert game.told[-1].prose == "It is on the forum."


def test_the_first_of_a_links_seats_speaks_unless_another_is_named(game):
    [(cy, invite)] = threads.add_seats(game.host, game.visitor(MARA), ["Cy"])
    threads.accept(game.host, invite, game.visitor(ADA))
    sent(game, ADA, "She waits.\n/as Cy /roll d6")
    sent(game, ADA, "He waits.\n/as Ada /roll d6", **{"as": cy})
    game.roll(ADA)
    assert [told.entry.seat for told in game.told[-5:]] == [cy, ADA, ADA, cy, ADA]


def test_a_pass_never_gives_up_a_turn_that_was_not_seen(game, turn):
    with pytest.raises(Refusal, match=f"{MOVED_ON} take turn 1"):
        game.do(LOTHAR, "pass", seen=turn - 1)
    game.do(LOTHAR, "pass", seen=turn)
    assert waiting(game) == [ADA, BO]


@pytest.mark.parametrize("change", ["amended", "hindered"])
def test_a_typed_draw_never_meets_terms_that_were_not_seen(game, change):
    call = game.do(MARA, "call", seat=LOTHAR, difficulty=2).entry.serial
    if change == "amended":
        since = game.do(MARA, "amend", call=call, difficulty=6, danger=1)
    else:
        since = game.do(ADA, "help", call=call, hinder=True)
    with pytest.raises(Refusal, match=f"{MOVED_ON} draw at difficulty"):
        sent(game, LOTHAR, "/draw 2 with Quick", seen=call)
    assert "draw" in sent(game, LOTHAR, "/draw 2 with Quick", seen=since.entry.serial)


def test_a_draw_that_was_called_in_time_may_end_a_later_turn(game):
    call = game.do(MARA, "call", seat=LOTHAR, dice="d20", reaction=False).entry.serial
    game.do(MARA, "turn")
    with pytest.raises(Refusal, match=MOVED_ON):
        game.roll(dice="d20", seen=call - 1)
    game.roll(dice="d20", seen=call)
    assert game.owed == [(ADA, "turn"), (BO, "turn")]


def test_what_was_not_seen_stops_no_move_that_leaves_it_owed(game):
    call = game.do(MARA, "call", seat=LOTHAR, difficulty=4).entry.serial
    game.roll(dice="d20", seen=call - 1)
    assert game.owed == [(LOTHAR, "draw")]


def test_a_player_may_leave_whatever_they_have_not_seen(game):
    call = game.do(MARA, "call", seat=LOTHAR, dice="d20").entry.serial
    assert sent(game, LOTHAR, "/retire", seen=call - 1) == ["leave"]
    assert game.owed == []


def test_a_post_that_would_be_refused_stops_its_message_before_the_draw(game):
    [(_, invite)] = threads.add_seats(game.host, game.visitor(MARA), ["Cy"])
    threads.accept(game.host, invite, game.visitor(ADA))
    sent(game, ADA, "/retire")
    with pytest.raises(Refusal, match="Ada has left the game"):
        sent(game, ADA, "She looks back.\n/as Cy /roll d6")
    assert sent(game, ADA, "/as Cy /roll d6") == ["roll"]
    assert game.kinds.count("roll") == 1


def test_a_story_with_only_a_reaction_keeps_the_turn(game):
    game.say(MARA, "/turn\n/call Lothar d20 in reaction")
    game.say(LOTHAR, "He dives aside.\n/roll")
    assert (LOTHAR, "turn") in game.owed
