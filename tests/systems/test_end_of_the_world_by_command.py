"""The End of the World by commands alone: sheets, foes, ranges and helpful refusals."""

import re
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbp.systems.end_of_the_world import END_OF_THE_WORLD
from pbp.systems.end_of_the_world.pages.foes_form import foes_form
from pbp.systems.end_of_the_world.rules.sheet import Armour, Equipment, Feature, Sheet, Weapon
from pbp.table import Refusal
from pbp.table.commands.script import read_script
from tests.support.game import ADA, LOTHAR, MARA
from tests.support.tabletop import Tabletop, dice

MANUAL = Path(__file__).parents[2] / "docs" / "end-of-the-world.md"
ARMED = "/sheet value 3; weapons Knife range engaged, Pistol damage 2 range short"


@pytest.fixture
def t():
    t = Tabletop("end-of-the-world")
    t.say(MARA, "/foe Guards")
    return t


def refusal(t, seat, text):
    with pytest.raises(Refusal) as refused:
        t.say(seat, text)
    return str(refused.value)


@pytest.mark.parametrize(
    ("words", "sheet"),
    [
        ("Dexterity 4, Vitality 3", Sheet((4, 3, 0, 0, 0, 0))),
        ("dex: 4 vit=3; Empathy 1.", Sheet((4, 3, 0, 0, 0, 1))),
        ("Dexterity 4 and Vitalita' 2", Sheet((4, 2, 0, 0, 0, 0))),
        ("add weapon AK 47 damage 3", Sheet(weapons=(Weapon("AK 47", damage=3),))),
        ("weapon Axe dmg 2 range melee", Sheet(weapons=(Weapon("Axe", 1, 0, 2, "engaged"),))),
        ("features Shy (-)", Sheet(features=(Feature("Shy", negative=True),))),
        ("4 3 2 3 1 5", Sheet((4, 3, 2, 3, 1, 5))),
        ("value 2, Logic 4", Sheet((2, 2, 4, 2, 2, 2))),
        (
            "features: Mental block, -Limp, Phobia mental hinders, Logic 2",
            Sheet(
                (0, 0, 2, 0, 0, 0),
                (
                    Feature("Mental block"),
                    Feature("Limp", negative=True),
                    Feature("Phobia", "mental", negative=True),
                ),
            ),
        ),
        (
            'feature "Anti social" temporary notes "Glares, mostly"',
            Sheet(features=(Feature("Anti social", temporary=True, text="Glares, mostly"),)),
        ),
        (
            "equipment Rope (50 ft), Toolkit (superior), Superior boots",
            Sheet(
                equipment=(
                    Equipment("Rope (50 ft)"),
                    Equipment("Toolkit", superior=True),
                    Equipment("Superior boots"),
                )
            ),
        ),
        (
            "weapon Heavy rifle (2 green, 1 purple, damage 4, best range long, heavy), Glock 17",
            Sheet(weapons=(Weapon("Heavy rifle", 2, 1, 4, "long", True), Weapon("Glock 17"))),
        ),
        (
            "armour Body armour 2, Faith mental",
            Sheet(armour=(Armour("Body armour", resistance=2), Armour("Faith", "mental"))),
        ),
    ],
)
def test_a_sheet_is_written_as_people_type_it(t, words, sheet):
    t.say(ADA, f"/sheet {words}")
    assert t.game.peek(ADA).sheet == sheet


@pytest.mark.parametrize("language", ["en", "it"])
def test_a_sheet_is_written_in_italian_and_its_names_stay_as_typed(language):
    t = Tabletop("end-of-the-world", language=language)
    line = t.say(
        ADA,
        "/scheda Destrezza 4, Vitalità 3; peculiarità Logica ferrea mentale; "
        "arma Spada lunga danno 2 gittata ravvicinata; armatura Giubbotto 2",
    )
    assert t.game.peek(ADA).sheet == Sheet(
        (4, 3, 0, 0, 0, 0),
        (Feature("Logica ferrea", "mental"),),
        weapons=(Weapon("Spada lunga", damage=2, best_range="engaged"),),
        armour=(Armour("Giubbotto", resistance=2),),
    )
    assert ("danno 2, gittata ideale ravvicinata" in line) == (language == "it")
    t.say(MARA, "/nemico Guardie del re valore 3 danno 3, orda\n/distanza Guardie corta")
    assert (t.game.foes[0].foe_name, t.game.foes[0].sheet.mob) == ("Guardie del re", True)
    assert ("da distanza corta" in t.say(ADA, "/attacca Guardie")) == (language == "it")


