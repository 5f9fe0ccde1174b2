"""Addresses, links and erasing: who can open a seat, and who no longer can."""

from contextlib import closing
from dataclasses import replace

import pytest

from pbp.service.host import open_host
from pbp.service.members import people, threads
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.post import confirm, delivered, links_in
from tests.support.site import Browserless, error_on


def has_seat(site, game):
    return site.get(f"/t/{game.id}/you").status_code == 200


def give(site, game, email="lothar@example.org"):
    """Gives the page, and the link in the mail that comes."""
    page = site.submit(site.enter(game, LOTHAR, "/you"), "Save", {"email": email})
    return page, links_in(delivered(game.host)[-1])[0]


def signed_in(game, email="lothar@example.org"):
    site = Browserless(game.host)
    site.submit(site.get("/inbox"), "Mail me a link", {"email": email})
    link = links_in(delivered(game.host)[-1])[0]
    site.submit(site.get(link), "Sign in")
    return site, link


def test_confirming_signs_in_only_the_browser_that_has_the_seat(site, game):
    _, link = give(site, game)
    other = Browserless(game.host)
    assert "Confirmed" in other.submit(other.get(link), "Confirm").text
    assert not has_seat(other, game)
    site.submit(site.get(link), "Confirm")
    assert "Signed in as lothar@" in site.get("/inbox").text


@pytest.mark.parametrize("how", ["button", "emptied", "corrected", "null", "old address"])
def test_a_mistyped_address_can_be_withdrawn(site, game, how):
    if how == "old address":
        confirm(game, LOTHAR)
    page, link = give(site, game, "lohtar@example.org")
    if how == "button":
        site.submit(page, "That is not my address")
    elif how == "null":
        people.set_preferences(game.host, game.visitor(LOTHAR), {"email": None}, "")
    else:
        site.submit(page, "Save", {"email": "" if how == "emptied" else "lothar@example.org"})
    assert Browserless(game.host).get(link).status_code == 404


def test_an_address_is_withdrawn_although_a_stranger_has_confirmed_it_meanwhile(site, game):
    page, link = give(site, game, "lohtar@example.org")
    other = Browserless(game.host)
    other.submit(other.get(link), "Confirm")
    stranger, _ = signed_in(game, "lohtar@example.org")
    assert "lohtar@" not in site.submit(page, "That is not my address").text
    assert (has_seat(site, game), has_seat(stranger, game)) == (True, False)


def test_removing_an_address_ends_all_that_was_mailed_to_it(site, game):
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    by_link = Browserless(game.host)
    by_link.get(links_in(delivered(game.host)[-1])[0])
    by_address, _ = signed_in(game)
    assert (has_seat(by_link, game), has_seat(by_address, game)) == (True, True)
    people.set_preferences(game.host, game.visitor(LOTHAR), {"email": ""}, "")
    assert (has_seat(by_link, game), has_seat(by_address, game)) == (False, False)


def test_one_who_came_by_the_address_that_they_remove_keeps_the_seat(game):
    confirm(game, LOTHAR)
    site, _ = signed_in(game)
    site.submit(site.get(f"/t/{game.id}/you"), "Save", {"email": ""})
    assert has_seat(site, game)


def test_a_lost_confirmation_can_be_sent_again_but_a_second_click_sends_none(site, game, clock):
    page, _ = give(site, game)
    site.submit(page, "Save")
    assert len(delivered(game.host)) == 1
    site.submit(page, "Send the mail again")
    assert len(delivered(game.host)) == 2
    clock.advance(hours=1)
    site.submit(page, "Save")
    assert len(delivered(game.host)) == 3


def test_replacing_a_link_ends_signed_in_browsers_and_used_mail_links(site, game):
    confirm(game, LOTHAR)
    other, used = signed_in(game)
    site.submit(site.enter(game, LOTHAR, "/you"), "Replace my link")
    assert (has_seat(site, game), has_seat(other, game)) == (True, False)
    assert other.submit(other.get(used), "Sign in").status_code == 404


@pytest.mark.parametrize("by", ["link", "address"])
def test_a_replaced_player_can_still_erase(site, game, by):
    confirm(game, LOTHAR)
    game.say(LOTHAR, "My own words.")
    game.say(ADA, "Hers.")
    threads.invite_anew(game.host, game.visitor(MARA), LOTHAR)
    if by == "link":
        assert site.enter(game, LOTHAR).status_code == 401
    else:
        site, _ = signed_in(game)
    inbox = site.get("/inbox")
    assert "Tick the box" in error_on(site.submit(inbox, "Erase"))
    assert "given to somebody else" not in site.submit(inbox, "Erase", {"_sure": "true"}).text
    assert [each.prose for each in game.told if each.prose] == ["Hers."]


def test_nobody_else_can_erase_for_a_replaced_player(site, game):
    game.say(LOTHAR, "My own words.")
    member = game.visitor(LOTHAR).member_id
    threads.invite_anew(game.host, game.visitor(MARA), LOTHAR)
    site.enter(game, ADA)
    inbox = site.get("/inbox")
    csrf = inbox.text.partition('name="csrf_token" value="')[2].partition('"')[0]
    asked = {"do": "erase", "member": member, "_sure": "true", "csrf_token": csrf}
    assert site.send(inbox, asked).status_code == 404
    assert any(each.prose for each in game.told)


def test_a_second_pbp_with_its_own_cookie_leaves_the_first_signed_in(site, game, tmp_path):
    site.enter(game, LOTHAR)
    settings = replace(game.host.settings, instance=tmp_path / "other", cookie_name="pbp-demo")
    with closing(open_host(settings)) as host:
        demo = Browserless(host)
        demo.client._cookies = site.client._cookies
        demo.enter(Game(host), MARA)
    assert has_seat(site, game)


def test_replacing_the_link_shuts_out_an_address_that_was_being_corrected(host, game):
    confirm(game, LOTHAR, "typo@example.org")
    site = Browserless(host)
    page = site.submit(site.enter(game, LOTHAR, "/you"), "Save", {"email": "lothar@example.org"})
    assert "mail goes to typo@example.org" in page.text
    site.submit(page, "Replace my link")
    game.do(MARA, "turn")
    assert "typo@example.org" not in [mail["To"] for mail in delivered(host)]
