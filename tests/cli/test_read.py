"""`pbp read`, on saved pages."""

import json

import pytest

from tests.support.boards import Written, address, document, page

URL = "https://inn.example/tales/7"
TALES = {"Gwen": "The ford is high", "Ada": "I wade in slowly", "Bob": "I wait on the bank"}
UNKNOWN = document(
    "".join(
        f'<div class="entry" id="e{n}"><a class="user" href="/user/{n}">{name}</a>'
        f'<div class="words">{words}, and the rain goes on all day.</div></div>'
        for n, (name, words) in enumerate(TALES.items(), 41)
    )
    + '<p><b>1</b> <a href="?page=2">2</a></p>'
)


@pytest.fixture
def read(pbp, tmp_path):
    def run(source, *words, url=URL):
        (file := tmp_path / "saved.html").write_text(source, "utf-8")
        return pbp("read", file, "--url", url, *words)

    return run


def test_a_known_engine_needs_no_words(read):
    posts = [
        Written(11, "Ada", "<blockquote>Who?</blockquote>A <b>friend</b>.", 4, signature="Bye"),
        Written(12, "Cyd", "One<br>Two", 0),
    ]
    source, url = page("phpbb", posts, pages=2), address("phpbb")
    assert json.loads(read(source, "--json", url=url)[1]) == {
        "engine": "phpbb",
        "posts": [
            {"id": "11", "author": "Ada", "guest": False, "text": "> Who?\nA friend."},
            {"id": "12", "author": "Cyd", "guest": True, "text": "One\nTwo"},
        ],
        "next": f"{url}&start=10",
    }
    assert "[12] Cyd (guest)\nOne\nTwo" in read(source, "--known", "a friend", url=url)[1]


def test_an_unknown_board_is_learned_and_its_description_can_be_saved(read, settings):
    found = json.loads(read(UNKNOWN, "--known", "I wade in slowly", "--json")[1])
    assert [post["author"] for post in found["posts"]] == list(TALES)
    assert found["next"] == f"{URL}?page=2"
    (folder := settings.instance / "engines").mkdir(parents=True)
    (folder / "inn.toml").write_text(read(UNKNOWN, "--known", "I wade in", "--description")[1])
    assert json.loads(read(UNKNOWN, "--json")[1]) == found


@pytest.mark.parametrize(
    ("words", "url", "cause"),
    [
        ((), URL, "with --known"),
        (("--known", "nowhere to be seen"), URL, "around those words"),
        ((), "inn.example", "must begin with http"),
    ],
)
def test_a_page_that_is_not_read_says_why(read, words, url, cause):
    status, said = read(UNKNOWN, *words, url=url)
    assert status
    assert cause in said