def test_each_change_is_signed_with_before_and_after_and_the_rest_stays(t):
    assert t.say(ADA, ARMED).endswith(
        "\nadded weapon “Pistol”: 1 green, damage 2, best range short"
    )
    line = t.say(ADA, "/sheet Dexterity 4; weapon pistol damage 3; remove Knife")
    assert line.endswith("Dexterity 4 (was 3), removed “Knife”, “Pistol” damage 3 (was 2)")
    assert t.game.peek(ADA).sheet == Sheet(
        (4, 3, 3, 3, 3, 3), weapons=(Weapon("Pistol", damage=3, best_range="short"),)
    )


def test_every_thing_of_a_long_sheet_is_named(t):
    names = [f"Knack {letter}" for letter in "ABCDEFGHIJKL"]
    line = t.say(ADA, f"/sheet features {', '.join(names)}")
    assert re.findall("“(.*?)”", line) == names


@pytest.mark.parametrize(
    ("words", "name", "sheet"),
    [
        ("Brute value 3 damage 3", "Brute", Sheet((3,) * 6, weapons=(Weapon("Weapon", damage=3),))),
        ("Wolf 2", "Wolf 2", Sheet()),
        ('"Angry mob"', "Angry mob", Sheet()),
        ("Horde (mob) value 3", "Horde", Sheet((3,) * 6, mob=True)),
        ("Rats value 2 mob", "Rats", Sheet((2,) * 6, mob=True)),
        ("Brute Dexterity 4 Vitality 5", "Brute", Sheet((4, 5, 0, 0, 0, 0))),
        (
            "Big dog 4 3 1 2 1 1 weapon Teeth damage 1 range engaged",
            "Big dog",
            Sheet((4, 3, 1, 2, 1, 1), weapons=(Weapon("Teeth", damage=1, best_range="engaged"),)),
        ),
    ],
)
def test_a_foes_figures_are_no_part_of_its_name(t, words, name, sheet):
    t.say(MARA, f"/foe {words}")
    assert (t.game.foes[-1].foe_name, t.game.foes[-1].sheet) == (name, sheet)


@pytest.mark.parametrize(
    ("seat", "text", "why"),
    [
        (ADA, "/sheet", "Write it like /sheet Dexterity 4"),
        (ADA, "/sheet Strength 4", "“Strength 4” is not understood"),
        (ADA, "/sheet weapon damage 3", "A name is missing"),
        (ADA, "/sheet weapon Axe damage 3 rnage short", "“rnage short” is not understood"),
        (ADA, "/sheet equipment Axe damage 3", "“damage 3” is not understood"),
        (ADA, "/sheet Logic 6", "at most 5"),
        (MARA, "/foe Brute value 3 speed 2", "“speed 2” is not understood"),
        (MARA, "/foe Brute value 3 4", "“4” is not understood"),
        (MARA, "/sheet Ada Logic 3", "/for Ada /sheet"),
        (MARA, "/sheet Gaurds Logic 3", "no character called “Gaurds”"),
    ],
)
def test_what_is_not_understood_is_refused(t, seat, text, why):
    assert why in refusal(t, seat, text)


WORDS = ["weapon", "armour", "feature", "remove", "Axe", "damage", "3", "value", "Logic", "heavy"]


@given(st.lists(st.sampled_from([*WORDS, *',;:()"-.', " ", "İ", "ß"]), max_size=12))
def test_any_words_give_a_sheet_or_a_refusal(words):
    t = Tabletop("end-of-the-world")
    for seat, command in ((ADA, "/sheet"), (MARA, "/foe")):
        with suppress(Refusal):
            assert t.say(seat, " ".join([command, *words])).startswith("Sheet")


@pytest.mark.parametrize(
    ("before", "text"),
    [
        ("", "/roll Logic"),
        (ARMED, "/roll Logic 5"),
        (ARMED, "/attack Guards with Pistol damage 5"),
        (ARMED, "/attack Guards with Axe"),
    ],
)
def test_a_refusal_gives_the_command_after_which_the_roll_works(t, before, text):
    t.say(ADA, before)
    *_, command = re.findall(r"/sheet [^,.]+", refusal(t, ADA, text))
    assert "\nRoll" in t.say(ADA, f"{command}\n{text}")


def test_a_number_that_is_not_the_sheets_shows_in_the_row(t):
    t.say(ADA, ARMED)
    assert "on Logic 5 though the sheet has 3" in t.say(MARA, "/for Ada /roll Logic 5")
    assert "6 damage with a typed bonus of 5" in t.say(ADA, "/attack Guards damage 5", dice(1))


