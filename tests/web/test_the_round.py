"""The narrator's round: one form, made whole or not at all."""

import pytest

from pbp.service.play import rounds
from pbp.service.play.request_envelope import Envelope
from pbp.service.play.rounds import Asked
from pbp.table import Forbidden, Refusal
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.site import error_on, forms_on

DO_IT = "Do it all"


def run(game, *requests, seat=MARA, text=""):
    asked = [Asked(f"Step {number}", each) for number, each in enumerate(requests, 1)]
    after = game.table.next_serial - 1
    envelope = Envelope(text=text, scene_id=1)
    return rounds.run(game.host, game.visitor(seat), envelope, asked, "", after=after)


def test_the_round_shows_what_each_player_sent_since_the_narrator(site, game):
    game.say(LOTHAR, "An old post.")
    game.do(MARA, "turn")
    game.say(LOTHAR, "He runs.")
    roll = game.roll(ADA)
    cards = site.enter(game, MARA).text.split('class="card arrival')[1:]
    assert ["He runs." in cards[0], roll.entry.line in cards[1], "awaited" in cards[2]] == [
        True
    ] * 3
    assert "An old post." not in cards[0]


def test_one_button_posts_and_starts_the_next_turn(site, game):
    game.do(MARA, "turn")
    game.do(MARA, "tick_off", seats=[LOTHAR, ADA, BO])
    site.submit(site.enter(game, MARA), DO_IT, {"text": "The door gives."})
    assert (game.kinds[-2:], game.table.scenes[0].turn.number) == (["post", "turn"], 2)
    assert "The door gives." in site.enter(game, ADA).text.partition("your move")[0]


def test_a_turn_that_still_waits_is_not_ended_unasked(site, game):
    game.do(MARA, "turn")
    page = site.enter(game, MARA)
    assert "Nothing is ticked" in error_on(site.submit(page, DO_IT))
    [form] = (form for form in forms_on(page) if form.fields.get("do") == "round")
    [box] = (name for name in form.ticks if name.endswith("._do"))
    site.submit(page, DO_IT, {box: "true"})
    assert game.table.scenes[0].turn.number == 2


def test_a_round_sent_twice_is_made_once(site, game):
    page = site.enter(game, MARA)
    first, second = (site.submit(page, DO_IT) for _ in range(2))
    assert (first.request.url, game.kinds.count("turn")) == (second.request.url, 1)


def test_a_slip_in_a_late_step_is_named_before_an_early_one_draws(game):
    before = game.kinds
    with pytest.raises(Refusal, match="Step 2: Call 99 is not open"):
        run(game, {"action": "roll", "dice": "d6"}, {"action": "withdraw", "call": 99}, text="So.")
    assert game.kinds == before


def test_a_draw_stands_when_a_later_step_is_refused(game):
    roll = {"action": "roll", "dice": "d6"}
    outcome = run(game, roll, roll, {"action": "call", "dice": "d6", "goal": "to dodge"})
    assert outcome.cut_short.endswith("\nto dodge")
    assert "“Step 2” and all after it was not done" in str(outcome.cut_short)
    assert game.kinds[-2:] == ["seat", "roll"]


def test_only_the_narrator_makes_a_round(game):
    with pytest.raises(Forbidden):
        run(game, seat=LOTHAR, text="As the narrator, I give myself a pony.")


def test_a_notice_waits_for_the_page_that_is_seen(site, game):
    [form] = (f for f in forms_on(site.enter(game, MARA)) if f.fields.get("do") == "round")
    form.fields["text"] = f"{game.host.settings.base}/k/{game.tokens[MARA]}"
    asked = {"data": form.fields, "follow_redirects": True}
    site.client.post(f"{site.base}/t/{game.id}", headers={"Pbp-Unseen": "1"}, **asked)
    assert "has been hidden" in site.client.post(f"{site.base}/t/{game.id}", **asked).text
