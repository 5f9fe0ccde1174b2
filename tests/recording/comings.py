"""Players who come back during a turn, or join a party that has split."""

from tests.recording.stage import CY, DI, Scripts
from tests.support.game import ADA, BO, LOTHAR

script = Scripts("comings", "dice")


@script
def back_before_her_place(game):
    game.move(ADA, "away", until="2031-08-01")
    game.move(CY, "away", until="2031-07-16")
    game.narrate("turn", seats=[LOTHAR, ADA, BO, CY, DI])
    game.move(ADA, "away")
    game.move(LOTHAR, "post")
    game.host.clock.advance(days=3)
    game.move(BO, "post")


@script
def added_when_every_scene_has_a_cast(game):
    game.narrate("set_scene", cast=[LOTHAR, ADA])
    game.narrate("scene", title="The docks", cast=[BO, CY, DI])
    game.add_player("Eve")
    game.narrate("turn")
