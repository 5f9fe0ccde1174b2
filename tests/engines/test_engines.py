"""An operator's description of an engine."""

import re
from pathlib import Path

import pytest

from pbp.engines.engine import BUILT_IN, Engine
from pbp.engines.page import Post
from pbp.engines.splitting import read_page
from tests.support.boards import document

MANUAL = (Path(__file__).parents[2] / "docs/forum-engines.md").read_text("utf-8")
EXAMPLE = MANUAL.partition("```toml\n")[2].partition("```")[0]


def test_the_manuals_example_reads_a_page():
    source = document(
        """<div class="entry" id="e41"><a class="who" href="/people/4">Ada</a>
        <div class="words">Hail.<div class="said">Halt!</div></div></div>
        <p class="pages"><b>1</b> <a href="?p=2">2</a></p>"""
    )
    url = "https://inn.example/tales/7"
    assert not read_page(source, url=url).engine
    found = read_page(source, url=url, engines=[*BUILT_IN, Engine.from_toml(EXAMPLE)])
    body = 'Hail.<blockquote><div class="said">Halt!</div></blockquote>'
    assert found.posts == (Post(body, "41", "Ada", "4", url=f"{url}#e41"),)
    assert (found.topic, found.pages, found.paging.address(2)) == (url, 2, f"{url}?p=2")


def test_the_manual_lists_every_shipped_engine():
    assert len(BUILT_IN) == 11
    assert all(f"| `{engine.name}` |" in MANUAL for engine in BUILT_IN)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name = "inn"', "name = ", "not TOML"),
        ('name = "inn"', "", "`name` is missing"),
        ('"inn"', '"The Inn"', "`name` must be lower-case"),
        ('"bbcode"', '"wiki"', "`markup` must be one of: plain"),
        ("author =", "auhtor =", "`views[1].auhtor` is not a key"),
        ('".words"', "3", "`views[1].body` must be text"),
        ('body = ".words"', "", "needs either `body`"),
        ("\nid =", "\n#", "needs `id`"),
        ('"div.entry"', '"div["', "`post` is not a CSS selector"),
        ('".said"', '">>"', "`bodies.quotes` is not a CSS selector"),
        ("/e(", "/e((", "`views[1].id` has a faulty pattern"),
        ("?p={page}", "?p=", "must hold `{page}`"),
        ("#e{post}", "#e{entry}", "no group named `entry`"),
        ("[addresses]", "[addresses]\nper_page = 0", "`addresses.per_page` must be a whole"),
    ],
)
def test_a_faulty_description_is_refused_with_its_cause(old, new, cause):
    assert old in EXAMPLE
    with pytest.raises(ValueError, match=re.escape(cause)):
        Engine.from_toml(EXAMPLE.replace(old, new))
