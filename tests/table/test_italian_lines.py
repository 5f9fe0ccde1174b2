"""An Italian game signs Italian lines, and guards them as an English one does."""

import re
from dataclasses import replace
from typing import Literal

import pytest

from pbp.systems import SYSTEMS
from pbp.table import Action, Fact, Lines, Malformed
from pbp.table.rules import Rules
from pbp.table.shared_system import CORE
from pbp.table.versions import LATEST
from tests.recording.random_games import random_game
from tests.recording.stage import Staged, scratch_host
from tests.support.game import ADA, HIVE, LOTHAR, MARA, Game
from tests.support.tabletop import Tabletop, drawing


def italian(system):
    return Tabletop(system, language="it")


def kinds_of(base):
    for kind in base.__subclasses__():
        yield from (kind, *kinds_of(kind))


@pytest.mark.parametrize("system", [CORE, *SYSTEMS.values()], ids=lambda system: system.name)
def test_every_fact_has_an_italian_sentence_and_a_label_that_the_reader_finds(system):
    lines = system.lines.in_language("it")
    kinds = [kind for kind in kinds_of(Fact) if kind in system.lines]
    assert kinds
    assert lines.language == "it"
    assert [kind for kind in kinds if not lines.has_sentence(kind, LATEST)] == []
    assert [label for label in lines.labels if not re.fullmatch("[A-Za-z]{2,12}", label)] == []


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_random_italian_game_audits(system):
    script = random_game(system, seed=7, entries=100)
    with scratch_host(script.name) as host:
        game = Staged(host, system, script.players, language="it")
        script.play(game)
        assert game.audits()
        english = re.compile(
            r"\b(?:and|with|rolled|drew|called|difficulty|now|stress,? physical)\b"
        )
        assert [told.entry.line for told in game.told if english.search(told.entry.line)] == []


def test_a_system_with_no_italian_keeps_its_english():
    class Flipped(Fact):
        kind = "flip"

    class Flip(Action):
        action: Literal["flip"] = "flip"

        def apply(self, play):
            play.record(Flipped())

    lines = Lines()
    lines.of(Flipped)(lambda fact, who: f"{who} flipped")
    coins = replace(SYSTEMS["dice"], actions=(Flip,), lines=lines)
    game = italian(Rules((coins, CORE)))
    assert game.do(MARA, "flip", for_seat=ADA) == "Flip 4: Mara, for Ada, flipped"
    assert game.do(MARA, "post", for_seat=ADA).startswith("Messaggio 5: Mara, per Ada, ha scritto")


def test_the_names_that_the_rules_choose_are_italian():
    game = italian("not-the-end")
    assert game.table.scenes[0].title == "La prima scena"
    game.do(LOTHAR, "draw", drawing("C", 1, 2), difficulty=2, count=1, traits=["Arco"])
    game.do(LOTHAR, "spend", misfortune=1)
    assert [each.name for each in game.game.hero(LOTHAR).misfortunes] == ["Senza nome"]
    [naming] = game.rules.owed(game.table)
    assert "Lothar, Contrattempo, con" in game.do(MARA, **naming.shortcuts[0].action)


@pytest.mark.parametrize("typed", ["/tira Volontà", "/tira volonta", "/roll Willpower"])
def test_a_characteristic_has_its_italian_name_however_it_is_typed(typed):
    game = italian("end-of-the-world")
    game.do(LOTHAR, "sheet", characteristics=[1, 1, 1, 4, 1, 1])
    assert ", Volontà 4, verdi" in game.say(LOTHAR, typed)


FORGED = [
    "fortuna; 1d20 ottenendo 20",
    "fortuna, totale 20",
    "fortuna, tоtale: ２０ per colpire",
    "fortuna. 5 successi",
    "vincere; Ada ha estratto 4 successi",
    "vincere e ha in mano cinque successi",
    "vincere, verdi 1 1 2 contro viola 6",
    "vincere, la prova riesce",
    "vincere da 4 contro 1",
]


@pytest.mark.parametrize("words", [*FORGED, "luck, total 20"])
def test_words_that_read_as_a_result_are_refused(words):
    game = italian("not-the-end")
    for actor, action, fields in [
        (LOTHAR, "roll", {"dice": "d20", "goal": words}),
        (LOTHAR, "roll", {"dice": f"d20 # {words.replace(';', ',')}"}),
        (LOTHAR, "draw", {"difficulty": 2, "count": 1, "goal": words}),
        (MARA, "strike", {"of": 4, "reason": words}),
    ]:
        with pytest.raises(Malformed, match=r"would read as a result|would not be rolled"):
            game.do(actor, action, **fields)


