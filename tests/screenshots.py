"""Makes the pictures in docs/pictures, from the demo and a game of dice pools."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from pbp.cli.demo import stage
from tests.benchmarks.measuring import new_host
from tests.support import busy
from tests.support.chromium import Person, chromium
from tests.support.game import LOTHAR, Game, faces, hand
from tests.support.wire import serving

PICTURES = Path(__file__).parents[1] / "docs/pictures"
TALL_PHONE = {"width": 380, "height": 800}


def shot(person):
    # The pictures are of a host that has an address, and so gives no warning about its links.
    person.page.evaluate("document.querySelectorAll('.notice.warning').forEach(e => e.remove())")
    person.page.evaluate("scrollTo(0, 0)")
    return Image.open(io.BytesIO(person.page.screenshot()))


def save(name, *shots):
    size = (sum(each.width + 16 for each in shots) + 16, shots[0].height + 32)
    sheet = Image.new("RGB", size, "#d8cfbc")
    for place, each in enumerate(shots):
        sheet.paste(each, (16 + place * (each.width + 16), 16))
    sheet.save(PICTURES / f"{name}.png", optimize=True)


def not_the_end(host, browser):
    game = Game.resumed(host, stage(host))
    mara, ines = (f"{host.settings.base}/k/{token}" for token in game.tokens)
    player = Person(browser, ines, TALL_PHONE)
    player.tick("River Pilot", "Sharp-eyed", "Read the Water")
    player.sees("3 successes from")
    save("draw", filling := shot(player))
    player.will_draw(game, 1, hand("SCS", 3, 4))
    player.press("Draw 3")
    player.sees("Your browser checked")
    drawn = shot(player)
    player.press("Only spend")
    post = player.copy("Copy for the forum")
    game.say(1, "Ines leans on the tiller, and the chain slides by an arm's length away.")
    save("round", shot(Person(browser, mara, {"width": 1100, "height": 900})))
    checker = Person(browser, f"{host.settings.base}/check", TALL_PHONE, color_scheme="dark")
    checker.fill(
        "A post", post.replace("2 successes and 1 complication", "3 successes and 0 complications")
    )
    checker.press("Check")
    save("overview", filling, drawn, shot(checker))


def end_of_the_world(host, browser):
    game = busy.end_of_the_world(host)
    player = Person(browser, f"{host.settings.base}/k/{game.tokens[LOTHAR]}", TALL_PHONE)
    player.tick("Fit", "Proud", "Push")
    player.sees("from Blaster")
    building = shot(player)
    player.will_draw(game, LOTHAR, faces(2, 5, 3, 1, 2, 6))
    player.press("Roll")
    player.sees("Your browser checked")
    save("pool", building, shot(player))


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(new_host(Path(folder))) as host,
        chromium() as browser,
    ):
        not_the_end(host, browser)
        end_of_the_world(host, browser)
