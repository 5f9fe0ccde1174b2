import random
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from hexsys import Bag, Hand, IllegalMove, chance_from, odds, risk_odds


@pytest.mark.parametrize("successes", range(13))
def test_the_odds_equal_icepools_for_every_bag(successes):
    for complications, count in product(range(13), range(1, 6)):
        if count <= successes + complications:
            die = icepool.Deck({1: successes, 0: complications}).deal(count).sum()
            theirs = tuple(die.probability(n) for n in range(count + 1))
            assert odds(Bag(successes, complications), count).successes == theirs


@pytest.mark.parametrize("bag", [Bag(0, 3, 4), Bag(2, 2, 1), Bag(1, 5, 6)])
def test_colouring_a_token_when_drawn_has_the_odds_of_filling_the_bag_blind(bag):
    def deal(lucky):
        deck = {1: bag.successes + lucky, 0: bag.complications + bag.random - lucky}
        return icepool.Deck(deck).deal(4).sum()

    die = (bag.random @ icepool.Die([0, 1])).map(deal)
    assert odds(bag, 4).successes == tuple(die.probability(n) for n in range(5))


@pytest.mark.parametrize("bag", [Bag(4, 4), Bag(1, 6), Bag(1, 3, 3)])
def test_seeded_draws_and_risks_fit_the_odds(bag):
    chance, trials = chance_from(random.Random(3).randrange), 5000
    hands = [bag.draw(3, chance) for _ in range(trials)]
    for count, drawn in ((3, hands), (5, [hand.risk(chance) for hand in hands])):
        seen = Counter(hand.successes for hand in drawn)
        for successes, chance_of in enumerate(odds(bag, count).successes):
            deviation = float(trials * chance_of * (1 - chance_of)) ** 0.5
            assert abs(seen[successes] - trials * chance_of) <= 4 * deviation


def test_the_odds_of_a_risk_count_the_hand_and_what_is_left():
    found = risk_odds(Hand("SCC", Bag(3, 2)), danger=4)
    assert found.successes == (0, Fraction(1, 10), Fraction(6, 10), Fraction(3, 10), 0, 0)
    assert found.leaving == Fraction(1, 10)
    assert risk_odds(Hand("SCC", Bag(3, 2)), danger=4, scars=1).leaving == 0


@pytest.mark.parametrize(("bag", "count"), [(Bag(4, 4), 5), (Bag(4, 4), 0), (Bag(1, 1), 3)])
def test_a_draw_is_1_to_4_tokens_that_the_bag_holds(bag, count):
    with pytest.raises(IllegalMove):
        bag.draw(count, chance_from(lambda n: 0))
