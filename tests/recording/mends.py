"""A mailed post that its writer mends."""

from pbp.service.play.entries import Attachment
from pbp.service.play.sitting import sit
from pbp.table import Move
from pbp.table.actions.mended_posts import Mend
from tests.recording.stage import Scripts
from tests.support.game import LOTHAR

script = Scripts("mends", "dice")


@script
def twice(game):
    game.narrate("turn")
    game.move(LOTHAR, "post", text="He wiats.", keep_turn=True)
    for text, takes_turn in (("He waits.", False), ("He waits, and listens.", True)):
        with sit(game.host, game.id) as sitting:
            mend = Mend(of=sitting.table.next_serial - 1, takes_turn=takes_turn)
            sitting.play(Move(mend, LOTHAR), Attachment(text))
