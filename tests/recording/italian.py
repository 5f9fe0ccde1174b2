"""The other scripts played in Italian games, and a little play as Italians type it."""

from dataclasses import replace

from tests.recording import (
    dice_as_typed,
    end_of_the_world,
    forum,
    mends,
    not_the_end,
    random_games,
    spoilt,
    table,
)
from tests.recording.stage import Scripts
from tests.support.game import ADA, BO, LOTHAR, MARA

dice = Scripts("dice", "dice")


@dice
def typed_in_italian(game):
    for typed in (
        *("d20+5 per colpire e d8+3 per i danni", "d20+2 con vantaggio", "d20 svantaggio agilità"),
        *(
            "2d6+2 contro 7",
            "d20+1 CD 15 per saltare",
            "3d6 contro 10 o meno",
            "d4 contro 2 esatto",
        ),
        *("3d6 [fuoco] + d4 [freddo]", "d6 per salire, poi scendere; d4 # Tiro 4: fortuna"),
    ):
        game.say(LOTHAR, f"/tira {typed}")
    game.say(ADA, "/salva spada d20+5")
    game.say(ADA, "/tira spada con vantaggio")
    game.say(MARA, "/chiama Bo d20 contro 12 per una prova di agilità")
    game.say(BO, "/tira d20+3 per Agilita")


# These type words that the rules now refuse.
FIRST_RULES_ONLY = (table.words_that_are_cleaned, table.labels_of_punctuation)
SCRIPTS = [
    replace(script, name=f"italian-{script.name}", options={"language": "it"})
    for script in (
        *(*table.script, *not_the_end.script, *end_of_the_world.script, *dice_as_typed.script),
        *(*forum.script, *spoilt.script, *mends.script, *dice),
        *(random_games.random_game(s, 1, 250) for s in ("dice", "not-the-end", "end-of-the-world")),
    )
    if script.play not in FIRST_RULES_ONLY
]
