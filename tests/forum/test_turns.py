"""In a watched scene, a turn is taken by the post."""

import re
from datetime import UTC, datetime

import pytest

from pbp.service.topics import authors, registry, round_questions
from pbp.table import Refusal
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm, text_of
from tests.support.site import Browserless


def waiting(game):
    return [seat for seat, what in game.owed if what == "turn"]


def test_a_draw_is_owed_until_a_post_shows_it_and_the_post_takes_the_turn(game, board, smtp):
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    game.do(MARA, "call", seat=LOTHAR, dice="d20")
    roll = game.roll(dice="d20")
    assert [what for seat, what in game.owed if seat == LOTHAR] == ["show", "turn"]
    game.later(hours=25)
    [reminder] = [mail for mail in smtp.take() if mail["To"] == ADDRESSES[LOTHAR]]
    assert f"show roll {roll.entry.serial} in a post" in text_of(reminder)
    post = board.post("Alice", "He heaves.", game.html(roll))
    assert game.later() == []
    assert game.owed == [(ADA, "turn"), (BO, "turn")]
    seen = game.told[-1]
    assert seen.entry.line.endswith(
        "Lothar wrote a forum post, which takes turn 1 and shows roll 7"
    )
    assert (seen.entry.seat, seen.link) == (None, f"{board.url()}#{post.id}")
    assert game.audits()


@pytest.mark.parametrize("shape", ["<blockquote>{paste}</blockquote>", '<a href="{link}">.</a>'])
def test_a_quote_or_a_bare_link_leaves_the_draw_owed(game, board, shape):
    roll = game.roll()
    link = f"{game.host.settings.base}/r/{roll.entry.code}"
    board.post("Alice", body=shape.format(paste=game.html(roll), link=link))
    assert (game.later(), game.owed) == ([], [(LOTHAR, "show")])
    game.do(MARA, "waive", of=roll.entry.serial)
    assert game.owed == []
    assert game.audits()


def test_posts_from_before_the_topic_was_added_take_no_turn(unwatched, board):
    game = unwatched
    game.do(MARA, "turn")
    for _ in range(10):
        board.post("Alice", "He paces.")
    game.watch(board.url())
    game.later(hours=25)
    assert waiting(game) == [LOTHAR, ADA, BO]


def test_a_post_that_was_written_before_the_turn_began_takes_none(game, board, clock):
    clock.advance(hours=0.1)
    board.post("Alice", "Back soon.", time=datetime.fromtimestamp(clock(), UTC).isoformat())
    clock.advance(hours=0.1)
    game.do(MARA, "turn")
    board.post("Bob", "She runs.", time=datetime.fromtimestamp(clock(), UTC).isoformat())
    game.later(hours=0.1)
    assert waiting(game) == [LOTHAR, BO]


def send(game, **action):
    headers = {"Authorization": f"Bearer {game.tokens[MARA]}"}
    url = f"/api/v1/threads/{game.id}/actions"
    return Browserless(game.host).client.post(url, json=action, headers=headers)


def test_an_undated_post_from_before_the_turn_takes_none(game, board):
    board.post("Alice", "Ready when you are.")
    game.later()
    send(game, action="turn")
    game.later()
    board.post("Bob", "She runs.")
    game.later()
    assert waiting(game) == [LOTHAR, BO]


def test_a_narrators_roll_never_asks_the_forum(unwatched, board):
    unwatched.watch(board.url(), commands=True)
    board.asked()
    assert send(unwatched, action="roll", dice="d6").status_code == 200
    assert board.asked() == []


def test_posts_of_a_turn_that_was_marked_by_hand_do_not_take_the_next(game, board):
    game.do(MARA, "turn")
    game.later()
    board.instead = lambda _: (503, {}, "")
    game.later(), game.later()
    for seat, name in ((LOTHAR, "Alice"), (ADA, "Bob"), (BO, "Cyd")):
        board.post(name, "A move.")
        game.do(seat, "post")
    game.do(MARA, "turn")
    board.post("Gwen", "The next day dawns.")
    board.post("Bob", "She wakes.")
    board.instead = None
    game.later()
    # Nothing says that Gwen's post began the turn, and was no mere chat before it.
    assert waiting(game) == [LOTHAR, ADA, BO]
    with game.view() as view:
        asked = {each.seat: each.post.prose for each in round_questions.about_turns(view)}
    assert asked == {LOTHAR: "A move.", ADA: "She wakes.", BO: "A move."}


@pytest.mark.both_databases
def test_a_post_during_an_outage_takes_the_turn_that_was_running(game, board):
    game.do(MARA, "turn")
    game.later()
    board.instead = lambda _: (503, {}, "")
    game.later(), game.later()
    board.post("Alice", "A move.")
    board.instead = None
    game.later()
    assert waiting(game) == [ADA, BO]


@pytest.mark.both_databases
def test_a_pasted_page_with_no_address_is_of_the_one_topic_that_cannot_be_read(unwatched, board):
    game = unwatched
    board.members_only = True
    game.watch(board.url())

    def paste():
        game.check(re.sub('<link[^>]*>| href="[^"]*leaf[^>]*', "", board.page()), seat=MARA)

    paste()
    game.do(MARA, "turn")
    post = board.post("Alice", game.html(roll := game.roll()))
    board.post("Bob", "She watches.")
    paste()
    assert waiting(game) == [BO]
    post.body = "He waits."
    paste()
    assert game.alerts == [("removed", roll.entry.serial)]


