"""No credential is stored or shown as prose, however it was broken or wrapped."""

from itertools import count
from urllib.parse import quote

import pytest
from sqlalchemy import select

from pbp.service import hiding_links
from pbp.service.members import notes, private_links, threads
from pbp.service.views import blocks
from pbp.store.models import EntryRow, Note
from pbp.table import Malformed
from tests.support.game import BASE, LOTHAR, MARA

TOKEN = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"
HEAD, TAIL = TOKEN[:9], TOKEN[9:]
GAPS = ["", "\n", "\r\n> > ", "=\n", " ", "\u200b", "\nPP> ", "\nAB> ", "\n: ", "\nAda: "]
GAPS += ["<wbr>", "<br />"]


def hidden(host, text):
    with host.db.reading() as session:
        return hiding_links.without_secrets(session, text)


@pytest.mark.parametrize(
    "shape",
    [
        *(f"{BASE}/{path}/{{}}" for path in ("k", "i", "confirm", "sign-in", "unsubscribe")),
        f"{BASE}/feed/{{}}.ics",
        f"{BASE}/api/v1/invites/{{}}",
        f"[my link]({BASE}/k/{{}}).",
        f"<{BASE}/k/\n> {{}}>",
        f"{BASE}/\nk/{{}}\nand so on",
        "To: pbp+{}@example.org",
        "mailto:pbp%2B{}%40example.org",
        f"https://scanner.example/?url={quote(f'{BASE}/k/', safe='')}{{}}&data=1",
        "https://scanner.example/v2/url?u=https-3A__pbp.example_k_{}&d=1",
    ],
)
def test_a_link_is_hidden_by_its_shape(host, shape):
    for gap in GAPS:
        text = shape.format(f"{HEAD}{gap}{TAIL.upper()}")
        assert hidden(host, text) == shape.format("(hidden)")


@pytest.mark.both_databases
def test_a_token_of_this_host_is_hidden_with_no_link_around_it(game):
    token, [(_, invite)] = (
        game.tokens[LOTHAR],
        threads.add_seats(game.host, game.visitor(0), ["Cy"]),
    )
    text = f"a bad {token[:9]}\n{token[9:]} face, {invite}and code{token} {TOKEN}"
    assert hidden(game.host, text) == f"a bad (hidden) face, (hidden)and code(hidden) {TOKEN}"


def test_other_hex_is_left_alone(game):
    roll = game.roll()
    for text in (
        *(game.paste(roll, markup) for markup in ("plain", "bbcode", "markdown", "html")),
        f"{BASE}/t/{game.id} https://pictures.example/i/{TOKEN}.png 1+{TOKEN}",
        "a bad face " * 1500,
    ):
        assert hidden(game.host, text) == text


@pytest.mark.both_databases
def test_a_post_is_stored_without_its_link_and_its_writer_is_told(game):
    link = f"{BASE}/k/{game.tokens[LOTHAR]}"
    outcome = game.say(LOTHAR, f"He waits.\n{link}\n/roll d6")
    assert outcome.notices == ["Your post held a private link, which has been hidden."]
    game.do(LOTHAR, "post", text="There.", link=link)
    with game.host.db.reading() as session:
        stored = session.execute(
            select(EntryRow.prose, EntryRow.link).where(EntryRow.prose != "")
        ).all()
    assert sorted(stored) == [(f"He waits.\n{BASE}/k/(hidden)", ""), ("There.", "")]


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("roll", {"dice": "d6", "goal": "{}"}),
        ("roll", {"dice": "d6 for {}"}),
        ("hide", {"dice": "d6 for {}"}),
        ("scene", {"title": "{}"}),
    ],
)
def test_a_link_is_never_signed(game, action, fields):
    # A token that begins like dice would be refused for that, first.
    tokens = (private_links.new_link(game.host, game.visitor(MARA)) for _ in count())
    link = f"{BASE}/k/{next(token for token in tokens if token[0] in 'abce')}"
    with pytest.raises(Malformed, match="private link"):
        game.do(MARA, action, **{name: value.format(link) for name, value in fields.items()})
    assert game.kinds[-1] == "seat"


def test_a_note_and_a_composed_post_hide_a_link_too(game):
    link = f"{BASE}/k/{game.tokens[MARA]}"
    notes.write_note(game.host, game.visitor(MARA), "plot", link)
    with game.view() as view:
        assert view.session.scalar(select(Note.text)) == f"{BASE}/k/(hidden)"
        post = blocks.whole_post(view, link, [], "plain")
    assert post == f"{BASE}/k/(hidden)"
