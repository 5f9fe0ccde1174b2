"""Taking things back: a struck draw, a withdrawn call, a seat that leaves."""

from pbp.systems.not_the_end.rules import facts, gains
from pbp.systems.not_the_end.rules.contests import score
from pbp.systems.not_the_end.rules.describing import SHEET_PARTS
from pbp.systems.not_the_end.rules.goal_marks import unmark
from pbp.systems.not_the_end.rules.presence import close_needless_returns
from pbp.systems.not_the_end.rules.renaming import Renames, follow
from pbp.systems.not_the_end.rules.state import HERO, Adventure, DrawEffects, adventure
from pbp.table import Play, Refusal
from pbp.table.actions import calls
from pbp.table.versions import STRIKE_UNDOES_ALL, STRIKES_FOLLOW_THROUGH
from pbp.wording.default_names import default_name


def strike(play: Play, serial: int) -> None:
    """Undo a draw and all that came of it, and open its calls again."""
    game = adventure(play)
    trace = game.trace(serial)
    if trace is None:
        draw = next((each.draw for each in game.traces if serial in each.risks), None)
        if draw:
            raise Refusal(
                "A risk cannot be struck alone. Strike draw {draw}, and the risk goes with it.",
                draw=draw,
            )
        raise Refusal("A risk cannot be struck alone. Its draw is too old.")
    _require_nothing_built_on(play, game, trace)
    for change in reversed(trace.changes):
        hero = game.hero(change.seat)
        sheet = HERO.dump_python(hero, mode="json")
        if sheet[change.part] != change.after:
            raise Refusal(
                "The sheet of {name} has changed since ({part}), "
                "so this cannot be undone. Correct the sheet instead.",
                name=play.table.name(change.seat),
                part=SHEET_PARTS[change.part],
            )
        game.heroes[change.seat] = HERO.validate_python(sheet | {change.part: change.before})
        if play.version >= STRIKE_UNDOES_ALL:
            follow(play, change.seat, Renames.between(hero, game.hero(change.seat)))
    game.traces.remove(trace)
    game.held = [held for held in game.held if held.draw != serial]
    game.tasks = [task for task in game.tasks if task.draw != serial]
    game.contests = [contest for contest in game.contests if contest.draw != serial]
    game.calls += trace.calls
    if play.version >= STRIKE_UNDOES_ALL:
        game.calls += trace.closed
        _unfix_bags(game, trace)
        _unsettle(game, trace)
        close_needless_returns(play)
    if play.version >= STRIKES_FOLLOW_THROUGH:
        _take_gains_out_of_calls(game, trace)
    for seat in play.table.seats:
        if seat.left:
            dismiss(play, seat.number)
    for risk in trace.risks:
        play.table.drawn = [drawn for drawn in play.table.drawn if drawn.serial != risk]
        reason = default_name(play.table.language, "along_with_draw").format(draw=serial)
        play.record(facts.RiskStruck(risk, reason))
    if play.version >= STRIKES_FOLLOW_THROUGH:
        unmark(play, serial)


def _take_gains_out_of_calls(game: Adventure, trace: DrawEffects) -> None:
    """Ask again for each bag, help and defence that waits with what the struck draw gave."""
    for call in game.calls:
        if gains.used_in(call, trace.gave):
            call.ready = None
        call.aid = [a for a in call.aid if not any(gains.is_brought(g, a) for g in trace.gave)]
        if any(gains.is_in_defence(gain, call) for gain in trace.gave):
            call.difficulty, call.defended, call.defence = 0, False, ()


def _unfix_bags(game: Adventure, trace: DrawEffects) -> None:
    """Empty each waiting bag that was filled from a sheet which the struck draw had changed."""
    changed = {change.seat for change in trace.changes}
    for call in game.calls:
        if call.seat in changed:
            call.ready = None


def _unsettle(game: Adventure, trace: DrawEffects) -> None:
    """Let a player edit their traits again once every draw made with them is struck."""
    for seat in (seat for seat, before in trace.was_settled.items() if not before):
        if later := [each for each in game.traces if seat in each.was_settled]:
            later[0].was_settled[seat] = False
        else:
            game.settled.remove(seat)


def _require_nothing_built_on(play: Play, game: Adventure, trace: DrawEffects) -> None:
    touched = {(change.seat, change.part) for change in trace.changes}
    for later in reversed(game.traces):
        used = {(change.seat, change.part) for change in later.changes}
        used |= {(seat, "misfortunes") for seat in later.carried_misfortunes}
        shared: set[tuple[int, str]] = {(seat, SHEET_PARTS[part]) for seat, part in touched & used}
        if play.version >= STRIKES_FOLLOW_THROUGH:
            given = (gain for gain in later.used if gain in trace.gave)
            shared = {(g.seat, g.name or SHEET_PARTS[g.part]) for g in given} or shared
        if later.draw > trace.draw and shared:
            seat, part = min(shared)
            raise Refusal(
                "Draw {draw} has built on it ({name}, {part}). "
                "Strike that one first, or correct the sheet instead.",
                draw=later.draw,
                name=play.table.name(seat),
                part=part,
            )


def withdraw(play: Play, serial: int, seat: int) -> bool:
    """Take one hero out of a call, and say whether they were in it."""
    game = adventure(play)
    if calls.drop(game.calls, serial, seat):
        return True
    for call in game.calls:
        if call.serial == serial and seat in call.members:
            call.members = [member for member in call.members if member != seat]
            call.aid = [aid for aid in call.aid if aid.seat != seat]
            return True
    return False


def dismiss(play: Play, seat: int) -> None:
    """Drop the calls, tasks and tokens of a seat that leaves the game."""
    game = adventure(play)
    game.calls = [call for call in game.calls if seat not in (call.seat, call.defender)]
    for call in game.calls:
        withdraw(play, call.serial, seat)
        call.aid = [aid for aid in call.aid if aid.seat != seat]
    close_needless_returns(play)
    game.tasks = [task for task in game.tasks if task.hero != seat]
    for held in [held for held in game.held if held.hero == seat]:
        game.held.remove(held)
        if held.decides:
            score(play, held.draw, seat, outcome=0)
