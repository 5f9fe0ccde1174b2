"""The End of the World, in each of its wordings."""

from tests.recording.stage import CY, DI, Scripts
from tests.support.game import ADA, BO, LOTHAR

script = Scripts("end-of-the-world", "end-of-the-world")

SHEET = {
    "characteristics": [4, 3, 2, 3, 2, 3],
    "features": [
        {"name": "Fit"},
        {"name": "Proud", "category": "social", "negative": True, "text": "Never asks"},
        {"name": "Rested", "category": "mental", "temporary": True},
    ],
    "equipment": [{"name": "Rope"}, {"name": "Toolkit", "superior": True}],
    "weapons": [{"name": "Blaster", "damage": 2, "negative": 1, "best_range": "short"}],
    "armour": [{"name": "Helmet", "category": "mental"}],
}
THREE_TRAUMAS = [{"name": name} for name in ("Limp", "Burn", "Cracked rib")]


def cast(game, *foes):
    for seat in (LOTHAR, ADA, BO, CY, DI):
        game.move(seat, "sheet", **SHEET)
    for foe in foes:
        game.narrate("sheet", character=foe, weapons=SHEET["weapons"])


def fill_track(game, character, category="physical"):
    game.narrate("harm", character=character, category=category, stress=20)


@script
def sheets_and_tests(game):
    game.narrate("names", names="galaxy", allow_six=True)
    game.narrate("names", names="own", own=["Hand", "Heart", "Wit", "Will", "Charm", "Care"])
    game.narrate("names")
    game.move(LOTHAR, "roll", characteristic=3, positive=2)
    game.move(LOTHAR, "roll", category="mental", characteristic="defensive", value=2)
    game.move(ADA, "sheet", tracks=[1, 0, 2], traumas=[{"name": "Limp", "severity": 2}])
    cast(game, "Guards")
    game.narrate("sheet", character="Guards", mob=True, characteristics=[2, 0, 0, 0, 0, 1])
    game.narrate("sheet", for_=DI, standing="out")
    game.narrate("turn")
    call = game.narrate("call", characteristic="Logic", difficulty=2, goal="read the map")
    game.move(LOTHAR, "roll", "1 success.* 2 stress", features=["Rested", "Proud"], push=True)
    game.move(ADA, "roll", "2 successes", equipment=["Rope", "Toolkit"], assistants=["Bo"])
    game.shortcut(BO, "test")
    game.narrate("withdraw", call=call)
    game.narrate("end_encounter")
    game.narrate("call", seat=CY, category="social", characteristic=4)
    game.move(CY, "roll", category="physical", favourable=1, unfavourable=1)
    game.narrate("strike", of=game.move(CY, "roll", negative=3), reason="the wrong pool")
    game.move(CY, "leave")
    game.narrate("call", seat=ADA, target="Guards", difficulty=1)
    game.move(ADA, "roll", "hitting|a hit", weapon="Blaster", awkward_range=True)
    game.move(ADA, "roll", "missing|a miss", weapon="Blaster", target="Guards")
    game.move(BO, "roll", "missing|a miss", target="Guards")
    game.move(BO, "roll", "and full", target="Guards", damage=12)
    game.narrate("succumb", character="Guards")
    game.narrate("remove", character="Guards")
    game.narrate("sheet", for_=DI, standing="dead")


@script
def conflict(game):
    cast(game, "Guards", "Hound")
    game.narrate("range", character="Guards", band="long")
    game.narrate("range", character="Lothar", to="Guards", band="medium")
    game.move(ADA, "move", to="Guards")
    game.move(ADA, "move", to="Guards")
    game.move(BO, "move", to="Guards", away=True)
    game.move(BO, "move", to="Guards")
    game.narrate("conflict")
    game.move(LOTHAR, "move", to="Guards")
    game.move(LOTHAR, "roll", "hitting|a hit", target="Guards", weapon="Blaster")
    game.narrate("tick_off", seats=[ADA, BO, CY, DI])
    game.narrate("move", character="Guards", to="Lothar")
    tests = [
        {"character": "Guards", "target": "Ada", "weapon": "Blaster", "goal": "pin her down"},
        {"character": "Hound", "target": "Bo", "damage": 12},
    ]
    game.narrate("foes", "Bo now at 9", tests=tests)
    game.move(BO, "cling", "lives")
    game.narrate("conflict", first="foes")
    game.narrate("foes", tests=tests[:1], done=True)
    game.narrate("turn")
    game.narrate("roll", character="Hound", value=2)
    game.narrate("sheet", for_=CY, traumas=THREE_TRAUMAS)
    game.narrate("roll", "and dead", character="Guards", target="Cy", damage=12)
    game.narrate("end_encounter")
    game.narrate("conflict")
    game.narrate("end_encounter")


