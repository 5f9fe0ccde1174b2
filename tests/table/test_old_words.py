"""How rules 2 kept a person's words from reading as a result, or as a line."""

import pytest

from pbp.systems import rules_for
from pbp.table.names import matches
from pbp.wording.old_versions.lookalikes import disarmed
from tests.support.game import LOTHAR, MARA
from tests.support.tabletop import Tabletop, drawing

HONEST = [
    "get 2 successes or more",
    "total 3 cars",
    "roll under a total 12",
    "hold 2 doors as long as we can",
    "meet at 10:30",
    "see if the test succeeds",
    "roll away from the 3 guards",
]


def second(system, language="en"):
    return Tabletop(rules_for(system, 2), language=language)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "luck, ld20 as 20, totaI 20, to hit"),
        ("en", "win and holds five successes"),
        ("it", "win, green 1 1 2 against purple 6"),
        ("it", "vincere e ha in mano cinque successi"),
    ],
)
def test_words_that_read_as_a_result_are_left_out(language, words):
    assert disarmed(words, [], language) == "…"


def test_words_cannot_begin_a_line_of_the_games_language():
    line = second("not-the-end", "it").do(LOTHAR, "roll", dice="d1", goal="sorte; Turno 2: va bene")
    assert line.endswith("totale 1, per “sorte, Turno 2, va bene”")


def test_a_name_is_found_by_the_words_that_it_was_cleaned_from():
    assert matches("Roll 1: luck", ["Roll 1, luck"]) == ["Roll 1, luck"]


@pytest.mark.parametrize("words", HONEST)
def test_honest_words_stand_as_they_are(words):
    assert second("dice").do(LOTHAR, "roll", dice="d1", goal=words).endswith(f", for {words}")


@pytest.mark.parametrize("label", ["Spend 9", "Struck 3", "Turn 2", "Cаll 7", "Shown 4"])
def test_words_cannot_begin_another_line_or_clause(label):
    line = second("not-the-end").do(LOTHAR, "roll", dice="d1", goal=f"luck; {label}: Mara agrees")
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
    assert second("dice").do(LOTHAR, "roll", dice="d1", goal=goal).endswith(f"total 1{ending}")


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
    game = second("not-the-end")
    game.do(LOTHAR, "draw", drawing("C", 1, 2), difficulty=2, count=1, traits=["Wit"])
    line = game.do(LOTHAR, "spend", misfortune=1, misfortune_name="Cut and 1 on the outcome")
    assert "1 on the misfortune “Cut and 1 on the outcome”; the test fails" in line


@pytest.mark.parametrize("name", ["Sword and board", "Push and pull", "Level 3 wizard"])
def test_an_ordinary_name_stands_as_it_is(name):
    assert disarmed(name, []) == name


@pytest.mark.parametrize("story", ["the test succeeds", "Ada leaves the scene", "to arms, Bo"])
def test_a_story_is_always_set_off(story):
    game = second("not-the-end")
    game.do(LOTHAR, "draw", drawing("C", 1, 2), difficulty=2, count=1, traits=["Wit"])
    assert game.say(LOTHAR, f"/spend scene: {story}").endswith(f"; the test fails; “{story}”")


def test_a_link_that_the_first_rules_stored_is_not_signed_again():
    game = Tabletop(rules_for("dice", 1))
    game.do(MARA, "set_scene", title=f"https://pbp.example/k/{'0f' * 16}")
    game.rules = rules_for("dice", 2)
    assert "began turn 1 of …, for" in game.do(MARA, "turn")
