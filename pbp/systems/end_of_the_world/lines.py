"""The lines of The End of the World. They are signed: see docs/changing-the-rules.md."""

from collections.abc import Sequence
from dataclasses import replace

from pbp.systems.end_of_the_world import italian_lines
from pbp.systems.end_of_the_world.rules import facts
from pbp.systems.end_of_the_world.rules.health import FULL, Health
from pbp.systems.end_of_the_world.rules.sheet import CATEGORIES
from pbp.systems.end_of_the_world.rules.state import Added
from pbp.table import Lines
from pbp.table.versions import LINES_TELL_ALL
from pbp.table.wording import counted, listed, purpose

LINES = Lines(translations=[italian_lines.LINES])

# Of a sheet's things, so many are named in each clause. The entry's action holds them all.
_MOST_NAMED = 8
_PARTS = {"best_range": "best range", "ready_on": "day of its test", "text": "notes"}
_STANDINGS = {"in": "now in play", "out": "now out of the encounter", "dead": "now dead"}


@LINES.of(facts.Called)
def called(fact: facts.Called, who: str) -> str:
    tested = fact.tested.name or f"{fact.tested.category} {fact.tested.value}"
    attack = f", attacking {fact.target}" if fact.target else ""
    return (
        f"{who} called a test of {tested} for {listed(fact.names)}, "
        f"difficulty {fact.difficulty}{attack}{purpose(fact.goal)}"
    )


@LINES.of(facts.Called, since=LINES_TELL_ALL)
def called_in_full(fact: facts.Called, who: str) -> str:
    whose = "" if fact.reacting == fact.names else f" for {listed(fact.reacting)}"
    reaction = f", in reaction{whose}" if fact.reacting else ""
    return f"{called(replace(fact, goal=''), who)}{reaction}{purpose(fact.goal)}"


@LINES.of(facts.Rolled)
def rolled(fact: facts.Rolled, who: str) -> str:
    [thrown] = fact.throws
    note = ", difficulty set by the player" if fact.own_difficulty else ""
    return f"{_thrown(thrown, _subject(who, fact.foe))}{note}{purpose(thrown.goal)}"


@LINES.of(facts.Rolled, since=LINES_TELL_ALL)
def rolled_in_full(fact: facts.Rolled, who: str) -> str:
    [thrown] = fact.throws
    note = ", difficulty set by the player" if fact.own_difficulty else ""
    reaction = ", in reaction" if fact.reaction else ""
    return f"{_in_full(thrown, _subject(who, fact.foe))}{note}{reaction}{purpose(thrown.goal)}"


@LINES.of(facts.FoesRolled, since=LINES_TELL_ALL)
def foes_rolled_in_full(fact: facts.FoesRolled, who: str) -> str:
    throws = (_in_full(each, each.name) + purpose(each.goal) for each in fact.throws)
    return "; ".join([f"{who} played the foes", *throws])


@LINES.of(facts.FoesRolled)
def foes_rolled(fact: facts.FoesRolled, who: str) -> str:
    throws = (_thrown(each, each.name) + purpose(each.goal) for each in fact.throws)
    return "; ".join([f"{who} played the foes", *throws])


@LINES.of(facts.OpposedCalled)
def opposed_called(fact: facts.OpposedCalled, who: str) -> str:
    kind = "a standoff" if fact.standoff else "an opposed test"
    return (
        f"{who} called {kind} of {fact.characteristic} for {listed(fact.names)}, "
        f"difficulty {fact.difficulty}{purpose(fact.goal)}"
    )


@LINES.of(facts.PoolFixed)
def pool_fixed(fact: facts.PoolFixed, who: str) -> str:
    return f"{who} will roll {fact.positive} green and {fact.negative} purple, on call {fact.of}"


@LINES.of(facts.OpposedRolled)
def opposed_rolled(fact: facts.OpposedRolled, who: str) -> str:
    what = "an opposed test" if fact.call is None else f"call {fact.call}"
    leaders = listed(fact.leaders)
    clauses = [
        f"{who} set off a reroll of {what}" if fact.reroll else f"{who} set off {what}",
        *(_thrown(each, each.name) for each in fact.throws),
        f"{leaders} wins" if len(fact.leaders) == 1 else f"a draw between {leaders}",
    ]
    return "; ".join(clauses) + purpose(fact.goal)


