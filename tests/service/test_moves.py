from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from pbp.receipts.chance import seal_of
from pbp.service.errors import NotFound, TooOften, Unauthorised
from pbp.service.host import open_host
from pbp.service.members import erasing, threads
from pbp.service.play import moves
from pbp.table import Forbidden, Malformed, Refusal
from tests.support.game import ADA, LOTHAR, MARA, Game

pytestmark = pytest.mark.both_databases

ROLL = {"action": "roll", "dice": "d20"}


def race(count, request):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: request(), range(count)))


def test_racing_repeats_make_one_draw_and_all_get_its_result(game):
    visitor = game.visitor(LOTHAR)
    outcomes = race(8, lambda: moves.act(game.host, visitor, ROLL, "the key"))
    assert len({outcome.receipts[0].text for outcome in outcomes}) == 1
    assert game.kinds.count("roll") == 1
    with pytest.raises(Malformed, match="another body"):
        moves.act(game.host, visitor, ROLL | {"dice": "d6"}, "the key")


def test_racing_moves_keep_one_chain(game):
    race(8, game.roll)
    assert game.kinds.count("roll") == 8
    assert game.audits()


def test_a_devices_nonce_is_used_once_for_its_seal(game):
    device = {"nonce": "ab" * 16, "seal": seal_of(game.secret(LOTHAR)).hex()}
    first = game.roll(**device)
    assert (first.entry.chance.nonce.hex(), first.entry.facts["nonce_from"]) == (
        "ab" * 16,
        "device",
    )
    assert game.roll(**device) == first
    with pytest.raises(Refusal, match="has drawn since"):
        game.roll(dice="d4", **device)
    assert game.kinds.count("roll") == 1


def test_a_restart_loses_nothing_that_is_owed(game, settings, clock):
    game.draw()
    game.do(MARA, "turn")
    before = game.owed
    game.host.close()
    with closing(open_host(settings, clock)) as game.host:
        assert game.owed == before
        assert (LOTHAR, "spend") in before


def test_a_player_acts_only_as_their_own_seats(game):
    for field in ({"as_": ADA}, {"for_": ADA}, {"as_": MARA}):
        with pytest.raises(Forbidden):
            game.roll(LOTHAR, **field)
    assert "Mara, for Ada: total" in game.roll(MARA, for_=ADA).entry.line


def test_one_link_may_hold_several_seats(game):
    [(seat, invite)] = threads.add_seats(game.host, game.visitor(MARA), ["Cy"])
    threads.accept(game.host, invite, game.visitor(ADA))
    assert "Cy: total" in game.roll(ADA, as_=seat).entry.line
    with pytest.raises(NotFound, match="has been used"):
        threads.accept(game.host, invite)


def test_a_new_invite_replaces_a_player_and_the_check_says_so(game):
    invite = threads.invite_anew(game.host, game.visitor(MARA), ADA)
    with pytest.raises(Unauthorised):
        game.visitor(ADA)
    game.tokens[ADA] = threads.accept(game.host, invite)[1]
    [finding] = game.check(game.paste(game.roll(ADA))).findings
    assert "invited anew" in finding.notes[0]


def test_the_narrator_keeps_the_seat_until_the_handover_is_taken(game):
    invite = threads.invite_anew(game.host, game.visitor(MARA), MARA)
    threads.accept(game.host, invite, game.visitor(ADA))
    assert game.visitor(ADA).is_narrator
    with pytest.raises(Unauthorised):
        game.visitor(MARA)


def test_a_refusal_undoes_a_script_unless_it_has_drawn(game):
    with pytest.raises(Refusal):
        game.say(LOTHAR, "Words.\n/away until 2031-08-01\n/risk")
    assert game.kinds[-1] == "seat"
    assert "draw stands" in game.say(LOTHAR, "/roll d6\n/risk").cut_short
    assert game.kinds[-1] == "roll"


def test_erasing_takes_the_prose_and_leaves_the_chain_whole(game):
    game.do(ADA, "post", text="A secret of mine")
    assert b"secret of mine" not in game.told[-1].receipt.message
    erasing.erase(game.host, game.visitor(ADA))
    assert game.told[-1].prose is None
    assert game.audits()


def test_a_hidden_roll_is_listed_until_it_is_shown(game):
    hidden = game.do(MARA, "hide", dice="d20", goal="notice the thief")
    assert "thief" not in repr(hidden.entry)
    assert "not shown: 4" in game.check(game.paste(game.roll())).notes[0]
    shown = game.do(MARA, "show", of=hidden.entry.serial)
    assert shown.entry.line.startswith("Shown 6: Mara, “notice the thief”: total")
    report = game.check(game.paste(shown))
    assert (report.ok, report.notes) == (True, [])
    assert game.audits()


def test_rate_limits_hold_across_processes_and_pass(settings, clock):
    limited = replace(settings, rate_limits=True)
    with closing(open_host(limited, clock)) as one, closing(open_host(limited, clock)) as other:
        for host in [one, other] * 5:
            Game(host, names=())
        with pytest.raises(TooOften, match="too many games"):
            Game(one)
        clock.advance(hours=1)
        assert Game(other).audits()


def test_an_operator_can_ask_for_a_start_code(host):
    closed = replace(host, settings=replace(host.settings, start_code="open sesame"))
    with pytest.raises(Forbidden, match="start code"):
        Game(closed)
    assert Game(closed, start_code=" open sesame ").audits()
