"""The stream of chance, and holding pools against it."""

import pytest

from hexsys import Bag
from hexsys.bag import take
from pbp.receipts import chance
from pbp.receipts.chance import Stream
from pbp.receipts.checking_draws import follow_from

SECRET, NONCE = bytes(16), bytes(range(16))


def stream():
    return Stream(SECRET, NONCE)


def follows(*pools):
    return follow_from(list(pools), SECRET, NONCE)


def test_a_word_that_would_favour_low_results_is_passed_over(monkeypatch):
    # The last whole multiple of 6 is 2**32 - 4.
    monkeypatch.setattr(chance, "_words", lambda *_: iter([2**32 - 1, 2**32 - 4, 2**32 - 5]))
    assert stream().below(6) == 5


def test_a_choice_is_among_one_thing_to_as_many_as_a_word_holds():
    assert stream().below(1) == 0
    assert stream().below(2**32) % 2**16 == stream().below(2**16)
    for n in (-1, 0, 2**32 + 1):
        with pytest.raises(ValueError, match=f"cannot choose among {n} things"):
            stream().below(n)


def test_dice_follow_only_with_the_very_faces_of_the_stream():
    source = stream()
    first, second = (source.below(100) + 1 for _ in range(2))
    assert follows({"dice": [[100, [first]]]}, {"dice": [[100, [second]]]})
    for other in (second - 1, second + 1):
        assert not follows({"dice": [[100, [first]]]}, {"dice": [[100, [other]]]})


@pytest.mark.parametrize("bag", [(3, 2), (0, 5), (1, 1, 3), (0, 0, 5)])
def test_a_hand_follows_only_with_the_very_tokens_of_the_stream(bag):
    drawn = take(Bag(*bag), 5, stream())[0]
    assert follows({"bag": list(bag), "drawn": drawn})
    for place in range(5):
        for token in set("SCsc") - {drawn[place]}:
            other = drawn[:place] + token + drawn[place + 1 :]
            assert not follows({"bag": list(bag), "drawn": other})


def test_a_bag_holds_at_most_a_thousand_tokens():
    assert follows({"bag": [1000, 0], "drawn": "S"})
    assert not follows({"bag": [1001, 0], "drawn": "S"})


@pytest.mark.parametrize(
    "pool",
    [
        {},
        {"bag": [1, 0], "drawn": "S", "dice": []},
        {"bag": [1, 0]},
        {"bag": [1, 0], "drawn": "SS"},
        {"bag": [2, -1], "drawn": "S"},
        {"bag": [1], "drawn": "S"},
        {"bag": [1, 0, 0, 0], "drawn": "S"},
        {"dice": [[0, [1]]]},
        {"dice": 6},
        None,
    ],
    ids=str,
)
def test_a_pool_that_is_no_bag_and_no_dice_never_follows(pool):
    assert not follows(pool)
