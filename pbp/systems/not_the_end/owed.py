"""Who must do what."""

from collections.abc import Iterator

from hexsys.misfortunes import UNNAMED
from pbp.systems.not_the_end.fields import terms_text, tokens_text
from pbp.systems.not_the_end.help import awaited
from pbp.systems.not_the_end.state import Adventure, Held, Task, TestCall
from pbp.systems.not_the_end.tasks import open_tasks
from pbp.table import NARRATOR, Owed, Shortcut, Table
from pbp.table.actions.calls import withdrawal
from pbp.table.wording import counted, listed, purpose


def owed(table: Table) -> Iterator[Owed]:
    game = table.game(Adventure)
    yield from (_spend(table, held) for held in game.held)
    for call in game.calls:
        yield from _answer(table, game, call)
    for serial, scene in {call.serial: call.scene for call in game.calls if call.ready}.items():
        if all(call.ready for call in game.calls if call.serial == serial):
            text = f"draw the contest of call {serial}"
            yield Owed(NARRATOR, "contest", serial, scene, text, (f"/go {serial}",))
    for contest in game.contests:
        if contest.tied:
            text = f"settle the tie between {listed(map(table.name, contest.tied))}"
            hints = (f"/settle {table.name(contest.tied[0])}",)
            yield Owed(NARRATOR, "settle", contest.draw, contest.scene, text, hints)
    yield from (_task(table, task) for task in open_tasks(game))


def held_for(game: Adventure, item: Owed) -> Held:
    return next(h for h in game.held if (h.holder, _about(h)) == (item.seat, item.about))


def _about(held: Held) -> str:
    return f"{held.draw}.{held.hero}"


def _spend(table: Table, held: Held) -> Owed:
    tokens = held.tokens
    text = f"spend {tokens_text(tokens.successes, tokens.complications)} from draw {held.draw}"
    if held.holder == NARRATOR:
        text += f", which {table.name(held.hero)} risked"
    places = ["outcome"] * tokens.successes + ["scene"] * tokens.to_place()
    which = f"draw {held.draw} " if held.holder == NARRATOR else ""
    hints = [f"/spend {which}{', '.join(places)}".strip()]
    hints += ["/risk"] if held.hand and held.hand.risk_count else []
    plainly = {"action": "spend", "draw": held.draw, "hero": held.hero}
    plainly |= {"outcome": tokens.successes, "scene": tokens.to_place()}
    shortcuts = (Shortcut("Spend on outcome and scene", plainly),)
    about = _about(held)
    return Owed(held.holder, "spend", held.ref, held.scene, text, tuple(hints), shortcuts, about)


def _answer(table: Table, game: Adventure, call: TestCall) -> Iterator[Owed]:
    serial, leader = call.serial, table.name(call.seat)
    if call.ready:
        return
    if call.defender is not None and not call.defended:
        text = f"defend against {leader}"
        bare = Shortcut("Defend with no trait", {"action": "defend", "call": serial})
        hints, shortcuts = ("/defend with A trait, Another",), (bare, withdrawal(serial, call.seat))
        yield Owed(call.defender, "defend", serial, call.scene, text, hints, shortcuts)
        return
    for seat in awaited(game, call):
        text = f"say what to bring to the group test that {leader} leads{purpose(call.goal)}"
        bare = Shortcut("Join with no trait", {"action": "help", "call": serial})
        hints, shortcuts = (f"/join call {serial} with A trait",), (bare, withdrawal(serial, seat))
        yield Owed(seat, "help", serial, call.scene, text, hints, shortcuts)
    hero = game.hero(call.seat)
    text = f"draw at {terms_text(call.difficulty, call.danger)}"
    if call.defender is not None:
        text = f"draw against {table.name(call.defender)}"
    own = hero.hive.traits[:1]
    count = {} if hero.adrenaline else {"count": min(2, call.difficulty + len(own))}
    answer = {"action": "draw", "call": serial, "traits": list(own), **count}
    shortcuts = (
        Shortcut(f"Draw with {listed(own) or 'no trait'}", answer),
        withdrawal(serial, call.seat),
    )
    example = ", ".join(hero.hive.traits[:2]) or "A trait, Another"
    hints = (f"/draw {4 if hero.adrenaline else 3} call {serial} with {example}",)
    yield Owed(call.seat, "draw", serial, call.scene, text + purpose(call.goal), hints, shortcuts)


def _task(table: Table, task: Task) -> Owed:
    hero, shortcut = table.name(task.hero), None
    hint = f"/told {task.draw}"
    match task.what:
        case "describe":
            text = (
                f"describe {counted(task.tokens, 'complication')} from draw {task.draw} of {hero}"
            )
        case "leaving":
            text = f"tell how {hero} leaves the scene"
        case "objection":
            text = f"answer {hero}, who objects to being counted in draw {task.draw}"
        case "name":
            proposed = "" if task.name.startswith(UNNAMED) else f", now called {task.name}"
            text = f"name a misfortune of {hero}{proposed}"
            hint = f"/name draw {task.draw} A name"
            keep = {"action": "name", "of": task.ref, "hero": task.hero, "misfortune": task.name}
            shortcut = Shortcut("Leave as it is", keep)
        case "grow":
            text, hint = "choose how to grow from a crucial test", "/grow trait A name"
            shortcut = Shortcut("No change", {"action": "grow"})
    shortcuts = (shortcut,) if shortcut else ()
    about = f"{task.hero}.{task.name}"
    return Owed(task.holder, task.what, task.ref, task.scene, text, (hint,), shortcuts, about)
