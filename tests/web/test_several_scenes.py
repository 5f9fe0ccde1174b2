"""What the table is told when the party has split."""

from pbp.service.views import blocks
from pbp.service.views.status import banner
from tests.support.game import ADA, BO, LOTHAR, MARA, Game
from tests.support.site import Browserless, shown


def headline(game):
    with game.view() as view:
        return banner(view, game.host.now).headline


def test_the_status_gives_each_their_own_deadline(game, clock):
    game.do(MARA, "set_scene", cast=[LOTHAR], pace_hours=72)
    game.do(MARA, "turn")
    game.do(MARA, "scene", title="The docks", cast=[ADA, BO], pace_hours=24)
    game.do(MARA, "turn")
    lothar = "Lothar, by Thu 17 Jul 12:00 UTC."
    assert headline(game) == f"Waiting for Ada and Bo, by Tue 15 Jul 12:00 UTC; {lothar}"
    clock.advance(days=2)
    assert headline(game) == f"Waiting for Ada (late) and Bo (late); {lothar}"
    game.do(MARA, "set_scene", scene_id=2, pace_hours=0)
    assert headline(game) == f"Waiting for Ada and Bo; {lothar}"


def test_those_whose_deadlines_do_not_fit_are_named_without_one(host, clock):
    game = Game(host, "dice", names=["Al", "Bo", "Cy", "Di", "Ed", "Fay"])
    game.do(MARA, "set_scene", pace_hours=24)
    for seat in range(1, 7):
        game.do(MARA, "call", seat=seat, dice="d6")
        clock.advance(hours=1)
    assert headline(game).startswith("Waiting for Ed and Fay; Al, by Tue 15 Jul 12:00 UTC; Bo, by")


def test_a_player_in_no_scene_is_told_and_so_is_the_narrator(game):
    game.do(MARA, "scene", title="The docks", cast=[LOTHAR, BO])
    said = "In no scene, and so in no turn: Ada."

    def told():
        pages = {seat: Browserless(game.host).enter(game, seat) for seat in (MARA, LOTHAR, ADA)}
        return [seat for seat, page in pages.items() if said in shown(page.text)]

    assert told() == []
    game.do(MARA, "close_scene", scene_id=1)
    assert told() == [MARA, ADA]
    with game.view() as view:
        assert said in blocks.status_lines(view)
