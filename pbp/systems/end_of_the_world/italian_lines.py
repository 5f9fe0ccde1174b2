"""The lines of The End of the World in Italian. They are signed: see docs/changing-the-rules.md.

No participle agrees with a character, since nobody's gender is known.
"""

from collections.abc import Sequence

from pbp.systems.end_of_the_world.rules import facts
from pbp.systems.end_of_the_world.rules.state import Added
from pbp.table import Lines
from pbp.table.italian_wording import counted, joined, listed, purpose, to

LINES = Lines(language="it")

# Of a sheet's things, so many are named in each clause. The entry's action holds them all.
_MOST_NAMED = 8
_STRESS = {"physical": "stress fisico", "mental": "stress mentale", "social": "stress sociale"}
_CATEGORIES = {"physical": "fisica", "mental": "mentale", "social": "sociale"}
_BANDS = {
    "engaged": "ravvicinata",
    "short": "corta",
    "medium": "media",
    "long": "lunga",
    "extreme": "estrema",
}
_VALUES = _CATEGORIES | _BANDS | {"yes": "sì", "no": "no", "none": "niente"}
_PARTS = {
    "category": "categoria",
    "temporary": "durata temporanea",
    "superior": "qualità superiore",
    "positive": "dadi verdi",
    "negative": "dadi viola",
    "damage": "danno",
    "best_range": "gittata ideale",
    "heavy": "arma pesante",
    "resistance": "resistenza",
    "severity": "gravità",
    "ready_on": "giorno della prova",
}
_STANDINGS = {"in": "ora in gioco", "out": "ora fuori dallo scontro", "dead": "ora senza vita"}


@LINES.of(facts.Called, label="Chiamata")
def called(fact: facts.Called, who: str) -> str:
    tested = fact.tested
    test = f"di {tested.name}" if tested.name else f"{_CATEGORIES[tested.category]} {tested.value}"
    whose = "" if fact.reacting == fact.names else f" per {listed(fact.reacting)}"
    notes = joined(
        ", ",
        f"{who} ha chiamato una prova {test} per {listed(fact.names)}",
        f"difficoltà {fact.difficulty}",
        f"attaccando {fact.target}" if fact.target else "",
        f"in reazione{whose}" if fact.reacting else "",
    )
    return notes + purpose(fact.goal)


@LINES.of(facts.Rolled, label="Tiro")
def rolled(fact: facts.Rolled, who: str) -> str:
    [thrown] = fact.throws
    note = ", difficoltà scelta dal giocatore" if fact.own_difficulty else ""
    reaction = ", in reazione" if fact.reaction else ""
    return f"{_thrown(thrown, _subject(who, fact.foe))}{note}{reaction}{purpose(thrown.goal)}"


@LINES.of(facts.FoesRolled, label="Tiro")
def foes_rolled(fact: facts.FoesRolled, who: str) -> str:
    throws = (_thrown(each, each.name) + purpose(each.goal) for each in fact.throws)
    return "; ".join([f"{who} ha fatto agire i nemici", *throws])


@LINES.of(facts.OpposedCalled, label="Chiamata")
def opposed_called(fact: facts.OpposedCalled, who: str) -> str:
    kind = "uno stallo" if fact.standoff else "una prova contrapposta"
    return (
        f"{who} ha chiamato {kind} di {fact.characteristic} per {listed(fact.names)}, "
        f"difficoltà {fact.difficulty}{purpose(fact.goal)}"
    )


@LINES.of(facts.PoolFixed, label="Dadi")
def pool_fixed(fact: facts.PoolFixed, who: str) -> str:
    dice = f"{counted(fact.positive, 'verde')} e {fact.negative} viola"
    return f"{who} tirerà {dice}, sulla chiamata {fact.of}"


@LINES.of(facts.OpposedRolled, label="Tiro")
def opposed_rolled(fact: facts.OpposedRolled, who: str) -> str:
    kind = "lo stallo" if fact.standoff else "la prova contrapposta"
    what = "una prova contrapposta" if fact.call is None else f"{kind} della chiamata {fact.call}"
    leaders = listed(fact.leaders)
    endings = {0: "nessuno sopravvive per vincere", 1: f"vince {leaders}"}
    clauses = [
        f"{who} ha {'fatto ripetere' if fact.reroll else 'avviato'} {what}",
        *(_thrown(each, each.name) for each in fact.throws),
        endings.get(len(fact.leaders), f"pareggio tra {leaders}"),
    ]
    return "; ".join(clauses) + purpose(fact.goal)


