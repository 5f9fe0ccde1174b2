import pytest
from axe_playwright_python.sync_playwright import Axe

from pbp.service.members import threads
from tests.support import busy
from tests.support.chromium import DESKTOP, PHONE
from tests.support.game import MARA

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
LOOKS = pytest.mark.parametrize(
    ("viewport", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")], ids=["phone", "desktop"]
)


def faults_on(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    found = Axe().run(page, options=WCAG).response["violations"]
    faults = [(page.url, each["id"], each["nodes"][0]["html"]) for each in found]
    wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return faults + [(page.url, "scrolls sideways")] * wide


@LOOKS
@pytest.mark.parametrize("stage", busy.GAMES)
def test_no_page_of_a_game_has_a_wcag_violation(visit, host, stage, viewport, scheme):
    game, faults = stage(host), []
    page = visit("/", viewport, color_scheme=scheme).page
    for seat, path in busy.pages(game):
        page.goto(f"{host.settings.base}/k/{game.tokens[seat]}")
        page.goto(f"{host.settings.base}/t/{game.id}{path}")
        faults += faults_on(page)
    assert not faults


@LOOKS
def test_no_other_page_has_a_wcag_violation(visit, game, viewport, scheme):
    draw, invite = game.draw(), threads.invite_anew(game.host, game.visitor(MARA), 3)
    person, faults = visit(f"/k/{game.tokens[1]}", viewport, color_scheme=scheme), []
    person.press("Spend")
    faults += faults_on(person.page)
    paths = [
        "/",
        "/inbox",
        "/proof",
        f"/r/{draw.entry.code}",
        "/r/0",
        f"/i/{invite}",
        "/sign-in/0",
        "/no",
    ]
    for path in [*paths, "/check"]:
        person.page.goto(game.host.settings.base + path)
        faults += faults_on(person.page)
    person.fill("A post", game.paste(draw).replace("2 succ", "3 succ"))
    person.press("Check")
    assert not faults + faults_on(person.page)