@pytest.mark.parametrize(
    ("band", "words", "aim"),
    [
        ("engaged", "", " with “Knife”"),
        ("short", "", " with “Pistol”"),
        ("long", "", " with “Pistol” from long range"),
        ("short", "with Knife", " with “Knife” from short range"),
        ("short", "unarmed", " from short range"),
        ("short", "Charisma", ""),
    ],
)
def test_an_attack_takes_the_weapon_that_suits_and_names_a_range_beyond_it(t, band, words, aim):
    t.say(ADA, ARMED)
    t.say(MARA, f"/range Guards {band}")
    assert f"Ada at Guards{aim}: " in t.say(ADA, f"/attack Guards {words}")


@pytest.mark.parametrize(
    ("seat", "text", "name"),
    [
        (ADA, "/sheet equipment Rope, Armour polish, Torch", "Armour polish"),
        (ADA, "/sheet weapons Axe damage 2, engaged", "engaged"),
        (ADA, "/sheet weapon Knife range close", "Knife range close"),
        (ADA, "/sheet weapon Pistol dam 2", "Pistol dam 2"),
        (ADA, "/sheet weapon Shotgun +3", "Shotgun +3"),
        (ADA, "/sheet weapon Mark 2 damage 3", "Mark 2"),
        (ADA, "/sheet feature Shy social bad", "Shy social bad"),
        (ADA, "/sheet feature Fit weapon Knife", "Fit weapon Knife"),
        (MARA, "/foe Orc 4 4 1 2 1", "Orc 4 4 1 2 1"),
        (MARA, "/foe Zombies mob value 2", "Zombies mob"),
    ],
)
def test_a_name_that_may_be_more_is_taken_only_in_quotation_marks(t, seat, text, name):
    assert f'"{name}"' in refusal(t, seat, text)
    assert name in t.say(seat, text.replace(name, f'"{name}"'))


def test_a_row_tells_the_kind_and_the_numbers_of_each_new_thing(t):
    assert t.say(ADA, "/sheet feature Fit; equipment Map; armour Vest").splitlines()[1:] == [
        "added feature “Fit”: physical, helps",
        "added equipment “Map”",
        "added armour “Vest”: physical, resistance 1",
    ]
    line = Tabletop("end-of-the-world", language="it").say(ADA, "/scheda arma Mazza")
    assert line.endswith("l'arma “Mazza”: dadi verdi 1, danno 0, qualsiasi gittata")


def test_several_foes_are_made_at_once(t):
    assert "the same for “Ghoul 2”" in t.say(MARA, "/foe Ghoul x2 value 3")
    made = [(foe.foe_name, foe.sheet) for foe in t.game.foes[1:]]
    assert made == [("Ghoul 1", Sheet((3,) * 6)), ("Ghoul 2", Sheet((3,) * 6))]


def test_figures_alone_are_the_only_weapons(t):
    t.say(MARA, "/sheet Guards weapon Club damage 1\n/sheet Guards damage 4")
    assert t.game.foes[0].sheet.weapons == (Weapon("Club", damage=4),)
    t.say(ADA, ARMED)
    assert "/sheet weapon Knife damage 4" in refusal(t, ADA, "/sheet damage 4")


def test_a_sheet_after_a_roll_changes_only_what_was_typed(t):
    t.say(MARA, "/attack Ada by Guards damage 2\n/for Ada /sheet mental stress 1", dice(1))
    assert t.game.peek(ADA).health.tracks == (3, 1, 0)
    t.say(MARA, "/sheet Guards physical stress 9")
    t.say(MARA, "/cling Guards\n/sheet Guards trauma Limp", dice(1))
    assert [each.severity for each in t.game.foes[0].health.traumas] == [3, 1]


def test_an_article_is_no_part_of_a_name_and_a_foe_is_no_weapon(t):
    t.say(ADA, ARMED)
    assert "at Guards with “Pistol”" in t.say(ADA, "/attack the Guards with my Pistol")
    assert "at Guards with “Pistol”" in t.say(ADA, "/attacca le Guards con la Pistol")
    assert "by Guards" in refusal(t, MARA, "/attack Ada with Guards")


@pytest.mark.parametrize("weapon", ["", "weapon Claws"])
def test_an_attack_not_known_to_reach_names_its_range(t, weapon):
    t.say(MARA, f"/foe Zombie value 3 {weapon}\n/range Zombie long")
    assert " from long range: " in t.say(MARA, "/attack Ada by Zombie")


def test_a_foe_with_no_weapon_closes_in(t):
    t.say(MARA, "/range Guards long\n/conflict foes")
    form = foes_form(t.table, t.table.scenes[0].id)
    assert (len(form.moves), form.acting) == (1, [])


