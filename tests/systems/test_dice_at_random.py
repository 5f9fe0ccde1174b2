"""What holds for any dice: all that is signed was rolled, and the odds shown are exact."""

import re
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pbp.systems.dice.pages.roll_preview import reading
from pbp.systems.dice.rules.expressions.notation import TargetNumber
from pbp.systems.dice.rules.expressions.odds import Reckoner
from pbp.systems.dice.rules.expressions.parser import parse, require_unmistakable
from pbp.systems.dice.rules.expressions.roller import roll
from pbp.systems.dice.rules.expressions.spelling import spelled, unmistakable
from pbp.table import Refusal
from tests.support.game import LOTHAR
from tests.support.tabletop import Tabletop

of = st.sampled_from


def joined(*parts):
    return st.tuples(*parts).map("".join)


def sums(rules):
    dice = joined(of(["", "1", "2", "3"]), of(["d2", "d3", "d4", "dF"]), of(rules))
    signs = of(["+", "-", "*", "/", " + "])
    part = st.recursive(
        dice | of(["1", "2", "8"]),
        lambda inner: joined(inner, signs, inner) | inner.map("({})".format),
        max_leaves=3,
    )
    return joined(dice, signs, part) | joined(part, signs, dice) | dice


FINITE = ["", "", "", "kh1", "kl1", "dl1", "dh1", "ro1", ">=2", "<3", "ro<3kh1", "kh1>1"]
SUMS = sums([*FINITE, "!", "r1"])
SCRAPS = [
    *("d20", "2d6", "d", "w6", "4", "0", "%", "F", "kh", "d1", "!", "r", ">=", "<", "+", "-", "*"),
    *("/", "x", "(", ")", "[", "]", ",", ";", ":", " ", " ", " adv", " vs ", " for ", " to hit"),
    *(" and ", "#", "sword", " sword", " fire", "+5", ".", "\u200b", "“"),
]
UNTIDY = joined(of(["", "d20", "3d6", "sword"]), st.lists(of(SCRAPS), max_size=7).map("".join))


def read(typed):
    try:
        return parse(typed)
    except Refusal:
        assume(False)


@settings(max_examples=600)
@given(UNTIDY | st.text(max_size=20))
def test_any_command_is_refused_or_signs_only_what_it_rolled(typed):
    t = Tabletop("dice", ["Lothar"])
    t.say(LOTHAR, "/save sword d20+5 to hit")
    try:
        line = t.say(LOTHAR, "/r " + " ".join(typed.splitlines()))
    except Refusal:
        return
    pools = t.drafts[0].facts["pools"]
    for pool in pools:
        line = line.replace(f" on {pool['roll'].partition(' vs ')[0]}", " ", 1)
    assert not re.search(r"(?<!\w)\d*d\d|\+ ?\d", line)
    assert all(t.rules.pieces(pool) for pool in pools)
    assert reading(parse(t.drafts[0].facts["action"]["dice"])).rolls


@settings(max_examples=300)
@given(SUMS | UNTIDY)
def test_a_spelling_reads_back_and_the_one_that_is_offered_raises_no_question(typed):
    try:
        text = spelled(typed)
    except (Refusal, ValueError):
        assume(False)
    assert [each.terms for each in parse(text)] == [each.terms for each in parse(typed)]
    require_unmistakable(unmistakable(text))
    assert [ways_of(each) for each in parse(unmistakable(text))] == list(map(ways_of, parse(text)))


def ways_of(expression):
    return Reckoner(1).odds(expression)


@settings(max_examples=200)
@given(sums([""]))
def test_the_total_is_the_arithmetic_of_the_faces_shown(typed):
    read(typed)
    line = Tabletop("dice", ["Lothar"]).do(LOTHAR, "roll", dice=typed)
    total, faces = re.fullmatch(r".*: total (-?\d+)(?: from (.*))? on .*", line).groups()
    handfuls = iter((faces or total).split(" and "))
    worked = re.sub(r"\d*d[\dF]", lambda _: f"sum([{next(handfuls)}])", typed)
    assert eval(worked.replace("/", "//")) == int(total)


def brute_force(expression):
    """Roll it in every way that the dice can fall."""
    chances, paths = Counter(), [((), Fraction(1))]
    while paths:
        path, weight = paths.pop()
        faces, asked = iter(path), []

        def below(sides, faces=faces, asked=asked):
            asked.append(sides)
            return next(faces, 0)

        [result] = roll([expression], SimpleNamespace(below=below))
        if len(asked) == len(path):
            chances[result.total] += weight
        else:
            sides = asked[len(path)]
            paths += [((*path, face), weight / sides) for face in range(sides)]
    return chances


@settings(max_examples=150)
@given(sums(FINITE))
def test_the_odds_are_those_of_rolling_in_every_way(typed):
    [expression] = read(typed)
    assume(sum(dice.count * (1 + dice.adds_dice) for dice in expression.dice) <= 5)
    ways = ways_of(expression).ways
    whole = sum(ways.values())
    assert {total: Fraction(n, whole) for total, n in ways.items()} == brute_force(expression)


D6, D10 = icepool.d6, icepool.d10


@pytest.mark.parametrize(
    ("typed", "die"),
    [
        ("4d6r1kh3", D6.reroll([1], depth="inf").highest(4, 3)),
        ("8d6/2", (8 @ D6) // 2),
        ("10d10>=7", 10 @ D10.map(lambda face: int(face >= 7))),
        ("3d6!+2", 3 @ D6.explode(depth=12) + 2),
        ("d6!5+d10!-d6", D6.explode([5, 6], depth=12) + D10.explode(depth=12) - D6),
        (
            "4d10!>=8",
            4
            @ D10.map(
                {10: icepool.Again + 1, 9: 1, 8: 1} | dict.fromkeys(range(1, 8), 0),
                again_depth=12,
                again_end=0,
            ),
        ),
    ],
)
def test_the_odds_agree_with_icepool(typed, die):
    [expression] = parse(typed)
    [shown] = reading([expression]).rolls
    assert len(shown.rows) > 5
    for row in shown.rows:
        assert row.at_least == die.probability(">=", row.total)
        assert row.at_least == ways_of(expression).chance(TargetNumber("≥", row.total))
        assert row.exactly in (None, die.probability(row.total))


@pytest.mark.parametrize("typed", ["200d1000", "4d6!kh3", "d6!*2", "200d6r1"])
def test_odds_that_cannot_be_exact_are_not_shown(typed):
    [shown] = reading(parse(typed)).rolls
    assert not shown.rows
    assert "too much work" in shown.sentences[-1]
