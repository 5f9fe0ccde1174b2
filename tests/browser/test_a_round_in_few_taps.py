"""A round of each game on a real forum, with every tap, paste and typed field counted."""

from dataclasses import replace

import pytest

from pbp.forum.watcher import add_topic
from pbp.service.topics import authors
from pbp.worker import scheduler
from tests.support.game import HIVE, MARA, Game
from tests.support.machina import ACCOUNTS, Account, machina

NARRATORS_AIM, PLAYERS_AIM, LONGEST_BLOCK = 10, 9, 1500
PLAYERS = ("Lothar", "Ada", "Bo", "Cy")


@pytest.fixture
def settings(settings):
    return replace(settings, forum_hosts="127.0.0.1")


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    with machina(tmp_path_factory.mktemp("machina")) as base:
        yield base


class Counted:
    """Somebody who is logged in to the forum, and opens their private link."""

    def __init__(self, person, link):
        self.person, self.page, self.actions, self.pasted = person, person.page, 1, []
        self.page.goto(link)

    def __getattr__(self, name):
        def act(*arguments):
            self.actions += len(arguments) if name == "tick" else 1
            getattr(self.person, name)(*arguments)

        return act

    def leave_by(self, role, words):
        self.actions += 1
        self.page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
        self.page.get_by_role(role, name=words).first.click()
        self.page.wait_for_url("**/post/create/")

    def post(self, story):
        """Tap the editor, write, paste and submit."""
        self.actions += 4
        editor = self.page.locator("textarea[name=content]")
        editor.click()
        self.page.keyboard.insert_text(f"{story}\n\n")
        self.page.keyboard.press("Control+V")
        self.page.wait_for_function(
            "() => document.querySelector('[name=content]').value.includes('▌')"
        )
        self.pasted.append(editor.input_value().removeprefix(f"{story}\n\n"))
        with self.page.expect_navigation():
            self.page.get_by_role("button", name="Submit").click()


def call_a_test(mara):
    mara.fill("To", "get across the river before the chain rises")


def draw(player):
    player.tick("Veteran", "Archery")
    player.person.sees("2 successes from")
    player.press("Draw 2")
    player.leave_by("button", "Spend, copy, and reply")


def roll(player):
    player.press("Roll")
    player.leave_by("link", "Copy, and reply")


def attack(player):
    player.tick("Fit")
    roll(player)


def heroes(game):
    for seat in range(1, 5):
        game.do(seat, "hero", hive=HIVE)
    return call_a_test, draw


def a_fight(game):
    for seat in range(1, 5):
        game.do(seat, "sheet", features=[{"name": "Fit"}])
    game.say(MARA, "".join(f"/foe {name}\n" for name in ("Guards", "Hounds", "Droid")))
    game.say(MARA, "/conflict foes first")
    return lambda mara: None, attack


def plain_dice(game):
    def call_a_roll(mara):
        mara.fill("What for", "perception")
        mara.fill("Dice", "d20+2")

    return call_a_roll, roll


@pytest.mark.parametrize(
    ("system", "stage"),
    [("not-the-end", heroes), ("end-of-the-world", a_fight), ("dice", plain_dice)],
)
def test_a_round_of_four_is_within_the_aims(visit, host, clock, forum, system, stage):
    game = Game(host, system, names=PLAYERS)
    topic = Account(forum, ACCOUNTS[MARA]).start_topic("The Cells", "The door swings shut.")
    add_topic(host, game.visitor(MARA), {"url": topic})
    for seat, name in enumerate(ACCOUNTS):
        authors.tie(host, game.visitor(MARA), seat, name)
    narrate, play = stage(game)
    people = [visit(f"{forum}/as/{name}/") for name in ACCOUNTS]

    for person in people:
        # The forum is served without its scripts, and its pages miss them.
        person.page.add_init_script(
            "window.$ = () => ({ ready() {} }); window.machina = { init() {} }"
        )

    def opened(seat):
        clock.advance(hours=0.05)
        scheduler.tick(host)
        return Counted(people[seat], f"{host.settings.base}/k/{game.tokens[seat]}")

    def narrators_round():
        mara = opened(MARA)
        narrate(mara)
        mara.press("Do it all")
        mara.leave_by("link", "Copy, and reply")
        mara.post("The river runs high.")
        [block] = mara.pasted
        assert (mara.actions <= NARRATORS_AIM, len(block) < LONGEST_BLOCK) == (True, True), block

    narrators_round()
    first = game.table.scenes[0].turn.number
    for seat in range(1, 5):
        player = opened(seat)
        play(player)
        player.post("They leap.")
        assert player.actions <= PLAYERS_AIM
    narrators_round()
    opened(MARA)
    assert game.table.scenes[0].turn.number == first + 1
    assert game.alerts == []
    assert not {what for _, what in game.owed} & {"show", "spend", "next", "describe"}
