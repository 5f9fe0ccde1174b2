"""Commands in posts run once, as first seen, and only for a seat's own account."""

import re
from datetime import UTC, datetime

import pytest

from pbp.check.writing_blocks import Style
from pbp.language import ENGLISH
from pbp.service.admin import backups
from pbp.service.topics import authors, registry
from pbp.service.topics.alerts import stored_alerts
from pbp.service.topics.commands import running
from pbp.service.views import blocks, unposted_answers
from pbp.store.models import Thread
from tests.support.game import ADA, BASE, BO, HIVE, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm, text_of
from tests.support.site import Browserless

MINUTES = 3 / 60


@pytest.fixture
def game(unwatched, board):
    unwatched.topic = unwatched.watch(board.url(), commands=True)
    return unwatched


def rolls(game):
    return [each for each in game.told if each.is_draw]


def answer(game, markup="bbcode", **style):
    with game.view() as view:
        said = unposted_answers.gathered(view, unposted_answers.waiting(view))
        return unposted_answers.reply_text(view, said, Style(BASE, markup, **style), ENGLISH)


def test_a_command_is_its_seats_move_links_to_its_post_and_takes_the_turn(game, board):
    game.do(MARA, "turn")
    game.later()
    post = board.post("Alice", "He swings.", "/roll d20+5 attack")
    assert game.later(MINUTES) == []
    [roll] = rolls(game)
    assert (roll.entry.seat, roll.link) == (LOTHAR, f"{board.url()}#{post.id}")
    assert game.owed == [(ADA, "turn"), (BO, "turn")]
    game.later(25)
    assert (len(rolls(game)), game.audits()) == (1, True)


def test_a_whole_turn_is_played_by_posts_that_one_reading_finds(game, board):
    game.do(LOTHAR, "hero", hive=HIVE)
    board.post("Gwen", "/turn", "/call Lothar 3 to climb")
    board.post("Alice", "/draw 1 with Archery")
    board.post("Bob", "Ada watches.")
    board.post("Cyd", "/pass")
    game.later(MINUTES)
    assert sorted(game.owed) == [(LOTHAR, "spend"), (LOTHAR, "turn")]
    assert "▸ Next: Lothar (/spend)" in answer(game)
    board.post(
        "Alice", "/spend " + ("outcome" if "1 success" in rolls(game)[0].entry.line else "scene")
    )
    assert game.later(MINUTES) == []
    assert {seat for seat, _ in game.owed} == {MARA}
    assert game.check(answer(game)).complete
    assert game.audits()


def test_a_mistake_draws_nothing_keeps_the_turn_and_is_answered(game, board):
    game.do(MARA, "turn")
    board.post("Alice", "/roll d20", "/rol d6")
    game.later(MINUTES)
    assert (rolls(game), (LOTHAR, "turn") in game.owed) == ([], True)
    assert "Lothar: In “/rol d6”: There is no command called /rol" in answer(game)


@pytest.mark.parametrize(("author", "command"), [("Gwen", "/show 1"), ("Bob", "/retire")])
def test_nothing_is_shown_and_nothing_about_seats_is_done_by_post(game, board, author, command):
    before = game.kinds
    board.post(author, command)
    game.later(MINUTES)
    assert (game.kinds, "pbp's own pages" in answer(game)) == (before, True)


@pytest.mark.parametrize("given", [{"account": None}, {"account": 99}])
def test_a_guest_or_a_namesake_runs_nothing(game, board, given):
    board.post("Alice", "Hello.")
    game.later(MINUTES)
    board.post("Alice", "/roll d20", **given)
    board.post("Passer", "/roll d20")
    game.later(MINUTES)
    assert (rolls(game), answer(game)) == ([], "")


@pytest.mark.both_databases
def test_nothing_runs_from_before_commands_were_on_or_while_they_are_off(unwatched, board):
    game = unwatched
    board.post("Alice", "/roll d4")
    topic = game.watch(board.url())
    board.post("Alice", "/roll d6")
    game.later(2)
    board.post("Alice", "/roll d8")
    registry.set_commands(game.host, game.visitor(MARA), topic.id, on=True)
    game.later(MINUTES)
    board.post("Alice", "/roll d10")
    game.later(25)
    assert [each.entry.facts["pools"][0]["roll"] for each in rolls(game)] == ["1d10"]


def test_a_page_that_is_pasted_runs_nothing(game, board):
    board.instead = lambda path: (403, {}, "")
    game.later(1)
    board.post("Alice", "/roll d20")
    game.check(board.page(), MARA)
    game.later(1)
    assert rolls(game) == []


