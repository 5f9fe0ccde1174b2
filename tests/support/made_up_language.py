"""Plays a game of each system in Zorbish. Run it on a copy of pbp that has that language."""

import sys
from pathlib import Path

from pbp.service.host import open_host
from pbp.settings import Settings
from tests.support.game import BASE, LOTHAR, MARA, Game
from tests.support.site import Browserless, blocks_on

SCRIPTS = {
    "not-the-end": [
        (MARA, "/zcall Lothar zifficulty 3 zor climb"),
        (LOTHAR, "/zdraw 2 zith Archery, Veteran"),
    ],
    "end-of-the-world": [
        (MARA, "/zfoe Hound"),
        (MARA, "/zcall Lothar Dexterity zor climb"),
        (LOTHAR, "/zroll"),
    ],
    "dice": [(MARA, "/zcall Lothar d20"), (LOTHAR, "/zroll d20, 2d6")],
}


def play(host, system):
    game = Game(host, system, language="zz")
    if system == "end-of-the-world":
        game.do(LOTHAR, "sheet", characteristics=[3] * 6)
    assert game.table.scenes[0].title == "Zene one"
    for seat, command in [(MARA, "/zturn"), *SCRIPTS[system]]:
        receipts = game.say(seat, command).receipts
    assert "pools" in receipts[0].entry.facts
    assert all(each.entry.line.startswith("Z") for each in game.told)
    assert all(each.entry.line.endswith(" zug") for each in game.told)
    assert game.say(LOTHAR, "/ztatus").questions == {"status"}
    block = blocks_on(Browserless(host).get(f"/r/{receipts[0].entry.code}"))[0]
    assert "zroof" in block
    assert game.check(block).complete
    assert game.verdicts(block.replace(" zug", " 7 zug")) == ["altered"]
    label = receipts[0].entry.line.split()[0]
    assert game.verdicts(f"{block}\n{label} 99: Lothar wins") == ["genuine", "unsigned"]
    assert game.audits()


def read_a_page(host):
    site = Browserless(host)
    page = site.client.get(f"{BASE}/", headers={"Accept-Language": "zz"}).text
    assert "Ztart a game" in page
    assert "Where do you play?" in page
    assert "Zorbish" in page


if __name__ == "__main__":
    opened = open_host(Settings(Path(sys.argv[1]), base_url=BASE, rate_limits=False))
    for name in SCRIPTS:
        play(opened, name)
    read_a_page(opened)
    print("Played.")
