"""The End of the World on a live django-machina forum, from empty sheets through a fight."""

from pbp.systems.end_of_the_world.rules.state import World
from tests.forum.test_playing_by_post import Table, forum  # noqa: F401
from tests.support.game import ADA, LOTHAR, MARA


def test_a_fight_is_played_from_empty_sheets_by_commands_alone(host, forum):  # noqa: F811
    game = Table(host, forum, "end-of-the-world")

    game.post(LOTHAR, "/sheet 4 3 2 3 2 2; weapon Knife range engaged, Pistol range short")
    game.post(
        MARA,
        "Something snarls.",
        "/foe Brute 3 4 1 2 1 1; weapon Claws damage 1 range engaged",
        "/range Brute short",
        "/conflict players first",
    )
    game.post(LOTHAR, "He fires.", "/attack Brute")
    game.post(ADA, "She kicks.", "/sheet Dexterity 2; feature Fit", "/attack Brute with Fit")
    game.wait()
    game.post(MARA, "It leaps.", "/move Brute toward Ada", "/attack Ada by Brute")
    game.post(MARA, "The roof comes down.", "/harm Brute for 20", "/status")
    game.wait()
    game.post(MARA, "/succumb Brute", "/peace confirm")
    game.wait()

    answers = " ".join(game.answers)
    for words in (
        *("at Brute with “Pistol”:", "on Dexterity 2", "at Ada with “Claws”:"),
        *("Brute: physical 9/9", "cling to life for Brute"),
    ):
        assert words in answers
    world = game.table.game(World)
    assert (world.foes[0].health.standing, world.conflicts) == ("dead", [])
    assert (game.kinds.count("roll"), game.alerts, game.audits()) == (3, [], True)
