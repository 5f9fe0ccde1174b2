"""Three rounds of a fight on a phone and a real forum, with every tap and paste counted."""

from pbp.forum.watcher import add_topic
from pbp.service.topics import authors
from pbp.worker import scheduler
from tests.browser.test_a_round_in_few_taps import PLAYERS, Counted, forum, settings
from tests.support.game import MARA, Game
from tests.support.machina import ACCOUNTS, Account

__all__ = ["forum", "settings"]

NARRATORS_AIM, PLAYERS_AIM = 12, 7


def test_four_players_fight_three_monsters_for_three_rounds(visit, host, clock, forum):
    game = Game(host, "dice", names=PLAYERS)
    topic = Account(forum, ACCOUNTS[MARA]).start_topic("The Cells", "The door swings shut.")
    add_topic(host, game.visitor(MARA), {"url": topic})
    for seat, name in enumerate(ACCOUNTS):
        authors.tie(host, game.visitor(MARA), seat, name)
    # The bonuses put the wolves first, and make all but a natural 1 hit.
    for seat in range(1, 5):
        game.say(seat, "/sheet HP 60/60, AC 5, Sword d20+9, d4")
    game.say(MARA, "/foe Wolf x3 HP 60/60, AC 5, Init +40, Bite d20+9, d4\n/init")
    people = [visit(f"{forum}/as/{name}/") for name in ACCOUNTS]
    for person in people:
        # The forum is served without its scripts, and its pages miss them.
        person.page.add_init_script(
            "window.$ = () => ({ ready() {} }); window.machina = { init() {} }"
        )

    def read():
        clock.advance(hours=0.05)
        scheduler.tick(host)

    def opened(seat):
        return Counted(people[seat], f"{host.settings.base}/k/{game.tokens[seat]}")

    for number in (1, 2, 3):
        mara = opened(MARA)
        mara.press("Do it all")
        mara.leave_by("link", "Copy, and reply")
        mara.post(f"Bite {number}.")
        [block] = mara.pasted
        assert (mara.actions <= NARRATORS_AIM, block.count("Bite")) == (True, 3), block
        read()
        turn = game.table.scenes[0].turn
        assert (turn.number, turn.waiting) == (number, [[1, 2, 3, 4]])
        for seat in range(1, 5):
            player = opened(seat)
            player.press("Attack")
            player.leave_by("link", "Copy, and reply")
            player.post(f"Blow {number}.")
            assert player.actions <= PLAYERS_AIM
        read()
    game.say(MARA, "/damage")

    with game.view() as view:
        told = view.rules.game.published(view.table)["characters"]
    pools = [pool for each in game.told if each.is_draw for pool in each.entry.facts["pools"]]
    damage = sum(pool["total"] for pool in pools if "d4" in pool.get("roll", ""))
    assert sum(60 - each["values"]["HP"] for each in told) == damage > 0
    assert [pool.get("roll") for pool in pools].count("1d20+9 vs 5 or more") == 21
    assert game.alerts == []
