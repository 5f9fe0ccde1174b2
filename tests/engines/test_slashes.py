import pytest

from pbp.engines.post_commands import lines_in
from tests.support.second_opinions import FORUMS

TYPED = [
    "/roll d6*2+d8*2 for damage",
    "/roll 8d10>=7",
    "/roll 1d20+-1 (attack)",
    "/draw 3 with D'Arcy, Bow & Arrow",
]


def commands_in(body):
    return [line for line in lines_in(body, "") if line.startswith("/")]


@pytest.mark.parametrize("forum", FORUMS)
@pytest.mark.parametrize("command", TYPED)
def test_a_command_survives_a_forums_markup(forum, command):
    assert commands_in(FORUMS[forum][0](f"He *runs*.\n{command}\nAnd leaps.")) == [command]


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ('/roll 2*(1d<img class="smilies" alt="8)">', "/roll 2*(1d8)"),
        ('/roll (d6 + <img alt="8)">*2', "/roll (d6 + 8)*2"),
        ('/roll d20 attack <img alt=":D">', "/roll d20 attack"),
        ('/roll d20 <img alt="Smile" title="Smile">', "/roll d20"),
        ('<span style="color:red"><b>/pass</b></span>', "/pass"),
        ("<ul><li>\u200b/risk&nbsp;</li></ul>", "/risk"),
        ("<blockquote>/pass</blockquote>/risk", "/risk"),
    ],
)
def test_smileys_and_styles_are_read_as_they_were_typed(body, command):
    assert commands_in(body) == [command]


@pytest.mark.parametrize(
    "body",
    [
        "<blockquote><p>/roll d20</p></blockquote>",
        "<p>&gt; /roll d20</p>",
        "[quote=Ada]<br>/roll d20<br>[/quote]",
        "<pre><code>/roll d20</code></pre>",
        "<p><code>/roll d20</code> is how</p>",
        "<p><code>x</code>/roll d20</p>",
        "[code]<br>/roll d20<br>[/code]",
        "<p>```<br>/roll d20<br>```</p>",
        "<p>Type /roll d20 to roll.</p>",
        "<s>/roll d20</s>",
        '<span style="display:none">/roll d20</span>',
        "<!-- \n/roll d20\n -->",
        "/r/rpg is down",
    ],
)
def test_what_is_not_its_authors_open_order_is_no_command(body):
    assert commands_in(body) == []
