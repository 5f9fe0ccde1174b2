"""A thread on a real host, played through the service."""

from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count

from hexsys import Bag
from hexsys.bag import take
from pbp.check.writing_blocks import Style, block
from pbp.markup.paste import paste
from pbp.receipts.chance import Stream, seal_of
from pbp.service import credentials, ledgers
from pbp.service.members import threads
from pbp.service.play import commands, moves, request_envelope
from pbp.service.thread_row import secret_of
from pbp.service.topics.alerts import stored_alerts
from pbp.service.topics.watching import pasted_pages
from pbp.service.views import history
from pbp.service.views.thread_view import ThreadView

BASE = "https://pbp.example"
MARA, LOTHAR, ADA, BO = range(4)
NAMES = ("Lothar", "Ada", "Bo")
HIVE = [
    *("Bounty Hunter", "Veteran", "Cunning", "Frightening", "", "", ""),
    *("Archery", "Pass Unnoticed", "Investigate", "Interrogate"),
]


class Clock:
    def __init__(self):
        self.set("2031-07-14T12:00")  # A Monday.

    def __call__(self):
        return self.now

    def set(self, iso):
        self.now = datetime.fromisoformat(iso).replace(tzinfo=UTC).timestamp()

    def advance(self, hours=0, days=0):
        self.now += 3600 * (hours + 24 * days)


def hand(drawn, *bag):
    """A wish: that this bag gives this hand."""
    return lambda stream: take(Bag(*bag), len(drawn), stream)[0] == drawn


def faces(*wanted):
    return lambda stream: all(stream.below(6) + 1 == face for face in wanted)


class Game:
    def __init__(self, host, system="not-the-end", names=NAMES, title="The Cells", **options):
        self.host = host
        self.id, token = threads.start(
            host, {"title": title, "narrator": "Mara", "system": system, **options}
        )
        self.tokens = [token]
        for _, invite in threads.add_seats(host, self.visitor(MARA), names):
            self.tokens.append(threads.accept(host, invite)[1])

    @classmethod
    def resumed(cls, host, tokens):
        game = cls.__new__(cls)
        game.host, game.tokens = host, list(tokens)
        game.id = game.visitor(MARA).thread_id
        return game

    def visitor(self, seat):
        return credentials.identify(self.host, self.tokens[seat])

    @contextmanager
    def view(self, seat=MARA):
        visitor = self.visitor(seat)
        with self.host.db.reading() as session:
            yield ThreadView(session, self.id, visitor)

    @property
    def table(self):
        with self.view() as view:
            return view.table

    @property
    def owed(self):
        with self.view() as view:
            return [(item.owed.seat, item.owed.what) for item in view.items]

    @property
    def alerts(self):
        with self.view() as view:
            return [
                (each.what, each.serial)
                for each in stored_alerts.open_alerts(view.session, self.id)
            ]

    def secret(self, seat):
        with self.view() as view:
            return secret_of(view.thread, seat)

    def rigged(self, seat, wish):
        """A nonce that grants the wish, found by reading the host's secret."""
        secret = self.secret(seat)
        nonce = next(n for k in count() if wish(Stream(secret, n := k.to_bytes(16))))
        return {"nonce": nonce.hex(), "seal": seal_of(secret).hex()}

    def do(self, actor, action, wish=None, **fields):
        fields = {name.rstrip("_"): value for name, value in fields.items()}
        fields |= self.rigged(actor, wish) if wish else {}
        return moves.act(self.host, self.visitor(actor), {"action": action, **fields}).receipts[0]

    def say(self, actor, text):
        return commands.run(self.host, self.visitor(actor), request_envelope.Envelope(text=text))

    def roll(self, seat=LOTHAR, dice="2d6+1", **fields):
        return self.do(seat, "roll", dice=dice, **fields)

    def draw(self, seat=LOTHAR, drawn="SSC", goal="catch the fugitive", **fields):
        traits = ["Veteran", "Cunning", "Archery", "Frightening"]
        fields |= {"goal": goal, "difficulty": 4, "traits": traits, "count": len(drawn)}
        return self.do(seat, "draw", hand(drawn, 4, 4), **fields)

    def paste(self, receipt, markup="bbcode"):
        return paste(receipt, self.host.settings.base, markup)

    def block(self, *receipts, markup="bbcode"):
        return block(receipts, Style(self.host.settings.base, markup))

    def check(self, text, seat=None, named=True):
        thread = bytes.fromhex(self.id) if named else None
        return pasted_pages.check_posts(
            self.host, text, thread, None if seat is None else self.visitor(seat)
        )

    def verdicts(self, text, **options):
        return [finding.verdict for finding in self.check(text, **options).findings]

    @property
    def told(self):
        return list(history.everything(self.host, self.id, self.table.next_serial))

    @property
    def kinds(self):
        return [told.entry.kind for told in self.told]

    @property
    def ledger(self):
        return "".join(ledgers.ledger_lines(self.host, self.id, self.table.next_serial))

    def audits(self):
        findings = ledgers.examined(self.host, self.id)
        if findings.mismatch:
            raise findings.mismatch
        return findings.replay.table == self.table
