"""The status picture."""

import io
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFont

from pbp.language import ENGLISH
from pbp.service.views.status import Banner, banner
from pbp.web.pages import pictures
from tests.support.game import ADA, BO, LOTHAR, MARA, Game

PLAIN = Banner("The Cells", "Waiting for Ada.", [], "As of 14 Jul 2031.", is_late=False)


def drawn(told):
    return Image.open(io.BytesIO(pictures.status(told, ENGLISH, is_stopped=False)))


def test_it_says_who_is_awaited_late_away_or_retired_and_when(site, game, clock, monkeypatch):
    written, write = [], ImageDraw.ImageDraw.text

    def noting(pen, place, words, *more, **named):
        written.append(words)
        write(pen, place, words, *more, **named)

    def stripe_and_words():
        written.clear()
        picture = Image.open(io.BytesIO(site.get(f"/t/{game.id}/status.png").data))
        assert picture.width >= 5 * picture.height
        return picture.getpixel((5, 5)), " ".join(written)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", noting)
    game.do(BO, "leave")
    game.do(ADA, "away", until="2031-08-01")
    game.do(MARA, "set_scene", pace_hours=24)
    game.do(MARA, "turn")
    game.do(MARA, "call", seat=LOTHAR, difficulty=4)
    usual, words = stripe_and_words()
    assert words == (
        "The Cells As of 14 Jul 2031. Waiting for Lothar, by Tue 15 Jul 12:00 UTC. "
        "Away: Ada until 1 Aug 2031. Retired: Bo."
    )
    clock.advance(days=2)
    late, words = stripe_and_words()
    assert "As of 16 Jul 2031. Waiting for Lothar (late)." in words
    game.do(MARA, "pause")
    paused, words = stripe_and_words()
    assert "The game is paused." in words
    assert len({usual, late, paused}) == 3


def test_accents_and_signs_are_no_boxes_on_a_host_without_fonts(monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_DATA_DIRS"):
        monkeypatch.setenv(name, str(tmp_path))
    pictures._font.cache_clear()
    assert isinstance(pictures._font(16), ImageFont.FreeTypeFont)
    letters = ("é", "≥", "\U0010fffd")
    assert len({drawn(replace(PLAIN, headline=each)).tobytes() for each in letters}) == 3
    assert len({pictures.result(each, []) for each in letters}) == 3


def test_long_names_stay_within_it():
    wide = "W" * 40
    picture = drawn(Banner(wide * 3, f"{wide}, " * 9, [f"{wide}, " * 9] * 2, PLAIN.date, False))
    margin = picture.crop((picture.width - 12, 1, picture.width - 1, picture.height - 1))
    assert len(margin.getcolors()) == 1
    assert picture.height < 250


def test_a_fights_tracker_is_drawn_whole_and_is_bounded(host, monkeypatch):
    written, write = [], ImageDraw.ImageDraw.text
    monkeypatch.setattr(
        ImageDraw.ImageDraw, "text", lambda *a, **k: (written.append(a[2]), write(*a, **k))
    )
    game = Game(host, "dice", names=[f"Player {letter}" for letter in "ABCDEFGHIJKL"])
    for seat in range(1, 13):
        game.say(seat, "/sheet HP 20/20, Slots 3/3")
    game.say(MARA, "/foe Goblin x30 HP 7/7\n/mark Goblin 30 prone")
    with game.view() as view:
        assert not banner(view, host.now).tracker
    game.say(MARA, "/init")
    with game.view() as view:
        told = banner(view, host.now)
    assert drawn(told).height < 1100
    assert " ".join(told.tracker) in " ".join(written)
    assert drawn(replace(told, tracker=told.tracker * 20)).height < 1100
