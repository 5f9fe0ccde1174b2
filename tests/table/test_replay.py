"""A host that signs what the rules do not give is found out, though its chain is whole."""

from copy import deepcopy

import pytest

from pbp.receipts.chance import hidden_digest
from tests.support.forgery import Forgery
from tests.support.game import LOTHAR, MARA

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
