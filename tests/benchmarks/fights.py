from pbp.systems.dice.rules.sheets import MOST_VALUES
from pbp.systems.dice.rules.state import MOST_SAVED
from tests.benchmarks.measuring import medians, new_host
from tests.support.game import MARA, Game

PLAYERS = [f"Player {letter}" for letter in "ABCDEFGHIJKL"]


def sheet(values, rolls):
    names = (f"Skill {chr(97 + n // 26)}{chr(97 + n % 26)}x" for n in range(values - 3))
    saved = (f"Weapon {chr(97 + n)}x d20+5 to hit, d8+3 damage" for n in range(rolls))
    return "\n".join(["HP 20/20", "AC 15", "Init +2", *(f"{n} +3" for n in names), *saved])


def in_a_fight(host, lines):
    game = Game(host, "dice", PLAYERS)
    for seat in range(1, len(PLAYERS) + 1):
        rows = lines.split("\n")
        for start in range(0, len(rows), 10):
            game.say(seat, "/sheet " + ", ".join(rows[start : start + 10]))
    for name in ("Wolf", "Goblin", "Bandit"):
        game.say(MARA, f"/foe {name} x10 HP 11/11, AC 13, Init +2, Bite d20+4, 2d4+2")
    game.say(MARA, "/init")
    return game


def big_fight(folder):
    """A roll among 12 players and 30 foes, against one among 12 players with no sheets."""
    for name, lines in (("usual", sheet(30, 5)), ("the largest", sheet(MOST_VALUES, MOST_SAVED))):
        bare = Game(new_host(folder / name / "bare"), "dice", PLAYERS)
        full = in_a_fight(new_host(folder / name / "full"), lines)
        before, after = medians(150, bare.roll, full.roll)
        ratio = f"{after / before:.2f} times"
        yield f"{name} sheets: {before * 1000:.1f} ms, then {after * 1000:.1f} ms, {ratio}"
