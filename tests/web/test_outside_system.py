"""A system from outside pbp gets its pages from its offers and forms."""

from dataclasses import dataclass
from typing import Literal

import pytest
from jinja2 import ChoiceLoader, DictLoader

from pbp import systems
from pbp.table import Action, Command, Fact, Lines, Offer, Owed, Play, Shortcut, System, Template
from tests.support.game import LOTHAR, MARA, Game
from tests.support.site import error_on


@dataclass
class Purse:
    flips: int = 0


@dataclass(frozen=True)
class Flipped(Fact):
    kind, signs, verbatim = "roll", ("pools",), ("side",)
    side: str
    pools: list


LINES = Lines(inline=[Template(Flipped, "Toss: {{ who }} rolled **{{ side }}**")])


class Flip(Action):
    action: Literal["flip"] = "flip"

    def apply(self, play: Play) -> None:
        face = play.chance.below(2) + 1
        pool = {"for": play.seat, "dice": [[2, [face]]]}
        side = "heads" if face == 1 else "tails"
        play.table.game(Purse).flips += 1
        play.record(Flipped(side, [pool]))
        play.acted(play.seat)


def owed(table):
    if len(table.seats) > LOTHAR and not table.game(Purse).flips:
        shortcut = Shortcut("Flip for them", {"action": "flip"})
        yield Owed(LOTHAR, "flip", 0, 1, "flip a coin", ("/flip",), (shortcut,))


def flips(table):
    return f"{table.game(Purse).flips} flips"


COINS = System(
    *("coins", "Coins", "systems/coins", [Flip]),
    [Command("flip", "/flip", "flip a coin", lambda words, table, seat: {"action": "flip"})],
    owed=owed,
    state=Purse,
    lines=LINES,
    offers=lambda table, side: [
        Offer("flip", "Flip", flips(table)),
        Offer("tool", "Flip more", flips(table), group="Coins"),
    ],
    owed_form=lambda table, owed, side: flips(table),
    sheet_form=lambda table, who, side: flips(table),
    glance=flips,
    characters=lambda table: {seat.number: seat.name for seat in table.players},
)
FORM = """
{% import "parts/forms.html" as f %}{% import "parts/moves.html" as m with context %}
<p>NAME: {{ form }} {{ table.name(seat) }}
{{- " " ~ page.url("thread.now") }} MORE</p>
{% call m.move(seat, {"action": "flip"}) %}{{ f.button("Flip in NAME") }}{% endcall %}
"""
MORE = {"owed/flip": "{{ owed.text }}", "go": "{{ owed.text }}"}
PLACES = [
    ("owed/flip", LOTHAR, "", "flip a coin"),
    ("go", LOTHAR, "", "take turn 1"),
    ("go", MARA, "", "take turn 1"),
    ("offers/flip", LOTHAR, "", ""),
    ("offers/tool", MARA, "/desk?tool=coins.tool", ""),
    ("sheet", LOTHAR, "/sheet/1", ""),
    ("glance", LOTHAR, "", ""),
    ("glance", MARA, "", ""),
]


@pytest.fixture
def game(host, site, monkeypatch):
    monkeypatch.setitem(systems.SYSTEMS, "coins", COINS)
    own = {
        f"systems/coins/{name}.html": FORM.replace("NAME", name).replace("MORE", MORE.get(name, ""))
        for name, *_ in PLACES
    }
    site.app.jinja_env.loader = ChoiceLoader([DictLoader(own), site.app.jinja_env.loader])
    yield Game(host, "coins")
    systems.rules_for.cache_clear()


@pytest.mark.parametrize(("name", "seat", "path", "more"), PLACES)
def test_each_template_is_shown_with_what_it_was_promised(site, game, name, seat, path, more):
    game.do(MARA, "turn", sides=[[MARA, LOTHAR]])
    page = site.enter(game, seat, path)
    assert f"{name}: 0 flips {game.table.name(seat)} /t/{game.id} {more}</p>" in page.text
    assert not error_on(site.submit(page, f"Flip in {name}"))
    assert (game.kinds[-1], game.audits()) == ("roll", True)


def test_its_command_and_its_shortcut_work(site, game):
    site.submit(site.enter(game, MARA), "Flip for them")
    game.say(LOTHAR, "/flip")
    assert game.table.games["coins"].flips == 2


def test_its_label_is_known_beside_those_of_every_language(game):
    assert {"Toss", "Roll", "Tiro", "Thread", "Estrazione"} <= systems.labels()
