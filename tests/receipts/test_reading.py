"""What is read as an entry or a receipt, and what is signed."""

from dataclasses import replace

import cbor2
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.receipts.entry import Entry, Opening
from pbp.receipts.signing import Damaged, Receipt, TooLong, handover, is_handover, sign

PRIVATE = Ed25519PrivateKey.from_private_bytes(bytes(32))
PUBLIC = PRIVATE.public_key().public_bytes_raw()
FIELDS = {
    "version": 1,
    "thread": bytes(10),
    "serial": 1,
    "time": 0,
    "prev": bytes(32),
    "seat": 0,
    "kind": "post",
    "line": "",
    "facts": {},
    "chance": None,
}
WRONG = {
    "thread": [bytes(9), bytes(11), "0123456789"],
    "serial": [-1, True, "1", 0],
    "time": [-1, False, None],
    "prev": [b"", bytes(31), bytes(33)],
    "seat": [-1, True, "0"],
    "kind": [b"post"],
    "line": [None],
    "facts": [[]],
    "chance": [
        [],
        [bytes(16), bytes(16)],
        [bytes(16), bytes(16), bytes(32), b""],
        [bytes(16), bytes(16), bytes(16)],
        [bytes(15), bytes(16), bytes(32)],
        [bytes(16), bytes(17), bytes(32)],
        7,
    ],
}


def read(**changes):
    return Entry.from_payload(cbor2.dumps(list((FIELDS | changes).values()), canonical=True))


def with_payload_of(size):
    entries = (replace(read(), line="x" * length) for length in range(size - 64, size))
    return next(entry for entry in entries if len(entry.payload) == size)


def test_an_entrys_numbers_may_be_zero():
    assert read(serial=0, prev=b"") == Entry(bytes(10), 0, 0, b"", 0, "post", "", {}, None)


@pytest.mark.parametrize("name", WRONG)
def test_a_field_of_the_wrong_type_or_size_is_damaged(name):
    for value in WRONG[name]:
        with pytest.raises(Damaged, match="a field has the wrong type or size"):
            read(**{name: value})


@pytest.mark.parametrize("version", [0, 2, True, "1"])
def test_only_version_one_is_read(version):
    with pytest.raises(Damaged, match="not a version 1 entry"):
        read(version=version)


@pytest.mark.parametrize("fields", [[1] * 9, [1] * 11, "ten fields", 10])
def test_an_entry_has_ten_fields(fields):
    with pytest.raises(Damaged, match="ten fields"):
        Entry.from_payload(cbor2.dumps(fields))


def test_only_a_draw_takes_an_earlier_one_further():
    draw = replace(read(), chance=Opening(bytes(16), bytes(16), bytes(32)))
    assert replace(draw, facts={"of": 3}).takes_further == 3
    assert replace(draw, facts={"of": "3"}).takes_further is None
    assert replace(read(), facts={"of": 3}).takes_further is None


@pytest.mark.parametrize("size", [254, 255, 256, 257, 8108])
def test_a_receipt_reads_back_at_each_size_where_its_spelling_changes(size):
    receipt = sign(with_payload_of(size), PRIVATE)
    assert cbor2.loads(receipt.message).value[2] == receipt.entry.payload
    assert Receipt.from_text(f" {receipt.text.upper()}\n") == receipt
    assert receipt.signed_by(PUBLIC)


def test_a_receipt_may_fill_16_kib_and_no_more():
    assert len(sign(with_payload_of(8108), PRIVATE).text) == 16 * 1024
    for size in (8109, 70_000):
        with pytest.raises(TooLong):
            sign(with_payload_of(size), PRIVATE)


def test_a_receipt_that_is_not_whole_says_how():
    text = sign(read(), PRIVATE).text
    for damaged, reason in [
        (f"pbp0{text[4:]}", "does not begin with pbp1"),
        (f"pbp2{text[4:]}", "does not begin with pbp1"),
        (text[:-1], "not hex"),
        (text[:-2], "cut short, or runs on"),
        (f"{text}00", "cut short, or runs on"),
        (f"{text[:28]}9f{text[30:]}", "does not begin as a receipt does"),
        (f"{text[:28]}a1{text[30:]}", "does not begin as a receipt does"),
        (f"{text[:-130]}3f{text[-128:]}", "does not hold an entry and a signature"),
        (f"{text[:-130]}41{text[-128:]}", "does not hold an entry and a signature"),
    ]:
        with pytest.raises(Damaged, match=reason):
            Receipt.from_text(damaged)


def test_what_is_no_key_has_signed_nothing():
    entry = replace(read(), facts={"key": PUBLIC, "handover": bytes(64)})
    assert not is_handover(entry, b"short")


def test_a_handover_holds_only_for_its_thread_place_and_key():
    entry, new = read(), bytes(range(32))
    word = handover(PRIVATE, entry.thread, entry.prev, new)
    entry = replace(entry, facts={"key": new, "handover": word})
    assert is_handover(entry, PUBLIC)
    for change in (
        {"thread": b"\x01" * 10},
        {"prev": b"\x01" * 32},
        {"facts": {"key": PUBLIC, "handover": word}},
        {"facts": {"key": new}},
        {"facts": {"handover": word}},
    ):
        assert not is_handover(replace(entry, **change), PUBLIC)
