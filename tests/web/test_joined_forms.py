"""Without scripts a page's forms are sent as one, and each must arrive as it would alone."""

from urllib.parse import urlencode

import pytest
from flask import request
from selectolax.lexbor import LexborHTMLParser

from pbp.web.forms import joined_forms
from tests.support import busy
from tests.support.site import forms_on


def sent_whole(page):
    return [pair for form in forms_on(page) for pair in form.fields.items(multi=True)]


def post(site, url, pairs):
    kind = "application/x-www-form-urlencoded"
    return site.client.post(url, data=urlencode(pairs), content_type=kind)


@pytest.mark.parametrize("stage", busy.GAMES)
def test_every_page_comes_back_as_it_was_sent_with_no_button_pressed(site, host, stage):
    game = stage(host)
    before = game.kinds
    for seat, path in busy.pages(game):
        page = site.enter(game, seat, path)
        if 'id="joined"' not in page.text:
            continue
        texts = LexborHTMLParser(page.text).css(":is(textarea, [type=text])[form=joined]")
        names, pairs, typed = {each.attrs["name"] for each in texts}, [], []
        for form in forms_on(page):
            for name in names & form.typed.keys():
                typed.append(f"Word {len(typed)}.")
                form.fields[name] = typed[-1]
            pairs += form.fields.items(multi=True)
        again = post(site, page.request.url, pairs)
        kept = {value for _, value in sent_whole(again)}
        assert (again.status_code, set(typed) - kept) == (200, set()), path
        assert "What you had typed" not in again.text, path
    assert game.kinds == before


def test_radio_buttons_of_one_name_stay_a_choice_in_each_form(site):
    radio = '<form method="post" id="f{}"><input type="radio" name="count" value="1"></form>'
    with site.app.test_request_context():
        page = joined_forms.joined(radio.format("a" * 8) + radio.format("b" * 8))
    first, second = (each.attrs["name"] for each in LexborHTMLParser(page).css("[type=radio]"))
    assert first != second
    body = urlencode([("form", "a"), (first, "1"), ("_sure", "true"), ("form", "b"), (second, "2")])
    kind = "application/x-www-form-urlencoded"
    with site.app.test_request_context("/?pressed=b", data=body, content_type=kind):
        joined_forms.part()
        assert request.form.to_dict() == {"form": "b", "count": "2"}
        assert joined_forms.beside()["a"].to_dict() == {"form": "a", "count": "1"}
