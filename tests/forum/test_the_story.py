"""Posts from the forum stand in the history, with their words and links."""

import pytest
from sqlalchemy import update

from pbp.service.members import erasing
from pbp.service.views import story
from pbp.service.views.history import Filter
from pbp.store.models import Topic
from tests.support.game import ADA, BO, LOTHAR, MARA
from tests.support.site import Browserless


def told(game, **wanted):
    with game.view() as view:
        cards = [c for each in story.page_of(view, Filter(**wanted)).chapters for c in each.cards]
    return [
        (card.post.name, card.post.said.words) if card.post else card.kind
        for card in cards
        if card.kind != "bookkeeping"
    ]


@pytest.mark.both_databases
def test_a_post_follows_its_draw_with_its_words_and_its_link(game, board):
    game.do(MARA, "turn")
    post = board.post("Alice", "He heaves &lt;hard&gt;.", game.block(game.roll(), markup="html"))
    game.later()
    game.roll(ADA)
    board.post("Gwen", "It gives.")
    game.later()
    heaves = ("Lothar", "He heaves <hard>.")
    assert told(game) == [
        ("Mara", "The door swings shut."),
        *("test", heaves, "test"),
        ("Mara", "It gives."),
    ]
    assert told(game, seat=LOTHAR, kind="posts") == [heaves]
    assert told(game, kind="draws") == ["test", "test"]
    for path in ("", "/history"):
        page = Browserless(game.host).enter(game, BO, path).text
        assert "He heaves &lt;hard&gt;." in page
        assert f'href="{board.url()}#{post.id}"' in page


@pytest.mark.both_databases
def test_a_post_stands_in_its_authors_scene(game, board):
    game.say(MARA, "/scene The docks; with Bo")
    board.post("Cyd", "Gulls.")
    board.post("Bob", "Bars.")
    game.later(hours=24)
    assert told(game, scene=2) == [("Bo", "Gulls.")]
    assert told(game, scene=1)[-1] == ("Ada", "Bars.")


def test_a_post_written_here_and_pasted_there_is_told_once_with_its_link(game, board):
    game.do(MARA, "post", text="The *cells* are dark.")
    post = board.post("Gwen", "The <i>cells</i> are dark.")
    game.later(hours=24)
    assert told(game)[1:] == [("Mara", "The *cells* are dark.")]
    assert f"#{post.id}" in Browserless(game.host).enter(game, BO, "/history").text


@pytest.mark.both_databases
def test_erased_words_and_talk_out_of_character_are_not_told(game, board):
    board.post("Alice", "He heaves.")
    game.later(hours=24)
    assert len(told(game)) == 2
    erasing.erase(game.host, game.visitor(LOTHAR))
    assert told(game) == [("Mara", "The door swings shut.")]
    with game.host.db.writing() as session:
        session.execute(update(Topic).values(in_character=False))
    assert told(game) == []


@pytest.mark.both_databases
def test_words_that_a_guest_of_the_forum_cannot_read_are_shown_only_to_seats(game):
    def shown():
        outsider = Browserless(game.host).get(f"/t/{game.id}/history")
        seated = Browserless(game.host).enter(game, BO, "/history")
        return ["The door swings shut." in page.text for page in (outsider, seated)]

    assert shown() == [True, True]
    with game.host.db.writing() as session:
        session.execute(update(Topic).values(last_read=None))
    assert shown() == [False, True]
