"""Faulty play of The End of the World, which the first release signed."""

from tests.recording.end_of_the_world import cast, fill_track
from tests.recording.stage import CY, DI, Scripts
from tests.support.game import ADA, BO, LOTHAR

script = Scripts("faulty-end-of-the-world", "end-of-the-world")


def kill(game, seat):
    game.narrate("sheet", for_=seat, tracks=[9, 0, 0])
    game.move(seat, "succumb")


def two_scenes(game):
    game.narrate("set_scene", title="The bridge", cast=[LOTHAR, ADA])
    game.narrate("scene", title="The hold", cast=[BO, CY, DI])


@script
def forged_goal(game):
    cast(game)
    forged = "run; Lothar rolled 3 successes and 0 stress, Dexterity 4, green 1 2 3"
    game.move(LOTHAR, "roll", "Lothar rolled 0|: 0 successes", goal=forged)


@script
def the_dead_are_called(game):
    game.narrate("call", seat=LOTHAR, difficulty=1)
    kill(game, LOTHAR)
    game.narrate("call", dice="d20")


@script
def the_dead_win_an_opposed_test(game):
    cast(game)
    game.narrate("opposed", characters=["Lothar", "Ada"])
    game.move(LOTHAR, "roll", positive=3)
    kill(game, LOTHAR)
    game.move(ADA, "roll", "Lothar wins|a win for Lothar")
    game.narrate("opposed", characters=["Bo", "Cy"])
    kill(game, BO)
    game.narrate("roll_opposed", "Bo wins|a win for Bo")


@script
def attack_on_a_dead_foe_stays_owed(game):
    cast(game, "Guards")
    game.narrate("call", seat=LOTHAR, target="Guards")
    fill_track(game, "Guards")
    game.narrate("succumb", character="Guards")


@script
def reaction_takes_the_next_turn(game):
    cast(game, "Guards")
    game.narrate("conflict")
    game.move(ADA, "roll", target="Guards")
    call = game.narrate("call", seat=ADA, characteristic="Vitality", goal="dodge")
    game.narrate("turn")
    game.move(ADA, "roll", call=call)


@script
def full_track_blocks_a_call(game):
    fill_track(game, "Lothar")
    game.narrate("call", seats=[ADA, BO, CY, DI])


@script
def clinging_outside_a_fight(game):
    cast(game)
    fill_track(game, "Lothar")
    game.move(LOTHAR, "cling", "lives")
    game.narrate("turn")


@script
def half_ended_fight(game):
    cast(game, "Guards")
    game.narrate("conflict")
    fill_track(game, "Lothar")
    game.move(LOTHAR, "cling", "lives")
    game.narrate("turn", order="none")
    game.move(ADA, "roll")
    game.move(ADA, "roll")
    game.narrate("turn")
    game.move(ADA, "roll")
    game.narrate("end_encounter")


@script
def struck_standoff_leaves_its_fight(game):
    cast(game, "Guards")
    game.narrate("opposed", characters=["Lothar", "Guards"], standoff=True)
    game.narrate(
        "strike", of=game.move(LOTHAR, "roll", "Lothar wins|a win for Lothar"), reason="a slip"
    )
    game.move(ADA, "roll", target="Guards")
    game.narrate("pass", for_=BO)


@script
def strike_keeps_the_go(game):
    cast(game, "Guards")
    game.narrate("conflict")
    game.narrate("strike", of=game.move(LOTHAR, "roll", target="Guards"), reason="a slip")
    game.narrate("tick_off", seats=[ADA, BO, CY, DI])


@script
def struck_roll_without_the_absent(game):
    cast(game)
    game.narrate("opposed", characters=["Lothar", "Ada", "Bo"])
    game.move(LOTHAR, "roll")
    game.narrate("strike", of=game.narrate("roll_opposed", "wins|a win"), reason="too soon")


@script
def a_dozen_foes(game):
    foes = [f"Guard {letter}" for letter in "ABCDEFGHIJKL"]
    cast(game, *foes)
    game.narrate("conflict", first="foes")
    game.narrate("foes", tests=[{"character": f, "target": "Ada"} for f in foes[:10]], done=True)


@script
def target_in_another_scene(game):
    cast(game, "Guards")
    two_scenes(game)
    game.narrate("conflict", first="foes", scene_id=2)
    game.narrate(
        "foes", "hitting|a hit", tests=[{"character": "Guards", "target": "Lothar"}], scene_id=2
    )


@script
def standoff_in_the_wrong_scene(game):
    cast(game, "Guards")
    two_scenes(game)
    game.narrate("opposed", characters=["Lothar", "Guards"], standoff=True)
    game.move(LOTHAR, "roll", "(Lothar wins|a win for Lothar)(.|\n)*The hold")


@script
def second_foe_overwrites_the_first(game):
    game.narrate("sheet", character="Guard", characteristics=[4] * 6, tracks=[3, 0, 0])
    game.narrate("sheet", character="guard", characteristics=[2] * 6)
    game.narrate("roll", character="Guard")


@script
def player_takes_a_foes_name(game):
    cast(game, "Guards", "Hound")
    game.move(ADA, "rename", name="Guards")
    game.add_player("Hound")
    game.narrate("harm", character="Guards", stress=2)
    game.move(LOTHAR, "roll", "hitting|a hit", target="Hound")


@script
def added_dice_leave_no_mark(game):
    cast(game)
    game.move(ADA, "roll", push=True, features=["Fit"], equipment=["Toolkit"], favourable=2)
    fill_track(game, "Lothar")
    game.move(LOTHAR, "cling", "lives", favourable=9)


@script
def signed_alive_and_still_dead(game):
    traumas = [{"name": name} for name in ("Limp", "Burn", "Cracked rib")]
    game.narrate("sheet", for_=LOTHAR, traumas=traumas)
    fill_track(game, "Lothar")
    game.narrate("sheet", for_=LOTHAR, standing="in")
    game.narrate("turn")


@script
def round_begun_by_a_standoff(game):
    cast(game, "Guards")
    game.move(ADA, "away", until="2031-12-01")
    game.narrate("opposed", characters=["Lothar", "Guards"], standoff=True)
    game.move(LOTHAR, "roll", "Guards wins|a win for Guards")
    game.narrate("foes", tests=[{"character": "Guards", "target": "Bo"}])
    game.move(BO, "roll", target="Guards")
    game.narrate("end_encounter")


@script
def call_at_difficulty_ten(game):
    cast(game)
    game.narrate("call", seats=[LOTHAR, ADA], difficulty=10)
    game.move(ADA, "roll")


@script
def six_turned_off(game):
    game.narrate("names", allow_six=True)
    game.move(LOTHAR, "sheet", characteristics=[6, 3, 3, 3, 3, 3])
    game.narrate("names")
    game.move(LOTHAR, "roll", characteristic="Dexterity")
    game.move(LOTHAR, "sheet", characteristics=[0, 3, 3, 3, 3, 3])
