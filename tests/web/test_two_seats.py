"""One browser that holds several seats of one game."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbp.service.members import private_links, threads
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.post import ADDRESSES, confirm, delivered, links_in
from tests.support.site import Browserless, forms_on


def followed(site, page, words):
    links = LexborHTMLParser(site.get(page).text).css("main li")
    return site.get(
        next(each for each in links if words in each.text()).css_first("a").attrs["href"]
    )


def moves_as(page):
    return {form.fields["as"] for form in forms_on(page) if "Pass" in form.buttons}


def take_too(game, seat, other):
    invite = threads.invite_anew(game.host, game.visitor(MARA), other)
    game.tokens[seat] = threads.accept(game.host, invite, game.visitor(seat))[1]


@pytest.mark.parametrize("by_one_link", [True, False])
def test_each_row_of_the_inbox_opens_its_own_seat(site, game, by_one_link):
    game.do(MARA, "turn")
    if by_one_link:
        take_too(game, LOTHAR, ADA)
    else:
        site.enter(game, ADA)
    site.enter(game, LOTHAR)
    for seat, name in ((ADA, "Ada"), (LOTHAR, "Lothar")):
        assert moves_as(followed(site, "/inbox", f"{name} is to take turn")) == {str(seat)}


def test_each_of_your_games_and_each_entry_of_a_feed_opens_its_own_seat(site, game):
    game.do(MARA, "turn")
    site.enter(game, ADA)
    site.enter(game, LOTHAR)
    assert moves_as(followed(site, "/", "as Ada")) == {str(ADA)}
    feed = private_links.new_feed(game.host, game.visitor(LOTHAR))
    link = LexborHTMLParser(site.get(f"/feed/{feed}.atom").text).css_first("entry link")
    assert moves_as(site.get(link.attrs["href"])) == {str(LOTHAR)}


def test_naming_a_seat_gives_it_to_nobody(site, game):
    game.do(MARA, "turn")
    site.enter(game, LOTHAR)
    assert moves_as(site.get(f"/t/{game.id}/as/{BO}")) == {str(LOTHAR)}
    assert not moves_as(Browserless(game.host).get(f"/t/{game.id}/as/{BO}"))


def test_a_game_is_marked_late_whichever_of_your_seats_is(site, game, clock):
    take_too(game, LOTHAR, ADA)
    game.do(MARA, "set_scene", pace_hours=24)
    game.do(MARA, "turn", seats=[ADA])
    game.do(LOTHAR, "away", until="2031-08-01")
    clock.advance(days=2)
    site.enter(game, LOTHAR)
    assert [each.text() for each in LexborHTMLParser(site.get("/").text).css("li .badge")] == [
        "late"
    ]


def test_a_seat_that_is_held_by_signing_in_opens_beside_a_link(site, game):
    confirm(game, ADA)
    site.submit(site.get("/inbox"), "Mail me a link", {"email": ADDRESSES[ADA]})
    site.submit(site.get(links_in(delivered(game.host)[-1])[0]), "Sign in")
    game.do(MARA, "turn")
    site.enter(game, LOTHAR)
    for seat, name in ((ADA, "Ada"), (LOTHAR, "Lothar")):
        assert moves_as(followed(site, "/inbox", f"{name} is to take turn")) == {str(seat)}