@LINES.of(facts.OpposedRolled, since=LINES_TELL_ALL)
def opposed_rolled_in_full(fact: facts.OpposedRolled, who: str) -> str:
    kind = "standoff" if fact.standoff else "opposed test"
    what = "an opposed test" if fact.call is None else f"the {kind} of call {fact.call}"
    leaders = listed(fact.leaders)
    endings = {0: "nobody lives to win", 1: f"{leaders} wins"}
    clauses = [
        f"{who} set off a reroll of {what}" if fact.reroll else f"{who} set off {what}",
        *(_in_full(each, each.name) for each in fact.throws),
        endings.get(len(fact.leaders), f"a draw between {leaders}"),
    ]
    return "; ".join(clauses) + purpose(fact.goal)


@LINES.of(facts.OpposedDropped)
def opposed_dropped(fact: facts.OpposedDropped, who: str) -> str:
    return f"{who} let call {fact.call} go with no winner"


@LINES.of(facts.EncounterEnded)
def encounter_ended(fact: facts.EncounterEnded, who: str) -> str:
    back = f"; back in play, {listed(fact.back_in_play)}" if fact.back_in_play else ""
    return f"{who} ended the encounter{back}"


@LINES.of(facts.RangeSet)
def range_set(fact: facts.RangeSet, who: str) -> str:
    return f"{who} put {fact.name} at {fact.band} range from {listed(fact.others)}"


@LINES.of(facts.Moved)
def moved(fact: facts.Moved, who: str) -> str:
    way = "away from" if fact.away else "toward"
    halfway = f", halfway to {fact.range.heading}" if fact.range.heading else ""
    return f"{_subject(who, fact.foe)} moved {way} {fact.other}, now {fact.range.band}{halfway}"


@LINES.of(facts.Clung)
def clung(fact: facts.Clung, who: str) -> str:
    [thrown] = fact.throws
    fate = f"lives, out of the encounter with {fact.trauma}" if fact.lives else "dies"
    return f"{_thrown(thrown, _subject(who, fact.foe))}, and {fate}, to cling to life"


@LINES.of(facts.Clung, since=LINES_TELL_ALL)
def clung_in_full(fact: facts.Clung, who: str) -> str:
    [thrown] = fact.throws
    fate = f"lives, out of the encounter with {fact.trauma}" if fact.lives else "dies"
    return f"{_in_full(thrown, _subject(who, fact.foe))}, and {fate}, to cling to life"


@LINES.of(facts.Succumbed)
def succumbed(fact: facts.Succumbed, who: str) -> str:
    return f"{_subject(who, fact.foe)} did not cling to life"


@LINES.of(facts.TraumaTaken)
def trauma_taken(fact: facts.TraumaTaken, who: str) -> str:
    fate = ", and dies of it" if fact.dies else ""
    return (
        f"{_subject(who, fact.foe)} turned {fact.category} stress into {fact.trauma}, "
        f"severity {fact.severity}{fate}"
    )


@LINES.of(facts.TreatmentBegun, label="Treatment")
def treatment_begun(fact: facts.TreatmentBegun, who: str) -> str:
    return f"{_subject(who, fact.foe)} treats {fact.trauma} until day {fact.ready_on}"


@LINES.of(facts.TreatmentStopped, label="Treatment")
def treatment_stopped(fact: facts.TreatmentStopped, who: str) -> str:
    return f"{_subject(who, fact.foe)} stopped treating {fact.trauma}"


@LINES.of(facts.TreatmentTested)
def treatment_tested(fact: facts.TreatmentTested, who: str) -> str:
    [thrown] = fact.throws
    left = f"now severity {fact.severity_left}" if fact.severity_left else "is gone"
    return f"{_thrown(thrown, _subject(who, fact.foe))}, {fact.trauma} {left}, to recover"


@LINES.of(facts.TreatmentTested, since=LINES_TELL_ALL)
def treatment_tested_in_full(fact: facts.TreatmentTested, who: str) -> str:
    [thrown] = fact.throws
    left = f"now severity {fact.severity_left}" if fact.severity_left else "is gone"
    return f"{_in_full(thrown, _subject(who, fact.foe))}, {fact.trauma} {left}, to recover"


@LINES.of(facts.TimePassed)
def time_passed(fact: facts.TimePassed, who: str) -> str:
    return f"{who} let {counted(fact.days, 'day')} pass, to day {fact.today}"


@LINES.of(facts.Tended, label="Treatment")
def tended(fact: facts.Tended, who: str) -> str:
    renamed = f", now called {fact.renamed}" if fact.renamed else ""
    ready = ", ready for its test" if fact.medic else ""
    return f"{who} tended {fact.trauma} of {fact.name}{renamed}{ready}"


