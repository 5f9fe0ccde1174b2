"""Pages that real boards served, which are not part of this repository."""

import os
from pathlib import Path

import pytest

from pbp.engines.page import Page, Post
from pbp.engines.post_bodies import drop, fragment
from pbp.engines.splitting import read_page

DEFAULT = Path(__file__).parents[3] / "shared/samples/forums"
FOLDER = Path(os.environ.get("PBP_FORUM_SAMPLES", DEFAULT))
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the outside samples are not here")


def read(pattern):
    files = sorted(FOLDER.glob(pattern))
    assert files
    return {file.name: read_page(file.read_bytes()) for file in files}


def letters(post):
    """Without the names over quotes, which phpBB's feeds leave out."""
    body = fragment(post.body)
    drop(body, "cite")
    return "".join(body.text().split())


@pytest.mark.parametrize("engine", ["phpbb", "smf", "mybb", "nodebb"])
def test_every_view_of_a_topic_agrees_with_its_page(engine):
    views = read(f"{engine}/honest-*.*[ln]")
    topic = views["honest-topic.html"]
    authors = [post.author for post in topic.posts]
    assert authors[:6] == ["Gwen", "Ada", "Ada", "Bob", "Cyd", "Gwen"]
    assert (topic.number, topic.pages) == (1, 1)
    for name, view in views.items():
        if view.view == "feed":
            shared = {p.url for p in view.posts} & {p.url for p in topic.posts}
            assert len(shared) == (0 if engine == "mybb" else 6), name
            continue
        assert (view.engine, view.topic, view.title) == (engine, topic.topic, topic.title), name
        assert [post.author for post in view.posts] == authors, name
        if view.view == "topic":
            assert [(p.id, p.account) for p in view.posts] == [
                (p.id, p.account) for p in topic.posts
            ], name


def test_a_feeds_posts_read_as_the_pages_do():
    for engine in ("phpbb", "nodebb"):
        views = read(f"{engine}/honest-*.*ml")
        texts = {post.id: letters(post) for post in views["honest-topic.html"].posts}
        assert all(letters(post) == texts[post.id] for post in views["honest-feed.xml"].posts)


def test_smfs_feeds_say_which_posts_they_cut():
    for feed in read("smf/honest-feed*").values():
        assert [post.id for post in feed.posts if post.cut_short] == ["2", "4", "5", "6", "7"]


def test_a_signature_is_no_part_of_a_post():
    (signed,) = read("phpbb/signature-*").values()
    assert signed.posts == read("phpbb/honest-topic.html")["honest-topic.html"].posts


def test_machina_needs_its_address_to_know_its_topic():
    url = "https://board.example/forum/games-1/topic/old-name-1/?post=1"
    found = read_page((FOLDER / "machina/topic.html").read_bytes(), url=url)
    assert [(p.id, p.author, p.account) for p in found.posts] == [("1", "Gwen", "1")]
    assert found.topic.startswith("https://board.example/forum/games-1/topic/")
    assert "old-name" not in found.topic


def test_copied_text_bare_bodies_and_an_unknown_engine_are_one_text():
    for pattern in ("*/*.txt", "*/cases/*", "spirit/*"):
        for file in FOLDER.glob(pattern):
            assert read_page(file.read_bytes()) == Page((Post(file.read_text("utf-8")),)), file
