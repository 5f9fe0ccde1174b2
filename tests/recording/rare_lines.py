"""Parts of signed lines that ordinary play seldom reaches, in each language."""

from dataclasses import replace

from tests.recording.end_of_the_world import SHEET
from tests.recording.not_the_end import draw
from tests.recording.stage import Scripts, holds
from tests.support.game import ADA, HIVE, LOTHAR

heroes = Scripts("rare-lines-not-the-end", "not-the-end")
survivors = Scripts("rare-lines-end-of-the-world", "end-of-the-world")
MOST_SPARE_HANDS = 12
THINGS = [f"Thing {letter}" for letter in "ABCDEFGHIJ"]


@heroes
def sheets(game):
    game.move(LOTHAR, "hero", hive=HIVE, concept="A hunter")
    for names in (THINGS[:5], THINGS[5:]):
        things = [{"name": name} for name in names]
        game.narrate("hero", for_=LOTHAR, resources=things, misfortunes=things[:3])
    for tokens in (1, 3):
        game.narrate(
            "hero",
            for_=LOTHAR,
            misfortunes=[{"name": "Hunted, and tired", "tokens": tokens}],
            lessons=[{"name": "Patience", "successes": tokens - 1, "complications": tokens - 1}],
        )
    game.move(LOTHAR, "lesson", name="Patience", story="He waits; the ″storm″ passes")
    draw(game, ADA, 1, 2, goal="luck; Turn 4: for Ada")
    game.move(ADA, "leave")


@heroes
def hands_that_pile_up(game):
    for _ in range(MOST_SPARE_HANDS + 1):
        draw(game, ADA, 1, 0)
        game.move(ADA, "risk", holds(3, 2))
        game.shortcut(ADA, "spend")


@survivors
def changes(game):
    traumas = [{"name": "Limp", "severity": 2}, {"name": "Burn"}]
    game.move(LOTHAR, "sheet", **SHEET, traumas=traumas)
    game.narrate(
        "sheet",
        for_=LOTHAR,
        characteristics=[0, 3, 2, 3, 2, 4],
        features=[
            {"name": "Fit", "negative": True, "temporary": True, "category": "mental"},
            {"name": "Proud", "category": "social", "negative": True, "text": "Asks at last"},
        ],
        equipment=[{"name": "Rope", "superior": True}, *({"name": name} for name in THINGS)],
        weapons=[{"name": "Blaster", "damage": 3, "positive": 1, "best_range": "long"}],
        armour=[{"name": "Helmet", "category": "physical", "resistance": 2}],
        traumas=[{"name": "Limp", "severity": 1}],
        tracks=[2, 1, 3],
    )
    game.narrate("sheet", for_=LOTHAR, equipment=[], weapons=[{"name": "Blaster", "heavy": True}])


SCRIPTS = [
    replace(script, name=f"{script.name}-{language}", options={"language": language})
    for script in (*heroes, *survivors)
    for language in ("en", "it")
]
