"""What is signed reads back, and no outcome of the chance can keep a draw from being signed."""

import cbor2
import pytest

from pbp.systems import rules_for
from pbp.table.versions import FIRST
from tests.support.game import LOTHAR, MARA
from tests.support.tabletop import Tabletop

RULES = rules_for("end-of-the-world")
# Each is as long as a name can be: 40 characters of four bytes.
HERO, TRAUMA, *FOES = (chr(0x1F400 + n) * 40 for n in range(22))
POOL = {"value": 1, "positive": 2, "negative": 1}


@pytest.mark.parametrize("typed", ["*3*", "_3_", "`+3`", "*3.0*", "*100*", "3", 3, "*Logic*"])
def test_a_characteristic_reads_back_as_it_was_signed(typed):
    tested = {"characteristic": typed}
    for fields in ({"action": "call"} | tested, {"action": "foes", "tests": [tested]}):
        action = RULES.read(fields)
        assert RULES.read(action.as_facts()) == action


def test_a_number_signed_as_text_under_the_first_rules_is_still_a_name():
    signed = {"action": "roll", "characteristic": "3"}
    assert RULES.at(FIRST).read(signed).as_facts() == signed
    assert RULES.read(signed).characteristic == 3


def attacks(count):
    pairs = zip(FOES[:count], FOES[10:], strict=False)
    return [{"character": foe, "target": target, "damage": 99} | POOL for foe, target in pairs]


@pytest.mark.parametrize(
    ("actor", "action", "fields"),
    [
        (MARA, "roll", attacks(1)[0]),
        (MARA, "foes", {"tests": attacks(10)}),
        (MARA, "opposed", {"tests": attacks(8)}),
        (MARA, "heal", {"character": FOES[0], "trauma": "Wound 0"} | POOL),
        (LOTHAR, "cling", {"trauma": TRAUMA} | POOL),
    ],
)
@pytest.mark.parametrize("language", ["en", "it"])
def test_no_outcome_makes_an_entry_longer_than_the_leeway_of_another(
    language, actor, action, fields
):
    t = Tabletop("end-of-the-world", [HERO], language=language)
    t.do(MARA, "sheet", for_seat=LOTHAR, tracks=[9, 0, 0])
    wounds = [{"name": f"Wound {n}", "ready_on": 1} for n in range(3)]
    for foe in FOES:
        t.do(MARA, "sheet", character=foe, tracks=[8, 0, 0], traumas=wounds)
    # Two green dice and then the purple ones: a miss, or a hit with stress.
    purple = 1 if action == "cling" else 4
    quiet, loud = [5] * (2 + purple), [0, 0] + [5] * purple
    before, outcomes = t.table, []
    for picks in (quiet * 10, loud * 10, loud + quiet * 9, *[None] * 20):
        t.table = before
        t.do(actor, action, picks, **fields)
        draft = t.drafts[0]
        outcomes.append((len(cbor2.dumps([draft.line, draft.facts])), draft.leeway))
    longest = max(size for size, _ in outcomes)
    assert longest > min(size for size, _ in outcomes)
    assert all(size + leeway >= longest for size, leeway in outcomes)


@pytest.mark.parametrize("language", ["en", "it"])
def test_the_leeway_of_ten_misses_covers_ten_hits_that_fill_twenty_tracks(language):
    t = Tabletop("end-of-the-world", language=language)
    for foe in FOES:
        t.do(MARA, "sheet", character=foe, tracks=[0, 0, 8])
    pool = {"category": "social", "positive": 10, "negative": 10}
    before, drafts = t.table, []
    for picks in ([5] * 20, [0] * 10 + [5] * 10):
        t.table = before
        t.do(MARA, "foes", picks * 10, tests=[each | pool for each in attacks(10)])
        drafts.append(t.drafts[0])
    misses, hits = (len(cbor2.dumps([each.line, each.facts])) for each in drafts)
    assert misses < hits <= misses + drafts[0].leeway
