"""An honest table plays for a long time on an untidy board, and then one player cheats.

PBP_WALKS says how many games of each kind are played, each of a thousand steps.
"""

import os
import re
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from random import Random

import pytest

from pbp.forum.watcher import read_due, set_account
from pbp.store.database import Database, Unavailable
from tests.forum.conftest import Watched
from tests.support.game import MARA
from tests.support.tavern import PASSWORD

STEPS = 1000
SEATS = {"Alice": 1, "Bob": 2, "Cyd": 3}
# The side topic is watched too. The attic is not, and has commands from before the game.
SIDE, ATTIC = 2, 3


class LongGame:
    def __init__(self, host, board, chance, *, dated):
        self.host, self.board, self.chance, self.dated = host, board, chance, dated
        self.numbers, self.tale, self.locked, self.outage = count(), 1, set(), ""
        board.per_page, board.instead, board.instead_of_taking = 10, self.reading, self.taking
        self.post("Gwen", "Talk here.", tale=SIDE)
        for _ in range(5):
            self.post("Alice", "/roll d20 for never", tale=ATTIC)
        self.post("Gwen", "We begin.")
        host.clock.advance(days=30)
        self.game = Watched(host, "dice")
        topic = self.game.watch(board.url(), commands=True)
        self.game.watch(board.url(SIDE), commands=True, in_character=False)
        set_account(
            host, self.game.visitor(MARA), topic.id, {"name": "Dicebot", "secret": PASSWORD}
        )
        # What the table knows: who is still to post, each turn's post, and each roll's label.
        self.awaited, self.turn_posts, self.labels = set(), [], []
        # Players' posts that pbp has dealt with, those it has yet to, and second copies.
        self.settled, self.fresh, self.doubles = [], [], []
        # Two stories are two posts, so a double that is edited before pbp reads it may roll twice.
        self.may_run_twice = set()
        self.catch_up()

    def reading(self, path):
        if self.outage == "all" or (self.outage == "posting" and path.startswith("/tell/")):
            return 503, {}, "Down."
        is_locked = path.startswith("/tell/") and int(path[6:]) in self.locked
        return (
            (200, {}, '<title>Locked</title><p class="no">This tale is shut.</p>')
            if is_locked
            else None
        )

    def taking(self, path, _):
        return self.reading(path)

    def post(self, author, *paragraphs, tale=None):
        self.host.clock.now += self.chance.randint(1, 40)
        time = datetime.fromtimestamp(self.host.now, UTC).isoformat() if self.dated else ""
        return self.board.post(author, *paragraphs, tale=tale or self.tale, time=time)

    def story(self):
        return f"The road winds on past stone {next(self.numbers)}."

    def read(self, minutes):
        self.host.clock.now += 60 * minutes
        read_due(self.host)

    def catch_up(self):
        self.outage = ""
        for minutes in (61, 3, 3, 3):
            self.read(minutes)
        self.settled, self.fresh = self.settled + self.fresh, []

    def tale_of(self, post):
        return next(posts for posts in self.board.tales.values() if post in posts)

    def move(self, post, tale):
        """It keeps its id, and takes its place by that."""
        self.tale_of(post).remove(post)
        self.board.tales[tale] = sorted([*self.board.tales[tale], post], key=lambda each: each.id)

    # The steps.

    def play(self):
        if not self.awaited:
            self.post("Gwen", self.story(), "/turn", tale=self.chance.choice([self.tale, SIDE]))
            self.awaited = set(SEATS)
            return
        author, lines = self.chance.choice(sorted(self.awaited)), [self.story()]
        if self.chance.random() < 0.4:
            self.labels.append(f"luck{next(self.numbers)}x")
            lines.append(f"/roll d20 for {self.labels[-1]}")
        self.awaited.remove(author)
        self.fresh.append(post := self.post(author, *lines))
        self.turn_posts.append((SEATS[author], post.id))
        if self.chance.random() < 0.2:
            self.doubles.append(self.post(author, *lines))

    def chat(self):
        self.post(self.chance.choice(["Passer", *SEATS]), self.story(), "/sigh", tale=SIDE)

    def mend_a_typo(self):
        for post in self.chance.sample(posts := self.settled + self.fresh, min(1, len(posts))):
            if post in self.fresh and any(each.body == post.body for each in self.doubles):
                self.may_run_twice.update(re.findall(r"luck\d+x", post.body))
            post.body = post.body.replace(
                "winds", self.chance.choice(["wends", "climbs and winds"])
            )

    def remove_a_double(self):
        if self.doubles:
            self.tale_of(post := self.doubles.pop()).remove(post)

    def move_a_post(self):
        if self.settled:
            self.move(self.chance.choice(self.settled[-10:]), self.chance.choice([SIDE, self.tale]))

    def merge(self):
        if self.board.tales[ATTIC]:
            self.move(self.board.tales[ATTIC][0], self.tale)

    def let_time_pass(self):
        self.read(self.chance.choice([1, 3, 3, 20]))

    def fail(self):
        self.outage = self.chance.choice(["all", "posting"])

    def be_killed(self):
        with killed_after(self.chance.randint(1, 14)), suppress(Unavailable):
            self.read(3)

    def begin_a_chapter(self):
        old, self.tale = self.tale, max(self.board.tales) + 1
        self.post("Gwen", "A new chapter.")
        self.post("Gwen", f"/chapter {self.board.url(self.tale)}", tale=old)
        self.locked.add(old)