def test_a_called_attack_takes_its_weapon_too(t):
    t.say(ADA, ARMED)
    t.say(MARA, "/range Guards short\n/call Ada Dexterity at Guards")
    assert "at Guards with “Pistol”: " in t.say(ADA, "/roll")


def test_two_attacks_by_one_foe_are_refused_for_what_they_are(t):
    t.say(MARA, "/conflict foes")
    why = refusal(t, MARA, "/attack Ada by Guards\n/attack Bo by Guards")
    assert "gives them two, so nothing was rolled" in why


def test_the_narrator_corrects_harm_and_tends_it(t):
    t.say(MARA, "/for Ada /sheet mental stress 4; trauma Fear of heights mental severity 2")
    assert "Only play or the narrator" in refusal(t, ADA, "/sheet mental stress 0")
    t.say(MARA, "/tend Fear of heights of Ada with a medic: Vertigo")
    health = t.game.peek(ADA).health
    assert (health.tracks, health.traumas[0].name) == ((0, 4, 0), "Vertigo")
    assert t.owed == [(ADA, "heal")]
    t.say(ADA, "/treat stop Vertigo")
    t.say(MARA, "/harm Guards for 2\n/trauma physical Limp of Guards untreated\n/treat Limp of Gu")
    assert (t.owed, t.game.foes[0].health.traumas[0].ready_on) == ([], 2)


def test_the_narrator_names_the_characteristics(t):
    t.say(MARA, "/names galaxy up to 6\n/sheet Guards Brawn 6")
    t.say(MARA, "/names Speed, Grit, Wit, Nerve, Charm, Heart\n/sheet Guards Wit 2")
    assert t.game.foes[0].sheet.characteristics == (0, 6, 2, 0, 0, 0)


# Foes who roll in one message are one action.
TOGETHER = "/attack Ada by Guards\n/attack Bo by Guards"


def test_every_action_has_a_command_that_the_manual_shows(t):
    t.say(LOTHAR, "/sheet equipment Toolkit; weapon Blaster; feature Fit")
    manual, reached = MANUAL.read_text(), []
    for command in END_OF_THE_WORLD.commands:
        assert f"`/{command.name}" in manual
        seat = MARA if command.narrators_only else LOTHAR
        reached.append(read_script(command.example, t.rules, t.table, [seat], 0).moves[0].action)
    reached.append(read_script(TOGETHER, t.rules, t.table, [MARA], 0).moves[0].action)
    offered = {get_args(a.model_fields["action"].annotation)[0] for a in END_OF_THE_WORLD.actions}
    assert {action.action for action in reached} == offered


@pytest.mark.parametrize("attack", ["/attack Guards with Pistol", "/attack Guards Logic"])
def test_an_attack_answers_another_kind_of_call_only_if_it_says_so(t, attack):
    t.say(ADA, ARMED)
    t.say(MARA, "/call Ada Logic")
    [call] = t.game.calls
    assert f"add: call {call.serial}" in refusal(t, ADA, attack)
    t.say(ADA, f"{attack} call {call.serial}")
    assert not t.game.calls


@pytest.mark.parametrize(
    ("seat", "typed", "meant"),
    [
        (MARA, "/foe Wolf with value 3", "/foe Wolf value 3"),
        (MARA, "/foe Wolf with weapon Claws with damage 2", "/foe Wolf; weapon Claws damage 2"),
        (MARA, "/nemico Lupo con valore 3 e danno 2", "/foe Lupo value 3 damage 2"),
        (ADA, "/scheda togli il Knife", "/sheet remove Knife"),
        (ADA, "/sheet weapon Axe\ndamage 2", "/sheet weapon Axe damage 2"),
        (
            ADA,
            "/sheet Dexterity 4, weapon Knife damage 1, armour Vest 1",
            "/sheet Dexterity 4; weapon Knife damage 1; armour Vest 1",
        ),
    ],
)
def test_ordinary_wording_means_the_same(t, seat, typed, meant):
    t.say(ADA, ARMED)
    one, other = (read_script(each, t.rules, t.table, [seat], 0).moves for each in (typed, meant))
    assert one == other


@pytest.mark.parametrize(
    ("seat", "typed", "advice"),
    [
        (ADA, "/attack Guards with fists", "write unarmed"),
        (ADA, "/sheet equipment Rope, Torch and Map", "Write it like Torch, Map."),
        (ADA, "/sheet weapon Axe damage 2, engaged", "Write it like range engaged."),
        (ADA, "/sheet equipment Rope, Armour polish 2", "put a semicolon before it"),
        (MARA, "/foe Wolf with Claws damage 2", "may be more than a name"),
    ],
)
def test_the_advice_fits_the_slip(t, seat, typed, advice):
    assert advice in refusal(t, seat, typed)
