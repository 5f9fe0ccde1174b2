"""Not the End, in each of its wordings."""

from tests.recording.stage import CY, DI, Scripts, drew, holds
from tests.support.game import ADA, BO, HIVE, LOTHAR, MARA

script = Scripts("not-the-end", "not-the-end")

TRAITS = ["Veteran", "Cunning", "Archery", "Frightening"]


def draw(game, seat, successes, complications, **fields):
    """Draw this hand. With no `call`, the player sets the difficulty."""
    fields = {"traits": TRAITS, **({} if "call" in fields else {"difficulty": 4}), **fields}
    count = successes + complications
    return game.move(seat, "draw", drew(successes, complications), count=count, **fields)


def put_out(game, seat):
    draw(game, seat, 0, 1, danger=1)
    game.move(seat, "spend")


def contest(game, first, second, **terms):
    """Lothar and Ada each draw one token: a success where theirs is 1."""
    call = game.narrate("contest", **{"seats": [LOTHAR, ADA], **terms})
    game.move(LOTHAR, "draw", call=call, traits=TRAITS, count=1)
    both = f"{drew(first, 1 - first)}.*{drew(second, 1 - second)}"
    return game.move(ADA, "draw", both, call=call, traits=TRAITS, count=1)


def spend_plainly(game, *seats):
    for seat in seats:
        game.shortcut(seat, "spend")


@script
def sheets_and_the_desk(game):
    resources = [{"name": "Bow"}, {"name": "Map", "rare": True}]
    game.move(LOTHAR, "hero", hive=HIVE, concept="A tired hunter", resources=resources)
    game.move(LOTHAR, "hero", risks_for="his sister", concept="A hunter of men")
    game.move(
        ADA,
        "hero",
        hive=[*HIVE, "Ride"],
        grown=True,
        strengthened=["arch"],
        misfortunes=[{"name": "Hunted", "tokens": 2}],
        adrenaline=True,
        confusion=True,
        scars=[{"name": "Old burn", "cell": 18, "holding": True}],
        lessons=[{"name": "Patience", "text": "Wait", "successes": 2, "complications": 2}],
    )
    game.narrate("hero", for_=ADA, out=True, misfortunes=[{"name": "Hunted", "tokens": 2}])
    game.narrate("return", seat=ADA)
    game.move(ADA, "recover", misfortune="hunt")
    game.move(ADA, "recover", scar="Old burn")
    game.move(ADA, "lesson", name="Patience", successes=1, complications=2, story="She waits")
    game.move(ADA, "lesson", name="Patience", successes=1)
    game.move(ADA, "lesson", name="Patience")
    game.narrate("hero", for_=ADA, adrenaline=False, confusion=False, strengthened=[])
    game.narrate("setting", misfortune_places=1)
    game.narrate("setting", place="The Marches", period="after the war", misfortune_places=4)
    game.narrate(
        "challenge",
        name="Sphinx",
        look="Stone, and awake",
        difficulty="very difficult",
        danger="fairly",
        exceptions=[{"when": "logic", "difficulty": 2}],
        misfortunes=["Riddled"],
        complications=["The sand rises"],
    )
    game.narrate("challenge", name="Gate")
    game.narrate("call", seat=LOTHAR, challenge="sph", goal="pass")
    game.narrate("call", seat=ADA, challenge="Sphinx", exception="logic", danger=1)
    game.narrate("goal", name="Escape", base=2, deepening=["surprise"])
    for successes in (1, -1, 5):
        game.narrate("mark", goal="Escape", successes=successes)
    game.narrate("put_away", name="Escape")
    game.narrate("put_away", name="Gate")


@script
def draws_and_spends(game):
    scars, lessons = [{"name": "Old burn", "cell": 18}], [{"name": "Patience"}]
    game.move(LOTHAR, "hero", hive=HIVE, scars=scars, lessons=lessons)
    game.narrate("turn")
    call = game.narrate("call", seat=LOTHAR, difficulty=4, danger=4, goal="catch the fugitive")
    draw(game, LOTHAR, 2, 2, call=call)
    game.move(LOTHAR, "spend", places=["outcome", "strengthen:Archery", "adrenaline", "confusion"])
    game.move(LOTHAR, "draw", drew(1, 3), difficulty=3, traits=TRAITS, scars=["Old burn"])
    places = ["lesson-success:Patience", "lesson-complication:Patience", "park:Old burn", "scene"]
    game.move(LOTHAR, "spend", places=places, story="The rope gives")
    game.narrate("tell", text="The rope was never tied.")
    hunted = draw(game, LOTHAR, 0, 2, goal="For the road")
    game.move(LOTHAR, "spend", misfortune=2, misfortune_name="Hunted")
    game.narrate("name", of=hunted)
    game.narrate("turn")
    call = game.narrate("call", seat=LOTHAR, difficulty=2, misfortunes=["Hunted"])
    game.narrate("amend", call=call, difficulty=3, danger=3)
    game.narrate("amend", call=call, seat=LOTHAR, danger=0, misfortunes=[])
    worse = draw(game, LOTHAR, 0, 2, call=call, misfortunes=["Hunted"])
    game.move(LOTHAR, "spend", worsen=["Hunted"], misfortune=1)
    game.narrate("name", of=worse, misfortune=game.unnamed, name="Winded")
    game.narrate("turn", order="none")
    moved = draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", misfortune=1)
    game.narrate("name", of=moved, worsen="Winded")
    draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", misfortune=1, misfortune_name="winded")
    draw(game, ADA, 2, 0)
    game.move(ADA, "spend", places=["outcome", "ends:1:Hunted"])
    draw(game, LOTHAR, 2, 0)
    game.move(LOTHAR, "spend", outcome=2, ends=[{"name": "Winded"}])
    game.narrate("draw", for_=BO, difficulty=1, count=1)
    spend_plainly(game, BO)
    corrected = draw(game, BO, 1, 1)
    game.narrate("correct", draw=corrected, holder=BO, successes=2, complications=0)
    game.narrate("correct", draw=corrected, holder=BO, successes=0, complications=0)
    game.narrate("call", seat=BO, difficulty="elementary", goal="climb")
    game.narrate("call", seats=[BO, CY], difficulty="impossible")


