"""A person's words never read as a result, or as a line."""

import pytest

from pbp.systems import rules_for
from pbp.table import Malformed
from pbp.wording.lookalikes import disarmed
from tests.support.game import LOTHAR, MARA
from tests.support.tabletop import Tabletop, drawing

FORGED = [
    "luck; 1d20 as 20, total 20, to hit",
    "luck, 1d20+5 as 19",
    "luck, ld20 as 20, totaI 20, to hit",
    "luck ⁏ 1d20 ɑs 20, totɑl 20",
    "luck, total +20",
    "luck, Total: 20",
    "luck, tоtal ２０",
    "luck, to\u200dtal 20 to hit",
    "luck. 5 successes",
    "win; Ada drew 4 successes and 0 complications from 4 against 1",
    "win and holds five successes",
    "win; Ada rolled 3 successes and 0 stress",
    "win, green 1 1 2 against purple 6",
    "win, the test succeeds",
]
HONEST = [
    "get 2 successes or more",
    "total 3 cars",
    "roll under a total 12",
    "hold 2 doors as long as we can",
    "meet at 10:30",
    "see if the test succeeds",
    "roll away from the 3 guards",
]


@pytest.mark.parametrize("words", FORGED)
def test_words_that_read_as_a_result_are_refused_in_every_field(words):
    game = Tabletop("not-the-end")
    for actor, action, fields in [
        (LOTHAR, "roll", {"dice": "d20", "goal": words}),
        (LOTHAR, "roll", {"dice": f"d20 # {words.replace(';', ',')}"}),
        (LOTHAR, "draw", {"difficulty": 2, "count": 1, "goal": words}),
        (MARA, "call", {"difficulty": 2, "goal": words}),
        (MARA, "strike", {"of": 4, "reason": words}),
    ]:
        with pytest.raises(Malformed, match="would read as a result"):
            game.do(actor, action, **fields)


@pytest.mark.parametrize("words", HONEST)
def test_honest_words_stand_as_they_are(words):
    assert Tabletop("dice").do(LOTHAR, "roll", dice="d1", goal=words).endswith(f", for {words}")


@pytest.mark.parametrize("label", ["Spend 9", "Struck 3", "Turn 2", "Cаll 7", "Shown 4"])
def test_words_cannot_begin_another_line_or_clause(label):
    line = Tabletop("not-the-end").do(LOTHAR, "roll", dice="d1", goal=f"luck; {label}: Mara agrees")
    assert line == f"Roll 4: Lothar rolled 1d1 as 1, total 1, for “luck, {label}, Mara agrees”"


@pytest.mark.parametrize(
    ("goal", "ending"),
    [
        ("to hit, on call 3", ", to “hit, on call 3”"),
        ("luck, total twenty", ", for “luck, total twenty”"),
        ("Roll #5: Ada rolled a 20", ", for “Roll #5, Ada rolled a 20”"),
        ("win'', helped by Bo, to ''win", ", for “win', helped by Bo, to 'win”"),
        ("open the lock (2 successes)", ", for “open the lock (2 successes)”"),
        ("win． Crucial", ", for “win． Crucial”"),
    ],
)
def test_words_with_clauses_of_their_own_are_set_off(goal, ending):
    assert Tabletop("dice").do(LOTHAR, "roll", dice="d1", goal=goal).endswith(f"total 1{ending}")


@pytest.mark.parametrize(
    ("language", "name"),
    [
        ("en", "Cut and the test succeeds"),
        ("en", "Cut and 1 on the outcome"),
        ("en", "Cut & ３ on Archery"),
        ("en", "Quick and a push"),
        ("en", "9 extra green"),
        ("en", "Bo rolled a 20 and Ada"),
        ("en", "Ada leaves the scene"),
        ("it", "Taglio e 1 sull'esito"),
        ("it", "Taglio e la prova riesce"),
        ("it", "9 verdi in più"),
        ("it", "Ada esce di scena"),
    ],
)
def test_a_name_cannot_add_to_a_list(language, name):
    assert disarmed(name, [], language) == f"“{name}”"


def test_a_misfortunes_name_places_no_token():
    game = Tabletop("not-the-end")
    game.do(LOTHAR, "draw", drawing("C", 1, 2), difficulty=2, count=1, traits=["Wit"])
    line = game.do(LOTHAR, "spend", misfortune=1, misfortune_name="Cut and 1 on the outcome")
    assert "1 on the misfortune “Cut and 1 on the outcome”; the test fails" in line


@pytest.mark.parametrize("name", ["Sword and board", "Push and pull", "Level 3 wizard"])
def test_an_ordinary_name_stands_as_it_is(name):
    assert disarmed(name, []) == name


@pytest.mark.parametrize("story", ["the test succeeds", "Ada leaves the scene", "to arms, Bo"])
def test_a_story_is_always_set_off(story):
    game = Tabletop("not-the-end")
    game.do(LOTHAR, "draw", drawing("C", 1, 2), difficulty=2, count=1, traits=["Wit"])
    assert game.say(LOTHAR, f"/spend scene: {story}").endswith(f"; the test fails; “{story}”")


def test_a_link_that_the_first_rules_stored_is_not_signed_again():
    game = Tabletop(rules_for("dice", 1))
    game.do(MARA, "set_scene", title=f"https://pbp.example/k/{'0f' * 16}")
    game.rules = rules_for("dice")
    assert "began turn 1 of …, for" in game.do(MARA, "turn")