@LINES.of(facts.OpposedDropped, label="Risultato")
def opposed_dropped(fact: facts.OpposedDropped, who: str) -> str:
    return f"{who} ha chiuso senza vincitori la prova della chiamata {fact.call}"


@LINES.of(facts.EncounterEnded, label="Scontro")
def encounter_ended(fact: facts.EncounterEnded, who: str) -> str:
    back = f"; di nuovo in gioco, {listed(fact.back_in_play)}" if fact.back_in_play else ""
    return f"{who} ha concluso lo scontro{back}"


@LINES.of(facts.RangeSet, label="Distanza")
def range_set(fact: facts.RangeSet, who: str) -> str:
    return f"{who} ha messo {fact.name} a distanza {_BANDS[fact.band]} da {listed(fact.others)}"


@LINES.of(facts.Moved, label="Movimento")
def moved(fact: facts.Moved, who: str) -> str:
    way = f"si allontana da {fact.other}" if fact.away else f"si avvicina {to(fact.other)}"
    heading = fact.range.heading
    halfway = f", a metà strada verso quella {_BANDS[heading]}" if heading else ""
    return f"{_subject(who, fact.foe)} {way}, ora a distanza {_BANDS[fact.range.band]}{halfway}"


@LINES.of(facts.Clung, label="Tiro")
def clung(fact: facts.Clung, who: str) -> str:
    [thrown] = fact.throws
    fate = f"sopravvive, fuori dallo scontro con {fact.trauma}" if fact.lives else "muore"
    return f"{_thrown(thrown, _subject(who, fact.foe))}, e {fate}, per aggrapparsi alla vita"


@LINES.of(facts.Succumbed, label="Morte")
def succumbed(fact: facts.Succumbed, who: str) -> str:
    return f"{_subject(who, fact.foe)} rinuncia ad aggrapparsi alla vita"


@LINES.of(facts.TraumaTaken, label="Trauma")
def trauma_taken(fact: facts.TraumaTaken, who: str) -> str:
    fate = ", e ne muore" if fact.dies else ""
    return (
        f"{_subject(who, fact.foe)} ha trasformato lo {_STRESS[fact.category]} in {fact.trauma}, "
        f"gravità {fact.severity}{fate}"
    )


@LINES.of(facts.TreatmentBegun, label="Cura")
def treatment_begun(fact: facts.TreatmentBegun, who: str) -> str:
    return f"{_subject(who, fact.foe)} cura {fact.trauma} fino al giorno {fact.ready_on}"


@LINES.of(facts.TreatmentStopped, label="Cura")
def treatment_stopped(fact: facts.TreatmentStopped, who: str) -> str:
    return f"{_subject(who, fact.foe)} ha smesso di curare {fact.trauma}"


@LINES.of(facts.TreatmentTested, label="Tiro")
def treatment_tested(fact: facts.TreatmentTested, who: str) -> str:
    [thrown] = fact.throws
    left = f"ora a gravità {fact.severity_left}" if fact.severity_left else "non c'è più"
    subject = _subject(who, fact.foe)
    return f"{_thrown(thrown, subject)}, il trauma {fact.trauma} {left}, per guarire"


@LINES.of(facts.TimePassed, label="Tempo")
def time_passed(fact: facts.TimePassed, who: str) -> str:
    return f"{who} ha fatto passare {counted(fact.days, 'giorno')}, fino al giorno {fact.today}"


@LINES.of(facts.Tended, label="Cura")
def tended(fact: facts.Tended, who: str) -> str:
    renamed = f", che ora si chiama {fact.renamed}" if fact.renamed else ""
    ready = ", e la prova si può fare subito" if fact.medic else ""
    return f"{who} ha trattato il trauma {fact.trauma} di {fact.name}{renamed}{ready}"


@LINES.of(facts.Harmed, label="Stress")
def harmed(fact: facts.Harmed, who: str) -> str:
    fate = " e muore" if fact.track.dead else ""
    return f"{who} ha colpito {fact.name} per {fact.stress}, {_level(fact.track)}{fate}"


