"""Each check of an audit, met by a ledger that is well signed and fails that check alone."""

from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.receipts.audit import Audit, Fault, read_ledger
from pbp.receipts.chance import seal_of
from pbp.receipts.signing import Receipt
from pbp.receipts.trusted_keys import Pin
from tests.receipts.vectors import KEY, LEDGER, VECTORS
from tests.support.forgery import Forgery

SEAT, DRAW, ROLL, HIDDEN, SHOWN = 1, 2, 4, 5, 6
ENTRIES = tuple(Receipt.from_text(text).entry for text in LEDGER)
HONEST = Forgery(
    ENTRIES[: SHOWN + 1],
    Ed25519PrivateKey.from_private_bytes(bytes.fromhex(VECTORS["private_key"])),
)
OPENING = ENTRIES[DRAW].chance
SEAL = bytes(32)


def then(kind, seat=None, **facts):
    added = replace(ENTRIES[SHOWN], serial=SHOWN + 1, seat=seat, kind=kind, facts=facts)
    return replace(HONEST, entries=(*HONEST.entries, added))


def audited(receipts, *pins):
    audit = Audit(pins)
    for receipt in receipts:
        audit.take(receipt)
    return audit


FORGERIES = {
    "4 fails: it is missing, and 3 is in its place": [HONEST.with_fields(ROLL, serial=3)],
    "4 fails: it is missing, and 5 is in its place": [HONEST.with_fields(ROLL, serial=5)],
    "0 fails: only the first entry opens a game": [HONEST.with_fields(0, kind="post")],
    "7 fails: only the first entry opens a game": [then("open", key=KEY)],
    "4 fails: it is from another game": [
        HONEST.with_fields(ROLL, thread=byte * 10) for byte in (b"\x00", b"\xff")
    ],
    "0 fails: it names no key": [HONEST.without_fact(0, "key"), HONEST.with_facts(0, key=KEY[1:])],
    "7 fails: the old key did not hand this game over": [
        then("key", key=KEY, handover=word) for word in (bytes(64), b"", "yes")
    ],
    "7 fails: it draws with no chance": [
        then(kind, pools=ENTRIES[DRAW].facts["pools"]) for kind in ("draw", "void")
    ],
    "2 fails: it does not open the seal that stood for its seat": [
        HONEST.with_fields(DRAW, seat=seat) for seat in (None, 0, 9)
    ],
    "2 fails: it leaves an opened seal standing": [
        HONEST.with_fields(DRAW, chance=replace(OPENING, next_seal=seal_of(OPENING.secret)))
    ],
    "2 fails: its result is not what the secret and the nonce give": [
        HONEST.without_fact(DRAW, "pools")
    ],
    "5 fails: it does not renew its seal": [
        HONEST.without_fact(HIDDEN, "seals"),
        HONEST.with_fields(HIDDEN, seat=9),
    ],
    "6 fails: it shows no hidden roll": [HONEST.with_facts(SHOWN, of=of) for of in (DRAW, [5])],
    "7 fails: it shows no hidden roll": [then("shown", 0, **ENTRIES[SHOWN].facts)],
    "6 fails: it lacks its secret or nonce": [
        HONEST.without_fact(SHOWN, name) for name in ("secret", "nonce")
    ],
    "6 fails: it is not the roll that was hidden": [
        HONEST.with_facts(SHOWN, result="Something else"),
        HONEST.with_fields(HIDDEN, seat=1).with_facts(HIDDEN, seals={1: SEAL}),
    ],
    "6 fails: its result is not what the secret and the nonce give": [
        HONEST.with_facts(SHOWN, pools=[{"dice": [[20, [21]]]}])
    ],
    "7 fails: its seals cannot be read": [
        then("restored", seals=seals) for seals in ([], [SEAL], {0: SEAL[1:]})
    ],
    "7 fails: it sets a seal that is not its to set": [
        then("seat", 0, seals={1: SEAL}),
        then("seat", 0, seals={3: SEAL}),
        then("seat", 0, seals={1: SEAL, 2: SEAL}),
        then("hidden", 0, seals={1: SEAL}),
        then("post", 0, seals={0: SEAL}),
    ],
}


def test_the_ledger_that_is_doctored_here_is_sound():
    assert [receipt.text for receipt in HONEST.receipts] == LEDGER[: SHOWN + 1]
    assert then("seat", 0, seals={2: SEAL}).chain_fault() is None


@pytest.mark.parametrize("reason", FORGERIES)
def test_a_forgery_fails_for_its_own_reason(reason):
    assert {forgery.chain_fault() for forgery in FORGERIES[reason]} == {f"Entry {reason}."}


def test_an_audit_lists_restores_and_the_rolls_that_are_still_hidden():
    assert audited(then("restored", seals={0: SEAL, 1: SEAL}).receipts).restores == [7]
    assert (audited(HONEST.receipts).restores, audited(HONEST.receipts).unshown) == ([], {})
    assert list(audited(HONEST.cut_before(SHOWN).receipts).unshown) == [HIDDEN]


@pytest.mark.parametrize("pin", [Pin(bytes(32)), Pin(b"\xff" * 32), Pin(KEY, bytes(10))])
def test_a_pin_vouches_only_for_its_own_key_and_thread(pin):
    assert audited(HONEST.receipts, pin, Pin(KEY, ENTRIES[0].thread)).count == 7
    with pytest.raises(Fault, match="Entry 0 fails: its key is not one of those that you named"):
        audited(HONEST.receipts, pin)


def test_a_line_that_is_no_receipt_is_named_by_its_serial():
    with pytest.raises(Fault, match="Entry 1 fails: it does not begin with pbp1"):
        list(read_ledger([f"\ufeff{LEDGER[0]}", "# a comment", "", "some words"]))
