"""The table's own actions and plain dice, in each of their wordings."""

from dataclasses import replace
from inspect import signature

from tests.recording.stage import CY, DI, Scripts, scratch_host, service
from tests.support.game import ADA, BO, LOTHAR, MARA

script = Scripts("table", "dice")


@script
def seats_and_options(game):
    game.narrate("options", title="Goblin Market", private=True, by_email=True)
    game.narrate("options", calls_only=True, at_deadline="pass")
    game.narrate("options", private=False, by_email=False, calls_only=False, at_deadline="remind")
    game.move(LOTHAR, "rename", name="Lothar d’Arcy")
    game.narrate("rename", for_=ADA, name="Åda 🎲")
    game.narrate("rename", name="The Keeper")
    game.narrate("turn")
    game.move(BO, "away", until="2031-08-01")
    game.narrate("away", until="2031-07-20")
    game.narrate("away")
    game.narrate("turn")
    game.move(BO, "away")
    game.narrate("call", dice="d20", seat=CY)
    game.move(CY, "leave")
    game.narrate("leave", for_=DI)
    game.replace_player(CY)
    game.replace_player(MARA)
    game.add_player("Eli")
    game.narrate("pause")
    game.move(LOTHAR, "post", text="A word while we wait.")
    game.narrate("resume")
    game.narrate("end")
    game.narrate("resume")
    game.narrate("turn")
    game.narrate("end")


@script
def scenes_and_turns(game):
    game.narrate("turn", order="fixed")
    game.move(LOTHAR, "post", text="He waits.", keep_turn=True)
    game.move(LOTHAR, "post", link="https://forum.example.test/t/1#2")
    game.move(BO, "pass")
    game.narrate("pass", for_=ADA)
    game.narrate("tick_off", seats=[CY, DI])
    game.add_player("Eli")
    game.narrate("turn")
    game.narrate("turn", order="sides")
    game.add_player("Fay")
    game.narrate("turn")
    game.narrate("turn", sides=[[MARA], [LOTHAR, ADA], []])
    game.narrate("turn", seats=[BO, ADA])
    game.narrate("turn", order="any", seats=[BO, ADA])
    game.narrate("set_scene", title="The gate", cast=[LOTHAR, ADA], pace_hours=1)
    game.narrate("scene", title="The docks", cast=[BO, CY], pace_hours=48, weekends_off=True)
    game.narrate("scene", title="The roofs")
    game.narrate("set_scene", scene_id=3, pace_hours=24, weekends_off=False)
    game.narrate("set_scene", scene_id=3, pace_hours=36)
    game.narrate("set_scene", scene_id=3, pace_hours=0)
    game.narrate("turn", scene_id=3)
    game.narrate("turn", scene_id=3, order="none")
    game.narrate("call", dice="d6", scene_id=3, seat=DI)
    game.narrate("close_scene", scene_id=3)
    game.move(DI, "roll")
    game.narrate("options", at_deadline="pass")
    game.narrate("turn", scene_id=1)
    game.host.clock.advance(days=1)
    service("pass_late_turns")(game.host)
    game.narrate("turn", scene_id=2)
    game.say(BO, "He bargains.\n/roll d20+2 to haggle")


@script
def plain_dice(game):
    for dice in (
        *("d20", "2d6+1 for initiative", "D20 + 5 to hit; 1d8+3 for damage", "-d4+10", "d%"),
        *("4dF", "4df+2 # Fight", "4dF>=0", "4d6kh3", "2d20kl", "4d6dl1", "4d6dh1", "3d6k2"),
        *("8d10>=7", "8d10>7", "6d6<3", "6d6<=2", "6d6=6", "6d10kh3≥6", "2d6-1d4−1", "d1000"),
        *("d6\nd8", "d6, for luck", "２d６", "d20 # [b]pick[/b] the *old* lock...", "200d2!"),
        *("200d6r1", "d1"),
    ):
        game.move(LOTHAR, "roll", dice=dice)
    for dice in ("4d6r1", "4d6ro<3", "4d6r>=5kh3"):
        game.move(ADA, "roll", "rerolled", dice=dice)
    for dice in ("2d6!", "2d6!5"):
        game.move(ADA, "roll", r"as \d, \d, \d", dice=dice)
    for successes in ("0 successes", "1 success,", "2 successes"):
        game.move(BO, "roll", successes, dice="3d6>=5", goal="to hold on")
    game.move(BO, "roll", dice="d6", goal="luck")
    game.narrate("roll", dice="d6", goal="For the weather")
    game.narrate("roll", dice="d6", for_=CY)
    game.say(DI, "/roll d20 to hit\n/roll d8 for damage")


