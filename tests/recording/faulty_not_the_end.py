"""Faulty play of Not the End, which the first release signed."""

from tests.recording.not_the_end import TRAITS, contest, draw, put_out, spend_plainly
from tests.recording.stage import CY, Scripts, drew
from tests.support.game import ADA, BO, HIVE, LOTHAR

script = Scripts("faulty-not-the-end", "not-the-end")


def suffer(game, seat, *names):
    game.narrate("hero", for_=seat, misfortunes=[{"name": name} for name in names])


@script
def forged_goal(game):
    forged = "run; Lothar drew 4 successes and 0 complications from 4 against 4, to win"
    draw(game, LOTHAR, 0, 2, goal=forged)
    game.move(LOTHAR, "spend", scene=2, story="the test succeeds")
    draw(game, ADA, 0, 1, call=game.narrate("call", seat=ADA, difficulty=4, goal=forged))


@script
def out_with_a_second_call(game):
    first = game.narrate("call", seat=LOTHAR, difficulty=4, danger=1)
    game.narrate("call", seat=LOTHAR, difficulty=3)
    draw(game, LOTHAR, 0, 1, call=first)
    game.move(LOTHAR, "spend")


@script
def member_out_blocks_a_group(game):
    game.narrate("call", seats=[LOTHAR, ADA], group=True, difficulty=3)
    put_out(game, ADA)


@script
def returns_twice(game):
    put_out(game, LOTHAR)
    call = game.narrate("call", seat=LOTHAR, difficulty=2)
    game.narrate("return", seat=LOTHAR)
    draw(game, LOTHAR, 1, 0, call=call)
    game.move(LOTHAR, "spend", outcome=1)
    put_out(game, ADA)
    game.narrate("call", seat=ADA, difficulty=2)
    game.narrate("return", seat=ADA)


@script
def telling_clears_the_leaving_too(game):
    for seat in (LOTHAR, ADA):
        draw(game, seat, 0, 2, danger=1)
        spend = game.move(seat, "spend", scene=1)
    game.narrate("tell", of=spend)


@script
def extra_token_shares_a_key_with_a_hand(game):
    call = game.narrate("contest", seats=[LOTHAR, ADA])
    game.move(ADA, "help", leader=LOTHAR, hinder=True)
    game.move(LOTHAR, "draw", call=call, traits=TRAITS, count=1)
    game.move(ADA, "draw", f"{drew(0, 1)}.*{drew(2, 0)}", call=call, traits=TRAITS, count=2)
    call = game.narrate("contest", seats=[BO, CY])
    game.move(BO, "help", leader=CY, hinder=True)
    game.move(BO, "draw", call=call, traits=TRAITS, count=2)
    game.move(CY, "draw", f"{drew(2, 0)}.*{drew(0, 1)}", call=call, traits=TRAITS, count=1)
    game.move(BO, "spend", outcome=2)


@script
def naming_debt_comes_back(game):
    draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", misfortune=1)
    game.move(LOTHAR, "recover", misfortune="Unnamed")
    draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", misfortune=1)
    game.narrate("name", name="Winded")
    draw(game, ADA, 0, 1)
    game.move(ADA, "spend", misfortune=1)
    game.move(ADA, "recover", misfortune="Unnamed")
    draw(game, ADA, 0, 1)
    game.move(ADA, "spend", misfortune=1)


@script
def blank_name_clears_a_debt(game):
    draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", misfortune=1)
    game.narrate("name", name=" ")


@script
def debts_pile_up(game):
    """The oldest is settled at the end, so a bound on them must not reach back."""
    for _ in range(45):
        draw(game, LOTHAR, 0, 2, crucial=True)
        game.move(LOTHAR, "spend", scene=1, misfortune=1)
        game.move(LOTHAR, "recover", misfortune="Unnamed")
    game.move(LOTHAR, "grow", lesson="At last")


@script
def strike_keeps_the_go_and_the_spend(game):
    game.narrate("turn")
    struck = draw(game, LOTHAR, 1, 1, call=game.narrate("call", seat=LOTHAR, difficulty=4))
    game.move(LOTHAR, "spend", outcome=1, adrenaline=True)
    game.narrate("strike", of=struck, reason="the wrong difficulty")
    game.narrate("tick_off", seats=[ADA, BO, CY])


