"""Play in scenes whose forum the host reads."""

from pbp.service.play.sitting import sit
from pbp.table import Move
from pbp.table.actions.forum import SeePost, Watch
from tests.recording.stage import Scripts
from tests.support.game import ADA, BO, LOTHAR

script = Scripts("forum", "dice")


def as_host(game, action):
    with sit(game.host, game.id) as sitting:
        sitting.play(Move(action, None))


@script
def posts_take_turns(game):
    as_host(game, Watch(scenes=[1]))
    as_host(game, Watch(everywhere=True))
    game.narrate("turn")
    for seat in (LOTHAR, LOTHAR, ADA, BO, BO):
        game.move(seat, "roll", dice="d20", goal="to climb, then jump; Turn 9: fly")
    url = "https://forum.example.test/t/1#2"
    as_host(game, SeePost(seat=LOTHAR, url=url, takes_turn=True, shows=[9, 10]))
    as_host(game, SeePost(seat=ADA, url=url, shows=[11]))
    as_host(game, SeePost(seat=ADA, url=url, takes_turn=True))
    game.move(ADA, "not_yet")
    game.narrate("waive", of=12)


@script
def back_to_hand(game):
    as_host(game, Watch(everywhere=True))
    game.move(LOTHAR, "roll", dice="d20")
    as_host(game, Watch())