@script
def opposed_tests(game):
    cast(game, "Guards", "Hound")
    game.narrate("turn")
    game.narrate("opposed", characters=["Lothar", "Ada"], characteristic="Charisma", goal="lead")
    game.move(LOTHAR, "roll", positive=2)
    game.move(ADA, "roll", "a draw between", positive=2, negative=1)
    reroll = game.narrate("roll_opposed", "wins|a win")
    game.narrate("strike", of=reroll, reason="a slip")
    game.narrate("let_stand")
    game.narrate("opposed", "wins|a win", characters=["Guards", "Hound"], difficulty=2)
    game.narrate("opposed", characters=["Bo"], tests=[{"character": "Guards", "positive": 3}])
    game.narrate("roll_opposed", "wins|a win")
    for winner in ("Lothar wins|a win for Lothar", "Guards wins|a win for Guards"):
        game.narrate("opposed", characters=["Lothar", "Guards"], standoff=True)
        game.move(LOTHAR, "roll", winner)
        game.narrate("end_encounter")


@script
def healing(game):
    cast(game, "Guards")
    game.narrate("harm", character="Lothar", stress=5)
    game.move(LOTHAR, "trauma", category="physical", name="Limp")
    game.narrate("harm", character="Lothar", stress=1)
    game.move(LOTHAR, "trauma", category="physical", name="Limp", treat=False)
    game.move(LOTHAR, "treat", trauma="Limp 2")
    game.move(LOTHAR, "treat", trauma="Limp 2", stop=True)
    game.narrate("tend", character="Lothar", trauma="Limp 2", rename="Sprain")
    game.narrate("tend", character="Lothar", trauma="Sprain", medic=True)
    game.move(LOTHAR, "heal", "is gone|healed", trauma="Sprain")
    game.narrate("time", days=7)
    game.move(LOTHAR, "heal", "(now|down to|still) severity 2", trauma="Limp")
    game.narrate("tend", character="Lothar", trauma="Limp", rename="Bad knee", medic=True)
    game.move(LOTHAR, "heal", "(now|down to|still) severity 1", trauma="Bad knee")
    game.narrate("time", days=1)
    fill_track(game, "Ada", "mental")
    game.move(ADA, "cling", "dies")
    fill_track(game, "Bo", "social")
    game.move(BO, "succumb")
    game.narrate("sheet", for_=CY, traumas=THREE_TRAUMAS, tracks=[2, 0, 0])
    game.move(CY, "trauma", category="physical", name="Fever", confirm=True)
    game.narrate("sheet", for_=DI, traumas=THREE_TRAUMAS)
    fill_track(game, "Di")
    fill_track(game, "Guards")
    game.narrate("cling", "lives", character="Guards", trauma="Routed", negative=1)


@script
def everything_owed(game):
    cast(game, "Guards", "Hound", "Crow")
    ready = [{"name": "Limp", "ready_on": 1}]
    game.narrate("sheet", for_=ADA, traumas=ready)
    game.narrate("sheet", character="Hound", traumas=ready)
    fill_track(game, "Bo")
    fill_track(game, "Crow", "social")
    game.narrate("opposed", "a draw", characters=["Guards", "Hound"])
    call = game.narrate("opposed", characters=["Cy", "Guards"])
    game.narrate("withdraw", call=call)
    game.narrate("conflict", first="foes")
    game.narrate("call", seat=LOTHAR, characteristic="Dexterity", target="Guards", goal="fire")
    game.narrate("call", seat=DI, category="mental", characteristic=2, difficulty=1)
    game.narrate("opposed", characters=["Ada", "Guards"], characteristic="Charisma")


@script
def rare_paths(game):
    cast(game)
    game.narrate("opposed", characters=["Lothar", "Ada"], characteristic="offensive")
    game.narrate("let_stand", call=game.narrate("opposed", characters=["Bo", "Cy"]))
    game.narrate("call", seat=DI, characteristic="defensive")
