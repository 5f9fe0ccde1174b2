"""Dice within a sentence roll as /roll does, in a post and in a typed message."""

import pytest

from pbp.service.topics.commands.finding_commands import commands_in
from pbp.systems import rules_for
from pbp.table import Refusal
from pbp.table.commands.script import read_script
from tests.forum.conftest import Watched
from tests.forum.test_commands import MINUTES, answer, rolls
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.tabletop import Tabletop


@pytest.fixture
def game(host, board):
    game = Watched(host, "dice")
    game.watch(board.url(), commands=True)
    game.say(LOTHAR, "/sheet Stealth +7")
    game.do(MARA, "turn")
    game.later()
    return game


def dice_of(game):
    return [[pool["roll"] for pool in each.entry.facts["pools"]] for each in rolls(game)]


@pytest.mark.parametrize("system", ["dice", "not-the-end", "end-of-the-world"])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("[[d20+5 attack]]", "d20+5 attack"),
        ("[[d20+5\nattack]]", "d20+5 attack"),
        ("[[/r 2d6]]", "2d6"),
        ("[DICE]1d20 + 5[/DICE]", "1d20 + 5"),
        ('[roll="Axe +1"]d8[/roll]', 'd8 "Axe +1"'),
        ("[dice=2d6]damage[/dice]", '2d6 "damage"'),
        ("[[d4]] [[The Mill]]\n/roll d6\n[roll]d8[/roll]", "d4; d6; d8"),
    ],
)
def test_it_is_the_same_move_as_the_command(system, typed, meant):
    t = Tabletop(system)
    one, other = (
        read_script(text, t.rules, t.table, [ADA], 0) for text in (f"Up {typed}.", f"/roll {meant}")
    )
    assert (one.moves, one.hint) == (other.moves, None)
    assert one.prose == f"Up {typed}.".replace("/roll d6\n", "")


@pytest.mark.parametrize(
    "typed",
    [
        *("> [[d6]]", "[quote=Bo][quote]a[/quote]\n[[d6]][/quote]", "`[[d6]]`", "```\n[[d6]]\n```"),
        *("[code][[d6]][/code]", "~~[[d6]]~~", "[s][dice]d6[/dice][/s]", "[[The Old Mill]]"),
        *("[dice seed=12 secure=ab_0]d6[/dice]", "[roll]1d6 = 4[/roll]", "[dice]4211[/dice]"),
        "▌Roll 5: Ada, “[[d6]]”: total 3",
    ],
)
def test_what_is_not_the_writers_roll_is_story(typed):
    t = Tabletop("dice")
    script = read_script(typed, t.rules, t.table, [ADA], 0)
    assert (script.moves, script.hint, script.prose) == ([], None, typed)


@pytest.mark.parametrize(
    "body",
    [
        *("<blockquote>{}<br>{}</blockquote>", "<code>{}</code>", "<s>{}</s>", "[s]{}[/s]"),
        '<span class="dicebox">{} <b>4</b></span>',
    ],
)
def test_only_a_posts_own_words_roll(body):
    html = "[[d4]] " + body.replace("{}", "[dice]d6[/dice]") + " and [[<b>d8</b>]]<p>/roll d10</p>"
    assert commands_in(html, rules_for("dice")) == ["[[d4]]", "[[d8]]", "/roll d10"]


def test_a_posts_rolls_are_one_draw_and_an_edit_is_an_alert(game, board):
    post = board.post("Alice", "At [[The Mill]] he hides [[stealth]].", "/roll d6", "[[d8]]")
    board.post("Bob", "/sheet Lore +2", "Ada thinks [[Lore]].")
    assert game.later(MINUTES) == []
    assert (dice_of(game), game.owed) == ([["1d20+7", "1d6", "1d8"], ["1d20+2"]], [(BO, "turn")])
    game.say(LOTHAR, "/sheet remove Stealth")
    post.body = post.body.replace("The Mill", "The Old Mill")
    assert (game.later(25), "did nothing" in answer(game)) == ([], False)
    post.body = post.body.replace("d8", "d8+1")
    assert (len(game.later(25)), len(rolls(game))) == (1, 2)


def test_a_wiki_link_takes_the_turn_and_is_not_rolled_later(game, board):
    board.post("Bob", "She reads of [[Lore]].")
    game.later(MINUTES)
    game.say(ADA, "/sheet Lore +2")
    board.post("Cyd", "Bo nods.")
    game.later(25)
    assert (rolls(game), game.owed) == ([], [(LOTHAR, "turn")])
    assert "did nothing" not in answer(game)


@pytest.mark.parametrize("typed", ["[[Stelth]]", "[[attack d20]]", "[[d20+5]", "[dice]d20"])
def test_a_near_miss_gets_a_hint_and_keeps_the_turn(game, board, typed):
    board.post("Alice", f"He tries {typed}")
    game.later(MINUTES)
    assert "did nothing" in answer(game)
    assert "did nothing" in game.say(LOTHAR, f"He tries {typed}").notices[0]
    assert (rolls(game), (LOTHAR, "turn") in game.owed) == ([], True)


def test_faulty_dice_refuse_the_message_and_too_many_do(game):
    with pytest.raises(Refusal, match=r"In “\[\[d0"):
        game.say(LOTHAR, "He swings [[d0]].")
    with pytest.raises(Refusal, match="At most 20"):
        game.say(LOTHAR, "[[d6]] " * 21)


@pytest.mark.parametrize("seat", [LOTHAR, MARA])
def test_a_story_that_pbp_has_rolled_is_not_rolled_again_on_the_forum(game, board, seat):
    game.say(seat, "He swings [[d20]].")
    board.post(("Gwen", "Alice")[seat], "He swings [[d20]].", game.html(rolls(game)[0].receipt))
    assert (game.later(MINUTES), dice_of(game)) == ([], [["1d20"]])


def test_the_narrator_rolls_a_foes_number(game):
    game.say(MARA, "/foe Wolf x2 Stealth +3")
    game.say(MARA, "[[Wolf 2]] creeps up [[Wolf 2 Stealth]].")
    assert dice_of(game) == [["1d20+3"]]
