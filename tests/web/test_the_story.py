"""History, Lately and the exports tell a story."""

import re
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbp.service.admin import keys
from pbp.service.play.sitting import sit
from pbp.service.views import story
from pbp.service.views.history import Filter
from pbp.service.views.story_cards import named_parent
from pbp.table import Move
from tests.support import busy
from tests.support.game import ADA, BO, LOTHAR, MARA, Game, hand


def page_of(game, **wanted):
    with game.view() as view:
        return story.page_of(view, Filter(**wanted))


def told(game, **wanted):
    cards = [card for each in page_of(game, **wanted).chapters for card in each.cards]
    return [(card.kind, [each.entry.kind for each in card.entries]) for card in cards]


def serials_by_page(game, **wanted):
    before = None
    while True:
        page = page_of(game, before=before, **wanted)
        cards = [card for each in page.chapters for card in each.cards]
        yield [[each.entry.serial for each in card.entries] for card in cards]
        if (before := page.earlier) is None:
            return


@pytest.mark.parametrize("names_the_call", [True, False])
def test_a_test_is_one_card_whatever_came_between(game, names_the_call):
    call = game.do(MARA, "call", seats=[LOTHAR, ADA], difficulty=2)
    game.do(MARA, "call", seat=BO, difficulty=3)
    named = {"call": call.entry.serial} if names_the_call else {}
    for seat in (LOTHAR, ADA):
        game.do(seat, "draw", hand("S", 2, 2), traits=["Quick", "Sly"], count=1, **named)
    game.do(BO, "post", text="He waits.")
    game.do(LOTHAR, "risk", hand("SCC", 1, 2))
    game.do(ADA, "spend", outcome=1)
    game.do(LOTHAR, "spend", outcome=2)
    assert told(game) == [
        ("bookkeeping", ["open", "seat", "seat", "seat"]),
        ("test", ["call", "draw", "risk", "spend", "draw", "spend"]),
        ("test", ["call"]),
        ("post", ["post"]),
    ]


@pytest.mark.parametrize(
    ("system", "call", "roll"),
    [
        ("dice", "/call Ada d20", "/roll d20"),
        ("end-of-the-world", "/call Ada Logic", "/roll Logic 3"),
    ],
)
def test_a_roll_joins_the_call_that_it_answers_and_no_other(host, system, call, roll):
    game = Game(host, system)
    game.say(MARA, call)
    game.roll(LOTHAR, goal="go on call 4")
    game.say(ADA, roll)
    game.roll(ADA)
    assert [kinds for _, kinds in told(game)[1:]] == [["call", "roll"], ["roll"], ["roll"]]


def test_a_rolls_call_is_a_signed_fact_and_is_read_from_the_words_only_under_old_rules(host):
    game = Game(host, "dice")
    call = game.do(MARA, "call", seat=ADA, dice="d20").entry
    game.say(ADA, "/roll d20")
    roll = game.told[-1].entry
    assert named_parent(replace(roll, line="Roll 5: Ada, total 3")) == call.serial
    for line in ("Roll 5: Ada rolled 3, on call 4", "Tiro 5: Ada tira 3, sulla chiamata 4"):
        worded = [replace(roll, line=line, facts={"action": {}, "rules": n}) for n in (2, 3)]
        assert [named_parent(each) for each in worded] == [4, None]


def test_a_page_sets_in_bold_what_was_signed_as_bold(site, host):
    game = Game(host, "dice")
    made = game.roll(LOTHAR, "d6; d8", goal="feed 🦊 & run")
    roll = made.entry
    cuts = roll.facts["bold"]
    signed = [roll.line[start:stop] for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]
    paths = ("", f"?new={roll.serial}&to={roll.serial + 1}", "/history", "/archive.html")
    pages = [site.enter(game, LOTHAR, path) for path in paths] + [site.get(f"/r/{roll.code}")]
    pages.append(site.submit(site.get("/check"), "Check", {"text": game.block(made)}))
    for page in pages:
        bold = [each.text() for each in LexborHTMLParser(page.data).css("b.signed")]
        assert bold[:2] == signed, page.request.url


def test_a_post_in_anothers_name_says_who_made_it(site, game):
    own = game.do(ADA, "post", text="She waits.")
    by_proxy = game.do(MARA, "post", for_=ADA, text="She yields.")
    page = site.get(f"/t/{game.id}/history").text
    assert (own.entry.line in page, by_proxy.entry.line in page) == (False, True)