@script
def risks_and_returns(game):
    game.move(LOTHAR, "hero", hive=HIVE, scars=[{"name": "Old burn", "cell": 18}])
    draw(game, LOTHAR, 1, 1, scars=["Old burn"])
    game.move(LOTHAR, "risk", holds(2, 3))
    game.move(LOTHAR, "spend", outcome=2, park=["Old burn"])
    game.narrate("spend", misfortune=1, misfortune_name="Limping", scene=1, story="A bell rings")
    draw(game, ADA, 1, 0, helpers=[{"seat": BO, "trait": "Sly"}], danger=2)
    game.move(ADA, "risk", holds(2, 3))
    spend_plainly(game, ADA, BO, MARA)
    call = game.narrate("call", seat=ADA, difficulty=2)
    draw(game, ADA, 1, 0, call=call)
    game.move(ADA, "spend", outcome=1)
    draw(game, BO, 0, 1, traits=[], difficulty=6, crucial=True)
    game.move(BO, "risk")
    spend_plainly(game, MARA)
    put_out(game, CY)
    game.narrate("withdraw", call=game.narrate("call", difficulty=2))
    call = game.narrate("call", seat=DI, difficulty=2, returns=CY, goal="wake her")
    draw(game, DI, 1, 0, call=call)
    game.move(DI, "spend", outcome=1)
    put_out(game, CY)
    game.narrate("call", seat=CY, difficulty=0)
    struck = draw(game, DI, 1, 1)
    game.move(DI, "risk")
    game.narrate("strike", of=struck, reason="the wrong difficulty")
    game.narrate("setting", misfortune_places=1)
    draw(game, CY, 0, 4, danger=4)
    game.move(CY, "spend")


@script
def growth(game):
    game.move(LOTHAR, "hero", hive=HIVE)
    for seat, choice in (
        (LOTHAR, {"trait": "Patient", "cell": 4}),
        (LOTHAR, {"trait": "Wise", "replaces": "Interrogate"}),
        (LOTHAR, {"scar": "Limp"}),
        (LOTHAR, {"lesson": "Never again", "lesson_text": "Look first"}),
        (LOTHAR, {}),
        (ADA, {"trait": "Quick"}),
    ):
        draw(game, seat, 1, 0, crucial=True)
        game.move(seat, "spend", outcome=1)
        game.move(seat, "grow", **choice)


@script
def help_and_groups(game):
    game.move(ADA, "orders", help_with="Sly", defend_with=["Sly", "Quick"], extra_token="scene")
    game.move(BO, "orders", joins_groups=True, extra_token="adrenaline")
    game.move(CY, "orders")
    for _ in range(2):
        call = game.narrate("call", seat=LOTHAR, group=True, difficulty=3, goal="force the door")
        game.move(CY, "help", trait="Strong")
        game.move(DI, "help")
        draw(game, LOTHAR, 1, 1, call=call)
        spend_plainly(game, LOTHAR, CY, DI)
    spend_plainly(game, BO)
    call = game.narrate("call", seats=[LOTHAR, CY, DI], group=True, difficulty=3, danger=3)
    game.narrate("withdraw", call=call, seat=DI)
    draw(game, LOTHAR, 1, 0, call=call, helpers=[{"seat": CY, "trait": "Strong"}])
    game.move(CY, "object")
    spend_plainly(game, LOTHAR)
    game.narrate("tell")
    game.narrate("hero", for_=LOTHAR, confusion=True)
    call = game.narrate("call", seat=LOTHAR, difficulty=3)
    game.move(CY, "help", trait="Strong")
    game.move(DI, "help", hinder=True)
    draw(game, LOTHAR, 1, 0, call=call, confuse_helpers=True)
    spend_plainly(game, LOTHAR)
    call = game.move(LOTHAR, "attack", defender=ADA, goal="take the key")
    wounds = draw(game, LOTHAR, 1, 1, call=call, crucial=True)
    game.move(ADA, "name", of=wounds, name="Bruised")
    game.narrate("setting", misfortune_places=1)
    for traits in (["Strong", "Calm"], []):
        call = game.move(DI, "attack", defender=CY)
        game.move(CY, "defend", traits=traits)
        draw(game, DI, 3, 0, call=call)
    game.narrate("call", seats=[LOTHAR, CY, DI], group=True, difficulty=3)
    game.move(DI, "leave")


