"""A page's place in its topic, by its own links alone."""

import pytest

from pbp.engines import unchanged_pages
from pbp.engines.engine import BUILT_IN, Engine
from pbp.engines.splitting import read_page
from tests.support.boards import document

SITE = "https://inn.example"
BARE = Engine.from_toml('name = "bare"\n[[views]]\npost = "article"\nbody = "p"\nid = "@id"')
POSTS = '<article id="4"><p>Hail. <a href="?page=9">9</a></p></article><article id="5"><p>Ho.</p>'
# The first page, the others, and the first page's value with the step.
SCHEMES = [
    ("/tale/7", "/tale/7?leaf={}", 1, 1),
    ("/tale/7", "/tale/7?page={}", 0, 1),
    ("/index.php?showtopic=7", "/index.php?showtopic=7&st={}", 0, 15),
    ("/topic/7-ford/", "/topic/7-ford/page/{}/", 1, 1),
    ("/t/ford", "/t/ford/page-{}", 1, 1),
    ("/t7-ford", "/t7p{}-ford", 0, 25),
    ("/ford-t7.html", "/ford-t7-{}.html", 0, 10),
    ("/index.php?topic=7.0", "/index.php?topic=7.{}", 0, 20),
    ("/topics/7/ford", "/topics/7/{}", 1, 1),
    ("/topics/7/1/ford", "/topics/7/{}/ford", 1, 1),
]
OTHERS = '<p><a href="/tale/9">1</a> <a href="/tale/9?page=2">2</a> <a href="/tale/12">3</a></p>'


def read(path, around):
    source = document(f"{POSTS}</article>{OTHERS}<div>{around}</div>")
    return read_page(source, url=SITE + path, engines=[BARE])


@pytest.mark.parametrize(("number", "pages"), [(1, 1), (1, 2), (2, 2), (3, 3), (5, 40), (40, 40)])
@pytest.mark.parametrize(("start", "others", "first", "step"), SCHEMES)
def test_any_page_tells_its_place(start, others, first, step, number, pages):
    def at(n):
        return start if n == 1 else others.format(first + (n - 1) * step)

    shown = [n for n in sorted({1, number - 1, number, number + 1, pages}) if 0 < n <= pages]
    pager = " ".join(f"<b>{n}</b>" if n == number else f'<a href="{at(n)}">{n}</a>' for n in shown)
    found = read(at(number), pager)
    assert (found.topic, found.number, found.pages) == (SITE + start, number, pages)
    assert [found.paging.address(n) for n in shown] == [SITE + at(n) for n in shown]
    assert found.next == (SITE + at(number + 1) if number < pages else "")
    assert [post.url for post in found.posts] == [f"{SITE}{at(number)}#{n}" for n in (4, 5)]


def test_a_session_id_is_dropped():
    session = "s=" + "0f" * 16
    found = read(f"/i?t=7&{session}", f'<b>1</b> <a href="/i?{session}&t=7&st=15">2</a>')
    assert (found.topic, found.next) == (f"{SITE}/i?t=7", f"{SITE}/i?t=7&st=15")


def test_a_link_to_another_site_is_no_page():
    found = read("/tale/7", '<b>1</b> <a rel="next" href="//x.example/tale/7?page=2">2</a>')
    assert (found.pages, found.next) == (1, "")


def test_the_pager_counts_where_a_board_answers_with_another_page():
    found = read("/tale/7?page=9", '<a href="?page=1">1</a> <a href="?page=2">2</a> <b>3</b>')
    assert (found.number, found.pages) == (3, 3)


@pytest.mark.parametrize(
    ("path", "around", "following"),
    [
        ("/tale/7?page=3", '<a rel="next" href="?page=4">On</a>', "/tale/7?page=4"),
        ("/tale/7?page=3", "", ""),
        ("/tale/7", '<a rel="next" href="/after/xyz">On</a>', "/after/xyz"),
        ("/tale/7", '<b>1</b> <a href="/after/xyz">2</a>', "/after/xyz"),
    ],
)
def test_a_page_whose_place_is_in_doubt_claims_none(path, around, following):
    found = read(path, around)
    assert (found.number, found.topic) == (None, f"{SITE}/tale/7")
    assert found.next == (following and SITE + following)


def like_phpbb(pager):
    post = (
        '<div class="post" id="p{}"><div class="postbody"><div class="content">Hail.</div></div>'
        '<dl class="postprofile"><dt><strong>{}</strong></dt></dl></div>'
    )
    posts = map(post.format, (4, 0, 5), ('<a href="/u2">Ada</a>', "Sponsor", "Passer"))
    return document(f"<div>{pager}</div>{''.join(posts)}")


def test_a_theme_with_another_pager_than_its_engines_is_followed():
    before, after = like_phpbb(""), like_phpbb('<b>1</b> <a href="/t7p6-ford">2</a>')
    found = read_page(after, url=f"{SITE}/t7-ford")
    assert (found.engine, found.pages, found.next) == ("phpbb", 2, f"{SITE}/t7p6-ford")
    [phpbb] = (each for each in BUILT_IN if each.name == "phpbb")
    assert len({unchanged_pages.of_posts(e.encode(), "", phpbb) for e in (before, after)}) == 2


def test_post_0_is_an_advert_and_a_bare_name_beside_a_linked_one_is_a_guests():
    posts = read_page(like_phpbb(""), url=f"{SITE}/t7-ford").posts
    assert [(p.id, p.author, p.guest) for p in posts] == [
        ("4", "Ada", False),
        ("5", "Passer", True),
    ]