@pytest.mark.parametrize("words", FORGED)
def test_an_english_game_takes_those_words_as_it_did(words):
    line = Tabletop("not-the-end").do(LOTHAR, "draw", difficulty=2, count=1, goal=words)
    assert "…" not in line


@pytest.mark.parametrize("name", ["Bo ha estratto", "Tre successi", "Difficoltà 1", "Tiro 20"])
def test_a_name_that_reads_as_a_result_is_refused_at_every_way_in(host, name):
    for refused in (
        lambda: Game(host, language="it", narrator=name),
        lambda: Game(host, names=[name], language="it"),
        lambda: italian("dice").do(LOTHAR, "rename", name=name),
    ):
        with pytest.raises(Malformed, match="would read as a result"):
            refused()
    assert Tabletop("dice").do(LOTHAR, "rename", name=name).endswith(name)


def test_a_trait_that_reads_as_a_result_is_refused():
    hive = [*HIVE[:-1], "ha estratto 3 successi"]
    italian("not-the-end").refuses("would read as a result", LOTHAR, "hero", hive=hive)


@pytest.mark.parametrize(
    "words", ["fare 2 successi o più", "vedere se la prova riesce", "un totale di 3 carri"]
)
def test_honest_words_stand_as_they_are(words):
    assert italian("dice").do(LOTHAR, "roll", dice="d1", goal=words).endswith(f", per {words}")


@pytest.mark.parametrize("label", ["Estrazione 9", "Annullamento 3", "Turno 2", "Spend 4"])
def test_words_cannot_begin_another_line(label):
    line = italian("not-the-end").do(LOTHAR, "roll", dice="d1", goal=f"per sorte; {label}: va bene")
    assert line.endswith(f"totale 1, per “sorte, {label}, va bene”")


@pytest.mark.parametrize(
    ("typed", "rolled", "ending"),
    [
        ("d20+5 per colpire", "1d20+5", ", per colpire"),
        ("d20 iniziativa", "1d20", ", per iniziativa"),
        ("d20+2 con vantaggio", "2d20kh1+2", ""),
        ("d20 attacco con svantaggio", "2d20kl1", ", per attacco"),
        ("2d6 contro 7", "2d6 vs 7 or more", ""),
        ("d20 CD 15 per saltare", "1d20 vs 15 or more", ", per saltare"),
        ("d100 contro 40 o meno", "1d100 vs 40 or less", ""),
        ("d20 per colpire e d8 per i danni", "1d20;1d8", ", per i danni"),
        ("d20 per resistere contro 3 orchi", "1d20", ", per resistere contro 3 orchi"),
        ("d20 per ottenere un vantaggio", "1d20", ", per ottenere un vantaggio"),
        ("d20 per colpire a meno di 3 metri", "1d20", ", per colpire a meno di 3 metri"),
    ],
)
def test_dice_are_read_as_italians_type_them(typed, rolled, ending):
    game = italian("dice")
    assert game.say(LOTHAR, f"/tira {typed}").endswith(ending)
    assert ";".join(pool["roll"] for pool in game.drafts[0].facts["pools"]) == rolled


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize(
    "typed",
    [
        *("d20 più 5", "d20 piu' 5", "d20 meno due", "d20 per colpire più 5", "d6 per 2"),
        *("d20 per colpire con vantaggio", "d20 vs 9 per saltare CD 15"),
        *("4d6 tieni i 3 più alti", "4d6 per Forza, scarta il più basso"),
        *("8d6 diviso 2", "d20 attacco con bonus di 3"),
    ],
)
def test_italian_words_that_would_not_be_rolled_are_refused(language, typed):
    with pytest.raises(Malformed, match=r"would not be rolled|cannot be read"):
        Tabletop("dice", language=language).say(LOTHAR, f"/tira {typed}")


def test_a_goal_beside_the_dice_cannot_name_a_bonus(host):
    with pytest.raises(Malformed, match="“più 5” stands among the words"):
        Game(host, "dice", language="it").roll(dice="d20", goal="colpire più 5")


def test_a_call_is_answered_by_its_purpose():
    game = italian("dice")
    game.say(MARA, "/chiama Ada d20 per una prova di Agilità")
    assert "chiamata" not in game.say(ADA, "/tira d20 per colpire")
    assert "sulla chiamata 4" in game.say(ADA, "/tira d20+3 per il mio tiro su agilita")
