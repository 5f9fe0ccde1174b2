"""An Italian game signs Italian lines."""

import re

import pytest

from pbp.systems import SYSTEMS
from pbp.table import Malformed
from pbp.table.shared_system import CORE
from pbp.table.versions import LATEST
from pbp.web.app import create_app
from tests.recording.random_games import random_game
from tests.recording.stage import Staged, scratch_host
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.tabletop import Tabletop, drawing


def italian(system):
    return Tabletop(system, language="it")


@pytest.mark.parametrize("system", [CORE, *SYSTEMS.values()], ids=lambda system: system.name)
def test_every_fact_is_worded_in_italian_as_lately_as_in_english(system):
    kinds = {each.fact for each in system.lines.templates("en")}
    assert kinds
    for kind in kinds:
        english, own = (system.lines.template(kind, code, LATEST) for code in ("en", "it"))
        assert (own.language, own.since >= english.since) == ("it", True)
        assert re.fullmatch("[A-Za-z]{2,12}", own.label)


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


def test_the_names_that_the_rules_choose_are_italian():
    game = italian("not-the-end")
    assert game.table.scenes[0].title == "La prima scena"
    game.do(LOTHAR, "draw", drawing("C", 1, 2), difficulty=2, count=1, traits=["Arco"])
    game.do(LOTHAR, "spend", misfortune=1)
    assert [each.name for each in game.game.hero(LOTHAR).misfortunes] == ["Senza nome"]
    [naming] = game.rules.owed(game.table)
    assert "Lothar, “Contrattempo”, con" in game.do(MARA, **naming.shortcuts[0].action)


@pytest.mark.parametrize("typed", ["/tira Volontà", "/tira volonta", "/roll Willpower"])
def test_a_characteristic_has_its_italian_name_however_it_is_typed(typed):
    game = italian("end-of-the-world")
    game.do(LOTHAR, "sheet", characteristics=[1, 1, 1, 4, 1, 1])
    assert " su Volontà 4" in game.say(LOTHAR, typed)


@pytest.mark.parametrize(
    ("typed", "rolled", "purposes"),
    [
        ("d20+5 per colpire", "1d20+5", ["colpire"]),
        ("d20 iniziativa", "1d20", ["iniziativa"]),
        ("d20+2 con vantaggio", "2d20kh1+2", []),
        ("d20 attacco con svantaggio", "2d20kl1", ["attacco"]),
        ("2d6 contro 7", "2d6 vs 7 or more", []),
        ("d20 CD 15 per saltare", "1d20 vs 15 or more", ["saltare"]),
        ("d100 contro 40 o meno", "1d100 vs 40 or less", []),
        ("d20 per colpire e d8 per i danni", "1d20;1d8", ["colpire", "i danni"]),
        ("d20 per resistere contro 3 orchi", "1d20", ["resistere contro 3 orchi"]),
        ("d20 per ottenere un vantaggio", "1d20", ["ottenere un vantaggio"]),
        ("d20 per colpire a meno di 3 metri", "1d20", ["colpire a meno di 3 metri"]),
    ],
)
def test_dice_are_read_as_italians_type_them(typed, rolled, purposes):
    game = italian("dice")
    assert re.findall("“(.*?)”", game.say(LOTHAR, f"/tira {typed}")) == purposes
    assert ";".join(pool["roll"] for pool in game.drafts[0].facts["pools"]) == rolled


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize(
    "typed",
    [
        *("d20 più 5", "d20 piu' 5", "d20 meno due", "d20 per colpire più 5", "d6 per 2"),
        *("d20 per colpire con vantaggio",),
        *("4d6 tieni i 3 più alti", "4d6 per Forza, scarta il più basso"),
        *("8d6 diviso 2", "d20 attacco con bonus di 3"),
    ],
)
def test_italian_words_that_would_not_be_rolled_are_refused(language, typed):
    with pytest.raises(Malformed, match=r"would not be rolled|cannot be read"):
        Tabletop("dice", language=language).say(LOTHAR, f"/tira {typed}")


@pytest.mark.parametrize("typed", ["ada@gmail", "ada@gmail,com", "niccolò@libero.it"])
def test_a_mistyped_address_is_refused_in_italian(host, typed):
    game = Game(host, "dice", language="it")
    headers = {"Authorization": f"Bearer {game.tokens[LOTHAR]}", "Accept-Language": "it"}
    client = create_app(host).test_client()
    answer = client.put(f"/api/v1/threads/{game.id}/me", json={"email": typed}, headers=headers)
    assert "scrivilo come ada@example.org" in answer.json["detail"]


def test_a_goal_beside_the_dice_is_only_a_label(host):
    entry = Game(host, "dice", language="it").roll(dice="d20", goal="colpire più 5").entry
    assert ("“colpire più 5”" in entry.line, entry.facts["pools"][0]["roll"]) == (True, "1d20")


def test_a_call_is_answered_by_its_dice():
    game = italian("dice")
    game.say(MARA, "/chiama Ada d20 per una prova di Agilità")
    assert "non per la chiamata 4" in game.say(ADA, "/tira d20 per colpire senza chiamata")
    assert "sulla chiamata 4" in game.say(ADA, "/tira d20+3 per il mio tiro su agilita")
