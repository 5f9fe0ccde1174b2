"""Known engines under themes, rewritten links and adverts."""

import re

import pytest

from pbp.engines.splitting import read_page
from tests.support.boards import BASE, Written, address, document, page

POSTS = [Written(11, "Ada", "Hail.", 4), Written(12, "Bob", "Ho.", 5)]
THEMES = {
    "invision": '<article id="elComment_{id}"><h3 class="cAuthorPane_author"><strong>'
    '<a href="/profile/{account}-x/">{author}</a></strong><span>82</span></h3>'
    '<div data-role="commentContent">{body}</div><p data-role="memberSignature">Bye</p></article>',
    "phpbb": '<div class="post" id="p_{id}"><div class="postbody"><div class="author"><strong>'
    '<a href="m?u={account}">{author}</a></strong></div>'
    '<div class="content">{body}</div></div></div>',
    "vbulletin": '<div id="post{id}"><a class="bigusername" href="member.php?u={account}">'
    '{author}</a><div id="post_message_{id}">{body}</div></div>',
    "smf": '<table><tr><td class="windowbg"><table><tr><td rowspan="2"><b>'
    '<a href="?action=profile;u={account}">{author}</a></b><td><div id="subject_{id}">Re</div>'
    '<div class="post">{body}</div></table></table>',
}


def themed(engine, posts=POSTS):
    shown = "".join(THEMES[engine].format(**vars(post)) for post in posts)
    return document(f'<form id="quickModForm"><div id="posts">{shown}</div></form>')


@pytest.mark.parametrize("engine", THEMES)
def test_a_theme_is_read(engine):
    found = read_page(themed(engine), url=f"{BASE}ford-7/")
    assert (found.engine, found.topic) == (engine, f"{BASE}ford-7/")
    assert [(p.id, p.author, p.account, p.body) for p in found.posts] == [
        ("11", "Ada", "4", "Hail."),
        ("12", "Bob", "5", "Ho."),
    ]


def test_a_blank_advert_that_borrows_an_id_does_not_hide_that_post():
    found = read_page(themed("vbulletin", [POSTS[0], Written(11, "Ad", "<div></div>"), POSTS[1]]))
    assert [post.author for post in found.posts] == ["Ada", "Bob"]


@pytest.mark.parametrize("engine", ["phpbb", "smf", "vbulletin"])
def test_a_rewritten_profile_link_still_marks_a_member_beside_a_guest(engine):
    source = page(engine, [POSTS[0], Written(12, "Ada", "Ho.", 0)])
    source = re.sub(r'href="[^"]*(?:member|profile)[^"]*"', 'href="/ada/"', source)
    assert [(p.account, p.guest) for p in read_page(source).posts] == [("", False), ("", True)]


def test_xenforo_is_dated_though_its_data_time_is_a_clock():
    time = '<time data-time="9:05 AM" datetime="1970-01-02T00:00:00+0000"></time>'
    dated = f'<p class="message-attribution-main">{time}</p>'
    source = document(
        f'<article class="message" data-content="post-1" data-author="Ada">{dated}'
        '<div class="message-body"><div class="bbWrapper">Hail.</div></div></article>'
    )
    [post] = read_page(source, url=address("xenforo")).posts
    assert (post.time, post.guest) == (86400, False)


def test_a_hidden_login_form_is_no_wall():
    form = '<form style="display: none;"><input type="password"></form>'
    assert not read_page(document(form)).obstacle
