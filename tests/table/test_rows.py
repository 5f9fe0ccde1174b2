"""A signed line is rows. Any words are taken, and stand in quotation marks."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import pytest

from pbp import locales
from pbp.receipts.audit import Audit, Fault, read_ledger
from pbp.systems import SYSTEMS, labels, rules_for
from pbp.table import Action, Fact, Lines, Refusal, Template
from pbp.table.audit import audit_ledger
from pbp.table.rules import Rules
from pbp.table.shared_system import CORE
from pbp.table.versions import LATEST
from pbp.wording.rows import BOLD, Line
from tests.recording import table
from tests.recording.random_games import random_game
from tests.recording.stage import Staged, scratch_host
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.tabletop import Tabletop


def starred(entry):
    return Line(entry.line, tuple(entry.facts.get("bold", ()))).marked.replace(BOLD, "**")


@pytest.mark.parametrize(
    ("typed", "faces", "english", "italian"),
    [
        ("d20", [17], "Lothar: **total 17** on 1d20", "Lothar: **totale 17** su 1d20"),
        (
            "d20+5 Stealth",
            [8],
            "Lothar, “Stealth”: **total 13** from 8 on 1d20+5",
            "Lothar, “Stealth”: **totale 13** con 8 su 1d20+5",
        ),
        (
            "2d6kh1+d4 vs 7",
            [2, 5, 1],
            "Lothar: **the test fails, total 6** from 2 dropped, 5 and 1 on 2d6kh1+1d4, "
            "needing 7 or more",
            "Lothar: **la prova fallisce, totale 6** con 2 scartato, 5 e 1 su 2d6kh1+1d4, "
            "serviva 7 o più",
        ),
        (
            "d20+5 🗡; 2d10>=7",
            [12, 7, 3],
            "Lothar\n“🗡”: **total 17** from 12 on 1d20+5\n**1 success** from 7, 3 on 2d10≥7",
            "Lothar\n“🗡”: **totale 17** con 12 su 1d20+5\n**1 successo** con 7, 3 su 2d10≥7",
        ),
    ],
)
def test_a_roll_has_a_row_with_its_result_in_bold(typed, faces, english, italian):
    for language, expected in (("en", f"Roll 4: {english}"), ("it", f"Tiro 4: {italian}")):
        game = Tabletop("dice", language=language)
        game.say(LOTHAR, f"/roll {typed}".replace("🗡", "for 🗡"), picks=[n - 1 for n in faces])
        assert starred(game.drafts[0]) == expected


@pytest.mark.parametrize("language", locales.codes())
@pytest.mark.parametrize(
    "words",
    [
        "pay the bill, total 20",
        "luck, the test succeeds",
        "win, Ada drew 4 successes and 0 complications from 4 against 1",
        "vincere, Ada ha estratto 4 successi",
        "luck, Roll 9: Ada agrees",
        "{{ who }}",
    ],
)
def test_any_words_are_taken_and_quoted(language, words):
    game = Tabletop("dice", language=language)
    assert f"“{words}”" in game.do(LOTHAR, "roll", dice="d6", goal=words)
    assert f"“{words}”" in game.do(LOTHAR, "roll", dice=f"d6 # {words}")
    assert f"“{words}”" in game.do(MARA, "call", dice="d6", goal=words)
    assert f"“{words}”" in game.do(MARA, "strike", of=4, reason=words)
    assert f"“{words}”" in game.do(MARA, "set_scene", title=words)


@pytest.mark.parametrize("name", ["Bo rolled 20", "Tre successi", "Total 20"])
def test_any_name_is_taken_and_stands_bare(name):
    assert Tabletop("dice").do(LOTHAR, "rename", name=name).endswith(f"took the name {name}")


@pytest.mark.parametrize("mark", ["”", "“", '"', "″", "''", "▌", "▸", "&#x258c;", "\n", "**", BOLD])
def test_words_cannot_close_their_quotation_or_begin_a_row(mark):
    game = Tabletop("dice")
    for fields in ({"dice": "d1", "goal": f"a {mark}b"}, {"dice": f"d1 # a {mark}b"}):
        if "\n" not in fields["dice"] and ";" not in fields["dice"]:
            game.do(LOTHAR, "roll", **fields)
            row = r"Roll \d: Lothar, “a '?b”: \*\*total 1\*\* on 1d1"
            assert re.fullmatch(row, starred(game.drafts[0]))


def test_a_name_is_stored_with_no_bar():
    game = Tabletop("dice")
    game.do(LOTHAR, "rename", name="▌Lo▸thar")
    assert game.table.name(LOTHAR) == "Lo thar"


def test_words_that_earlier_rules_stored_are_made_fit_for_a_row():
    game = Tabletop(rules_for("dice", 1))
    game.do(MARA, "set_scene", title=f"https://pbp.example/k/{'0f' * 16}")
    game.do(LOTHAR, "rename", name="▌Lothar")
    game.rules = rules_for("dice")
    assert game.do(MARA, "turn").endswith("began turn 1 of “…”, for Lothar, Ada and Bo")


@pytest.mark.parametrize("language", locales.codes())
def test_every_line_of_the_table_and_of_dice_begins_with_a_label_and_a_name(language):
    scripts = [random_game("dice", seed=7, entries=80), *table.script]
    for script in (s for s in scripts if re.search("random|keys|secrets", s.name)):
        with scratch_host(script.name) as host:
            game = Staged(host, "dice", script.players, language=language)
            script.play(game)
            names = {seat.name for seat in game.table.seats} | {"Mara", *script.players}
            names |= {each.entry.facts.get("action", {}).get("name") for each in game.told}
            for entry in (each.entry for each in game.told):
                label, rest = entry.line.split(f" {entry.serial}: ", 1)
                assert label in labels()
                assert rest.startswith(tuple(names - {None})), entry.line
                assert re.fullmatch("[^“”]*(“[^“”\n]+”[^“”]*)*", rest)
            assert game.audits()


def test_a_secret_roll_is_shown_in_its_own_rows(host):
    game = Game(host, "dice")
    hidden = game.do(MARA, "hide", dice="d1 for luck; d1+1").entry
    assert "bold" not in hidden.facts
    assert starred(game.do(MARA, "show", of=hidden.serial).entry) == (
        "Shown 5: Mara, secret roll 4\n“luck”: **total 1** on 1d1\n**total 2** from 1 on 1d1+1"
    )
    assert game.audits()


@dataclass(frozen=True)
class Flipped(Fact):
    kind, bare = "flip", ("against",)
    wager: str
    against: str


class Flip(Action):
    action: Literal["flip"] = "flip"

    def apply(self, play):
        play.record(Flipped("a pint", "Bo"))


def coins(*templates, version=LATEST, language="en"):
    system = replace(SYSTEMS["dice"], actions=(Flip,), lines=Lines(inline=templates))
    return Tabletop(Rules((system, CORE), version), language=language)


def test_a_template_cannot_forget_to_quote_and_english_stands_in_for_one_that_is_missing():
    game = coins(Template(Flipped, "Flip: {{ who }} bet {{ against }} {{ wager }}"), language="it")
    assert game.do(MARA, "flip", for_seat=ADA) == "Flip 4: Mara, for Ada, bet Bo “a pint”"
    assert game.do(MARA, "post", for_seat=ADA).startswith("Messaggio 5: Mara, per Ada, ha scritto")


def test_a_later_template_takes_over_from_its_version():
    both = Template(Flipped, "Flip: {{ who }}", since=1), Template(Flipped, "Coin: {{ who }}")
    said = [coins(*both, version=version).do(ADA, "flip") for version in (2, 3, 4)]
    assert said == ["Flip 4: Ada", "Coin 4: Ada", "Coin 4: Ada"]


def test_bold_words_cannot_cross_a_row():
    with pytest.raises(ValueError, match="does not end them"):
        coins(Template(Flipped, "Flip: {{ who }} **won\nagain**")).do(ADA, "flip")


def test_a_game_in_a_language_that_the_host_lacks_is_neither_played_nor_passed(host, monkeypatch):
    game = Game(host, "dice", language="it")
    ledger = game.ledger.splitlines()
    monkeypatch.setattr(locales, "codes", lambda: ("en",))
    with pytest.raises(Fault, match="this pbp has no language called 'it', only en"):
        audit_ledger(read_ledger(ledger), Audit(), rules_for)
    with pytest.raises(Refusal, match="in the language 'it', which this pbp lacks"):
        game.roll()
