"""Erasing takes a member's address out of every table that could hold it."""

import pytest
from sqlalchemy import select

from pbp.service import credentials
from pbp.service.members import erasing, mail_preferences, threads
from pbp.store.models import Base
from tests.support.game import ADA, LOTHAR, MARA, Game
from tests.support.post import ADDRESSES, confirm

pytestmark = pytest.mark.both_databases

NEW_ADDRESS = "ada@elsewhere.example.org"


def tables_with(host, words):
    with host.db.reading() as session:
        tables = Base.metadata.sorted_tables
        return {each.name for each in tables if words in repr(session.execute(select(each)).all())}


def mailed(game, seat, purpose):
    whose = {"member_id": game.visitor(seat).member_id, "email": ADDRESSES[seat]}
    with game.host.db.writing() as session:
        return credentials.issue(session, purpose, **whose)


def test_erasing_leaves_a_confirmed_address_nowhere(game):
    confirm(game, ADA)
    confirm(game, LOTHAR)
    _, reply = mailed(game, ADA, "link"), mailed(game, ADA, "reply")
    assert tables_with(game.host, ADDRESSES[ADA]) == {"people", "credentials"}
    erasing.erase(game.host, game.visitor(ADA))
    assert tables_with(game.host, ADDRESSES[ADA]) == set()
    assert tables_with(game.host, ADDRESSES[LOTHAR]) == {"people"}
    with game.view(ADA) as view:
        assert credentials.find(view.session, reply, "reply", game.host.now) is None


def test_erasing_leaves_an_unconfirmed_address_and_its_time_zone_nowhere(game):
    given = {"email": NEW_ADDRESS, "timezone": "Europe/Rome"}
    mail_preferences.set_preferences(game.host, game.visitor(ADA), given, "")
    assert tables_with(game.host, NEW_ADDRESS) == {"members", "outbox"}
    erasing.erase(game.host, game.visitor(ADA))
    assert tables_with(game.host, NEW_ADDRESS) == tables_with(game.host, "Europe/Rome") == set()


def test_erasing_in_one_game_keeps_the_address_for_another(game):
    other = Game(game.host)
    confirm(game, ADA)
    confirm(other, ADA)
    erasing.erase(game.host, game.visitor(ADA))
    with game.view(ADA) as here, other.view(ADA) as there:
        assert (here.person, there.person.email) == (None, ADDRESSES[ADA])


@pytest.mark.parametrize("seat", [ADA, MARA])
@pytest.mark.parametrize("address", [None, "eve@example.org"])
def test_a_newcomer_cannot_erase_the_posts_of_the_seats_earlier_holder(game, seat, address):
    game.say(seat, "Before.")
    invite = threads.invite_anew(game.host, game.visitor(MARA), seat)
    game.tokens[seat] = threads.accept(game.host, invite)[1]
    if address:
        confirm(game, seat, address)
    game.say(seat, "After.")
    erasing.erase(game.host, game.visitor(seat))
    assert [each.prose for each in game.told if each.prose] == ["Before."]


@pytest.mark.parametrize(
    ("address", "left"),
    [(None, ["Before."]), ("ada@example.org", []), ("eve@example.org", ["Before."])],
)
def test_erasing_reaches_posts_from_before_a_new_invite_only_by_the_same_address(
    game, address, left
):
    confirm(game, ADA)
    game.say(ADA, "Before.")
    game.do(MARA, "post", for_=ADA, text="The narrator's.")
    invite = threads.invite_anew(game.host, game.visitor(MARA), ADA)
    game.tokens[ADA] = threads.accept(game.host, invite)[1]
    if address:
        confirm(game, ADA, address)
    game.say(ADA, "After.")
    with game.view(ADA) as view:
        assert erasing.posts_to_erase(view.session, view.visitor.member_id) == 2 - len(left)
    erasing.erase(game.host, game.visitor(ADA))
    assert [each.prose for each in game.told if each.prose] == [*left, "The narrator's."]


def test_erased_words_are_in_none_of_the_databases_files(game):
    game.say(ADA, "A very private thought.")
    erasing.erase(game.host, game.visitor(ADA))
    files = game.host.settings.instance.glob("pbp.sqlite*")
    assert not [file for file in files if b"private thought" in file.read_bytes()]
