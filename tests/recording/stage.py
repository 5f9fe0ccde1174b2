"""A scratch host, and a game on it whose chance can be wished for."""

import pkgutil
import re
import tempfile
from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from itertools import count
from pathlib import Path
from random import Random
from unittest.mock import patch

import pbp
from pbp.service.host import open_host
from pbp.settings import Settings
from pbp.systems import rules_for
from pbp.table import Move
from tests.support.game import MARA, NAMES, Clock, Game

BASE = "https://pbp.example.test"
CY, DI = 4, 5
FIVE = (*NAMES, "Cy", "Di")
MOST_REHEARSALS = 20_000


@cache
def service(name):
    """A function of the service by its name, since its module differs between releases."""
    for module in pkgutil.walk_packages(pbp.__path__, "pbp."):
        if module.name.startswith(("pbp.service.", "pbp.worker.")):
            found = getattr(import_module(module.name), name, None)
            if getattr(found, "__module__", None) == module.name:
                return found
    raise LookupError(f"The service has no function called {name}.")


@contextmanager
def scratch_host(seed):
    """Its secrets follow from the seed, so the same script plays the same game."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("secrets.token_bytes", Random(seed).randbytes),
    ):
        settings = Settings(Path(folder), base_url=BASE, rate_limits=False, backups_kept=0)
        with closing(open_host(settings, Clock())) as host:
            yield host


def drew(successes, complications):
    return rf"drew {successes} success\w* and {complications} complication"


def holds(successes, complications):
    return rf"holds {successes} success\w* and {complications} complication"


class Staged(Game):
    @property
    def rules(self):
        return rules_for(self.table.system)

    @property
    def unnamed(self):
        return "Senza nome" if getattr(self.table, "language", "") == "it" else "Unnamed"

    @property
    def owed_items(self):
        return self.rules.owed(self.table)

    def move(self, actor, action, showing=None, **fields):
        """Give the first entry's serial. Chance falls so that the lines match `showing`."""
        self.host.clock.advance(hours=0.25)
        wish = showing and self._wish(actor, action, showing, dict(fields))
        return self.do(actor, action, wish, **fields).entry.serial

    def narrate(self, action, showing=None, **fields):
        return self.move(MARA, action, showing, **fields)

    def shortcut(self, seat, what, showing=None):
        """The narrator's first one-tap way to go on without the seat."""
        item = next(item for item in self.owed_items if (item.seat, item.what) == (seat, what))
        return self.narrate(showing=showing, for_=seat, **item.shortcuts[0].action)

    def invite(self, seat):
        return service("invite_anew")(self.host, self.visitor(MARA), seat)

    def replace_player(self, seat):
        self.tokens[seat] = service("accept")(self.host, self.invite(seat))[1]

    def add_player(self, name):
        [(seat, invite)] = service("add_seats")(self.host, self.visitor(MARA), [name])
        self.tokens.append(service("accept")(self.host, invite)[1])
        return seat

    def _wish(self, actor, action, showing, fields):
        rules, tries = self.rules, count()
        # Wishes are written in English, and chance falls alike in any language.
        snapshot = rules.dump(self.table).replace('"language":"it"', '"language":"en"')
        for_seat, scene_id = fields.pop("for_", None), fields.pop("scene_id", None)
        move = Move(rules.read({"action": action, **fields}), actor, for_seat, scene_id)

        def wish(stream):
            drafts = rules.play(rules.load(snapshot), move, self.host.now, stream)
            lines = "\n".join(draft.line for draft in drafts)
            assert next(tries) < MOST_REHEARSALS, f"“{lines}” never shows “{showing}”"
            return re.search(showing, lines)

        return wish


@dataclass(frozen=True)
class Script:
    name: str
    system: str
    players: tuple[str, ...]
    play: Callable[[Staged], None]
    options: dict[str, str] = field(default_factory=dict)


class Scripts(list):
    """As a decorator, it adds a function that plays one ledger, which is named after it."""

    def __init__(self, prefix, system):
        super().__init__()
        self.prefix, self.system = prefix, system

    def __call__(self, play):
        name = f"{self.prefix}-{play.__name__.replace('_', '-')}"
        self.append(Script(name, self.system, FIVE, play))
        return play