@script
def words_that_are_cleaned(game):
    for goal in (
        *("[b]bold[/b] <i>and</i> [/foo] a_b [x]", "a < b > c<d", "2*3 and 2 * 3", 'a `b` ^"c"'),
        *("a|b\\c ~~d~~ ||e||", "wait -- then... go", "+-1,, why?!?!?", "(c) (TM)", "@Ada a@b"),
        *("&amp; &lt;b&gt; &nope;", ";) :D 8) =) 12:30 a:b", "Roll 5: Draw 6： no", "# > - 1. x"),
        *("pbp1deadbeef /r/deadbeef proof deadbeef", "a\u202eb\u200b\xadc\td\ne", "e\u0301 Ω 龍"),
        *("👩\u200d🚀 ❤\ufe0f", "“quoted” ‘single’", "x" * 200, "the proof of it"),
    ):
        game.move(LOTHAR, "roll", dice="d6", goal=goal)


@script
def calls_and_secrets(game):
    game.narrate("turn")
    everyone = game.narrate("call", dice="d20+2", goal="perception")
    game.move(LOTHAR, "roll")
    game.move(ADA, "roll", dice="d20+2; d4")
    game.move(BO, "roll", dice="2d20kh1+2", call=everyone)
    game.shortcut(CY, "roll")
    game.narrate("withdraw", call=everyone, seat=DI)
    game.narrate("withdraw", call=game.narrate("call", dice="d6 to listen", seats=[ADA, BO]))
    game.narrate("strike", of=game.move(ADA, "roll", dice="d6"), reason="the wrong die")
    hidden = game.narrate("hide", dice="d20", goal="to notice the thief")
    several = game.narrate("hide", dice="2d6! for morale; 4dF")
    game.narrate("hide", dice="d100")
    game.narrate("rename", name="The Keeper")
    game.narrate("show", of=hidden)
    game.narrate("pause")
    game.narrate("show", of=several)
    game.narrate("resume")
    game.narrate("call", dice="d20", seat=LOTHAR)
    game.narrate("call", dice="2d6 for damage", seat=ADA, goal="to break the door")


@script
def keys_restores_and_hosts(game):
    game.roll()
    service("rotate_key")(game.host)
    hidden = game.narrate("hide", dice="d20")
    mark_restored = service("mark_restored")
    # The first release marks every thread at once.
    thread = {"thread_id": game.id} if "thread_id" in signature(mark_restored).parameters else {}
    mark_restored(game.host, **thread)
    game.roll()
    file = game.host.settings.instance / "moving.json"
    with scratch_host("the new host") as other:
        with other.db.reading() as session:
            key = service("current_key")(session)
        service("move_out")(game.host, game.id, key, "https://other.example.test", file)
        other = replace(other, clock=game.host.clock)
        service("move_in")(other, file)
        game.resumed(other, game.tokens).roll()
        with game.host.db.reading() as session:
            key = service("current_key")(session)
        file = other.settings.instance / "moving.json"
        service("move_out")(other, game.id, key, game.host.settings.base, file)
        service("move_in")(game.host, file)
    game.narrate("show", of=hidden)
    game.roll()


@script
def labels_of_punctuation(game):
    for label in (",;", ",&#59;", ",\u037e", ";d6", "...", "to", "x" * 196):
        game.move(LOTHAR, "roll", dice=f"d20 # {label}", goal=label)
        game.narrate("show", of=game.narrate("hide", dice=f"d20 # {label}"))
    game.narrate("call", seat=ADA, dice="d20 # ,;", goal=",;")
