import io
import json
import re
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from icalendar import Calendar
from PIL import Image

from pbp.store.copying import replace_contents, snapshot
from pbp.store.database import Database
from pbp.web.pages.template_filters import row
from tests.support import busy
from tests.support.game import ADA, HIVE, LOTHAR, MARA, Game, hand
from tests.support.site import Browserless, blocks_on, error_on, forms_on

TYPED = {
    "dice": "d6",
    "names": "Eve",
    "until": "2031-08-01",
    "email": "me@example.org",
    "link": "",
    "lines": "HP 9/9",
}
# What must be chosen or changed in a form before its button has anything to do.
CHOSEN = {
    ("tick_off", "They have posted"): {"seats": ["1", "3"]},
    ("help", "Help"): {"trait": ["Veteran"]},
    ("contest", "Call the contest"): {"seats": ["1", "2"]},
    ("hero", "Save the hero"): {"concept": ["A stranger"]},
    ("hero", "Correct the sheet"): {"confusion": ["true"]},
    ("hero", "Import"): {"import": ['{"concept": "A stranger"}']},
    ("sheet", "Import"): {"import": ['{"equipment": [{"name": "Lamp"}]}']},
    ("call", "Call the test"): {"seats": ["2"]},
    ("opposed", "Call the opposed test"): {"characters": ["Lothar", "Ada"]},
    ("foes", "Roll for the foes"): {f"tests.{row('Guards')}.character": ["Guards"]},
    ("tend", "Tend it"): {"medic": ["true"]},
    (None, "Watch this topic"): {"url": ["https://forum.invalid/topic/1"]},
}


@pytest.mark.parametrize("stage", busy.GAMES)
def test_every_page_is_light_and_loads_nothing_from_elsewhere(site, host, stage):
    game = stage(host)
    files = re.findall(r'(?:src|href)="(/static/[^"]*)"', site.get("/").text)
    beside = sum(len(site.get(file).data) for file in files)
    for seat, path in busy.pages(game):
        page = site.enter(game, seat, path)
        assert page.status_code == 200, path
        assert len(page.data) + beside < 100_000, (seat, path)
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert page.headers["Referrer-Policy"] == "no-referrer"
        ids = re.findall(r'<form method="post" id="(\w+)"', page.text)
        assert len(set(ids)) == len(ids), (seat, path)


@pytest.mark.parametrize("stage", busy.GAMES)
def test_every_button_works_without_scripts(host, stage, tmp_path):
    game, site, tried = stage(host), Browserless(host), set()
    snapshot(host.db, tmp_path / "staged.sqlite")
    with closing(Database(tmp_path / "staged.sqlite")) as staged:
        for seat, path in list(busy.pages(game)):
            page = site.enter(game, seat, path)
            for form in forms_on(page):
                for words, pressed in form.buttons.items():
                    if "form" not in form.fields or (kind := (words, *form.fields)) in tried:
                        continue
                    tried.add(kind)
                    answer = site.send(page, _filled(form, page, words) | pressed)
                    assert (answer.status_code, error_on(answer)) == (200, ""), (seat, path, words)
                    replace_contents(staged, host.db)
                    site.enter(game, seat)
    assert len(tried) > 25


def _filled(form, page, button):
    fields = form.fields.to_dict(flat=False)
    for name, values in fields.items():
        required = re.search(rf'name="{re.escape(name)}" value=""[^>]*required', page.text)
        if values == [""] and (required or name in TYPED or name == "text"):
            fields[name] = [TYPED.get(name, "Something")]
    if (button, 'name="lines"' in page.text) == ("Import", True):
        return fields | {"import": ['{"values": {"AC": "12"}}']}
    for name, values in CHOSEN.get((form.fields.get("action"), button), {}).items():
        assert f'name="{name}"' in page.text, (button, name)
        fields[name] = values
    return fields | {name: ["true"] for name in ("sure", "_sure") if name in form.ticks}


def _buttons(page):
    return {words for form in forms_on(page) for words in form.buttons}


def test_rest_is_offered_only_to_the_able_and_outside_a_conflict(site, host):
    game = Game(host, "end-of-the-world")
    game.say(MARA, "/foe Guards\n/harm Lothar for 2")
    page = site.enter(game, LOTHAR, "/sheet/1")
    assert not error_on(site.submit(page, "Take the trauma", {"name": "Limp"}))
    assert game.kinds[-1] == "trauma"
    game.say(MARA, "/harm Ada for 9")
    assert "Take the trauma" not in _buttons(site.enter(game, ADA, "/sheet/2"))
    game.say(MARA, "/harm Lothar for 2\n/conflict")
    assert "Take the trauma" not in _buttons(site.enter(game, LOTHAR, "/sheet/1"))


