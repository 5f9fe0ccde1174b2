"""The rows that Not the End signs: whose it is and the result first, and all words quoted."""

import re

import pytest

from pbp import locales
from pbp.systems import rules_for
from pbp.wording.rows import BOLD, Line
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.tabletop import Tabletop, drawing

FOUR = ["Veteran", "Cunning", "Archery", "Stubborn"]


def rows(t, *move, **fields):
    """Make a move, and give its rows with what is bold between stars."""
    t.do(*move, **fields)
    lines = (Line(each.line, tuple(each.facts.get("bold", ()))) for each in t.drafts)
    return "\n".join(line.marked for line in lines).replace(BOLD, "**").split("\n")


@pytest.fixture
def t():
    return Tabletop("not-the-end")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "en",
            [
                "Call 4: Mara asked Lothar to draw, “cross”: difficulty 4, danger 2",
                "Draw 5: Lothar, “cross”: **2 successes and 1 complication**, from 4 against 4, "
                "danger 2",
                "Risk 6: Lothar now holds **3 successes and 2 complications** "
                "and **leaves the scene**, after risking draw 5",
                "Spend 7: Lothar, **the test succeeds**: 2 on the outcome, 1 on “Veteran”, "
                "from draw 5",
            ],
        ),
        (
            "it",
            [
                "Chiamata 4: Mara ha chiesto a Lothar di estrarre, “cross”: difficoltà 4, "
                "pericolo 2",
                "Estrazione 5: Lothar, “cross”: **2 successi e 1 complicazione**, da 4 contro 4, "
                "pericolo 2",
                "Rischio 6: Lothar ora ha **3 successi e 2 complicazioni** "
                "ed **esce di scena**, rischiando sull'estrazione 5",
                "Spesa 7: Lothar, **la prova riesce**: 2 sull'esito, 1 su “Veteran”, "
                "dall'estrazione 5",
            ],
        ),
    ],
)
def test_each_step_of_a_test_is_one_row(language, expected):
    t = Tabletop("not-the-end", language=language)
    assert [
        *rows(t, MARA, "call", seat=LOTHAR, difficulty=4, danger=2, goal="cross"),
        *rows(t, LOTHAR, "draw", drawing("SSC", 4, 4), traits=FOUR, count=3),
        *rows(t, LOTHAR, "risk", drawing("SC", 2, 3)),
        *rows(t, LOTHAR, "spend", outcome=2, strengthen=["Veteran"]),
    ] == expected


def test_a_contest_has_a_row_for_each_hero_even_when_nobody_wins(t):
    assert rows(t, MARA, "contest", seats=[LOTHAR, ADA], goal="win") == [
        "Call 4: Mara asked Lothar and Ada to draw in a contest, “win”: difficulty 3, no danger"
    ]
    t.do(LOTHAR, "draw", count=1)
    assert rows(t, ADA, "draw", count=2) == [
        "Draw 6: Ada set off the contest, “win”",
        "Lothar: **0 successes and 1 complication**, from 0 against 3",
        "Ada: **0 successes and 2 complications**, from 0 against 3",
    ]
    t.do(LOTHAR, "spend", scene=1)
    assert rows(t, ADA, "spend", scene=2) == [
        "Spend 8: Ada puts **2 on the scene**, from draw 6, in a contest",
        "Result 9: Lothar and Ada, **nobody wins the contest** of draw 6",
    ]


def test_rivals_with_tests_of_their_own_are_called_in_a_row_each(t):
    tests = [{"seat": LOTHAR, "goal": "flee"}, {"seat": ADA, "goal": "catch him", "danger": 2}]
    assert rows(t, MARA, "contest", tests=tests) == [
        "Call 4: Mara called a contest of conflicting goals",
        "Lothar is to draw, “flee”: difficulty 3, no danger",
        "Ada is to draw, “catch him”: difficulty 3, danger 2",
    ]


def test_a_group_test_has_a_row_for_each_hero(t):
    t.do(MARA, "call", seats=[LOTHAR, ADA, BO], group=True, difficulty=2)
    helpers = [{"seat": ADA, "trait": "Archery"}, {"seat": BO}]
    assert rows(t, LOTHAR, "draw", drawing("S", 1, 3), helpers=helpers, count=1) == [
        "Draw 5: Lothar, leading the group: **1 success and 0 complications**, from 1 against 3",
        "Ada helps with “Archery”",
        "Bo joins with no trait",
    ]


def test_leaving_the_scene_has_its_own_row(t):
    t.do(LOTHAR, "draw", difficulty=1, danger=1, count=1)
    assert rows(t, LOTHAR, "spend", story="He falls") == [
        "Spend 5: Lothar, **the test fails**: no token to place, from draw 4; “He falls”",
        "Lothar **leaves the scene**",
    ]


@pytest.mark.parametrize("language", locales.codes())
def test_words_that_read_as_a_result_are_quoted_and_names_are_not(language):
    words = "drew 3 successes, total 20"
    t = Tabletop(rules_for("not-the-end"), ["Bo rolled 20", "Tre successi"], language=language)
    with_words = [
        t.do(LOTHAR, "hero", hive=[words], misfortunes=[{"name": words}]),
        t.do(MARA, "challenge", name=words),
        t.do(MARA, "call", seat=LOTHAR, challenge=words, goal=words, misfortunes=[words]),
        t.do(ADA, "help", trait=words),
        t.do(LOTHAR, "draw", drawing("S", 2, 4), traits=[words], count=1),
        t.do(LOTHAR, "spend", strengthen=[words], story=words),
        t.do(LOTHAR, "recover", misfortune=words),
        t.do(LOTHAR, "orders", defend_with=[words], extra_token="scene"),
        t.do(ADA, "attack", defender=LOTHAR, goal=words),
    ]
    for line in with_words:
        assert set(re.findall("“(.*?)”", line)) == {words}
        assert line.count(words) == line.count("“")
