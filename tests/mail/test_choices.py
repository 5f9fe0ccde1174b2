"""A person gets the mail that they have asked for, and no other."""

import pytest

from pbp.service.members import mail_preferences
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.post import ADDRESSES, confirm, links_in, text_of
from tests.support.site import Browserless


@pytest.mark.both_databases
def test_confirming_in_one_game_restarts_no_other_games_mail(host, tick, clock):
    first, second = (Game(host, title=title, by_email=True) for title in ("First", "Second"))
    confirm(first, LOTHAR)
    first.do(MARA, "turn")
    mail_preferences.unsubscribe(host, links_in(tick()[0])[-1].rpartition("/")[2])
    confirm(second, LOTHAR)
    for game in (first, second):
        game.say(ADA, "Words.")
    clock.advance(days=3)
    assert {mail["Subject"].split()[0] for mail in tick()} == {"[Second]"}
    site = Browserless(host)
    page = site.enter(first, LOTHAR, "/you")
    assert "Mail is stopped" in page.text
    site.submit(page, "Save")
    site.submit(site.get(links_in(tick()[0])[0]), "Confirm")
    assert [mail["Subject"].split()[0] for mail in tick()] == ["[First]"]


@pytest.fixture
def digesting(host):
    game = Game(host, "dice", by_email=True)
    confirm(game, LOTHAR, digest_at="18:00")
    return game


def test_a_digest_tells_a_days_posts_of_every_email_game_in_one_mail(digesting, tick, clock):
    other = Game(digesting.host, "dice", title="Other", by_email=True)
    confirm(other, ADA, ADDRESSES[LOTHAR])
    digesting.say(ADA, "First post.")
    other.say(MARA, "Elsewhere.")
    digesting.say(MARA, "Second post.\n/turn")
    assert tick() == []
    clock.advance(hours=6)
    [digest] = map(text_of, tick())
    assert digest.index("First post.") < digest.index("Second post.")
    assert "Elsewhere." in digest
    assert "Lothar is to take turn 1" in digest
    other.say(MARA, "In the evening.")
    assert tick() == []
    clock.advance(days=1)
    [digest] = map(text_of, tick())
    assert ("In the evening." in digest, "First post." in digest) == (True, False)


@pytest.mark.both_databases
def test_turning_the_digest_off_sends_what_it_held(digesting, tick):
    digesting.say(ADA, "Held.")
    mail_preferences.set_preferences(
        digesting.host, digesting.visitor(LOTHAR), {"digest_at": None}, ""
    )
    [mail] = tick()
    assert "Held." in text_of(mail)
