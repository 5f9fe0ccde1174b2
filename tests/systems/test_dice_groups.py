"""The better of several groups, faces that take a success away, names, and symbols."""

import re

import pytest

from pbp.systems.dice.pages.roll_preview import reading
from pbp.systems.dice.recipes.typed_rolls import pieces
from pbp.systems.dice.rules import typed_sheets
from pbp.systems.dice.rules.expressions.parser import parse
from pbp.table import Refusal
from pbp.table.versions import DICE_AS_TYPED
from tests.support.game import LOTHAR, MARA
from tests.support.tabletop import Tabletop, dice

ROWS = [
    ("{d8!!, d6!!}kh1+2", (5, 6, 3), "total 11 from 5 dropped and 9 on {1d8!!, 1d6!!}kh1+2"),
    ("{2d6,d12}kl1", (3, 4, 2), "total 2 from 3 dropped, 4 dropped and 2 on {2d6, 1d12}kl1"),
    ("{3, d6}kh", (1,), "total 3 from 1 dropped on {3, 1d6}kh1"),
    ("{d6, d6}kh1", (4, 4), "total 4 from 4 and 4 dropped on {1d6, 1d6}kh1"),
    ("2*{d4, d6, d8}dl1", (4, 1, 8), "total 24 from 4 and 1 dropped and 8 on 2×{1d4, 1d6, 1d8}dl1"),
    ("3d10>=6f1", (6, 1, 9), "1 success from 6, 1, 9 on 3d10≥6f1"),
    ("3d10>=6f<3", (2, 3, 5), "-1 success from 2, 3, 5 on 3d10≥6f≤2"),
    ("3d10kh2>=6f<=2", (2, 1, 2), "-2 successes from 2, 1 dropped, 2 on 3d10kh2≥6f≤2"),
    ("3d6[fire] + d4[cold]", (3, 4, 1, 2), "total 10 from “fire” 3, 4, 1 and “cold” 2 on 3d6+1d4"),
    ("d6 [acid to face] + d4", (3, 2), "total 5 from “acid to face” 3 and 2 on 1d6+1d4"),
    (
        "{d8[trait], d6[wild]}kh1",
        (2, 5),
        "total 5 from “trait” 2 dropped and “wild” 5 on {1d8, 1d6}kh1",
    ),
    (
        "3d{Hit, hit star,-hit,} + d{star, 0}",
        (2, 3, 4, 1),
        "0 hit, 2 star from hit + star, -hit, 0; star on 3d{hit, hit star, -hit, 0}+1d{star, 0}",
    ),
    ("d{-if, name}", (1,), "-1 if from -if on 1d{-if, name}"),
    ("d20+d4 [attack]", (3, 2), "total 5 from 3 and 2 on 1d20+1d4"),
    ("d20[adv]+d4", (3, 9, 2), "total 11 from 3 dropped, 9 and 2 on 2d20kh1+1d4"),
    ("d6[total 20]+d4[*b*]", (3, 2), "total 5 from 3 and 2 on 1d6+1d4"),
]


@pytest.fixture
def t():
    return Tabletop("dice")


@pytest.mark.parametrize(("typed", "faces", "told"), ROWS)
def test_the_row_is_the_same_by_every_way_of_rolling(t, typed, faces, told):
    t.say(LOTHAR, f"/save axe {typed}")
    t.say(LOTHAR, f"/sheet HP 5/5, Bow {typed}, AC 12")
    for text in (f"/r {typed}", f"He tries [[{typed}]].", "/r axe", "/r Bow"):
        assert t.say(LOTHAR, text, dice(*faces)).endswith(f": {told}")
    assert t.say(LOTHAR, f"/r d2 for luck, {typed}", dice(1, *faces)).endswith(told)
    t.say(MARA, f"/call Lothar {typed}")
    assert f": {told}, on call" in t.say(LOTHAR, "/roll", dice(*faces))


