"""Addresses, links and erasing: who can open a seat, and who no longer can."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from pbp.service import hiding_links
from pbp.service.admin.keys import rotate_key
from pbp.service.errors import TooOften
from pbp.service.host import open_host
from pbp.service.members import mail_preferences, threads
from pbp.service.thread_row import thread_ids
from pbp.service.upgrading import upgrade_all
from pbp.store.models import Thread
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.post import code_in, confirm, delivered, links_in
from tests.support.site import Browserless, blocks_on, error_on, forms_on
from tests.support.versions import under_rules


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


def test_a_mistyped_address_cannot_be_confirmed_by_its_owner_and_learns_nothing(site, game):
    _, link = give(site, game, "lohtar@example.org")
    stranger = Browserless(game.host)
    stranger.enter(Game(game.host, title="His own"), MARA)
    csrf = forms_on(stranger.get("/"))[0].fields["csrf_token"]
    page = stranger.get(link)
    for answer in (page, stranger.send(page, {"csrf_token": csrf})):
        assert answer.status_code == 403
        assert "only in the browser where the address was given" in answer.text
    stranger.submit(stranger.get("/inbox"), "Mail me a link", {"email": "lohtar@example.org"})
    game.do(MARA, "turn")
    [mail] = delivered(game.host)
    assert not [word for word in ("Cells", "Lothar", game.id) if word in f"{mail}{page.text}"]
    assert not has_seat(stranger, game)


@pytest.mark.parametrize("by", ["link", "code", "spaced code"])
def test_confirming_signs_in_the_browser_that_has_the_seat(site, game, by):
    page, link = give(site, game)
    code = code_in(delivered(game.host)[-1])
    if by == "link":
        done = site.submit(site.get(link), "Confirm")
    else:
        typed = code if by == "code" else f" {code[:4]}\u00a0{code[4:]}.\n"
        done = site.submit(page, "Confirm", {"code": typed})
    assert "Confirmed." in done.text
    assert "Signed in as lothar@" in site.get("/inbox").text


def test_a_code_confirms_by_the_api_for_its_own_member_alone(site, game):
    give(site, game)
    code = code_in(delivered(game.host)[-1])
    for seat, status in ((ADA, 409), (LOTHAR, 200)):
        url = f"{site.base}/api/v1/threads/{game.id}/me/confirm"
        bearer = {"Authorization": f"Bearer {game.tokens[seat]}"}
        assert site.client.post(url, json={"code": code}, headers=bearer).status_code == status
        with game.view(seat) as view:
            assert (view.person is not None) == (status == 200)


def test_a_code_cannot_be_guessed_at(site, game):
    page, _ = give(site, game)
    code = code_in(delivered(game.host)[-1])
    errors = [error_on(site.submit(page, "Confirm", {"code": f"{n:08}"})) for n in range(5)]
    assert ["too many" in error for error in errors] == [False] * 4 + [True]
    assert "wrong" in error_on(site.submit(page, "Confirm", {"code": code}))
    site.submit(page, "Send the mail again")
    code = code_in(delivered(game.host)[-1])
    assert "Confirmed." in site.submit(page, "Confirm", {"code": code}).text


def test_a_mailbox_gets_five_mails_a_day_however_it_is_spelled(game):
    host = replace(game.host, settings=replace(game.host.settings, rate_limits=True))
    for n, local in enumerate(("victim", "victim+1", "Victim+2", "v.ictim", "vic.tim+3")):
        mail_preferences.set_preferences(
            host, game.visitor(ADA), {"email": f"{local}@gmail.com"}, str(n)
        )
    with pytest.raises(TooOften):
        mail_preferences.set_preferences(
            host, game.visitor(ADA), {"email": "victim+9@googlemail.com"}, "9"
        )


@pytest.mark.parametrize("how", ["button", "emptied", "corrected", "null", "old address"])
def test_a_mistyped_address_can_be_withdrawn(site, game, how):
    if how == "old address":
        confirm(game, LOTHAR)
    page, link = give(site, game, "lohtar@example.org")
    if how == "button":
        site.submit(page, "That is not my address")
    elif how == "null":
        mail_preferences.set_preferences(game.host, game.visitor(LOTHAR), {"email": None}, "")
    else:
        site.submit(page, "Save", {"email": "" if how == "emptied" else "lothar@example.org"})
    assert Browserless(game.host).get(link).status_code == 404


def test_a_changed_address_tells_the_old_one_and_never_shows_it_the_new(site, game):
    confirm(game, LOTHAR, "old@example.org")
    old, _ = signed_in(game, "old@example.org")
    page, link = give(site, game, "new@example.org")
    assert "new@example.org" in page.text
    assert "new@" not in old.get(f"/t/{game.id}/you").text
    site.submit(site.get(link), "Confirm")
    told = [mail for mail in delivered(game.host) if mail["To"] == "old@example.org"][-1]
    assert told["Subject"] == "A game no longer has this address"
    assert ("new@" in str(told), has_seat(old, game)) == (False, False)


def test_one_who_came_by_mail_sees_the_new_address_that_they_typed(game):
    confirm(game, LOTHAR)
    site, _ = signed_in(game)
    page = site.submit(site.get(f"/t/{game.id}/you"), "Save", {"email": "new@example.org"})
    assert "confirm new@example.org" in page.text


@pytest.mark.parametrize("how", ["dropped", "emptied", "changed", "unseen"])
def test_a_strangers_address_goes_with_all_that_came_through_it(site, game, how):
    before = site.enter(game, LOTHAR, "/you")
    confirm(game, LOTHAR, "eve@example.org")
    eve, _ = signed_in(game, "eve@example.org")
    page = eve.submit(eve.get(f"/t/{game.id}/you"), "Make a private link")
    [link] = blocks_on(page)
    feed = re.search(r"\S+\.atom", eve.submit(page, "Make the links").text)[0]
    assert [Browserless(game.host).get(url).status_code for url in (link, feed)] == [200, 200]
    page = site.get(f"/t/{game.id}/you")
    assert "eve@example.org will keep working" in page.text
    if how == "dropped":
        site.submit(page, "Drop this address")
    elif how == "emptied":
        site.submit(page, "Save", {"email": ""})
    elif how == "changed":
        site.submit(site.get(give(site, game)[1]), "Confirm")
    else:
        site.submit(before, "Replace my link")
    assert [Browserless(game.host).get(url).status_code for url in (link, feed)] == [401, 404]
    assert (has_seat(site, game), has_seat(eve, game)) == (True, False)
    count = len(delivered(game.host))
    eve.submit(eve.get("/inbox"), "Mail me a link", {"email": "eve@example.org"})
    assert len(delivered(game.host)) == count


def test_a_narrator_who_replaces_their_link_ends_the_invites_that_it_showed(site, game):
    invite = threads.invite_anew(game.host, game.visitor(MARA), MARA)
    site.submit(site.enter(game, MARA, "/you"), "Replace my link")
    assert Browserless(game.host).get(f"/i/{invite}").status_code == 404


def test_a_replaced_narrator_cannot_come_back_by_an_invite_that_they_saw(site, game):
    [(_, invite)] = threads.add_seats(game.host, game.visitor(MARA), ["Cy"])
    threads.accept(game.host, threads.invite_anew(game.host, game.visitor(MARA), MARA))
    assert site.get(f"/i/{invite}").status_code == 404


def test_a_leak_ends_a_link_that_the_first_release_stored_in_a_post(site, game, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(hiding_links, "without_secrets", lambda session, text: text)
        game.say(LOTHAR, f"Mine is /k/{game.tokens[LOTHAR]}")
    rotate_key(game.host, lost=True)
    assert [site.enter(game, seat).status_code for seat in (LOTHAR, ADA)] == [401, 200]


def test_a_sign_in_link_works_once(game):
    confirm(game, LOTHAR)
    _, link = signed_in(game)
    second = Browserless(game.host)
    assert "has been used" in error_on(second.submit(second.get(link), "Sign in"))
    assert not has_seat(second, game)


def tapped_twice(site, page, button, typed=None):
    """A browser drops the answer to the first tap, with its cookie."""
    cookies = dict(site.client._cookies)
    site.submit(page, button, typed)
    site.client._cookies = cookies
    return site.submit(page, button, typed)


def test_two_taps_on_an_invite_give_the_seat_to_that_browser_alone(site, game):
    invite, other = threads.invite_anew(game.host, game.visitor(MARA), ADA), Browserless(game.host)
    others = other.get(f"/i/{invite}")
    assert "Welcome, Ada" in tapped_twice(site, site.get(f"/i/{invite}"), "Take this seat").text
    assert other.submit(others, "Take this seat").status_code == 404


def test_two_taps_start_one_game_and_a_new_page_starts_another(site):
    typed = {"title": "Twice", "narrator": "Mara"}
    for games in (1, 2):
        assert tapped_twice(site, site.get("/"), "Start the game", typed).status_code == 200
        assert len(thread_ids(site.app.extensions["pbp"])) == games


@pytest.mark.parametrize(
    ("button", "typed"),
    [("Replace my link", {}), ("Save", {"email": ""}), ("Erase", {"sure": "true"})],
)
def test_two_taps_that_end_a_way_in_lock_nobody_out(site, game, button, typed):
    confirm(game, LOTHAR)
    site.submit(site.get("/inbox"), "Mail me a link", {"email": "lothar@example.org"})
    tapped_twice(site, site.get(links_in(delivered(game.host)[-1])[0]), "Sign in")
    tapped_twice(site, site.get(f"/t/{game.id}/you"), button, typed)
    assert has_seat(site, game)


def test_erasing_says_beforehand_how_many_posts_will_go(site, game):
    for seat in (LOTHAR, ADA, LOTHAR):
        game.say(seat, "Words.")
    assert "2 posts will go" in site.enter(game, LOTHAR, "/you").text
    threads.invite_anew(game.host, game.visitor(MARA), LOTHAR)
    assert "2 posts will go" in site.get("/inbox").text


def test_an_upgrade_ends_a_link_that_was_signed_and_its_owner_gets_a_new_one(
    site, host, monkeypatch
):
    with monkeypatch.context() as patch, under_rules(1):
        patch.setattr(hiding_links, "require_no_secrets", lambda *_: None)
        old = Game(host, "dice")
        invite = threads.invite_anew(host, old.visitor(MARA), ADA)
        old.roll(dice="1d6", goal=f"see /k/{old.tokens[LOTHAR]} and /i/{invite}")
        site.enter(old, LOTHAR)
        confirm(old, LOTHAR)
    with host.db.writing() as session:
        session.get_one(Thread, old.id).upgraded_to = 0
    upgrade_all(host)
    reader = Browserless(host)
    assert (reader.enter(old, LOTHAR).status_code, has_seat(reader, old)) == (401, False)
    assert reader.get(f"/i/{invite}").status_code == 404
    page = site.get(f"/t/{old.id}/you")
    assert "works no longer" in page.text
    [mail] = delivered(host)
    for link in (blocks_on(page)[0], links_in(mail)[0]):
        (device := Browserless(host)).get(link)
        assert has_seat(device, old)


def test_removing_an_address_ends_all_that_was_mailed_to_it(site, game):
    confirm(game, LOTHAR)
    game.do(MARA, "turn")
    by_link = Browserless(game.host)
    by_link.get(links_in(delivered(game.host)[-1])[0])
    by_address, _ = signed_in(game)
    assert (has_seat(by_link, game), has_seat(by_address, game)) == (True, True)
    mail_preferences.set_preferences(game.host, game.visitor(LOTHAR), {"email": ""}, "")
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


def test_replacing_the_link_keeps_the_address_that_was_shown_and_drops_one_only_given(site, game):
    confirm(game, LOTHAR)
    page, _ = give(site, game, "eve@example.org")
    site.submit(page, "Replace my link")
    assert "eve@" not in site.get(f"/t/{game.id}/you").text
    assert has_seat(signed_in(game)[0], game)
