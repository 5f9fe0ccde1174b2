from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cwt import COSE, COSEKey
from hypothesis import given, settings
from hypothesis import strategies as st

from pbp.check.check import check
from pbp.check.trusted_ledgers import Pins
from pbp.markup.decoding import MAX_PASTE, TooMuch
from pbp.receipts.audit import Audit, Fault, read_ledger
from pbp.receipts.chance import Stream, mail_nonce, seal_of
from pbp.receipts.signing import Damaged, Receipt, key_id, sign
from pbp.systems import rules_for
from pbp.table.audit import audit_ledger
from pbp.wording.cleaning import clean
from tests.receipts.vectors import KEY, LEDGER, PINS, VECTORS, failing_serial

PRIVATE = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(VECTORS["private_key"]))


def audit(lines):
    return audit_ledger(read_ledger(lines), Audit(PINS), rules_for).audit


def offline(text):
    return check(text, Pins(PINS), now=0)


def test_chance_follows_the_vectors():
    chance = VECTORS["chance"]
    secret, nonce = bytes.fromhex(chance["secret"]), bytes.fromhex(chance["nonce"])
    stream = Stream(secret, nonce)
    assert seal_of(secret).hex() == chance["seal"]
    assert [[n, stream.below(n)] for n, _ in chance["below_in_turn"]] == chance["below_in_turn"]
    assert mail_nonce(VECTORS["mail_nonce"]["message_id"]).hex() == VECTORS["mail_nonce"]["nonce"]


@pytest.mark.parametrize("vector", VECTORS["ledger"][:8], ids=lambda vector: vector["code"])
def test_signing_an_entry_gives_the_vectors_very_bytes(vector):
    entry = replace(Receipt.from_text(vector["receipt"]).entry)
    assert (entry.line, entry.code) == (vector["line"], vector["code"])
    assert sign(entry, PRIVATE).text == vector["receipt"]


def test_the_vector_ledger_audits():
    assert audit(["# a comment", "", *LEDGER]).count == 10


@pytest.mark.parametrize("reason", VECTORS["refused"])
def test_a_refused_ledger_fails_at_the_entry_that_it_names(reason):
    with pytest.raises(Fault) as caught:
        audit(VECTORS["refused"][reason])
    assert caught.value.serial == failing_serial(reason)


def test_an_outside_cose_library_accepts_a_receipt(game):
    receipt, public = game.draw(), game.told[0].entry.facts["key"]
    key = COSEKey.new({1: 1, 2: key_id(public), 3: -8, -1: 6, -2: public})
    assert COSE.new().decode(receipt.message, key) == receipt.entry.payload


def test_no_change_to_any_byte_is_genuine():
    message = Receipt.from_text(LEDGER[2]).message
    assert offline(LEDGER[2]).ok
    for place in range(len(message)):
        for flip in (0x01, 0x20, 0x80, 0xFF):
            changed = message[:place] + bytes([message[place] ^ flip]) + message[place + 1 :]
            assert not offline(f"pbp1{changed.hex()}").ok


@given(st.integers(0, 400), st.integers(0, 8), st.binary(max_size=8))
@settings(max_examples=500)
def test_a_spliced_receipt_is_damaged_or_unsigned(at, cut, new):
    message = Receipt.from_text(LEDGER[2]).message
    spliced = message[:at] + new + message[at + cut :]
    try:
        assert Receipt.from_message(spliced).signed_by(KEY) == (spliced == message)
    except Damaged:
        assert spliced != message


SCRAPS = [
    *(
        "<a href='",
        "'>",
        "</a>",
        "[url=",
        "]",
        "[/url]",
        "[quote]",
        "<!--",
        "<style>",
        "](",
        ")",
        "\n> ",
    ),
    *(
        "/r/",
        "proof ",
        "pbp1",
        "d284",
        "#",
        "*",
        "Draw 2: ",
        "drew 1 success and ",
        "&#1;",
        "\x01",
        "²",
    ),
    *("Content-Type: text/html\n", "\n\n", LEDGER[2], LEDGER[6][:90], VECTORS["ledger"][2]["code"]),
    VECTORS["ledger"][2]["line"],
]


@given(
    st.binary() | st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=14).map("".join)
)
@settings(max_examples=1500)
def test_no_paste_crashes_the_check(paste):
    assert offline(paste).headline


@given(st.text() | st.lists(st.sampled_from([*SCRAPS[:22], "_", "--", "..", ":P"])).map("".join))
def test_clean_words_stay_as_they_are(text):
    assert clean(clean(text)) == clean(text)


def test_a_paste_and_a_receipt_have_limits():
    with pytest.raises(TooMuch, match="10 MB"):
        offline("x" * (MAX_PASTE + 1))
    with pytest.raises(TooMuch, match="5,000 receipts"):
        offline(f"{LEDGER[1]} and then\n" * 5001)
    [finding] = offline(LEDGER[2][:30] + "59ffff" + "0" * 20_000).findings
    assert finding.verdict == "damaged"


def test_a_key_is_never_trusted_for_being_in_the_text():
    report = check("\n".join(LEDGER[:3]), Pins(()), now=0)
    assert {finding.verdict for finding in report.findings} == {"unknown"}


def test_an_audit_holds_each_line_against_the_rules(game):
    game.draw()
    *before, last = [told.receipt for told in game.told]
    key = game.host.keyring.private(before[0].entry.facts["key"])
    lie = sign(replace(last.entry, line=last.entry.line.replace("2 succ", "3 succ")), key)
    assert audit_ledger([*before, last], Audit(), rules_for).replay.table == game.table
    with pytest.raises(Fault, match=r"Entry 4 fails: its line does not follow"):
        audit_ledger([*before, lie], Audit(), rules_for)
