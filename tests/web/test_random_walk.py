"""After any move, every seat's pages can be drawn, and every button on them can be used."""

import os
from contextlib import suppress
from unittest.mock import patch

import pytest

from pbp.table import Refusal
from tests.support import busy
from tests.support.game import MARA
from tests.support.wandering import Wanderer

WALKS = int(os.environ.get("PBP_WALKS", "1"))
STEPS = 30
ANY_GAME = [
    *("/scene The roof; with {name}", "/turn", "/turn none", "/for {name} /away until 2031-07-20"),
    *("/call d20 to listen", "/strike {draw} a slip", "/strike {draw} a slip", "/close"),
    "/for {name} /retire",
]
UNTIDY = {
    busy.not_the_end: ["/call {name} difficulty 6 danger 1", "/call difficulty 2"],
    busy.end_of_the_world: [
        *("/harm {name} for 9", "/harm Guards for 9", "/conflict", "/foe Wolf {draw}"),
        *("/call Dexterity difficulty 10", "/call {name} Dexterity at Hound"),
    ],
    busy.dice: [
        *("/for {name} /roll d6", "/for {name} /save sword d20+5 adv vs 12, (d8+1)*2"),
        *("/for {name} /r d20+3 to listen", "/call {name} d(66)"),
    ],
}


@pytest.mark.parametrize("seed", range(WALKS))
@pytest.mark.parametrize("stage", busy.GAMES)
def test_no_page_fails_and_no_button_is_refused(host, stage, seed):
    game = stage(host)
    walk = Wanderer(game, seed)
    with patch("pbp.service.play.sitting.secrets.token_bytes", walk.random.randbytes):
        for _ in range(STEPS):
            if walk.random.random() < 0.6:
                walk.press_something()
                continue
            table, choose = game.table, walk.random.choice
            draw = choose([each.serial for each in table.drawn] or [0])
            command = choose(ANY_GAME + 2 * UNTIDY[stage])
            with suppress(Refusal):
                game.say(MARA, command.format(name=choose(table.seats[1:]).name, draw=draw))
            walk.offers()
    assert game.audits()
