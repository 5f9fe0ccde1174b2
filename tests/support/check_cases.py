"""The cases of tests/check/cases.toml, with their games signed."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.check.check import check
from pbp.check.ledger_file import LedgerFile
from pbp.check.trusted_ledgers import Pins
from pbp.receipts.entry import Entry
from pbp.receipts.signing import sign
from pbp.receipts.trusted_keys import Pin
from pbp.systems import labels
from tests.support.game import BASE

_DATA = tomllib.loads((Path(__file__).parents[1] / "check/cases.toml").read_text("utf-8"))
_SIGNING = Ed25519PrivateKey.from_private_bytes(bytes(32))
KEY = _SIGNING.public_key().public_bytes_raw()


def _signed(name, game):
    receipts, thread = [], name.encode().ljust(10)
    for serial, given in enumerate(game["entries"]):
        facts = {"action": {}, "rules": game["rules"], **given, **({} if serial else {"key": KEY})}
        kind, line = facts.pop("kind"), facts.pop("line")
        prev = receipts[-1].entry.digest if receipts else b""
        receipts.append(sign(Entry(thread, serial, 0, prev, 0, kind, line, facts, None), _SIGNING))
    return receipts


GAMES = {name: _signed(name, game) for name, game in _DATA["games"].items()}


@dataclass(frozen=True)
class Case:
    game: str
    post: str
    found: str
    with_key: str | None = None

    @property
    def text(self):
        return re.sub(r"@([a-z]+)(\d+)", self._piece, self.post)

    def _piece(self, place):
        receipt = GAMES[self.game][int(place[2])]
        line, code = receipt.entry.line, receipt.entry.code
        return {
            "row": line,
            "rows": "▌" + line.replace("\n", "\n▌"),
            "url": f"{BASE}/r/{code}",
            "hint": code[:8],
            "proof": f"[url={BASE}/r/{code}]proof {code[:8]}[/url]",
            "full": f"[url={BASE}/r/{code}#{receipt.text}]proof {code}[/url]",
        }[place[1]]

    def report(self, has_ledger=True):
        receipts = GAMES[self.game]
        record = LedgerFile(receipts, {}, BASE, labels) if has_ledger else Pins((Pin(KEY),), labels)
        return check(self.text, record, now=0, thread=receipts[0].entry.thread)


CASES = {
    f"{group}: {name}": Case(game, **case)
    for game in GAMES
    for group, cases in _DATA[game].items()
    for name, case in cases.items()
}


def outcomes(findings):
    """Findings, as JSON has them, in the words of the cases."""

    def word(finding):
        if finding["verdict"] != "genuine":
            return finding["verdict"]
        if finding["shown"]:
            return "look" if finding["look"] else "fine"
        return "quoted" if finding["quoted"] else "unshown"

    return " ".join(map(word, findings))
