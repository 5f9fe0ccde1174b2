"""The table's own lines in Italian. They are signed: see docs/changing-the-rules.md."""

from pbp.table.actions import facts
from pbp.table.fact import Lines
from pbp.table.italian_wording import counted, entry, listed, to
from pbp.table.state import NARRATOR
from pbp.wording.lookalikes import set_off

LINES = Lines(language="it")


@LINES.of(facts.Opened, label="Partita")
def opened(fact: facts.Opened, who: str) -> str:
    return f"{who} ha aperto {fact.title}"


@LINES.of(facts.OptionsSet, label="Opzioni")
def options_set(fact: facts.OptionsSet, who: str) -> str:
    options = [
        "privata" if fact.private else "aperta ai lettori",
        "giocata via email" if fact.by_email else "giocata su un forum",
        "con prove solo su chiamata" if fact.calls_only else "con prove anche senza chiamata",
        "i turni in ritardo saltano"
        if fact.at_deadline == "pass"
        else "i turni in ritardo si aspettano",
    ]
    return f"{who} ha impostato {fact.title} come partita {', '.join(options)}"


@LINES.of(facts.Paused, label="Pausa")
def paused(fact: facts.Paused, who: str) -> str:
    return f"{who} ha messo in pausa la partita"


@LINES.of(facts.Resumed, label="Ripresa")
def resumed(fact: facts.Resumed, who: str) -> str:
    return f"{who} ha ripreso la partita"


@LINES.of(facts.Ended, label="Fine")
def ended(fact: facts.Ended, who: str) -> str:
    return f"{who} ha concluso la partita"


@LINES.of(facts.KeyChanged, label="Chiave")
def key_changed(fact: facts.KeyChanged, who: str) -> str:
    return "la partita è passata a un nuovo host" if fact.moved else "l'host ha cambiato chiave"


@LINES.of(facts.BackupRestored, label="Ripristino")
def backup_restored(fact: facts.BackupRestored, who: str) -> str:
    return "l'host ha ripristinato un backup"


@LINES.of(facts.Joined, label="Posto")
def joined(fact: facts.Joined, who: str) -> str:
    return f"{fact.name} entra in gioco" + (f", nella scena {fact.scene}" if fact.scene else "")


@LINES.of(facts.Invited, label="Invito")
def invited(fact: facts.Invited, who: str) -> str:
    whose = "il posto del narratore" if fact.seat == NARRATOR else fact.name
    return f"{who} ha creato un nuovo invito per {whose}"


@LINES.of(facts.Renamed, label="Nome")
def renamed(fact: facts.Renamed, who: str) -> str:
    return f"{who} ha preso il nome {fact.name}"


@LINES.of(facts.Retired, label="Ritiro")
def retired(fact: facts.Retired, who: str) -> str:
    return f"{who} ha lasciato la partita"


@LINES.of(facts.WentAway, label="Assenza")
def went_away(fact: facts.WentAway, who: str) -> str:
    day = fact.until
    return f"{who} è assente fino al {day.day:02}/{day.month:02}/{day.year}"


@LINES.of(facts.CameBack, label="Rientro")
def came_back(fact: facts.CameBack, who: str) -> str:
    return f"{who} è di ritorno"


@LINES.of(facts.SceneSet, label="Scena")
def scene_set(fact: facts.SceneSet, who: str) -> str:
    verb, cast = "aperto" if fact.is_new else "impostato", listed(fact.cast) or "tutto il gruppo"
    return f"{who} ha {verb} {fact.title}, con {cast}, {_pace(fact)}"


def _pace(scene: facts.SceneSet) -> str:
    if not scene.pace_hours:
        return "senza scadenze"
    days, hours = divmod(scene.pace_hours, 24)
    span = counted(scene.pace_hours, "ora") if hours else counted(days, "giorno")
    return f"{span} a turno" + (", esclusi i fine settimana" if scene.weekends_off else "")


