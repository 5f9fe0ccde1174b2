"""Opening a ledger file to check posts against."""

from typing import BinaryIO

from pbp.check.ledger_file import LedgerFile
from pbp.markup.decoding import decode
from pbp.receipts.audit import Audit, read_ledger
from pbp.receipts.trusted_keys import Pin
from pbp.systems import labels, rules_for
from pbp.table.audit import audit_ledger


def open_ledger(file: BinaryIO, pins: tuple[Pin, ...], base: str) -> LedgerFile:
    """Audit a ledger file and load it for checking. Raises `Fault` if the audit fails."""
    receipts = list(read_ledger(decode(file.read()).splitlines()))
    replay = audit_ledger(receipts, Audit(pins), rules_for).replay
    names = {seat.number: seat.name for seat in replay.table.seats} if replay else {}
    return LedgerFile(receipts, names, base, labels)
