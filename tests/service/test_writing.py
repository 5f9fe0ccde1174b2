"""What a move stores beside its entries, and what a repeat of it is given."""

from hashlib import sha256

import pytest
from sqlalchemy import select

from pbp.receipts.chance import seal_of
from pbp.service.play import moves
from pbp.service.play.sitting import sit
from pbp.store.models import EntryRow, Outgoing
from pbp.systems.dice.rules.actions import Roll
from pbp.table import Malformed, Move
from pbp.table.actions.facts import Posted
from pbp.table.actions.turns import AddPost
from tests.support.game import ADA, LOTHAR, MARA, Game, faces, hand
from tests.support.post import confirm

ROLL = {"action": "roll", "dice": "d20"}


def unposted(game):
    with game.view() as view:
        return view.unposted(10)


@pytest.mark.both_databases
def test_a_post_signs_the_salted_digest_of_its_prose(game):
    signed = [game.do(ADA, "post", text="Yes.").entry.facts["text"] for _ in range(2)]
    with game.host.db.reading() as session:
        salts = session.scalars(
            select(EntryRow.salt).where(EntryRow.serial > 3).order_by(EntryRow.serial)
        )
        assert [(len(salt), sha256(salt + b"Yes.").digest()) for salt in salts] == [
            (16, digest) for digest in signed
        ]
    assert signed[0] != signed[1]
    assert "text" not in game.do(ADA, "post", link="https://forum.example/1").entry.facts


def test_a_strike_excuses_one_draw_of_its_own_thread_from_being_posted(host):
    games = [Game(host, names=["Lothar"]) for _ in range(3)]
    for game in games:
        game.roll()
        game.roll()
    low, middle, high = sorted(games, key=lambda game: game.id)
    middle.do(MARA, "strike", of=2, reason="wrong dice")
    assert [unposted(game) for game in (low, middle, high)] == [[2, 3], [3], [2, 3]]


def test_a_repeat_gets_its_own_entries_and_no_others(host):
    games = [Game(host, names=["Lothar"]) for _ in range(3)]
    firsts = [moves.act(host, game.visitor(LOTHAR), ROLL, "key").receipts for game in games]
    for game, first in zip(games, firsts, strict=True):
        game.roll()
        again = moves.act(host, game.visitor(LOTHAR), dict(reversed(ROLL.items())), "key")
        assert (again.repeated, again.receipts) == (True, first)


def test_a_key_is_for_one_body_whether_or_not_it_draws(game):
    post = {"action": "post", "text": "Once."}
    for seat, first, second in ((LOTHAR, post, ROLL), (ADA, ROLL, post)):
        moves.act(game.host, game.visitor(seat), first, "key")
        with pytest.raises(Malformed, match="another body"):
            moves.act(game.host, game.visitor(seat), second, "key")
    assert game.kinds[4:] == ["post", "roll"]


def test_a_devices_nonce_marks_no_move_that_does_not_draw(game):
    device = {"nonce": "ab" * 16, "seal": seal_of(game.secret(LOTHAR)).hex()}
    for _ in range(2):
        game.do(LOTHAR, "post", **device)
    assert game.kinds[4:] == ["post", "post"]


def test_an_ordinary_post_keeps_its_link_and_gets_no_notice(game):
    post = {"action": "post", "text": "He waits.", "link": "https://forum.example/1"}
    assert moves.act(game.host, game.visitor(LOTHAR), post).notices == []
    assert (game.told[-1].prose, game.told[-1].link) == (post["text"], post["link"])


def test_a_move_of_two_entries_keeps_its_draw_and_its_post_in_the_first(game):
    game.do(ADA, "orders", extra_token="scene")
    bag = {"difficulty": 2, "traits": ["Quick"], "helpers": [{"seat": ADA, "trait": "Sly"}]}
    game.do(LOTHAR, "draw", hand("SC", 2, 2), count=2, text="They heave.", **bag)
    assert [(told.entry.kind, told.is_draw, told.prose) for told in game.told[5:]] == [
        ("draw", True, "They heave."),
        ("spend", False, None),
    ]
    assert game.audits()


def test_a_rule_that_takes_chance_and_records_none_leaves_a_spoilt_draw(game, monkeypatch):
    def furtive(action, play):
        play.chance.below(6)
        play.record(Posted())

    with monkeypatch.context() as patch:
        patch.setattr(AddPost, "apply", furtive)
        entry = game.do(LOTHAR, "post", faces(4)).entry
    assert (entry.kind, entry.facts["pools"]) == ("spoilt", [{"for": LOTHAR, "dice": [[6, [4]]]}])
    assert game.audits()


def test_an_action_that_an_audit_would_refuse_to_read_is_never_signed(game):
    unreadable = Roll.model_construct(dice="1d6", goal="x" * 500)
    with pytest.raises(Malformed, match="read back"), sit(game.host, game.id) as sitting:
        sitting.play(Move(unreadable, LOTHAR))
    assert game.kinds[-1] == "seat"


@pytest.mark.parametrize(
    ("by_email", "script", "told"),
    [
        (True, "He waits.", [MARA, ADA]),
        (True, "/roll d6\n/away until 2031-08-01", [MARA, ADA]),
        (True, "/away until 2031-08-01", []),
        (False, "He waits.\n/roll d6", []),
    ],
)
@pytest.mark.both_databases
def test_a_game_by_mail_sends_prose_and_draws_to_the_others(host, by_email, script, told):
    game = Game(host, by_email=by_email)
    for seat in (MARA, LOTHAR, ADA):
        confirm(game, seat)
    game.say(LOTHAR, script)
    with host.db.reading() as session:
        news = select(Outgoing.member_id, Outgoing.data).where(Outgoing.kind == "news")
        queued = dict(session.execute(news).all())
    span = {"first": 4, "stop": len(game.kinds)}
    assert queued == {game.visitor(seat).member_id: span for seat in told}


def test_a_roll_is_hidden_only_if_it_could_be_shown(game):
    fates = set()
    for count in range(4, 21, 2):
        dice = "\n".join([f"10d1000 # {'界' * 38}"] * count)
        game.roll(dice=dice)
        try:
            hidden = game.do(MARA, "hide", dice=dice)
        except Malformed as refusal:
            fates.add(str(refusal))
            break
        fates.add(game.do(MARA, "show", of=hidden.entry.serial).entry.kind)
    assert fates == {"shown", "That is too long for one entry. Shorten it, or split it."}
