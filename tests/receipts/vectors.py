import json
from pathlib import Path

from pbp.receipts.trusted_keys import Pin

VECTORS = json.loads(Path(__file__).with_name("receipts.json").read_text())
KEY = bytes.fromhex(VECTORS["public_key"])
PINS = (Pin(KEY),)
LEDGER = [each["receipt"] for each in VECTORS["ledger"]]


def failing_serial(reason):
    return int(next(word for word in reason.split() if word.isdigit()))
