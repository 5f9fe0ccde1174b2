"""The narrator hears once of what is wrong, and of nothing else."""

import json

import pytest

from pbp.service.admin import backups, moving_hosts
from pbp.service.host import current_key, open_host
from pbp.service.members import erasing
from pbp.service.topics.alerts import stored_alerts
from pbp.settings import Settings
from tests.forum.conftest import Watched
from tests.support.game import ADA, LOTHAR, MARA, hand
from tests.support.post import text_of
from tests.support.site import Browserless, shown


def opened(game):
    with game.view() as view:
        return stored_alerts.open_alerts(view.session, game.id)


@pytest.fixture
def draw(game):
    return game.draw()


@pytest.fixture
def post(game, board, draw):
    post = board.post("Alice", "He lunges at the guard.", game.html(draw))
    assert game.later() == []
    return post


def test_an_altered_result_is_told_once_and_closes_when_mended(game, board, draw, post, smtp):
    true, _ = post.body, smtp.take()
    post.body = true.replace("2 successes", "3 successes")
    assert game.later() == game.later() == [("altered", draw.entry.serial)]
    [alert], [mail] = opened(game), smtp.take()
    assert (alert.author, alert.url) == ("Alice", f"{board.url()}#{post.id}")
    assert (alert.before, "3 successes" in alert.after) == (draw.entry.line, True)
    assert all(words in text_of(mail) for words in (alert.url, alert.before, alert.after))
    post.body = true
    assert (game.later(), smtp.take()) == ([], [])


@pytest.mark.both_databases
def test_a_dismissed_alert_stays_closed_until_the_words_change_again(game, draw, post):
    post.body = post.body.replace("2 successes", "3 successes")
    game.later()
    stored_alerts.dismiss(game.host, game.visitor(MARA), opened(game)[0].id)
    post.body += " "
    assert game.later() == []
    post.body = post.body.replace("3 successes", "4 successes")
    assert game.later() == [("altered", draw.entry.serial)]


@pytest.mark.parametrize("how", ["edited out", "deleted", "quoted"])
def test_a_result_that_is_taken_away_is_told(game, board, draw, post, how):
    if how == "deleted":
        board.tales[1].remove(post)
    else:
        post.body = f"<blockquote>{post.body}</blockquote>" if how == "quoted" else "He lunges."
    assert game.later() == [("removed", draw.entry.serial)]
    game.do(MARA, "strike", of=draw.entry.serial, reason="agreed")
    assert game.later() == []


@pytest.mark.both_databases
def test_a_post_that_is_taken_down_and_put_up_again_at_once_is_quiet(game, board, draw, post):
    board.tales[1].remove(post)
    board.post("Alice", "He lunges.", game.html(draw))
    assert game.later() == []


def test_posts_that_shift_between_pages_are_not_taken_for_removed(game, board):
    for _ in range(12):
        board.post("Alice", game.html(game.roll()))
    game.later()
    chatter = [board.post("Gwen", "Hm.") for _ in range(3)]
    game.later()
    for each in chatter:
        board.tales[1].remove(each)
        assert game.later() == []
    assert game.later(hours=25) == []


def test_an_old_draw_in_a_new_post_is_told_whatever_the_page(game, board, draw, post):
    for _ in range(9):
        board.post("Gwen", "Time passes.")
    game.later()
    board.post("Alice", "He lunges again.", game.html(draw))
    assert game.later() == [("repeated", draw.entry.serial)]


@pytest.mark.both_databases
def test_a_narrator_may_show_anybodys_draw_and_its_owner_may_still(game, board, draw):
    board.post("Gwen", game.html(draw))
    board.post("Alice", game.html(draw))
    board.post("Gwen", "To sum up:", game.html(draw))
    assert game.later() == []


@pytest.mark.parametrize("poster", [{"author": "Bob"}, {"author": "Alice", "account": None}])
def test_a_result_in_anothers_post_is_told_and_does_not_count(game, board, draw, poster):
    board.post(body=game.html(draw), **poster)
    assert game.later() == [("wrong-author", draw.entry.serial)]
    assert (LOTHAR, "show") in game.owed


def test_a_risk_that_is_left_out_is_told(game, board, draw):
    risk = game.do(LOTHAR, "risk", hand("CC", 2, 3))
    game.later()
    board.post("Alice", game.html(draw))
    assert game.later() == [("superseded", draw.entry.serial)]
    board.post("Alice", game.html(draw), game.html(risk))
    assert game.later() == []


def test_a_risk_after_the_post_is_owed_and_no_alert_until_it_is_posted_past(
    game, board, draw, post
):
    game.host.clock.advance(hours=0.5)
    game.do(LOTHAR, "risk", hand("CC", 2, 3))
    board.post("Bob", "She watches.")
    assert game.later() == []
    board.post("Alice", "He strolls on.")
    assert game.later() == [("superseded", draw.entry.serial)]


def test_a_draw_that_is_skipped_for_a_later_one_is_told(game, board):
    first, second = game.roll(), game.roll()
    post = board.post("Alice", game.html(second))
    board.post("Bob", game.html(game.roll(ADA)))
    assert game.later() == [("unposted", first.entry.serial)]
    post.body += game.html(first)
    assert game.later() == []


@pytest.mark.both_databases
def test_draws_from_before_the_topic_are_not_held_against_anybody(unwatched, board):
    unwatched.roll()
    unwatched.do(MARA, "turn")
    board.post("Alice", unwatched.html(unwatched.roll()))
    unwatched.watch(board.url())
    assert unwatched.later() == []


