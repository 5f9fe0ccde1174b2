"""Each catalogue is whole, and no page or mail has words that a catalogue cannot reach."""

import re
from dataclasses import replace
from functools import partial
from gettext import NullTranslations
from xml.etree import ElementTree

import pytest
from icalendar import Calendar
from PIL.ImageDraw import ImageDraw

from pbp.language import CODES, Language, language_of
from pbp.messages import figure, message
from pbp.service import host as hosts
from pbp.service.members import mail_faults, mail_preferences, private_links
from pbp.systems.dice.recipes import shelf
from pbp.table import Malformed
from tests import catalogues
from tests.catalogues import places
from tests.forum.conftest import Watched
from tests.support import busy
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.post import confirm, delivered, text_of
from tests.support.site import Browserless, error_on, shown
from tests.support.tavern import tavern

each_catalogue = pytest.mark.parametrize("code", CODES[1:])


def forms(words):
    return words if isinstance(words, tuple | list) else (words,)


@each_catalogue
def test_a_catalogue_has_every_message_and_no_other(code):
    """`python -m tests.catalogues CODE` adds and drops them."""
    said = {each.id for each in catalogues.read(code) if each.id and all(forms(each.string))}
    assert said ^ set(catalogues.wanted()) == set()


@each_catalogue
def test_no_wording_loses_or_invents_a_placeholder(code):
    assert not [
        each.id
        for each in catalogues.read(code)
        for words in forms(each.string)
        if each.id
        and places(words) - {"count"} != set().union(*map(places, forms(each.id))) - {"count"}
    ]


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


@pytest.fixture
def bracketing(host, monkeypatch):
    """Games sign in Italian, and all else is bracketed: so whatever English is left is bare."""
    language = Language("it", "it", Bracketed())
    monkeypatch.setattr(hosts, "language_of", lambda _: language)
    monkeypatch.setattr(busy, "Game", partial(Game, language="it"))
    return replace(host, language=language)


def words_in(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.lower()))


