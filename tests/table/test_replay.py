"""A host that signs what the rules do not give is found out, though its chain is whole."""

from copy import deepcopy
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.receipts.audit import Audit, Fault
from pbp.receipts.chance import hidden_digest
from pbp.receipts.entry import Opening
from pbp.systems import rules_for
from pbp.table.audit import audit_ledger, examine_ledger
from tests.support.forgery import Forgery
from tests.support.game import LOTHAR, MARA, Game, faces

ROLL, POST, HIDDEN, SHOWN = range(4, 8)
OTHER_FACTS = "Entry {} fails: its facts are not what the rules give."
OTHER_RESULT = "Entry 7 fails: the result that it shows does not follow from its dice."


def a_one(stream):
    return stream.below(20) == 0


@pytest.fixture
def ledger(game):
    game.roll(LOTHAR, "d20", wish=a_one)
    game.do(LOTHAR, "post", text="He stumbles.")
    game.do(MARA, "hide", a_one, dice="d20", goal="notice the thief")
    game.do(MARA, "show", of=HIDDEN)
    return Forgery.of(game)


def with_pool(ledger, at, **changes):
    [pool] = ledger.entries[at].facts["pools"]
    assert changes.keys() <= pool.keys()
    return ledger.with_facts(at, pools=[pool | changes])


def showing(ledger, result):
    """The host hid these words from the start, so their digest holds."""
    shown = ledger.entries[SHOWN]
    digest = hidden_digest(shown.facts["secret"], shown.facts["nonce"], result)
    return (
        ledger.with_facts(HIDDEN, digest=digest)
        .with_facts(SHOWN, result=result)
        .with_fields(SHOWN, line=shown.line.replace(shown.facts["result"], result))
    )


def test_a_ledger_that_is_signed_again_unchanged_is_the_same_and_audits(game, ledger):
    assert ledger.receipts == [told.receipt for told in game.told]
    assert ledger.replay_fault() is None


@pytest.mark.parametrize("change", [{"total": 20}, {"for": 2}], ids=["total", "seat"])
def test_a_changed_fact_fails(ledger, change):
    assert with_pool(ledger, ROLL, **change).replay_fault() == OTHER_FACTS.format(ROLL)


def test_an_extra_fact_fails(ledger):
    assert ledger.with_facts(ROLL, of=1).replay_fault() == OTHER_FACTS.format(ROLL)


def test_a_missing_fact_fails(ledger):
    assert ledger.without_fact(1, "seat").replay_fault() == OTHER_FACTS.format(1)


def test_another_kind_fails(ledger):
    assert ledger.with_fields(ROLL, kind="draw").replay_fault() == OTHER_FACTS.format(ROLL)


@pytest.mark.parametrize(
    "fact",
    [
        {"key": bytes(32)},
        {"handover": bytes(64)},
        {"seals": {}},
        {"digest": bytes(32)},
        {"secret": bytes(16)},
        {"nonce": bytes(16)},
        {"nonce_from": "device"},
    ],
    ids=lambda fact: next(iter(fact)),
)
def test_a_fact_of_the_service_fails_on_a_kind_where_it_does_not_belong(ledger, fact):
    assert ledger.with_facts(POST, **fact).replay_fault() == OTHER_FACTS.format(POST)


def test_true_is_not_one(ledger):
    doctored = with_pool(ledger, ROLL, total=True)
    assert doctored.entries == ledger.entries
    assert doctored.replay_fault() == OTHER_FACTS.format(ROLL)


def test_one_is_not_true(game):
    game.do(LOTHAR, "post", keep_turn=True)
    ledger = Forgery.of(game)
    doctored = ledger.with_facts(4, action={"action": "post", "keep_turn": 1})
    assert doctored.entries == ledger.entries
    assert doctored.replay_fault() == OTHER_FACTS.format(4)


def test_a_line_that_does_not_follow_fails_and_the_true_one_is_given(ledger):
    line = ledger.entries[ROLL].line
    assert ledger.with_fields(ROLL, line=line.replace("total 1", "total 20")).replay_fault() == (
        f"Entry 4 fails: its line does not follow from its facts, which give “{line}”."
    )


def test_a_shown_roll_whose_words_do_not_follow_from_its_dice_fails(ledger):
    result = ledger.entries[SHOWN].facts["result"]
    assert showing(ledger, result).replay_fault() is None
    assert showing(ledger, result.replace("total 1", "total 20")).replay_fault() == OTHER_RESULT


@pytest.mark.parametrize("total", [20, True])
def test_a_shown_roll_whose_total_does_not_follow_from_its_dice_fails(ledger, total):
    assert with_pool(ledger, SHOWN, total=total).replay_fault() == OTHER_RESULT


def test_a_shown_roll_cannot_name_other_dice_than_were_rolled(ledger):
    action = deepcopy(ledger.entries[SHOWN].facts["action"])
    action["rolled"]["dice"] = "1d20+5"
    assert ledger.with_facts(SHOWN, action=action).replay_fault() == OTHER_RESULT