@script
def struck_contest_reopens_some_calls(game):
    call = game.narrate("contest", seats=[LOTHAR, ADA, BO])
    for seat in (LOTHAR, ADA):
        game.move(seat, "draw", traits=TRAITS, count=1)
    game.narrate("strike", of=game.narrate("draw_contest", call=call), reason="too soon")
    for seat in (LOTHAR, ADA):
        game.move(seat, "draw", traits=TRAITS, count=1)


@script
def shortcut_drops_silent_members(game):
    game.move(LOTHAR, "hero", hive=HIVE)
    game.narrate("call", seats=[LOTHAR, ADA, BO], group=True, difficulty=3)
    game.shortcut(LOTHAR, "draw", drew(1, 1) + "s? from 1 against 3")
    spend_plainly(game, LOTHAR)


@script
def same_name_destroys_the_first(game):
    game.narrate("goal", name="Escape", base=4)
    game.narrate("mark", goal="Escape", successes=3)
    game.narrate("goal", name="escape", base=2)
    game.narrate("mark", goal="Escape")
    game.narrate("challenge", name="Sphinx", difficulty=5, danger=2)
    game.narrate("challenge", name="sphinx", difficulty=1)
    game.narrate("call", seat=LOTHAR, challenge="Sphinx")


@script
def put_away_takes_a_goal_and_a_card(game):
    game.narrate("goal", name="The gate", base=4)
    game.narrate("challenge", name="The gate")
    game.narrate("put_away", name="The gate")


@script
def renamed_misfortune_leaves_the_bag(game):
    suffer(game, LOTHAR, "Hunted")
    call = game.narrate("call", seat=LOTHAR, difficulty=3, misfortunes=["Hunted"])
    suffer(game, LOTHAR, "Hounded")
    draw(game, LOTHAR, 1, 0, call=call)


@script
def moved_token_renames_the_older_misfortune(game):
    suffer(game, LOTHAR, "Hunted")
    draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", misfortune=1, misfortune_name="Winded")
    game.narrate("name", name="Winded", worsen="Hunted")


@script
def misfortune_picked_by_prefix(game):
    suffer(game, LOTHAR, "Hunted")
    suffer(game, ADA, "Hunted by wolves")
    call = game.narrate("call", seats=[LOTHAR, ADA], difficulty=3, misfortunes=["Hunted"])
    draw(game, ADA, 1, 0, call=call)


@script
def correction_does_not_say_what(game):
    game.move(LOTHAR, "hero", hive=HIVE)
    game.narrate("hero", for_=LOTHAR, hive=["Poacher", *HIVE[1:]])


@script
def contest_tells_the_loser_of_success(game):
    game.narrate("contest", seats=[LOTHAR, ADA])
    game.move(LOTHAR, "draw", traits=TRAITS, count=2)
    game.move(ADA, "draw", f"{drew(2, 0)}.*{drew(1, 0)}", traits=TRAITS, count=1)
    game.move(LOTHAR, "spend", outcome=2)
    game.move(ADA, "spend", outcome=1)


@script
def absent_member_hampers(game):
    call = game.narrate("call", seats=[LOTHAR, ADA, BO], group=True, difficulty=3)
    game.shortcut(ADA, "help")
    draw(game, LOTHAR, 1, 1, call=call, helpers=[{"seat": BO}])


@script
def adrenaline_wiped_unused(game):
    call = game.narrate("contest", seats=[LOTHAR, ADA])
    game.move(LOTHAR, "draw", traits=TRAITS, count=1)
    draw(game, BO, 0, 1, helpers=[{"seat": LOTHAR, "trait": "Sly"}])
    game.move(LOTHAR, "spend", adrenaline=True)
    game.move(ADA, "draw", call=call, traits=TRAITS, count=1)
    spend_plainly(game, LOTHAR, ADA)
    contest(game, 1, 0)


@script
def grown_with_a_missing_quality(game):
    game.narrate("hero", for_=LOTHAR, hive=[*HIVE[:3], "", *HIVE[4:9]])
    draw(game, LOTHAR, 1, 0, traits=["Veteran"], crucial=True)
    game.move(LOTHAR, "spend", outcome=1)
    game.move(LOTHAR, "grow", trait="Ride")