def test_the_rows_in_italian():
    t = Tabletop("dice", language="it")
    line = t.say(LOTHAR, "/r 2d10>=6f1 e {d8[abilità], d6[fato]}kh1", dice(1, 2, 3, 4))
    assert "-1 successo con 1, 2 su 2d10≥6f1" in line
    assert "totale 4 con “abilità” 3 scartato e “fato” 4 su {1d8, 1d6}kh1" in line


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("d{1, 2, 3}", "list 2 to 20 faces"),
        ("d{hit}", "list 2 to 20 faces"),
        ("d{0, 0}", "list 2 to 20 faces"),
        ("0d{hit, 0}", "from 1 to 200 dice"),
        ("150d{hit, 0}+51d{hit, 0}", "at most 200 dice"),
        ("d{a b c, e f g, h i j}", "8 words"),
        ("d{hit, 0} adv", "take only a label"),
        ("d{hit, 0}+2", "take only a label"),
        ("d{hit, 0} vs 2", "take only a label"),
        ("d{hit, 0} to climb vs 2", "take only a label"),
        ("d6+d{hit, 0}", "cannot be read"),
        ("{d8, d6}", "which to keep"),
        ("{4d6}kh3", "which to keep"),
        ("{d8, d6", "which to keep"),
        ("{d8, d6}kh3", "cannot keep 3 of 2"),
        ("{d8, {d4, d6}kh1}kl1", "within braces"),
        ("{101d6, 100d6}kh1", "at most 200 dice"),
        ("6/{d2-1, d6}kl1", "divide by zero"),
        ("6/(2d6>=5f1+1)", "divide by zero"),
        ("{d8, d6}kl1 vs 7", "cannot succeed"),
        ("d20 vs 5+{d4, d6}kh1", "as one number"),
        ("7d10f1", "what succeeds and then"),
        ("7d10>=6f7", "both succeed and fail"),
        ("7d10=6f<9", "both succeed and fail"),
        ("7d10>=6f0", "no face"),
    ],
)
def test_what_cannot_be_rolled_is_refused_with_its_cause(t, typed, cause):
    with pytest.raises(Refusal, match=cause):
        t.say(LOTHAR, f"/r {typed}")


@pytest.mark.parametrize("typed", ["{d8, d6}kh1", "2d6>=5f1", "d6{a}+d4", "d6!!"])
def test_rules_2_find_no_such_dice_among_an_older_calls_words(typed):
    with pytest.raises(Refusal):
        parse(f"1d20 for luck, {typed}", DICE_AS_TYPED)


def test_a_comma_in_braces_parts_nothing():
    assert pieces("check 5, {d8, d6}kh1, d4") == ["check 5", "{d8, d6}kh1", "d4"]
    sheet = typed_sheets.read("Str 2, Axe {d8!!+Str, 3}kh1, AC 9", {}, "en")
    assert sheet.values == {"Str": "2", "Axe": "{1d8!!+2, 3}kh1", "AC": "9"}


def test_a_picture_marks_what_lost_and_what_took_away(t):
    t.say(LOTHAR, "/r {2d10>=6f1, 3d10>=6f1}kh1", dice(1, 7, 1, 8, 9))
    fates = [each.fate for each in t.rules.pieces(t.drafts[0].facts["pools"][0])]
    assert fates == ["dropped", "dropped", "cancelled", "success", "success"]


def test_a_receipt_has_room_for_the_larger_group_to_lose(t):
    t.say(LOTHAR, "/r {90d2, d1000}kh1", dice(*[1] * 91))
    [short] = t.drafts
    t.say(LOTHAR, "/r {90d2, d1000}kh1", dice(*[1] * 90, 1000))
    assert short.size + 700 < t.drafts[0].size <= short.size + short.leeway


def test_the_page_reads_them_in_words():
    rivals, pool = reading(parse("{2d6, d12}kl1+2; 7d10>=6f1")).rolls
    assert rivals.sentences[0] == (
        "Roll the lowest of (2 dice of 6 sides) and (1 die of 12 sides) plus 2."
    )
    assert re.search("shows 1 takes one away.*-7 to 7", " ".join(pool.sentences))