@pytest.mark.both_databases
def test_a_made_up_result_is_told_and_talk_of_one_is_not(game, board, draw, post):
    board.post("Gwen", "Lothar drew 2 successes and 1 complication, so the guard reels.")
    board.post("Bob", "If I drew 3 successes and 0 complications, could I still risk?")
    assert game.later() == []
    board.post("Bob", "Roll 77: Ada rolled 1d20 as 20, total 20, to hit")
    assert game.later() == [("unsigned", None)]


@pytest.mark.parametrize("posts_since", [0, 1])
def test_a_draw_cannot_be_buried_in_an_old_post(game, board, posts_since):
    old = board.post("Alice", "Checking in.")
    board.post("Bob", "Me too.")
    for _ in range(posts_since):
        board.post("Alice", "He waits.")
    game.later()
    game.later()
    first, second = game.roll(), game.roll()
    old.body += game.html(first)
    board.post("Alice", game.html(second))
    assert game.later() == [("unposted", first.entry.serial)]
    board.post("Alice", "He shrugs.")
    assert game.later(hours=25) == [("unposted", first.entry.serial)]


@pytest.mark.parametrize("turn_since", [False, True])
@pytest.mark.both_databases
def test_a_draw_may_be_edited_into_ones_latest_post_within_its_turn(game, board, turn_since):
    latest = board.post("Alice", "He swings.")
    board.post("Gwen", "Roll for it.")
    game.later()
    if turn_since:
        game.do(MARA, "turn")
    latest.body += game.html(game.roll())
    assert game.later() == []
    assert ((LOTHAR, "show") in game.owed) == turn_since


def test_a_page_that_breaks_off_is_not_read(game, board, post):
    page = board.page()
    board.instead = lambda path: "tale" in path and (200, {}, page[: page.index("the guard")])
    assert game.later() == game.later() == []
    assert not game.table.watched_everywhere


def test_prose_beside_a_link_raises_no_alert(game, board, draw):
    board.post("Alice", f"{game.html(draw)} The orcs keep coming, in total 30.")
    assert game.later() == []


def test_a_draw_in_a_post_from_before_the_watching_stays_owed(unwatched, board):
    old = board.post("Alice", "Checking in.")
    board.post("Bob", "Me too.")
    unwatched.watch(board.url())
    old.body += unwatched.html(unwatched.roll())
    unwatched.later()
    assert unwatched.owed == [(LOTHAR, "show")]


@pytest.mark.both_databases
def test_a_made_up_line_is_told_once_though_it_is_only_ever_quoted(game, board):
    quote = "<blockquote>Roll 77: Ada rolled 1d20 as 20, total 20</blockquote>"
    board.post("Bob", quote)
    board.post("Cyd", quote + "Lucky!")
    assert game.later() == game.later() == [("unsigned", None)]
    assert [alert.author for alert in opened(game)] == ["Bob"]


@pytest.mark.parametrize(
    "change", [("fugitive", "king"), ("1 complication", '<b style="color:red">1 complication</b>')]
)
def test_a_look_is_on_the_narrators_page_alone_until_it_is_mended(game, board, smtp, change):
    draw, site = game.draw(goal="stop, and catch the fugitive"), Browserless(game.host)
    post, _ = board.post("Alice", "He lunges.", game.html(draw).replace(*change)), smtp.take()
    assert (game.later(), smtp.take()) == ([], [])
    assert (LOTHAR, "show") not in game.owed
    page = shown(site.enter(game, MARA).text)
    assert "needs a look" in page
    assert "fugitive" in page.partition("needs a look")[2].partition("Dismiss")[0]
    assert "needs a look" not in Browserless(game.host).enter(game, LOTHAR).text
    post.body = game.html(draw)
    game.later()
    assert "needs a look" not in site.enter(game, MARA).text


def test_a_change_to_an_unsigned_row_is_no_edit(game, board):
    post = board.post("Alice", "He lunges.", "▸ Next: Ada")
    board.post("Bob", "She waits.")
    game.later()
    post.body = post.body.replace("Ada", "Mara, by 3")
    assert game.later() == []


def test_an_erased_post_is_gone_for_good_and_the_rest_moves_with_the_game(
    game, board, post, tmp_path
):
    board.post("Bob", "She hums a tune.", "Roll 77: Ada rolled 1d20 as 20, total 20")
    game.later()
    erasing.erase(game.host, game.visitor(LOTHAR))
    post.body += " "
    game.later()
    other = open_host(Settings(tmp_path / "other"), game.host.clock)
    with other.db.reading() as session:
        key = current_key(session)
    moving_hosts.move_out(game.host, game.id, key, "https://new.example", file := tmp_path / "move")
    rows = json.dumps([json.loads(file.read_text())["rows"][t] for t in ("forum_posts", "authors")])
    assert [words in rows for words in ("lunges", "Alice", "hums a tune")] == [False, False, True]
    moving_hosts.move_in(other, file)
    assert Watched.resumed(other, game.tokens).alerts == [("unsigned", None)]
    other.close()


@pytest.mark.usefixtures("restoring_by_the_clock")
@pytest.mark.parametrize("is_dated", [True, False])
def test_a_draw_that_a_restore_lost_is_no_forgery_but_a_later_invention_is(
    game, board, tmp_path, is_dated
):
    backups.back_up(game.host, tmp_path / "backup.zip")
    rolls = [game.roll() for _ in range(2)]
    board.post(
        "Alice", game.block(*rolls, markup="html"), time="2031-07-14T12:00:00Z" if is_dated else ""
    )
    game.host.clock.advance(hours=1)
    backups.restore(game.host.settings, tmp_path / "backup.zip")
    if is_dated:
        game.do(MARA, "turn")
    assert game.later() == []
    game.do(MARA, "turn")
    board.post("Bob", rolls[1].entry.line)
    assert game.later() == [("unsigned", None)]