def test_what_the_host_did_to_a_game_is_not_folded_away(game):
    keys.rotate_key(game.host, lost=True)
    keys.mark_restored(game.host, game.id)
    assert told(game)[1:] == [("event", ["key"]), ("event", ["restored"])]


def test_bookkeeping_is_folded_unless_it_is_asked_for(site, game):
    game.do(MARA, "turn")
    game.do(MARA, "pause")
    assert [kind for kind, _ in told(game)] == ["bookkeeping", "event"]
    for query, is_folded in (("", True), ("?kind=turns", False)):
        page = site.get(f"/t/{game.id}/history{query}").text
        unfolded = re.sub(r"(?s)<details.*?</details>", "", page)
        assert ("began turn 1" in page, "began turn 1" in unfolded) == (True, not is_folded)


@pytest.mark.parametrize("path", ["history", "history.md", "archive.html"])
def test_scenes_do_not_interleave(site, game, path):
    game.say(MARA, "/scene The docks; with Bo")
    for turn in range(3):
        game.do(ADA, "post", text=f"cell{turn}")
        game.do(BO, "post", text=f"dock{turn}")
    page = site.get(f"/t/{game.id}/{path}").text
    assert " ".join(re.findall(r"(?:cell|dock)\d", page)) == "cell0 cell1 cell2 dock0 dock1 dock2"


def test_paging_tells_each_entry_once_and_parts_no_test(site, host):
    game, tests = Game(host, "dice"), []
    for _ in range(30):
        call = game.do(MARA, "call", seats=[LOTHAR, ADA], dice="d6")
        tests.append([each.entry.serial for each in (call, *(game.roll(s, "d6") for s in (1, 2)))])
    pages = list(serials_by_page(game))
    assert len(pages) == 3
    assert [card for page in reversed(pages) for card in page] == [[0, 1, 2, 3], *tests]
    adas = [card for page in serials_by_page(game, seat=ADA) for card in page]
    assert adas == [[call, roll] for call, _, roll in tests]
    earlier = re.search(r'href="([^"]*)">Earlier', site.get(f"/t/{game.id}/history").text)[1]
    assert f"before={pages[0][0][0]}" in earlier


def test_an_answer_long_after_its_call_is_still_shown_with_it(host):
    game = Game(host, "dice")
    game.do(MARA, "call", seat=LOTHAR, dice="d20")
    for _ in range(130):
        game.roll(ADA)
    game.roll(LOTHAR, "d20")
    pages = list(serials_by_page(game))
    assert pages[0][0] == [4, 135]
    assert {serial for page in pages for card in page for serial in card} == set(range(136))


@pytest.mark.parametrize("stage", busy.GAMES)
def test_nothing_of_a_busy_game_is_left_out_and_lately_is_short(host, stage):
    game = stage(host)
    serials = [serial for page in serials_by_page(game) for card in page for serial in card]
    assert sorted(serials) == list(range(game.table.next_serial))
    with game.view() as view:
        lately = story.lately(view)
    assert 0 < len(lately) <= 3
    assert all(card.kind != "bookkeeping" and len(card.entries) <= 4 for card in lately)


def test_lately_shows_the_test_that_moved_last_first(site, game):
    game.draw(drawn="SS")
    game.do(ADA, "post", text="She waits.")
    spend = game.do(LOTHAR, "spend", outcome=2)
    lately = site.enter(game, BO).text.partition('class="lately"')[2]
    assert re.findall(r"told is-(\w+)", lately) == ["test", "post"]
    assert lately.index("Draw 4") < lately.index(spend.entry.line) < lately.index("She waits.")


def test_a_scene_keeps_its_title_after_thousands_of_scene_entries(site, game):
    game.say(MARA, "/scene The docks; with Bo")
    with sit(game.host, game.id) as sitting:
        for turn in range(2001):
            setting = sitting.rules.read({"action": "set_scene", "pace_hours": 24 + turn % 2})
            sitting.play(Move(setting, MARA, scene_id=1))
    for path in ("history?scene=2", "history.md", "archive.html"):
        page = site.get(f"/t/{game.id}/{path}")
        assert page.status_code == 200
        assert re.search("(<h2>|## )The docks", page.text)
