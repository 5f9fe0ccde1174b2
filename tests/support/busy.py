"""Games in which as much as possible is going on at once, to fill every page."""

from urllib.parse import urlencode

from pbp.web.pages.narrator_desk import desk_of
from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA, Game, faces, hand


def not_the_end(host):
    game = Game(host, names=("Lothar", "Ada", "Bo", "Cy", "Di"))
    lessons, scars = [{"name": "Patience", "successes": 1}], [{"name": "Old burn", "cell": 18}]
    sheet = {"concept": "A tired hunter of men", "resources": [{"name": "Bow"}], "hive": HIVE}
    game.do(LOTHAR, "hero", lessons=lessons, scars=scars, strengthened=["Archery"], **sheet)
    game.do(MARA, "hero", for_=LOTHAR, misfortunes=[{"name": "Hunted", "tokens": 2}])
    game.do(MARA, "challenge", name="Sphinx", exceptions=[{"when": "logic", "difficulty": 2}])
    game.say(
        MARA, "The *cells* are dark.\n/goal Escape depth 4\n/mark 1 on Escape\n/pace 2 days\n/turn"
    )
    game.do(MARA, "contest", seats=[4, 5])
    game.do(4, "draw", traits=["Quick"], count=1)
    game.do(5, "draw", lambda s: s.below(4) == s.below(4) == 0, traits=["Sly"], count=1)
    for seat in (4, 5):
        game.do(seat, "spend", outcome=1)
    game.draw(BO, "CC", danger=3, crucial=True)
    game.do(BO, "risk", hand("SCC", 4, 2))
    game.do(BO, "spend", outcome=1)
    helped = {"difficulty": 2, "traits": ["Quick"], "helpers": [{"seat": 4, "trait": "Sly"}]}
    game.do(ADA, "draw", hand("SC", 2, 2), count=2, **helped)
    game.do(4, "spend", scene=1)
    game.do(4, "object")
    game.do(5, "attack", defender=4)
    game.do(
        MARA, "call", seats=[LOTHAR, 5], group=True, difficulty=4, danger=3, goal="force the door"
    )
    game.say(MARA, "/call Cy d20 to listen\n/hide d20 to notice the thief")
    return game


def end_of_the_world(host):
    game = Game(host, "end-of-the-world", title="The Last Shuttle")
    weapons = [{"name": "Blaster", "damage": 2, "best_range": "short"}]
    sheet = {"features": [{"name": "Fit"}, {"name": "Proud", "negative": True}], "weapons": weapons}
    game.do(
        LOTHAR, "sheet", characteristics=[4, 3, 2, 3, 2, 3], equipment=[{"name": "Rope"}], **sheet
    )
    game.do(MARA, "sheet", for_=ADA, traumas=[{"name": "Limp", "ready_on": 1}], tracks=[2, 4, 0])
    game.do(MARA, "sheet", character="Guards", weapons=weapons)
    game.say(MARA, "/foe Hound value 2\n/range Guards long from Lothar\n/harm Bo for 9")
    game.do(LOTHAR, "roll", faces(2, 2, 5, 2, 6), positive=3, negative=2, goal="vault the rail")
    game.do(MARA, "opposed", faces(6, 6), characters=["Guards", "Hound"])
    game.say(MARA, "/conflict foes first\n/call Lothar Dexterity at Guards")
    game.say(MARA, "/opposed Ada, Guards Charisma")
    return game


def dice(host):
    game = Game(host, "dice", title="Goblin Market", private=True, by_email=True)
    game.roll(LOTHAR, "4d6kh3 for Strength; 4dF")
    game.say(MARA, "/turn Ada\n/for Ada /pass\n/scene The docks; with Bo")
    game.say(MARA, "/in The docks /turn\n/call Lothar d20+2 to haggle")
    return game


GAMES = (not_the_end, end_of_the_world, dice)


def narrators_paths(game):
    """The round of each scene, and the desk with each of its tools open."""
    with game.view() as view:
        table, rules = view.table, view.rules
        side = rules.side(table, MARA, game.host.now, by_narrator=True)
        tools = [t for each in desk_of(rules.offers(table, side), "").groups.values() for t in each]
    keys = [t.key for t in tools if t.offer.action is None and t.offer.sheet is None]
    return [
        *(f"?scene={scene.id}" for scene in table.scenes if len(table.scenes) > 1),
        "/desk",
        *(f"/desk?{urlencode({'tool': key})}" for key in (*keys, "notes", "unposted")),
    ]


def pages(game):
    """Each page that differs, as the seat that sees it and its path."""
    with game.view() as view:
        seats, characters = range(len(view.table.seats)), view.rules.game.characters(view.table)
    yield from ((seat, "") for seat in seats)
    yield from ((MARA, path) for path in ("/table", "/forum", "?seat=1", *narrators_paths(game)))
    yield from ((LOTHAR, path) for path in ("/you", "/write", "/history", "/luck", "/table"))
    yield from ((MARA, f"/sheet/{who}") for who in characters if who < 3 or who == 101)
    yield from ((LOTHAR, f"/sheet/{who}") for who in characters if who < 3)