def test_a_move_that_does_not_draw_opens_no_seal(game, ledger):
    nonce = bytes.fromhex(game.rigged(MARA, a_one)["nonce"])
    doctored = ledger.with_fields(SHOWN, chance=Opening(game.secret(MARA), nonce, bytes(32)))
    assert doctored.replay_fault() == (
        "Entry 7 fails: it opens a seal without drawing, or draws without opening one."
    )


def test_only_plain_dice_are_shown(ledger):
    action = {"action": "shown", "rolled": {"action": "post"}}
    assert ledger.with_facts(SHOWN, action=action).replay_fault() == (
        "Entry 7 fails: only plain dice are rolled in secret."
    )


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"action": "post"}, "it does not record the action that made it"),
        ({"for": "1"}, "it does not record the action that made it"),
        ({"scene": True}, "it does not record the action that made it"),
        ({"rules": 0}, "it names no version of the rules"),
        ({"rules": "2"}, "it names no version of the rules"),
        ({"rules": True}, "it names no version of the rules"),
        ({"action": {"action": "restored"}}, "it is not this seat's to make"),
        (
            {"action": {"action": "open", "title": "Again", "narrator": "Lothar"}},
            "a game is opened by its first entry, and by no other",
        ),
        (
            {"action": {"action": "end"}},
            "the rules refuse it: Only the narrator can do that, and in their own name",
        ),
    ],
    ids=str,
)
def test_a_move_that_could_not_have_been_made_fails(ledger, facts, reason):
    assert ledger.with_facts(POST, **facts).replay_fault() == f"Entry 5 fails: {reason}."


def test_the_host_cannot_make_a_players_move(ledger):
    fault = ledger.with_fields(POST, seat=None).replay_fault()
    assert fault == "Entry 5 fails: it is not this seat's to make."


def test_the_first_entry_opens_a_game_that_is_known(ledger):
    assert "chess" in ledger.with_facts(0, system="chess").replay_fault()
    assert ledger.with_facts(0, action={"action": "post"}).replay_fault() == (
        "Entry 0 fails: a game is opened by its first entry, and by no other."
    )


def test_a_mismatch_is_reported_while_the_chain_is_checked_to_its_end(ledger):
    findings = examine_ledger(ledger.with_facts(ROLL, of=1).receipts, Audit(), rules_for)
    assert str(findings.mismatch) == OTHER_FACTS.format(ROLL)
    assert (findings.audit.count, findings.replay) == (8, None)


def test_a_ledger_cannot_end_in_the_middle_of_a_move(host):
    game = Game(host, "end-of-the-world")
    game.say(MARA, "/foe Guards")
    game.do(MARA, "opposed", characters=["Lothar", "Guards"], standoff=True)
    game.do(LOTHAR, "roll", faces(1, 6, 6, 6), value=3)
    assert game.kinds[6:] == ["roll", "turn"]
    assert Forgery.of(game).replay_fault() is None
    cut = Forgery.of(game).cut_before(7)
    reason = "Entry 7 fails: it is missing, though the move before it goes on."
    assert cut.replay_fault() == reason
    assert str(examine_ledger(cut.receipts, Audit(), rules_for).mismatch) == reason


def test_an_empty_ledger_fails():
    with pytest.raises(Fault, match="Entry 0 fails: the file has no receipts"):
        audit_ledger([], Audit(), rules_for)


@pytest.mark.parametrize("line", ["Post 5: A", "Post 5: " + "Z" * 200])
def test_another_entry_that_the_host_signed_with_the_same_serial_is_a_fork(ledger, line):
    others = ledger.with_fields(POST, line=line).cut_before(HIDDEN).receipts
    findings = audit_ledger(ledger.receipts, Audit(), rules_for, others)
    assert (findings.forks, findings.beyond) == ([POST], [])


def test_only_this_threads_signed_entries_lie_beyond_its_end(ledger):
    strangers = replace(ledger, key=Ed25519PrivateKey.from_private_bytes(bytes(32)))
    others = [
        ledger.receipts[HIDDEN],
        *strangers.with_fields(POST, line="Post 5: A").receipts,
        *(ledger.with_fields(SHOWN, thread=b * 10).receipts[SHOWN] for b in (b"\x00", b"\xff")),
    ]
    findings = audit_ledger(ledger.cut_before(HIDDEN).receipts, Audit(), rules_for, others)
    assert (findings.forks, findings.beyond) == ([], [HIDDEN])


@pytest.mark.parametrize("facts", [{"": 1}, {"text": "words"}, {"nonce_from": "the stars"}])
def test_a_fact_of_the_services_has_its_own_shape(ledger, facts):
    assert ledger.with_facts(ROLL, **facts).replay_fault() == OTHER_FACTS.format(ROLL)


def test_a_roll_that_poses_as_a_shown_one_fails(ledger):
    posing = {"action": "shown", "rolled": {"action": "roll", "dice": "1d20"}}
    fault = ledger.with_facts(ROLL, action=posing, of=1, result="x").replay_fault()
    assert fault == "Entry 4 fails: its kind is not that of its action."


def test_an_opening_with_no_action_does_not_turn_the_replay_off(ledger):
    facts = {name: value for name, value in ledger.entries[0].facts.items() if name != "action"}
    assert "opening of its ledger does not" in ledger.with_fields(0, facts=facts).replay_fault()
