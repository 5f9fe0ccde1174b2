import pytest

from tests.browser.test_the_hive import NAMES_FIT
from tests.support.game import HIVE, LOTHAR, MARA
from tests.support.other_browsers import CONTROL, firefox, webkit

# Each of the hive's labels lies within its own hexagon.
HIVE_HOLDS = """[...document.querySelectorAll(".hive label")].every((label) => {
  const cell = label.closest(".hive > *").getBoundingClientRect();
  const own = label.getBoundingClientRect();
  return own.width > 0 && own.left >= cell.left - 2 && own.right <= cell.right + 2
    && own.top >= cell.top - 2 && own.bottom <= cell.bottom + 2;
})"""


def pasted_into_the_check(browser, host):
    browser.go(f"{host.settings.base}/check")
    browser.type("textarea", f"{CONTROL}v")
    browser.until("document.querySelector('textarea').value")
    browser.click("button", "Check")


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_round_the_hive_a_draw_and_their_copies_work(launch, host, game, tmp_path_factory):
    game.do(LOTHAR, "hero", hive=HIVE)
    with launch(tmp_path_factory.mktemp("browser")) as browser:
        browser.go(f"{host.settings.base}/k/{game.tokens[MARA]}")
        browser.click("button", "Do it all")
        browser.sees("The block is on your clipboard")
        pasted_into_the_check(browser, host)
        browser.sees("Turn 5 is genuine")

        game.do(MARA, "call", seat=LOTHAR, difficulty=3, goal="climb")
        browser.go(f"{host.settings.base}/k/{game.tokens[LOTHAR]}")
        assert browser.run(HIVE_HOLDS)
        assert browser.run(NAMES_FIT)
        for trait in ("Veteran", "Archery"):
            browser.click(".hive label", trait)
        browser.sees("2 successes from")
        browser.click("button", "Draw 2")
        browser.sees("the host could not have picked the result")
        assert game.told[-1].entry.facts["pools"][0]["bag"] == [2, 3, 0]
        browser.click("button", "Spend, and copy")
        browser.sees("The block is on your clipboard")
        pasted_into_the_check(browser, host)
        browser.sees("All 2 entries are genuine")
