"""A person's words never read as a result, or as a line."""

import pytest

from pbp.posts.lines import find_claims
from pbp.table import Malformed
from tests.support.game import LOTHAR, MARA
from tests.support.tabletop import Tabletop

FORGED = [
    "luck; 1d20 as 20, total 20, to hit",
    "luck, 1d20+5 as 19",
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
    "climb, 2 successes needed",
    "hold 2 doors as long as we can",
    "meet at 10:30",
    "see if the test succeeds",
    "Chapter 2: the docks",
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
        (MARA, "scene", {"title": words}),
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
    assert line == f"Roll 4: Lothar rolled 1d1 as 1, total 1, for luck, {label}, Mara agrees"
    assert [claim.label for claim in find_claims(line) if claim.label] == ["roll"]


@pytest.mark.parametrize("story", ["the test succeeds", "3 successes"])
def test_a_story_cannot_be_a_result_by_itself(story):
    with pytest.raises(Malformed, match="would read as a result"):
        Tabletop("not-the-end").say(LOTHAR, f"/spend scene: {story}")
