from itertools import groupby
from operator import itemgetter

import pytest

from pbp.service.members import threads
from tests.support import busy
from tests.support.accessibility import faults_on, keep_axe_in
from tests.support.chromium import DESKTOP, PHONE
from tests.support.game import MARA

LOOKS = pytest.mark.parametrize(
    ("viewport", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")], ids=["phone", "desktop"]
)


def test_a_fault_would_be_found(visit):
    page = visit("/").page
    page.evaluate("""() => {
        document.querySelector("main").innerHTML = "<details><input></details><p>Faint</p>"
        Object.assign(document.querySelector("main p").style, {color: "#eee", width: "200vw"})
    }""")
    assert {each[1] for each in faults_on(page)} >= {"label", "color-contrast", "scrolls sideways"}


@LOOKS
@pytest.mark.parametrize("stage", busy.GAMES)
def test_no_page_of_a_game_has_a_wcag_violation(visit, host, stage, viewport, scheme):
    game, faults = stage(host), []
    page = visit("/", viewport, color_scheme=scheme).page
    keep_axe_in(page)
    for seat, pages in groupby(busy.pages(game), key=itemgetter(0)):
        page.goto(f"{host.settings.base}/k/{game.tokens[seat]}")
        for _, path in pages:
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
