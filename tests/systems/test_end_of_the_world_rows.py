"""In The End of the World each roll has a row, and every person's word is quoted."""

import re

import pytest

from pbp.wording.rows import BOLD, Line
from tests.support.game import ADA, BO, LOTHAR, MARA, Game
from tests.support.tabletop import Tabletop, dice

LANGUAGES = ("en", "it")
BLASTER = [{"name": "Blaster", "damage": 2}]
VOLLEY = [
    {"character": "Guards", "target": "Bo", "weapon": "Blaster", "negative": 1},
    {"character": "Hound", "target": "Ada", "negative": 1},
]


def starred(draft):
    return Line(draft.line, tuple(draft.facts.get("bold", ()))).marked.replace(BOLD, "**")


def fight(language):
    t = Tabletop("end-of-the-world", language=language)
    for foe in ("Guards", "Hound"):
        t.do(MARA, "sheet", character=foe, weapons=BLASTER)
    t.do(MARA, "sheet", for_seat=BO, characteristics=[3] * 6, tracks=[8, 0, 0])
    return t


ROUND = {
    "en": """\
Roll 7: Mara played the foes
**Guards** at Bo with “Blaster”: **a hit, 2 successes** from green 1 2 against purple 6 on \
Dexterity 3; 4 damage, Bo now at 9 physical and **full**; 1 stress, Guards now at 1 physical
**Hound** at Ada: **a miss** from green 2 against purple 2 on Dexterity 3; no stress
Roll 8: Bo, clinging to life: **lives, 1 success** from green 1 on Vitality 3; \
out of the encounter with “Near death”
Call 9: Mara asked Ada and Hound for an opposed test of Logic, difficulty 0, “hide”
Roll 10: Ada set off the opposed test of call 9, “hide”: **a win for Ada**
**Hound**: **0 successes** from green 6 on Logic 3
**Ada**: **1 success** from green 1 on Logic 2
Call 11: Mara asked Ada to attack Hound with Dexterity, difficulty 0""",
    "it": """\
Tiro 7: Mara ha fatto agire i nemici
**Guards** contro Bo con “Blaster”: **a segno, 2 successi** con verdi 1 2 e viola 6 su \
Destrezza 3; 4 danni, Bo ora a 9 di stress fisico e **al limite**; \
1 stress, Guards ora a 1 di stress fisico
**Hound** contro Ada: **a vuoto** con verdi 2 e viola 2 su Destrezza 3; niente stress
Tiro 8: Bo, si aggrappa alla vita: **sopravvive, 1 successo** con verdi 1 su Vitalità 3; \
fuori dallo scontro con “In fin di vita”
Chiamata 9: Mara ha chiesto ad Ada e Hound una prova contrapposta di Logica, difficoltà 0, “hide”
Tiro 10: Ada ha avviato la prova contrapposta della chiamata 9, “hide”: **vince Ada**
**Hound**: **0 successi** con verdi 6 su Logica 3
**Ada**: **1 successo** con verdi 1 su Logica 2
Chiamata 11: Mara ha chiesto ad Ada di attaccare Hound con Destrezza, difficoltà 0""",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_round_has_a_row_for_each_roll(language):
    t, told = fight(language), []
    opposed = {"characters": ["Ada", "Hound"], "characteristic": "Logic", "goal": "hide"}
    for actor, action, faces, fields in [
        (MARA, "foes", (1, 2, 6, 2, 2), {"tests": VOLLEY}),
        (BO, "cling", (1,), {}),
        (MARA, "opposed", (), opposed),
        (ADA, "roll", (6, 1), {"value": 2}),
        (MARA, "call", (), {"seat": ADA, "target": "Hound"}),
    ]:
        t.do(actor, action, dice(*faces), **fields)
        told += map(starred, t.drafts)
    assert "\n".join(told) == ROUND[language]


@pytest.mark.parametrize("language", LANGUAGES)
def test_all_of_a_persons_words_are_quoted_and_nothing_else(language):
    t = fight(language)
    own = [f"Xx {n} successes" for n in range(6)]
    goal, wound, kit = "Xx, rolled 3 successes", "Xx total 20", "Xx wins"
    sheet = {
        "characteristics": [3] * 6,
        "features": [{"name": kit, "negative": True}],
        "weapons": [{"name": kit}],
        "tracks": [2, 0, 0],
    }
    lines = [
        t.do(MARA, "names", names="own", own=own),
        t.do(MARA, "sheet", for_seat=ADA, **sheet),
        t.do(ADA, "sheet", weapons=[{"name": kit, "heavy": True, "best_range": "long"}]),
        t.do(ADA, "trauma", category="physical", name=wound),
        t.do(ADA, "treat", trauma=wound, stop=True),
        t.do(ADA, "treat", trauma=wound),
        t.do(MARA, "tend", character="Ada", trauma=wound, rename=goal, medic=True),
        t.do(ADA, "heal", dice(6, 1), trauma=goal),
        t.do(MARA, "call", seat=ADA, goal=goal, target="Hound", reaction=True),
        t.do(ADA, "roll", weapon=kit, features=[kit], assistants=["Lothar"]),
        t.do(MARA, "opposed", characters=["Lothar", "Guards"], goal=goal),
        t.do(LOTHAR, "roll", value=3),
        t.do(MARA, "range", character="Guards", band="long"),
        t.do(MARA, "move", character="Guards", to="Ada"),
        t.do(MARA, "harm", character="Bo", stress=9),
        t.do(BO, "cling", dice(1), trauma=wound),
        t.do(MARA, "end_encounter"),
    ]
    text = "\n".join(lines)
    assert set(re.findall("“(.*?)”", text)) == {*own, goal, wound, kit}
    assert "Xx" not in re.sub("“.*?”", "", text)


@pytest.mark.parametrize("language", LANGUAGES)
def test_ten_of_thirty_foes_attack_in_one_entry_and_every_row_must_be_posted(host, language):
    game = Game(host, "end-of-the-world", language=language)
    foes = [f"Shambling warden of the lower deck {n}" for n in range(30)]
    for foe in foes:
        game.do(MARA, "sheet", character=foe, weapons=BLASTER)
    pool = {
        "weapon": "Blaster",
        "positive": 8,
        "negative": 8,
        "push": True,
        "goal": "hold the door",
    }
    tests = [{"character": foes[n], "target": foes[n + 10]} | pool for n in range(10)]
    receipt = game.do(MARA, "foes", tests=tests)
    rows = game.block(receipt).splitlines()
    assert (len(rows), game.check("\n".join(rows)).ok) == (11, True)
    del rows[4]
    assert game.check("\n".join(rows)).missing == [receipt.entry.serial]
