"""A post is known by its id and placed by the topic's order. Only a result gives an alert."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from pbp.forum.watcher import set_account
from pbp.service.topics import registry
from pbp.service.topics.commands import running
from pbp.service.views import edited_posts, unposted_answers
from pbp.store.models import Topic
from tests.support.game import ADA, BO, LOTHAR, MARA, hand
from tests.support.site import Browserless, error_on, shown
from tests.support.tavern import PASSWORD


@pytest.fixture
def game(unwatched, board):
    unwatched.topic = unwatched.watch(board.url(), commands=True)
    return unwatched


@pytest.fixture
def site(game):
    return Browserless(game.host)


def rolled(game):
    return [each.entry.facts["pools"][0]["roll"] for each in game.told if each.is_draw]


def waiting(game):
    return [seat for seat, what in game.owed if what == "turn"]


def move(board, post, source, target):
    board.tales[source].remove(post)
    board.tales[target] = sorted([*board.tales[target], post], key=lambda each: each.id)


@pytest.mark.both_databases
@pytest.mark.parametrize(("source", "target"), [(1, 2), (2, 1)])
def test_a_moved_post_runs_once_and_blames_nobody(game, board, smtp, source, target):
    board.post("Gwen", "Elsewhere.", tale=2)
    game.watch(board.url(2), commands=True)
    post = board.post("Alice", "/roll d20", game.html(game.roll(dice="d4")), tale=source)
    for n in range(7):
        board.post("Bob", f"Talk {n}.", tale=target)
    game.later(), game.later(), smtp.take()
    move(board, post, source, target)
    assert game.later() == game.later() == game.later(25) == []
    assert (rolled(game), smtp.take()) == (["1d4", "1d20"], [])
    board.tales[target].remove(post)
    game.later(25)
    assert len(game.later()) == 1


def test_a_topic_that_is_forgotten_and_merged_runs_nothing_again(game, board):
    board.post("Gwen", "Elsewhere.", tale=2)
    other = game.watch(board.url(2), commands=True)
    post = board.post("Alice", "/roll d20", tale=2)
    game.later()
    registry.remove(game.host, game.visitor(MARA), other.id)
    move(board, post, 2, 1)
    game.later()
    assert rolled(game) == ["1d20"]


@pytest.mark.parametrize("is_dated", [True, False])
def test_an_old_command_that_is_merged_in_does_not_run(unwatched, board, clock, is_dated):
    time = datetime.fromtimestamp(clock(), UTC).isoformat() if is_dated else ""
    old = board.post("Alice", "/roll d20", tale=2, time=time)
    clock.advance(days=30)
    unwatched.watch(board.url(), commands=True)
    board.post("Bob", "/roll d6")
    unwatched.later()
    move(board, old, 2, 1)
    unwatched.later()
    assert rolled(unwatched) == ["1d6"]


def test_after_a_long_gap_commands_run_oldest_first(game, board):
    board.per_page = 1
    for sides in range(2, 18):
        board.post("Alice", f"/roll d{sides}")
    for _ in range(4):
        game.later(0.1)
    assert rolled(game) == [f"1d{sides}" for sides in range(2, 18)]


@pytest.mark.both_databases
def test_only_a_post_below_the_one_that_began_the_turn_takes_it(game, board, site):
    board.post("Alice", "Last turn's move.")
    board.post("Gwen", "Dawn.", game.html(game.do(MARA, "turn")))
    board.post("Bob", "She wakes.")
    game.later()
    assert waiting(game) == [LOTHAR, BO]
    assert "Is this post" not in site.enter(game, MARA).text


@pytest.mark.both_databases
def test_the_round_asks_where_the_order_does_not_say(game, board, site):
    board.post("Alice", "He waits.")
    game.do(MARA, "turn")
    board.post("Bob", "/roll d6")
    game.later()
    assert waiting(game) == [LOTHAR, ADA, BO]
    page = site.submit(site.enter(game, MARA), "No, keep waiting")
    assert "Is this post turn 1 for Ada?" in page.text
    page = site.submit(page, "Yes, it takes")
    assert (waiting(game), "Is this post" in page.text) == ([LOTHAR, BO], False)


def test_a_risk_just_after_posting_is_no_alert(game, board):
    board.post("Alice", game.html(game.draw()))
    game.host.clock.advance(hours=40 / 3600)
    game.do(LOTHAR, "risk", hand("CC", 2, 3))
    assert game.later() == []


def test_an_edited_or_deleted_story_gets_a_mark_and_no_alert(game, board, site):
    post, spam = board.post("Alice", "He ascends.", "/sigh"), board.post("Passer", "Pills!")
    game.later()
    post.body = "<p>He descends.</p><p>/groan</p>"
    board.tales[1].remove(spam)
    assert game.later() == []
    page = site.enter(game, ADA, "/history").text
    assert ("Edited: see" in page, "Deleted: see" in page) == (True, False)
    address = f"/t/{game.id}/edited?topic={game.topic.id}&post={post.id}"
    assert "<mark>descends." in site.get(address).text
    assert "ascends" not in Browserless(game.host).get(address).text
    board.tales[1].remove(post)
    assert game.later() == []
    assert "Deleted: see" in site.enter(game, ADA, "/history").text


def test_a_long_difference_is_marked_whole():
    before, after = "a b " * 5000, "b a " * 5000
    assert edited_posts.Passage(before, after) in edited_posts.passages(before, after)


@pytest.mark.both_databases
@pytest.mark.parametrize("removed", [0, 1])
def test_a_double_post_and_its_removal_are_quiet(game, board, removed):
    block = game.html(game.roll())
    twins = [board.post("Alice", "He leaps.", block, "/roll d6") for _ in range(2)]
    assert game.later() == []
    board.tales[1].remove(twins[removed])
    assert (game.later(), rolled(game)) == ([], ["2d6+1", "1d6"])


def test_a_doubled_turn_begins_one_and_the_same_words_later_begin_another(game, board):
    board.post("Gwen", "Dawn.", "/turn"), board.post("Gwen", "Dawn.", "/turn")
    game.later()
    assert game.table.scenes[0].turn.number == 1
    board.post("Gwen", "Dawn.", "/turn")
    game.later()
    assert game.table.scenes[0].turn.number == 2


@pytest.mark.both_databases
@pytest.mark.parametrize("removed", [0, 2])
def test_a_double_post_with_another_players_between_rolls_once(game, board, removed):
    game.later()
    posts = [board.post(name, "A swing.", "/roll d20") for name in ("Alice", "Bob", "Alice")]
    game.later(2 / 60)
    board.tales[1].remove(posts[removed])
    assert (game.later(), game.later(), rolled(game)) == ([], [], ["1d20", "1d20"])


def test_the_same_roll_after_the_narrators_word_is_another(game, board):
    board.post("Gwen", "Elsewhere.", tale=2)
    game.watch(board.url(2), commands=True)
    game.later()
    board.post("Alice", "/roll d20")
    board.post("Gwen", "Again!", tale=2)
    board.post("Alice", "/roll d20")
    game.later()
    assert rolled(game) == ["1d20", "1d20"]


@pytest.mark.both_databases
def test_the_second_copy_of_a_blanked_post_is_guarded_in_its_place(game, board):
    first, second = (board.post("Alice", "A swing.", "/roll d20") for _ in range(2))
    game.later()
    first.body = "<p>Double post, sorry.</p>"
    assert (game.later(), game.later()) == ([], [])
    second.body = second.body.replace("d20", "d20+5")
    assert (game.later(), rolled(game)) == ([("edited", None)], ["1d20"])


def test_a_triple_post_among_others_rolls_once(game, board):
    authors = ("Alice", "Alice", "Bob", "Cyd", "Alice")
    posts = [board.post(name, "A swing.", "/roll d20") for name in authors]
    game.later()
    board.tales[1].remove(posts[1]), board.tales[1].remove(posts[4])
    assert (game.later(), game.later(), len(rolled(game))) == ([], [], 3)


def test_the_boards_dates_tell_a_second_roll_from_a_double(game, board):
    for _ in range(2):
        game.host.clock.advance(hours=1)
        board.post(
            "Alice", "/roll d20", time=datetime.fromtimestamp(game.host.now, UTC).isoformat()
        )
    game.later()
    assert rolled(game) == ["1d20", "1d20"]


def test_a_chapter_stands_whatever_comes_of_the_rest_of_its_post(game, board):
    board.post("Alice", "/roll d4", tale=2)
    board.post("Bob", "/roll d6")
    board.post("Gwen", "/call nobody banana", f"/chapter {board.url(2)}")
    game.later(), game.later()
    assert rolled(game) == ["1d4", "1d6"]


def test_commands_wait_for_a_chapter_that_an_outage_kept_from_being_read(game, board):
    board.post("Alice", "/roll d4", tale=2)
    board.post("Gwen", f"/chapter {board.url(2)}")
    board.post("Bob", "/roll d6")
    board.instead = lambda path: (503, {}, "Down.") if "/tale/2" in path else None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "run_due", lambda *_: None)
        game.later(), game.later()
    board.instead = None
    game.later()
    assert rolled(game) == ["1d4", "1d6"]


def test_one_chapter_too_many_takes_the_place_of_the_quietest(game, board, monkeypatch):
    monkeypatch.setattr(registry, "MOST_TOPICS", 3)
    board.post("Gwen", f"/chapter {board.url(9)}")
    for tale in (2, 3, 4):
        board.post("Alice", f"/roll d{tale}", tale=tale)
        board.post("Gwen", f"/chapter {board.url(tale)}", tale=tale - 1)
        game.later(), game.later()
    with game.host.db.reading() as session:
        read = {each.url for each in registry.added_topics(session, game.id)}
    assert read == {board.url(tale) for tale in (2, 3, 4)}
    assert (game.alerts, rolled(game)) == ([], ["1d2", "1d3", "1d4"])


@pytest.mark.both_databases
@pytest.mark.parametrize(("removed", "alerts"), [(1, []), (0, [("edited", None)])])
def test_of_two_rolls_at_once_only_the_later_may_go_quietly(game, board, removed, alerts):
    posts = [board.post("Alice", story, "/roll d20") for story in ("A swing.", "A swign.")]
    game.later()
    board.tales[1].remove(posts[removed])
    assert (game.later(), game.later()) == (alerts, alerts)


def test_a_mended_second_copy_is_guarded_once_the_first_is_removed(game, board):
    first, second = (board.post("Alice", "A swign.", "/roll d20") for _ in range(2))
    game.later()
    second.body = second.body.replace("swign", "swing")
    board.tales[1].remove(first)
    assert (game.later(), game.later()) == ([], [])
    second.body = second.body.replace("d20", "d20+9")
    assert game.later() == [("edited", None)]


@pytest.mark.parametrize(("story", "rolls"), [(["A swing."], 1), ([], 2)])
def test_after_pbps_answer_only_bare_commands_are_a_new_move(game, board, story, rolls):
    account = {"name": "Dicebot", "secret": PASSWORD}
    set_account(game.host, game.visitor(MARA), game.topic.id, account)
    for _ in range(2):
        board.post("Alice", *story, "/roll d20")
        game.later(2 / 60)
    assert (board.tales[1][-3].author, len(rolled(game))) == ("Dicebot", rolls)


def test_a_doubled_block_is_quiet_whoever_posts_between_and_whichever_is_blanked(game, board):
    block = game.html(game.roll())
    first, *_ = (
        board.post(n, "A swing.", block * (n == "Alice")) for n in ("Alice", "Bob", "Alice")
    )
    assert game.later() == []
    first.body = "<p>Double post, sorry.</p>"
    assert (game.later(), game.later()) == ([], [])


def test_an_old_draw_is_not_excused_by_posting_it_twice(game, board):
    block = game.html(draw := game.roll())
    board.post("Alice", "A swing.", block)
    game.later()
    board.post("Alice", "Another day.", block), board.post("Alice", "Another day.", block)
    assert set(game.later()) == {("repeated", draw.entry.serial)}


@pytest.mark.parametrize("failures", [1, 12])
def test_posts_take_a_turn_that_was_begun_in_a_topic_that_was_down(game, board, failures):
    board.post("Gwen", "Elsewhere.", tale=2)
    game.watch(board.url(2), commands=True)
    board.post("Gwen", "/turn")
    game.later()
    board.instead = lambda path: (503, {}, "Down.") if "/tale/2" in path else None
    board.post("Gwen", "/call Bo d20", "/turn", tale=2)
    board.post("Alice", "He waits."), board.post("Bob", "/roll d6"), board.post("Cyd", "/roll")
    for _ in range(failures):
        game.later(3 / 60)
    board.instead = None
    game.later(), game.later()
    assert rolled(game) == (["1d6", "1d20"] if failures == 1 else ["1d6"])
    assert {LOTHAR, ADA}.isdisjoint(game.table.scenes[0].turn.now)


def test_a_chapter_that_is_watched_already_takes_commands(game, board):
    board.post("Gwen", "Elsewhere.", tale=2)
    game.watch(board.url(2))
    board.post("Gwen", f"/chapter {board.url(2)}"), board.post("Alice", "/roll d4", tale=2)
    game.later(), game.later()
    assert rolled(game) == ["1d4"]


def test_a_players_chapter_keeps_the_turn(game, board):
    game.do(MARA, "turn")
    game.later()
    board.post("Alice", f"/chapter {board.url(2)}")
    game.later()
    assert (LOTHAR, "turn") in game.owed


def test_a_chapters_address_is_mended_with_no_alert_and_a_word_to_post_it_again(game, board):
    post = board.post("Gwen", "/turn", f"/chapter {board.url(9)}")
    game.later(), game.later()
    post.body = post.body.replace("tale/9", "tale/2")
    assert game.later() == []
    assert "Put it in a new post" in Browserless(game.host).enter(game, MARA).text


def test_a_roll_is_not_deleted_quietly_in_favour_of_a_later_one(game, board):
    first = board.post("Alice", "A swing.", "/roll d20")
    game.later()
    board.post("Alice", "Another swing.", "/roll d20")
    game.later()
    board.tales[1].remove(first)
    assert game.later() == [("edited", None)]


def test_a_question_may_be_tidied_away(game, board):
    post = board.post("Bob", "/help")
    board.post("Gwen", "On we go.")
    game.later()
    board.tales[1].remove(post)
    assert (game.later(), game.later()) == ([], [])


@pytest.mark.both_databases
@pytest.mark.parametrize("outage", [False, True])
@pytest.mark.parametrize(("one", "other"), [(1, 2), (2, 1)])
def test_two_topics_are_played_in_the_boards_order(game, board, one, other, outage):
    board.post("Gwen", "Elsewhere.", tale=2)
    game.watch(board.url(2), commands=True)
    board.post("Gwen", "/turn")
    game.later()
    board.instead = lambda _: outage and (503, {}, "")
    game.later(), game.later()
    board.post("Bob", "/roll d4", tale=other)
    board.post("Gwen", "/turn", "/call Lothar d20 to climb", tale=one)
    board.post("Alice", "/roll", tale=other)
    board.post("Cyd", "Bo looks on.", tale=other)
    board.post("Bob", "/roll d8", tale=one)
    board.instead = None
    game.later()
    assert rolled(game) == ["1d4", "1d20", "1d8"]
    assert [seat for seat, what in game.owed if what == "turn" and seat != MARA] == []


def test_all_waits_until_a_new_chapter_is_read(game, board):
    board.post("Gwen", "Chapter two.", "/call Bo d20 to climb", tale=2)
    board.post("Cyd", "/roll")
    board.post("Gwen", f"/chapter {board.url(2)}")
    board.post("Alice", "/roll d4", tale=2)
    board.post("Bob", "/roll d6")
    game.later(), game.later()
    assert rolled(game) == ["1d20", "1d4", "1d6"]


@pytest.mark.parametrize(
    ("around", "dice"),
    [
        ("<blockquote><div><cite>{}</cite>{}</div></blockquote>", ["1d8"]),
        ('<dl class="codebox"><dt>{}</dt><dd>{}</dd></dl>', ["1d8"]),
        ("<blockquote><div><div>{}</div>{}</div></blockquote>", []),
    ],
)
def test_a_spoiler_that_is_dressed_as_a_quote_or_as_code_runs_and_a_quoted_one_does_not(
    game, board, around, dice
):
    title, box = '<a onclick="show()">Spoiler</a>', '<div style="display:none">/roll d8</div>'
    board.post("Cyd", body=around.format(title, box))
    game.later()
    assert rolled(game) == dice


def test_a_lost_block_may_be_posted_again(game, board):
    post = board.post("Alice", block := game.html(game.roll()))
    board.post("Bob", "Nice.")
    game.later()
    post.body = "Oops."
    assert len(game.later()) == 1
    board.post("Alice", "Again:", block)
    assert game.later() == []


def test_a_command_that_is_edited_and_put_back_is_not_told_to_roll_again(game, board):
    post = board.post("Alice", "/roll d20")
    game.later()
    true, post.body = post.body, "/roll d20+9"
    assert game.later() == [("edited", None)]
    post.body = true
    assert game.later() == []
    with game.view() as view:
        assert not any(each.remark for each in unposted_answers.waiting(view))


@pytest.mark.both_databases
def test_a_spend_that_is_taken_out_is_told(game, board):
    draw = game.html(game.draw(drawn="SSS"))
    spend = game.say(LOTHAR, "/spend 3 outcome").receipts[0]
    post = board.post("Alice", draw, game.html(spend))
    assert game.later() == []
    true, post.body = post.body, draw
    assert game.later() == [("removed", spend.entry.serial)]
    post.body = true
    assert game.later() == []


def test_one_post_gives_one_alert_and_one_dismissal_closes_it(game, board, site):
    post = board.post("Alice", game.html(game.roll()), game.html(game.roll()), "/roll d6")
    game.later()
    board.tales[1].remove(post)
    assert len(game.later()) == 1
    site.submit(site.enter(game, MARA), "Dismiss")
    assert game.later() == []


@pytest.mark.both_databases
def test_a_draw_that_is_still_not_shown_a_turn_later_is_told(game):
    game.do(MARA, "turn")
    roll = game.roll()
    game.do(MARA, "turn")
    assert game.later() == []
    game.do(MARA, "turn")
    assert game.later() == [("unposted", roll.entry.serial)]


def test_an_untied_accounts_command_is_on_the_round_with_a_tap_to_tie_it(unwatched, board):
    unwatched.watch(board.url(), tie=False, commands=True)
    board.post("Alice", "/roll d20")
    unwatched.later()
    site = Browserless(unwatched.host)
    page = site.submit(site.enter(unwatched, MARA), "They post for Lothar")
    assert "has no seat" not in page.text
    board.post("Alice", "/roll d6")
    unwatched.later()
    assert rolled(unwatched) == ["1d6"]


def test_the_forum_page_adds_a_topic_for_answers(game, board, site):
    board.post("Gwen", "Dice go here.", tale=2)
    typed = {"url": board.url(2), "for_answers": "true"}
    site.submit(site.enter(game, MARA, "/forum"), "Watch this", typed)
    with game.view() as view:
        ticked = view.session.scalars(select(Topic.url).filter_by(for_answers=True)).all()
    assert ticked == [board.url(2)]


def test_the_forum_page_refuses_slips_and_asks_before_it_stops_watching(game, site):
    def send(button, typed=None):
        return site.submit(site.enter(game, MARA, "/forum"), button, typed)

    assert "but Gwen has" in error_on(send("Save who", {"author-0": "Gwne"}))
    assert not error_on(send("Save who", {"author-0": "Gwne", "unseen": "true"}))
    for typed in ("hello there", "hello there.", "hello"):
        assert "no web address" in error_on(send("Watch this", {"url": typed}))
    assert "if you are sure" in error_on(send("Stop watching"))
    assert "Where do you play?" in send("Stop watching", {"_sure": "true"}).text


def test_ticking_a_turn_leaves_the_round_as_it_was(game, site):
    game.do(MARA, "turn")
    game.roll(goal="pick the lock")
    game.do(MARA, "tick_off", seats=[ADA])
    came_in = shown(site.enter(game, MARA).text).partition("what came in")[2]
    assert "pick the lock" in came_in.partition("Your answer")[0]


def test_a_forged_number_in_pbps_own_reply_is_altered(game, board):
    account = {"name": "Dicebot", "secret": PASSWORD}
    set_account(game.host, game.visitor(MARA), game.topic.id, account)
    board.post("Alice", "/roll d20")
    assert game.later() == game.later() == []
    reply = board.tales[1][-1]
    reply.body = reply.body.replace("total ", "total 9")
    assert [what for what, _ in game.later()] == ["altered"]


def test_a_new_chapter_of_many_pages_runs_oldest_first(game, board):
    for sides in range(2, 12):
        board.post("Alice", f"/roll d{sides}", tale=2)
    board.post("Gwen", f"/chapter {board.url(2)}")
    for _ in range(4):
        game.later(0.1)
    assert rolled(game) == [f"1d{sides}" for sides in range(2, 12)]


def test_a_near_miss_keeps_a_turn_that_began_in_the_same_reading(game, board):
    board.post("Gwen", "/turn"), board.post("Alice", "!roll d20")
    game.later(), game.later()
    assert (LOTHAR, "turn") in game.owed


def test_a_roll_after_the_narrators_post_is_no_double_to_delete(game, board):
    board.post("Alice", "Climbs.", "/roll d20"), board.post("Gwen", "A chasm!")
    second = board.post("Alice", "Jumps.", "/roll d20")
    game.later()
    board.tales[1].remove(second)
    assert game.later() == [("edited", None)]


@pytest.mark.both_databases
def test_a_turn_that_is_read_late_goes_to_no_post_above_a_later_turn(game, board):
    board.post("Gwen", "/turn", tale=2)
    game.watch(board.url(2), commands=True)
    board.post("Gwen", "/turn")
    game.later()
    board.instead = lambda path: (503, {}, "Down.") if "/tale/2" in path else None
    board.post("Gwen", "Dawn.", "/turn", tale=2), board.post("Alice", "He waits.")
    board.post("Gwen", "Noon.", "/turn"), board.post("Bob", "She runs.")
    for _ in range(8):
        game.later()
    board.instead = None
    game.later(), game.later()
    assert game.table.scenes[0].turn.now == [LOTHAR, BO]