@LINES.of(facts.SceneClosed, label="Scena")
def scene_closed(fact: facts.SceneClosed, who: str) -> str:
    return f"{who} ha chiuso {fact.title}"


@LINES.of(facts.TurnBegan, label="Turno")
def turn_began(fact: facts.TurnBegan, who: str) -> str:
    names = ", poi ".join(to(listed(group)) for group in fact.groups)
    return f"{who} ha aperto il turno {fact.number} di {set_off(fact.scene)}, tocca {names}"


@LINES.of(facts.TurnsStopped, label="Turno")
def turns_stopped(fact: facts.TurnsStopped, who: str) -> str:
    return f"{who} fa proseguire {fact.scene} senza turni"


@LINES.of(facts.Posted, label="Messaggio")
def posted(fact: facts.Posted, who: str) -> str:
    return f"{who} ha scritto un messaggio"


@LINES.of(facts.Mended, label="Messaggio")
def mended(fact: facts.Mended, who: str) -> str:
    return f"{who} ha corretto il messaggio {fact.of}"


@LINES.of(facts.SawPosts, label="Messaggio")
def saw_posts(fact: facts.SawPosts, who: str) -> str:
    verb = "hanno" if len(fact.names) > 1 else "ha"
    return f"{who} ha visto che {listed(fact.names)} {verb} scritto"


@LINES.of(facts.Passed, label="Passo")
def passed(fact: facts.Passed, who: str) -> str:
    return f"{who} ha passato il turno {fact.turn}"


@LINES.of(facts.DeadlinePassed, label="Scadenza")
def deadline_passed(fact: facts.DeadlinePassed, who: str) -> str:
    return f"il turno {fact.turn} prosegue senza {fact.name}"


@LINES.of(facts.Withdrew, label="Revoca")
def withdrew(fact: facts.Withdrew, who: str) -> str:
    return f"{who} ha revocato la chiamata {fact.of} per {listed(fact.names)}"


@LINES.of(facts.Struck, label="Annullamento")
def struck(fact: facts.Struck, who: str) -> str:
    return f"{who} ha annullato {entry(fact.of_kind, fact.of)}, {fact.reason}"


@LINES.of(facts.RolledInSecret, label="Segreto")
def rolled_in_secret(fact: facts.RolledInSecret, who: str) -> str:
    return f"{who} ha tirato in segreto"


@LINES.of(facts.RollShown, label="Rivelazione")
def roll_shown(fact: facts.RollShown, who: str) -> str:
    return fact.result


@LINES.of(facts.DrawSpoilt, label="Guasto")
def draw_spoilt(fact: facts.DrawSpoilt, who: str) -> str:
    return f"{who} ha tentato la sorte con una mossa rimasta a metà, su cui decide il narratore"


@LINES.of(facts.Watching, label="Forum")
def watching(fact: facts.Watching, who: str) -> str:
    if not (fact.everywhere or fact.scenes):
        return "l'host non legge il forum, e i turni si segnano a mano"
    where = "" if fact.everywhere else f" per {listed(fact.scenes)}"
    return f"l'host legge il forum{where}, e un messaggio lì vale come turno"


@LINES.of(facts.PostSeen, label="Messaggio")
def post_seen(fact: facts.PostSeen, who: str) -> str:
    draws = listed(entry(draw.kind, draw.serial) for draw in fact.shows)
    does = [f"vale come turno {fact.turn}" if fact.turn else "", f"mostra {draws}" if draws else ""]
    which = f", che {listed(does)}" if any(does) else ""
    return f"l'host ha visto un messaggio di {fact.name}{which}"


@LINES.of(facts.TurnTakenBack, label="Turno")
def turn_taken_back(fact: facts.TurnTakenBack, who: str) -> str:
    return f"{who} deve ancora giocare il turno {fact.turn}"


@LINES.of(facts.ShowingWaived, label="Esonero")
def showing_waived(fact: facts.ShowingWaived, who: str) -> str:
    return f"{who} ha lasciato passare {entry(fact.of_kind, fact.of)} senza un messaggio"