@LINES.of(facts.SheetWritten, label="Scheda")
def sheet_written(fact: facts.SheetWritten, who: str) -> str:
    told = fact.changes
    return joined(
        ", ",
        f"{_subject(who, fact.foe)} ha scritto la scheda",
        *map(_change, told.values),
        f"aggiungendo {_few(told.added)}" if told.added else "",
        f"togliendo {_few(told.removed)}" if told.removed else "",
        _few([_change(each) for each in told.altered]),
        "" if told.mob is None else "ora un'orda" if told.mob else "non più un'orda",
        *map(_change, told.harm),
        _STANDINGS[told.standing] if told.standing else "",
        "mantenendo lo stress e i traumi subiti in gioco" if fact.harm_kept else "",
    )


@LINES.of(facts.FoeRemoved, label="Uscita")
def foe_removed(fact: facts.FoeRemoved, who: str) -> str:
    return f"{who} ha tolto {fact.name} dalla storia"


@LINES.of(facts.NamesChosen, label="Nomi")
def names_chosen(fact: facts.NamesChosen, who: str) -> str:
    return f"{who} ha scelto {', '.join(fact.names)}, fino a {fact.highest}"


def _subject(who: str, foe: str) -> str:
    return f"{who}, per {foe}," if foe else who


def _change(change: facts.Change) -> str:
    if change.part == "text":
        return f"nuove note su {change.name}"
    if not change.after:
        return f"togliendo {change.name}"
    before, after = (_VALUES.get(each, each) for each in (change.before, change.after))
    return f"{_changed(change)} {after}" + (f" (era {before})" if before else "")


def _changed(change: facts.Change) -> str:
    if change.part == "stress":
        return _STRESS[change.name]
    # A weapon counts its purple dice, and a feature is negative or not.
    is_a_flaw = change.part == "negative" and not change.after.isdecimal()
    part = "effetto negativo" if is_a_flaw else _PARTS.get(change.part)
    return f"{part} di {change.name}" if part else change.name


def _few(parts: Sequence[str]) -> str:
    more = len(parts) - _MOST_NAMED
    return listed([*parts[:_MOST_NAMED], f"{more} in più" if more > 0 else ""])


def _added(added: Added) -> str:
    helps = [
        *added.helps,
        *(f"l'aiuto di {name}" for name in added.assistants),
        f"{counted(added.green, 'verde')} in più" if added.green else "",
        "uno sforzo" if added.push else "",
    ]
    hinders = [
        *added.hinders,
        "la distanza" if added.awkward_range else "",
        f"{added.purple} viola in più" if added.purple else "",
    ]
    clauses = {"usando": listed(helps), "nonostante": listed(hinders)}
    return ", ".join(f"{word} {things}" for word, things in clauses.items() if things)


def _thrown(thrown: facts.Thrown, subject: str) -> str:
    result, tested = thrown.result, thrown.tested
    stress = f" e {result.stress} stress" if thrown.stressful else ""
    characteristic = tested.name or f"caratteristica {_CATEGORIES[tested.category]}"
    purple = f" contro viola {_faces(result.negative)}" if result.negative else ""
    return joined(
        ", ",
        f"{subject} ha ottenuto {counted(result.successes, 'successo')}{stress}",
        f"{characteristic} {tested.value}",
        f"verdi {_faces(result.positive)}{purple}",
        _added(thrown.added),
        _track(thrown.name, thrown.track) if thrown.track else "",
        _attack(thrown.attack) if thrown.attack else "",
    )


def _attack(attack: facts.Attack) -> str:
    target = f"{attack.target} con {attack.weapon}" if attack.weapon else attack.target
    if attack.track is None:
        return f"mancando {target}"
    return f"colpendo {target} per {attack.damage}, {_track(attack.target, attack.track)}"


def _track(name: str, track: facts.Track) -> str:
    fate = " e muore" if track.dead else " e al limite" if track.full else ""
    return f"{name} {_level(track)}{fate}"


def _level(track: facts.Track) -> str:
    return f"ora a {track.stress} di {_STRESS[track.category]}"


def _faces(faces: tuple[int, ...]) -> str:
    return " ".join(map(str, faces))