@pytest.mark.parametrize("test", ["/call Lothar Dexterity at Guards", "/opposed Ada, Guards Logic"])
def test_a_foes_removal_is_offered_only_while_it_has_no_part_in_a_test(site, host, test):
    game, remove = Game(host, "end-of-the-world"), "Take them out of the story"
    game.say(MARA, f"/foe Guards\n/foe Hound\n{test}")
    assert remove not in _buttons(site.enter(game, MARA, "/sheet/101"))
    page = site.enter(game, MARA, "/sheet/102")
    assert "took Hound out" in site.submit(page, remove, {"_sure": "true"}).text
    assert [foe.foe_name for foe in game.table.games["end-of-the-world"].foes] == ["Guards"]


def test_a_refused_form_comes_back_with_the_reason_and_all_that_was_typed(site, game):
    typed = {"dice": "2d", "goal": 'leap <the> "gap"'}
    page = site.submit(site.enter(game, LOTHAR), "Roll", typed)
    assert (page.status_code, "number of sides" in error_on(page)) == (422, True)
    assert any(typed.items() <= form.fields.to_dict().items() for form in forms_on(page))


def test_text_typed_into_a_form_that_has_gone_is_given_back(site, game):
    game.draw()
    page = site.enter(game, LOTHAR)
    game.do(MARA, "spend", for_=LOTHAR, outcome=2, scene=1)
    answer = site.submit(page, "Spend", {"story": "A long tale"})
    assert "has moved on" in error_on(answer)
    assert "A long tale" in blocks_on(answer)[0]


def test_a_double_click_makes_one_draw(site, game):
    page = site.enter(game, LOTHAR)
    first, second = (site.submit(page, "Roll", {"dice": "d20"}) for _ in range(2))
    assert blocks_on(first)[0] == blocks_on(second)[0] == game.block(game.told[-1].receipt)
    assert game.kinds.count("roll") == 1


def test_a_form_needs_its_csrf_token_and_keeps_the_text(site, game):
    page = site.submit(site.enter(game, ADA, "/write"), "Post", {"csrf_token": "x", "text": "Mine"})
    assert (page.status_code, game.kinds[-1]) == (400, "seat")
    assert "Mine" in blocks_on(page)[0]


def test_the_thread_remembers_its_forums_markup(site, game):
    site.submit(site.submit(site.enter(game, ADA), "Roll", {"dice": "d6"}), "Markdown")
    page = site.submit(site.enter(game, LOTHAR), "Roll", {"dice": "d6"})
    assert blocks_on(page)[0] == game.block(game.told[-1].receipt, markup="markdown")


def test_the_composer_joins_prose_draws_and_status_into_one_good_paste(site, game):
    game.draw()
    typed = {"text": "He **runs**.", "_draws": "4", "_status": "1"}
    [whole] = blocks_on(site.submit(site.enter(game, LOTHAR, "/write"), "Preview", typed))
    assert whole.startswith("He [b]runs[/b].\n\n▌✓✓✗ Draw 4")
    assert "Waiting for Lothar" in whole
    assert game.check(whole).complete


def test_peoples_words_stay_text(site, host):
    game = Game(host, names=["ليلى 🏹 & co", "x < y"], title="<script>alert(1)</script> > Über")
    game.do(1, "post", text="<img src=x onerror=alert(1)> [a](javascript:alert(1)) ![b](//x/y.png)")
    for path in ("", "/history", "/history.md", "/table"):
        page = site.enter(game, MARA, path).text
        assert not re.search(r"<img|<script>|href=.javascript", page)
    assert "ليلى 🏹 &amp; co" in page


@pytest.mark.parametrize("stage", [busy.not_the_end, busy.end_of_the_world])
def test_a_sheet_exports_and_imports_as_it_is_really_pasted(site, host, stage):
    game = stage(host)
    sheet = site.enter(game, LOTHAR, "/sheet/1.json").text
    other = Game(host, game.table.system, names=["Rook"])
    pasted = "\ufeff" + re.sub(r'"([^"]*)"', r"“\1”", sheet).replace("\n", "\r\n")
    assert not error_on(site.submit(site.enter(other, 1, "/sheet/1"), "Import", {"import": pasted}))
    imported = json.loads(site.get(f"/t/{other.id}/sheet/1.json").text)
    assert imported == json.loads(sheet.replace("Lothar", "Rook"))


def test_a_hero_is_made_in_the_guided_form(site, game):
    typed = {f"hive.{cell}": trait for cell, trait in enumerate(HIVE)} | {
        "resources.free1.name": "Bow"
    }
    site.submit(site.enter(game, LOTHAR, "/sheet/1"), "Save the hero", typed)
    assert "made a hero with “Bounty Hunter”, “Veteran”" in game.told[-1].entry.line