@pytest.mark.both_databases
def test_an_edit_runs_nothing_and_one_of_a_command_that_ran_gives_an_alert(game, board):
    plain, ran = board.post("Bob", "Hm."), board.post("Alice", "/roll d20")
    game.later(MINUTES)
    plain.body, ran.body = "<p>Hm.</p><p>/roll d6</p>", "<p>/Roll  d20</p><p>He waits.</p>"
    assert "” did nothing, since it was added" in (game.later(MINUTES), answer(game))[1]
    ran.body = "<p>/roll d20+9</p>"
    game.later(MINUTES)
    with game.view() as view:
        [alert] = (
            a for a in stored_alerts.open_alerts(view.session, game.id) if a.author == "Alice"
        )
    assert (alert.what, alert.before, alert.after, len(rolls(game))) == (
        "edited",
        "/roll d20",
        "/roll d20+9",
        1,
    )
    stored_alerts.dismiss(game.host, game.visitor(MARA), alert.id)
    board.post("Cyd", "Later.")
    game.later(MINUTES)
    with game.view() as view:
        assert "Alice" not in {a.author for a in stored_alerts.open_alerts(view.session, game.id)}


def test_mending_a_command_that_was_refused_gives_no_alert(game, board):
    post = board.post("Alice", "He swings.", "/rol d20x hit")
    board.post("Bob", "She ducks.")
    game.later(MINUTES)
    post.body = "<p>He swings.</p><p>/roll d20 hit</p>"
    assert (game.later(MINUTES), rolls(game)) == ([], [])


@pytest.mark.parametrize("lead", ["/me", "/ooc", "/2 hours on, he"])
def test_an_edit_of_a_line_that_only_looks_like_a_command_is_quiet(game, board, lead):
    post = board.post("Alice", "He looks about.", f"{lead} waits by the door")
    board.post("Bob", "She ducks.")
    game.later(MINUTES)
    post.body = f"<p>He looks about.</p><p>{lead} steals the golden key</p>"
    assert game.later(MINUTES) == []


@pytest.mark.parametrize("how", ["dated", "undated", "read first", "forum down"])
def test_a_post_never_answers_a_call_that_was_made_after_it(game, board, clock, how):
    pause = 0 if how == "forum down" else 0.01
    clock.advance(hours=pause)
    dated = {"time": datetime.fromtimestamp(clock(), UTC).isoformat()} if how == "dated" else {}
    board.post("Alice", "/draw 2 with Quick", **dated)
    clock.advance(hours=pause)
    board.instead = lambda _: how == "forum down" and (503, {}, "")
    if how in ("read first", "forum down"):
        game.later(MINUTES)
    board.instead = None
    game.do(MARA, "call", seat=LOTHAR, difficulty=1)
    game.later(MINUTES)
    assert (rolls(game), game.owed) == ([], [(LOTHAR, "draw")])


def test_an_undated_post_answers_a_call_that_was_made_on_the_page_before_it(game, board, clock):
    game.later(MINUTES)
    headers = {"Authorization": f"Bearer {game.tokens[MARA]}"}
    call = {"action": "call", "seat": LOTHAR, "difficulty": 1}
    Browserless(game.host).client.post(
        f"/api/v1/threads/{game.id}/actions", json=call, headers=headers
    )
    game.later()
    board.post("Alice", "/draw 2 with Quick")
    game.later(MINUTES)
    assert len(rolls(game)) == 1


@pytest.mark.parametrize("old_data", ["there", "gone"])
def test_a_restore_runs_nothing_again(game, board, tmp_path, old_data):
    backups.back_up(game.host, tmp_path / "backup.zip")
    board.post("Alice", "/roll d20")
    game.later(MINUTES)
    if old_data == "gone":
        with game.host.db.writing() as session:
            session.delete(session.get_one(Thread, game.id))
    backups.restore(game.host.settings, tmp_path / "backup.zip")
    game.later(2)
    assert rolls(game) == []
    board.post("Alice", "/roll d6")
    game.later(MINUTES)
    assert len(rolls(game)) == 1


def test_a_worker_that_finds_an_order_already_run_leaves_it(game, board, monkeypatch):
    run_due = running.run_due
    monkeypatch.setattr(running, "run_due", lambda *_: None)
    board.post("Alice", "/roll d20")
    game.later(MINUTES)
    with game.view() as view:
        stale = running.noted_commands.due(view.session, game.topic)
    monkeypatch.setattr(running.noted_commands, "due", lambda session, topic_id: stale)
    for _ in range(2):
        run_due(game.host, game.topic)
    assert len(rolls(game)) == 1