def test_a_guest_or_a_namesake_is_nobody_and_a_renamed_account_is_itself(game, board):
    for name in ("Alice", "Bob", "Cyd"):
        board.post(name, "Here.")
    game.later()
    game.do(MARA, "turn")
    game.later()
    board.post("Alice", "He gives up.", account=None)
    board.post("Bob", "She gives up.", account=99)
    board.post("Cyd the Bold", "Bo charges.", account=4)
    game.later()
    assert waiting(game) == [LOTHAR, ADA]


def test_a_fixed_order_is_followed_through_several_posts_in_one_reading(game, board):
    game.do(MARA, "turn", order="fixed")
    game.later()
    for name in ("Cyd", "Alice", "Bob"):
        board.post(name, "A move.")
    game.later()
    assert waiting(game) == [BO]


def test_a_player_can_say_that_a_post_was_not_their_turn_yet(game, board):
    game.do(MARA, "turn", seats=[LOTHAR])
    game.later()
    with pytest.raises(Refusal, match="No post of Lothar"):
        game.say(LOTHAR, "/notyet")
    board.post("Alice", "Is the door iron?")
    game.later()
    assert game.owed == [(MARA, "next")]
    game.say(LOTHAR, "/notyet")
    board.post("Gwen", "It is oak.")
    game.later()
    assert game.owed == [(LOTHAR, "turn")]
    board.post("Alice", "He kicks it.")
    game.later()
    assert game.owed == [(MARA, "next")]
    assert game.audits()


def test_a_post_waits_for_the_end_of_a_pause_and_for_its_authors_tie(unwatched, board):
    game = unwatched
    game.watch(board.url(), tie=False)
    game.do(MARA, "turn")
    game.later()
    game.do(MARA, "pause")
    board.post("Alice", "He waits.")
    game.later()
    game.do(MARA, "resume")
    game.later()
    assert waiting(game) == [LOTHAR, ADA, BO]
    authors.tie(game.host, game.visitor(MARA), LOTHAR, " alice ")
    game.later()
    assert waiting(game) == [ADA, BO]


def test_ties_are_proposed_from_the_draws(unwatched, board):
    board.post("Bob", unwatched.html(unwatched.roll(ADA)))
    board.post("Alice", unwatched.html(unwatched.roll(LOTHAR)), account=None)
    unwatched.watch(board.url(), tie=False)
    with unwatched.view() as view:
        assert authors.proposals(view.session, view.id) == {ADA: "Bob"}


def test_a_topic_takes_turns_only_in_character_and_in_its_own_scene(unwatched, board):
    game = unwatched
    game.do(MARA, "scene", title="The docks")
    board.post("Gwen", "Table talk.", tale=2)
    game.watch(board.url(), scene_id=2)
    game.watch(board.url(2), in_character=False)
    for scene in (1, 2):
        game.do(MARA, "turn", scene_id=scene, seats=[LOTHAR, ADA], order="any")
    game.later()
    board.post("Alice", "He dives.")
    board.post("Bob", "Pizza?", tale=2)
    game.later()
    assert [scene.turn.now for scene in game.table.scenes] == [[LOTHAR, ADA], [ADA]]
    game.do(MARA, "call", seat=ADA, dice="d6", scene_id=1)
    game.roll(ADA, "d6")
    assert game.table.scene(1).turn.now == [LOTHAR]


def test_without_its_topic_a_scene_is_marked_by_hand_again(unwatched, board):
    topic = unwatched.watch(board.url())
    unwatched.roll()
    registry.remove(unwatched.host, unwatched.visitor(MARA), topic.id)
    assert unwatched.owed == []
    assert unwatched.told[-1].entry.line.endswith("as the host does not read the forum")


def test_a_check_ticks_a_whole_fixed_order_and_a_pause_uses_nothing_up(unwatched):
    game = unwatched
    game.do(MARA, "turn", order="fixed")
    posts = "\n".join(game.paste(game.roll(seat)) for seat in (LOTHAR, ADA))
    game.do(MARA, "pause")
    assert game.check(posts, seat=MARA).ticked == []
    game.do(MARA, "resume")
    assert game.check(posts, seat=MARA).ticked == ["Lothar", "Ada"]
    assert waiting(game) == [BO]


@pytest.mark.parametrize("by_command", [True, False])
def test_a_post_with_only_a_reaction_keeps_the_turn(unwatched, board, by_command):
    game = unwatched
    game.watch(board.url(), commands=True)
    game.do(MARA, "turn")
    game.do(MARA, "call", seat=LOTHAR, dice="d20", reaction=True)
    game.later()
    board.post(
        "Alice", "He dives aside.", "/roll" if by_command else game.html(game.roll(dice="d20"))
    )
    game.later(), game.later()
    assert [what for seat, what in game.owed if seat == LOTHAR] == ["turn"]