def test_a_receipts_page_shows_what_followed_and_the_neighbours(site, game):
    before, draw = game.roll(), game.draw()
    risk, other = game.do(LOTHAR, "risk"), game.roll(ADA)
    page = site.get(f"/r/{draw.entry.code}").text
    assert all(each.entry.line in page for each in (before, draw, risk))
    assert other.entry.line not in page
    for url in (re.search(r'og:image" content="([^"]*)', page)[1], f"/t/{game.id}/status.png"):
        assert Image.open(io.BytesIO(site.get(url).data)).format == "PNG"


def test_a_private_thread_shows_an_outsider_one_entry_and_no_picture(site, host):
    game = Game(host, private=True)
    before, roll = game.roll(), game.roll()
    game.do(MARA, "strike", of=roll.entry.serial, reason="wrong dice")
    page = site.get(f"/r/{roll.entry.code}").text
    assert roll.entry.line in page
    assert not any(words in page for words in (before.entry.line, "wrong dice", "og:", "The Cells"))
    for url in (f"/r/{roll.entry.code}.png", f"/t/{game.id}/status.png"):
        assert site.get(url).status_code == 404


def test_the_history_filters_by_seat_and_kind(site, game):
    lothars, adas = game.roll(), game.roll(ADA)
    game.do(ADA, "post", text="Her words")
    page = site.get(f"/t/{game.id}/history?by={ADA}&kind=draws").text
    assert (adas.entry.line in page, lothars.entry.line in page, "Her words" in page) == (
        True,
        False,
        False,
    )
    assert game.check(site.get(f"/t/{game.id}/history.md").text).complete


def test_a_rounds_summary_is_a_recap_that_the_check_accepts(site, host):
    game = Game(host, "end-of-the-world", names=["Lothar"])
    game.say(MARA, "/foe Guards\n/conflict")
    posted = game.paste(game.do(LOTHAR, "roll", value=3, target="Guards"))
    game.say(MARA, "/attack Lothar by Guards")
    summary = blocks_on(site.enter(game, MARA, "/desk?tool=table.turns.1"))[0]
    assert "Guards: physical" in summary
    assert game.verdicts(f"{posted}\n\n{summary}") == ["genuine"] * 3


def test_the_inbox_and_the_feeds_put_the_most_urgent_first(site, host):
    for title, pace in (("Slow", "3 days"), ("Quick & dirty", "1 day")):
        game = Game(host, title=title)
        game.say(MARA, f"/pace {pace}\n/turn")
        page = site.enter(game, ADA, "/you")
    inbox = site.get("/inbox").text
    assert inbox.index("Quick") < inbox.index("Slow")
    atom, ics = re.findall(r"https://\S+/feed/\S+", site.submit(page, "Make the links").text)
    titles = ElementTree.fromstring(site.get(atom).data).findall("{*}entry/{*}title")
    assert [title.text for title in titles] == ["Quick & dirty: Ada is to take turn 1"]
    [event] = Calendar.from_ical(site.get(ics).data).events
    assert event.start.timestamp() == host.now + 86400


def test_links_and_cookies_follow_the_base_url_and_never_the_host_header(host):
    host = replace(host, settings=replace(host.settings, base_url="https://forum.example/dice"))
    game, client = Game(host), Browserless(host).client
    for prefix in ("/dice", ""):
        answer = client.get(f"{prefix}/k/{game.tokens[MARA]}", headers={"Host": "evil.example"})
        assert answer.location == f"/dice/t/{game.id}"
        assert {"Secure", "HttpOnly", "Path=/dice"} <= set(answer.headers["Set-Cookie"].split("; "))
    page = client.get(f"/dice/t/{game.id}/table", headers={"Host": "evil.example"}).text
    assert "https://forum.example/dice/r/" in page
    assert "evil" not in page


def test_the_check_page_keeps_a_paste_only_when_nothing_in_it_could_be_checked(site, game):
    for paste, kept in ((game.paste(game.roll()), ""), ("Only story.", "Only story.")):
        page = site.submit(site.get("/check"), "Check", {"text": paste})
        assert forms_on(page)[0].fields["text"] == kept


def test_the_luck_page_sets_a_seats_successes_beside_the_exact_average(site, game):
    game.do(ADA, "draw", hand("SC", 1, 3), traits=["Quick"], difficulty=3, count=2)
    page = site.get(f"/t/{game.id}/luck").text
    assert "Successes in 1 draw: <b>1</b>. The average is 0.5." in page
