"""A token proves one thing, for one holder."""

from typing import get_args

import pytest

from pbp.service import credentials
from pbp.service.errors import Unauthorised
from pbp.store.models import Member
from tests.support.game import ADA, LOTHAR, MARA
from tests.support.post import confirm

PURPOSES = get_args(credentials.Purpose)


def test_a_token_is_good_for_its_own_purpose_alone(game):
    member_id = game.visitor(ADA).member_id
    with game.host.db.writing() as session:
        tokens = {each: credentials.issue(session, each, member_id=member_id) for each in PURPOSES}
    with game.host.db.reading() as session:
        for purpose, token in tokens.items():
            good = [each for each in PURPOSES if credentials.find(session, token, each, 0)]
            assert good == [purpose]
    assert credentials.identify(game.host, tokens.pop("link")).seats == (ADA,)
    for token in tokens.values():
        with pytest.raises(Unauthorised):
            credentials.identify(game.host, token)


def test_a_token_has_32_digits_and_survives_capitals_and_spaces(game):
    token = game.tokens[ADA]
    assert len(bytes.fromhex(token)) == 16
    assert credentials.identify(game.host, f" {token.upper()}\n").seats == (ADA,)


def test_a_member_and_a_person_have_their_own_seats_and_no_others(game):
    seats = (MARA, LOTHAR, ADA)
    for seat in seats:
        confirm(game, seat)
    visitors = [game.visitor(seat) for seat in seats]
    with game.host.db.reading() as session:
        for visitor in visitors:
            member = session.get_one(Member, visitor.member_id)
            assert credentials.visitor_of(session, member) == visitor
            assert credentials.visitors_of(session, member.person_id) == [visitor]