def test_with_no_account_a_result_goes_to_the_page_the_mail_and_the_narrators_block(
    game, board, smtp
):
    confirm(game, LOTHAR)
    board.post("Alice", "/roll d20")
    game.later(MINUTES)
    [roll], site = rolls(game), Browserless(game.host)
    assert any(roll.entry.line in text_of(m) for m in smtp.take() if m["To"] == ADDRESSES[LOTHAR])
    assert "From your post" in site.enter(game, LOTHAR).text
    made = [game.do(MARA, "turn")]
    with game.view() as view:
        posted = blocks.receipts_to_post(view, made)
    assert [each.entry.kind for each in posted] == ["roll", "turn"]
    board.post("Gwen", body=game.block(*posted, markup="html"))
    assert game.later(MINUTES) == []
    assert "From your post" not in site.enter(game, LOTHAR).text


@pytest.mark.parametrize("markup", ["bbcode", "markdown", "html"])
def test_a_users_words_are_no_markup_and_no_mention_in_an_answer(game, board, markup):
    board.post("Alice", "/rol @everyone [b]x[/b] &lt;i&gt; **y** http://a.example")
    game.later(MINUTES)
    live = {"bbcode": "[b]", "markdown": " **y", "html": "<i>"}[markup]
    assert not [each for each in ("@everyone", "http://", live) if each in answer(game, markup)]


def test_a_host_with_no_address_gives_a_code_and_no_link(game, board):
    board.post("Alice", "/roll d20")
    game.later(MINUTES)
    text = answer(game, has_links=False)
    assert (BASE in text, f"proof {rolls(game)[0].entry.code}" in text) == (False, True)
    assert game.check(text, named=False).ok


def test_a_command_within_a_line_gets_one_hint_unless_it_is_quoted_or_code(game, board):
    board.post("Alice", "He swings. /roll d20")
    board.post("Bob", "<blockquote>He ducks. /pass</blockquote>", "Is it <code>a /turn</code>?")
    for _ in range(2):
        game.later()
    with game.view() as view:
        [hint] = unposted_answers.waiting(view)
    assert (hint.seat, rolls(game)) == (LOTHAR, [])
    assert "/roll within a line did nothing" in hint.remark


def test_a_post_without_the_move_that_was_called_for_keeps_the_turn(game, board):
    game.say(MARA, "/turn\n/call Lothar d20")
    board.post("Alice", "Are the dogs on leads? /roll d20")
    game.later(MINUTES)
    assert (LOTHAR, "turn") in game.owed
    assert answer(game).count("Lothar (/roll)") == 1
    board.post("Alice", "/roll d20")
    game.later(MINUTES)
    assert LOTHAR not in dict(game.owed)


def test_a_command_from_before_its_account_was_tied_is_told_so(unwatched, board):
    game = unwatched
    game.watch(board.url(), tie=False, commands=True)
    game.do(MARA, "turn")
    board.post("Alice", "/roll d20")
    game.later(MINUTES)
    authors.tie(game.host, game.visitor(MARA), LOTHAR, "Alice")
    board.post("Bob", "Well?")
    game.later(MINUTES)
    assert "did not yet know whose account" in answer(game)
    assert (rolls(game), (LOTHAR, "turn") in game.owed) == ([], True)


@pytest.mark.both_databases
def test_the_answer_to_a_spend_has_the_risk_that_was_taken_on_the_page(game, board):
    draw = game.draw()
    board.post("Alice", game.html(draw))
    game.later(MINUTES)
    risk = game.do(LOTHAR, "risk")
    successes = re.search(r"holds (\d) success", risk.entry.line)[1]
    board.post("Alice", f"/spend {successes} outcome")
    game.later(MINUTES)
    assert re.findall(r"(Draw|Risk|Spend) \d+:", answer(game)) == ["Risk", "Spend"]


def test_an_edit_of_a_commands_second_line_gives_an_alert(game, board):
    post = board.post("Alice", "She packs.")
    post.body = "<p>/hero concept A scout;<br>resources Rope</p>"
    game.later(MINUTES)
    post.body = post.body.replace("Rope", "Cannon")
    game.later(MINUTES)
    with game.view() as view:
        [alert] = (
            a for a in stored_alerts.open_alerts(view.session, game.id) if a.author == "Alice"
        )
    assert (alert.what, alert.after) == ("edited", "/hero concept A scout; resources Cannon")