@contextmanager
def killed_after(writes):
    """From one transaction on, nothing more is stored, as when the process dies."""
    writing, left = Database.writing, count(writes, -1)

    def dying(database):
        if next(left) <= 0:
            raise Unavailable("killed")
        return writing(database)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "writing", dying)
        yield


WEIGHTS = {
    LongGame.play: 300,
    LongGame.chat: 100,
    LongGame.mend_a_typo: 350,
    LongGame.remove_a_double: 60,
    LongGame.move_a_post: 30,
    LongGame.merge: 8,
    LongGame.let_time_pass: 80,
    LongGame.fail: 12,
    LongGame.be_killed: 25,
    LongGame.catch_up: 25,
    LongGame.begin_a_chapter: 4,
}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("walk", range(int(os.environ.get("PBP_WALKS", 1))))
@pytest.mark.parametrize("dated", [True, False])
def test_nobody_honest_is_blamed_and_nothing_is_lost_or_doubled(host, board, dated, walk):
    table = LongGame(host, board, chance := Random(f"{dated} {walk}"), dated=dated)
    for step in chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        step(table)
        if step in (LongGame.let_time_pass, LongGame.catch_up):
            assert table.game.alerts == []
    for _ in range(3):
        table.catch_up()
    game, entries = table.game, [each.entry for each in table.game.told]
    assert len(table.labels) > 30
    rolls = [entry.line for entry in entries if entry.kind == "roll"]
    rolled = [re.search("“(.*)”", line)[1] for line in rolls]
    assert list(dict.fromkeys(rolled)) == table.labels
    assert {label for label in rolled if rolled.count(label) > 1} <= table.may_run_twice
    answers = [post for posts in board.tales.values() for post in posts if post.author == "Dicebot"]
    posted = re.findall(r"▌Roll \d+: \w+, “(\w+)”", "".join(post.body for post in answers))
    assert sorted(posted) == sorted(rolled)
    seen = (entry.facts.get("action", {}) for entry in entries)
    taken = [
        (each["seat"], int(each["url"].partition("#")[2]))
        for each in seen
        if each.get("takes_turn")
    ]
    assert taken == table.turn_posts
    assert (game.alerts, game.audits()) == ([], True)

    cheat = next(post for post in reversed(table.settled) if "/roll" in post.body)
    cheat.body = cheat.body.replace("d20", "d20+5")
    host.clock.advance(days=1)
    for _ in range(3):
        table.catch_up()
    assert len(game.alerts) == 1
