import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbp.table import Refusal
from pbp.wording.cleaning import clean
from tests.support.game import ADA, LOTHAR, MARA
from tests.support.tabletop import Tabletop, dice


@pytest.fixture
def t():
    return Tabletop("dice")


@pytest.mark.parametrize(
    ("typed", "faces", "told"),
    [
        ("2d6+1", (3, 4), ": total 8 from 3, 4 on 2d6+1"),
        (" D 20 − 2 ", (11,), ": total 9 from 11 on 1d20-2"),
        ("d%", (100,), ": total 100 on 1d100"),
        ("4dF", (1, 2, 3, 3), ": total 1 from -1, 0, 1, 1 on 4dF"),
        ("4d6kh3", (1, 5, 3, 6), ": total 14 from 1 dropped, 5, 3, 6 on 4d6kh3"),
        ("2d20kl1", (17, 4), ": total 4 from 17 dropped, 4 on 2d20kl1"),
        ("d6!", (6, 6, 2), ": total 14 from 6, 6, 2 on 1d6!"),
        ("d6r1", (1, 1, 4), ": total 4 from 1 rerolled, 1 rerolled, 4 on 1d6r1"),
        ("3d10>=7", (7, 6, 10), ": 2 successes from 7, 6, 10 on 3d10≥7"),
        (
            "d20 to hit; d6 for damage",
            (9, 2),
            "\n“to hit”: total 9 on 1d20\n“damage”: total 2 on 1d6",
        ),
    ],
)
def test_the_line_shows_every_face(t, typed, faces, told):
    assert t.do(LOTHAR, "roll", dice(*faces), dice=typed) == f"Roll 4: Lothar{told}"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2d", "number of sides"),
        ("201d6", "at most 200 dice"),
        ("d1001", "1 to 1000 sides"),
        ("d1!", "for ever"),
        ("2d6kh3", "cannot keep 3 of 2"),
        ("2d6 ^ 3", r"character 5.*expected \+ or -"),
    ],
)
def test_a_bad_expression_gets_the_place_and_the_cause(t, typed, cause):
    t.refuses(cause, LOTHAR, "roll", dice=typed)


def test_explosions_stop_at_200_dice(t):
    assert "stopped at 200 dice" in t.do(LOTHAR, "roll", [5] * 300, dice="d6!")
    assert sum(len(faces) for _, faces in t.drafts[0].facts["pools"][0]["dice"]) == 200


def test_the_dice_that_were_called_answer_the_call(t):
    t.say(MARA, "/call Ada d20+2 to spot the trap")
    t.say(ADA, "/roll 2d6")
    assert t.owed == [(ADA, "roll")]
    assert "on call 4" in t.say(ADA, "/roll D20 + 2")
    assert not t.owed


def test_called_dice_answer_the_call_among_other_rolls_too(t):
    t.say(MARA, "/call Ada d20+2 to hit")
    assert "on call 4" in t.say(ADA, "/roll d20+2 to hit\n/roll d8 for damage")
    assert not t.owed


@pytest.mark.parametrize("system", ["not-the-end", "end-of-the-world"])
def test_every_game_has_plain_dice(system):
    assert "on 2d6+1" in Tabletop(system).say(LOTHAR, "/roll 2d6+1 for initiative")


PIECES = [
    "d",
    "2",
    "6",
    "20",
    "%",
    "F",
    "kh",
    "dl",
    "!",
    "r",
    "ro",
    ">=",
    "<",
    "+",
    "-",
    ";",
    " ",
    " for [b]x",
]


@settings(max_examples=500)
@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from(PIECES), max_size=8).map(lambda p: "3d6" + "".join(p))
)
def test_any_text_gives_a_result_or_a_clear_error(typed):
    t = Tabletop("dice", ["Lothar"])
    try:
        said = t.do(LOTHAR, "roll", dice=typed)
    except Refusal as refusal:
        said = str(refusal)
        assert said.endswith(".")
    else:
        rows = said.replace("“", "").replace("”", "").split("\n")
        assert [clean(f"a {row}") for row in rows] == [f"a {row}" for row in rows]
        assert all(t.rules.pieces(pool) for pool in t.drafts[0].facts["pools"])