@script
def contests(game):
    for first, second in ((1, 0), (0, 0)):
        contest(game, first, second, goal="win the race", danger=2)
        spend_plainly(game, LOTHAR, ADA)
    for winner in (ADA, None):
        contest(game, 1, 1)
        spend_plainly(game, LOTHAR, ADA)
        game.narrate("settle", winner=winner)
    tests = [{"seat": LOTHAR, "goal": "flee", "difficulty": 2}, {"seat": ADA, "goal": "hold him"}]
    game.narrate("strike", of=contest(game, 1, 0, tests=tests), reason="too soon")
    game.move(LOTHAR, "draw", traits=TRAITS, count=1)
    game.narrate("draw", for_=ADA, traits=TRAITS, count=1)
    spend_plainly(game, LOTHAR)
    game.move(ADA, "leave")
    call = game.narrate("contest", seats=[BO, CY, DI])
    game.move(BO, "draw", traits=TRAITS, count=2)
    game.narrate("amend", call=call, difficulty=2)
    game.move(BO, "draw", traits=TRAITS, count=2)
    game.narrate("draw_contest", call=call)


@script
def everything_owed(game):
    game.move(LOTHAR, "hero", hive=HIVE)
    game.narrate("turn")
    contest(game, 1, 1)
    spend_plainly(game, LOTHAR, ADA)
    draw(game, BO, 0, 2, danger=3, crucial=True)
    game.move(BO, "risk", holds(1, 4))
    game.move(BO, "spend", outcome=1)
    draw(game, ADA, 1, 2, helpers=[{"seat": CY, "trait": "Sly"}])
    game.move(ADA, "spend", outcome=1, scene=1, misfortune=1, misfortune_name="Winded")
    game.move(CY, "object")
    corrected = draw(game, ADA, 2, 1)
    game.narrate("correct", draw=corrected, holder=ADA, successes=2, complications=2)
    game.move(DI, "attack", defender=CY)
    game.move(LOTHAR, "attack", defender=ADA, goal="take the key")
    game.move(ADA, "defend", traits=["Quick"])
    game.narrate("call", seats=[LOTHAR, DI], group=True, difficulty=4, danger=3, goal="force it")
    call = game.narrate("contest", seats=[DI, CY])
    game.move(DI, "draw", call=call, count=1)
    game.narrate("withdraw", call=call, seat=CY)
    draw(game, LOTHAR, 1, 1)


@script
def rare_paths(game):
    game.narrate("hero", for_=LOTHAR, hive=HIVE, misfortunes=[{"name": "Hunted"}, {"name": "Cold"}])
    draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", worsen=["Hunted"])
    game.narrate("name", worsen="Cold")
    draw(game, LOTHAR, 0, 1)
    game.move(LOTHAR, "spend", misfortune=1)
    call = game.narrate("call", seat=LOTHAR, difficulty=1, misfortunes=[game.unnamed, "Cold"])
    game.narrate("name", name="Winded")
    helped = draw(game, LOTHAR, 0, 1, call=call, helpers=[{"seat": ADA, "trait": "Sly"}])
    game.narrate("correct", draw=helped, holder=ADA, successes=0, complications=0)
    spend_plainly(game, LOTHAR)
    game.move(LOTHAR, "hero", concept="A tired hunter")
    draw(game, ADA, 1, 0, traits=[*TRAITS, "Sly"], difficulty=1)
    game.move(ADA, "risk", holds(5, 0))
    spend_plainly(game, ADA)
    draw(game, ADA, 1, 0, helpers=[{"seat": DI, "trait": "Sly"}])
    game.move(DI, "leave")
    # A risk can still follow a draw that is too old to strike.
    for _ in range(30):
        game.roll(BO)
    put_out(game, CY)
    game.move(ADA, "risk", holds(3, 2))
    spend_plainly(game, ADA, MARA)
    call = game.narrate("call", seats=[ADA, CY], group=True, difficulty=2, returns=CY)
    game.move(CY, "help", trait="Stubborn")
    draw(game, ADA, 1, 0, call=call)
    spend_plainly(game, ADA)
    game.narrate("hero", for_=BO, adrenaline=True)
    game.narrate("contest", tests=[{"seat": ADA, "danger": 2}, {"seat": BO}])
    game.move(ADA, "draw", count=1)