@LINES.of(facts.Harmed, label="Stress")
def harmed(fact: facts.Harmed, who: str) -> str:
    track, fate = fact.track, " and dead" if fact.track.dead else ""
    return f"{who} hit {fact.name} for {fact.stress}, now at {track.stress} {track.category}{fate}"


@LINES.of(facts.SheetWritten)
def sheet_written(fact: facts.SheetWritten, who: str) -> str:
    values = "".join(f", {name} {value}" for name, value in fact.characteristics)
    health = f"; now {_condition(fact.health)}" if fact.health else ""
    return f"{_subject(who, fact.foe)} wrote the sheet{values}{health}"


@LINES.of(facts.SheetWritten, since=LINES_TELL_ALL)
def sheet_changed(fact: facts.SheetWritten, who: str) -> str:
    told = fact.changes
    notes = [
        f"{_subject(who, fact.foe)} wrote the sheet",
        *map(_change, told.values),
        f"added {_few(told.added)}" if told.added else "",
        f"removed {_few(told.removed)}" if told.removed else "",
        _few([_change(each) for each in told.altered]),
        "" if told.mob is None else "now a mob" if told.mob else "no longer a mob",
        *map(_change, told.harm),
        _STANDINGS[told.standing] if told.standing else "",
        "keeping the stress and traumas of play" if fact.harm_kept else "",
    ]
    return ", ".join(filter(None, notes))


@LINES.of(facts.FoeRemoved, label="Gone")
def foe_removed(fact: facts.FoeRemoved, who: str) -> str:
    return f"{who} took {fact.name} out of the story"


@LINES.of(facts.NamesChosen)
def names_chosen(fact: facts.NamesChosen, who: str) -> str:
    return f"{who} chose {', '.join(fact.names)}, up to {fact.highest}"


def _subject(who: str, foe: str) -> str:
    return f"{who}, for {foe}," if foe else who


def _change(change: facts.Change) -> str:
    what = f"{change.name} {_PARTS.get(change.part, change.part)}".strip()
    if change.before and change.after:
        return f"{what} {change.after} (was {change.before})"
    if change.before:
        return f"{change.name} removed"
    return f"{what} {change.after or 'rewritten'}"


def _few(parts: Sequence[str]) -> str:
    more = len(parts) - _MOST_NAMED
    return listed([*parts[:_MOST_NAMED], f"{more} more" if more > 0 else ""])


def _in_full(thrown: facts.Thrown, subject: str) -> str:
    return _thrown(thrown, subject, _added(thrown.added))


def _added(added: Added) -> str:
    helps = [
        *added.helps,
        *(f"help from {name}" for name in added.assistants),
        f"{added.green} extra green" if added.green else "",
        "a push" if added.push else "",
    ]
    hinders = [
        *added.hinders,
        "the range" if added.awkward_range else "",
        f"{added.purple} extra purple" if added.purple else "",
    ]
    clauses = {"using": listed(helps), "despite": listed(hinders)}
    return ", ".join(f"{word} {things}" for word, things in clauses.items() if things)


def _thrown(thrown: facts.Thrown, subject: str, added: str = "") -> str:
    result, tested = thrown.result, thrown.tested
    stress = f" and {result.stress} stress" if thrown.stressful else ""
    characteristic = tested.name or f"{tested.category} characteristic"
    purple = f" against purple {_faces(result.negative)}" if result.negative else ""
    notes = [
        f"{subject} rolled {counted(result.successes, 'success')}{stress}",
        f"{characteristic} {tested.value}",
        f"green {_faces(result.positive)}{purple}",
        added,
        _track(thrown.name, thrown.track) if thrown.track else "",
        _attack(thrown.attack) if thrown.attack else "",
    ]
    return ", ".join(filter(None, notes))


def _attack(attack: facts.Attack) -> str:
    target = f"{attack.target} with {attack.weapon}" if attack.weapon else attack.target
    if attack.track is None:
        return f"missing {target}"
    return f"hitting {target} for {attack.damage}, {_track(attack.target, attack.track)}"


def _track(name: str, track: facts.Track) -> str:
    fate = " and dead" if track.dead else " and full" if track.full else ""
    return f"{name} now at {track.stress} {track.category}{fate}"


def _faces(faces: tuple[int, ...]) -> str:
    return " ".join(map(str, faces))


def _condition(health: Health) -> str:
    if health.standing == "dead":
        return "dead"
    notes = [
        *(f"{category} {health.stress(category)}/{FULL}" for category in CATEGORIES),
        *(f"{trauma.name} at severity {trauma.severity}" for trauma in health.traumas),
        "out of the encounter" if health.standing == "out" else "",
    ]
    return ", ".join(filter(None, notes))