def bare(text, game):
    """The rows with a word that is in no message, and that nobody at the table wrote or signed."""
    while (less := re.sub(r"⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = less
    signed = [f"{each.entry.line} {each.prose}" for each in game.told]
    known = words_in(" ".join([*signed, TYPED, ANY_LANGUAGE]))
    # Links, codes, tags, and a line's last word where it is cut short.
    noise = r"\[/?\w+[^]]*]|[^\s\[]*(://|@|\d)[^\s\[]*|\w+ ?(…|\.\.\.)"
    rows = (re.sub(noise, " ", row) for row in text.splitlines())
    return {" ".join(row.split()) for row in rows if words_in(row) - known}


# The marks of a paste, names of languages and zones, and what Babel makes of a date.
ANY_LANGUAGE = (
    "pbp proof verifica Riepilogo English Italiano UTC lun mar mer gio ven sab dom lug ago"
)
ANY_LANGUAGE += " " + " ".join(map(shelf.name_in, shelf.built_in().values()))
# On sheets and in secret rolls, so in no line.
TYPED = "A tired hunter of men, Bow, Patience, Old burn, Senza nome, notice the thief"
TYPED += ", tiro ottenendo totale"


@pytest.mark.parametrize("stage", busy.GAMES)
def test_no_page_has_bare_english(bracketing, stage):
    game, site = stage(bracketing), Browserless(bracketing)
    paths = ("/", "/check", "/language", "/inbox", "/nowhere", f"/r/{game.told[-1].entry.code}")
    pages = [site.enter(game, seat, path) for seat, path in busy.pages(game)]
    altered = game.paste(game.roll(), "plain").replace("totale", "totale 1")
    pages.append(site.submit(site.get("/check"), "⟦Check", {"text": altered}))
    pages += [site.get(path) for path in (*paths, "/verifier.html")]
    # A recipe's keys are the same in every language.
    texts = (re.sub(r'(?s)<textarea name="recipe".*?</textarea>', "", page.text) for page in pages)
    assert not (left := bare("\n".join(map(shown, texts)), game)), "\n".join(left)


@pytest.mark.parametrize("stage", busy.GAMES)
def test_no_mail_has_bare_english(bracketing, stage):
    game = stage(bracketing)
    for seat in (MARA, LOTHAR):
        confirm(game, seat)
    mail_preferences.set_preferences(
        bracketing, game.visitor(ADA), {"email": "ada@example.org"}, ""
    )
    for _ in range(4):
        mails = delivered(bracketing)
        bracketing.clock.advance(days=8)
    game.say(MARA, "/end")
    mails = delivered(bracketing)
    assert len(mails) > 4
    texts = [f"{mail['Subject']}\n{text_of(mail)}" for mail in mails]
    texts += [shown(mail.get_body(("html",)).get_content()) for mail in mails]
    assert not (left := bare("\n".join(texts), game)), "\n".join(left)


@pytest.mark.parametrize("stage", busy.GAMES)
def test_no_feed_picture_or_download_has_bare_english(bracketing, stage, monkeypatch):
    game, site, texts = stage(bracketing), Browserless(bracketing), []
    game.do(MARA, "options", private=False)
    game.say(ADA, "/away until 2031-08-01")
    struck = game.roll(MARA).entry
    game.say(MARA, f"/strike {struck.serial} per errore")
    for seat in range(len(game.table.seats)):
        feed = f"/feed/{private_links.new_feed(bracketing, game.visitor(seat))}"
        texts += ElementTree.fromstring(site.get(f"{feed}.atom").data).itertext()
        events = Calendar.from_ical(site.get(f"{feed}.ics").data).walk("VEVENT")
        texts += [event["summary"] for event in events]
    texts.append(site.get(f"/t/{game.id}/history.md").text)
    # A picture's text is wrapped, so its rows are put together again.
    rows = []
    monkeypatch.setattr(ImageDraw, "text", lambda pen, at, row, *_, **__: rows.append(row))
    for path in (f"/t/{game.id}/status.png", f"/r/{struck.code}.png"):
        assert site.get(path).mimetype == "image/png"
    texts.append(" ".join(rows))
    assert "⟦Struck by" in texts[-1]
    assert "⟦Waiting for" in texts[-1]
    assert not (left := bare("\n".join(texts), game)), "\n".join(left)


def test_a_feed_is_in_the_language_of_its_owners_mail(host):
    game = Game(host, "dice", language="it")
    game.say(MARA, "/call Lothar d20")
    token = private_links.new_feed(host, game.visitor(LOTHAR))
    feed = Browserless(host).get(f"/feed/{token}.atom").text
    assert "Lothar deve tirare" in feed
    assert "Your moves" not in feed


def test_nothing_about_a_watched_topic_has_bare_english(bracketing):
    host = replace(bracketing, settings=replace(bracketing.settings, forum_hosts="127.0.0.1"))
    game, site = Watched(host, "dice", language="it"), Browserless(host)
    confirm(game, MARA)
    confirm(game, LOTHAR, digest_at="18:00")
    game.say(MARA, "/turn\n/call Lothar d20")
    with tavern(host.settings.instance) as board:
        board.post("Gwen", "Ada")
        game.watch(board.url(), commands=True)
        board.post("Bob", game.html(game.roll(ADA)).replace("totale", "totale 1"))
        assert game.later()
        texts = [shown(site.enter(game, MARA, path).text) for path in ("", "/forum", "/history")]
    for _ in range(2):
        game.later(12)
    texts += [shown(site.enter(game, MARA, "/forum").text)]
    texts += [f"{mail['Subject']}\n{text_of(mail)}" for mail in delivered(host)]
    # The board's own words.
    text = re.sub(r"Gwen|Alice|Bob|Cyd|(?i:tavern|tale)", "", "\n".join(texts))
    assert not (left := bare(text, game)), "\n".join(left)


@pytest.mark.parametrize(
    ("asked", "code"),
    [("it-CH, en;q=0.8", "it"), ("de, it;q=0.5", "it"), ("en-US, it;q=0.9", "en"), ("de", "en")],
)
def test_a_page_follows_the_browser(host, asked, code):
    site = Browserless(host)
    page = site.client.get(site.base, headers={"Accept-Language": asked})
    assert f'<html lang="{code}"' in page.text
    assert "Accept-Language" in page.vary


def test_a_chosen_language_words_pages_refusals_and_mail(host):
    game, site = Game(host, "dice"), Browserless(host)
    confirm(game, LOTHAR)
    site.enter(game, LOTHAR)
    site.submit(site.get("/language"), "Italiano")
    assert '<html lang="it"' in site.get(f"/t/{game.id}").text
    assert "narratore" in error_on(site.get(f"/t/{game.id}/desk"))
    game.say(MARA, "/call Lothar d20")
    [mail] = delivered(host)
    assert "Lothar deve tirare" in mail["Subject"]


def test_a_mail_fault_a_figure_and_a_follow_up_are_italian_too(host):
    game, site = Game(host, language="it"), Browserless(host)
    confirm(game, LOTHAR)
    with host.db.writing() as session:
        mail_faults.note_failure(session, game.visitor(LOTHAR).member_id, None, "550", pause=False)
    site.enter(game, LOTHAR)
    site.submit(site.get("/language"), "Italiano")
    assert "was refused" not in site.get(f"/t/{game.id}/you").text
    assert language_of("it").word(message("{mean}", mean=figure(2.24))) == "2,2"
    draw = game.draw()
    game.say(LOTHAR, "/rischia")
    [finding] = game.check(game.paste(draw)).findings
    assert f"Rischio {draw.entry.serial + 1} followed it." in finding.notes


def test_a_refusal_names_its_field_in_the_readers_language(game):
    for fields, said in (({"hive": 3}, "Alveare: "), ({"risks_for": 3}, "Rischia per: ")):
        with pytest.raises(Malformed) as refused:
            game.do(LOTHAR, "hero", **fields)
        assert language_of("it").word(refused.value.message).startswith(said)
