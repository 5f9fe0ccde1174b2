"""The lines of Not the End in Italian. They are signed: see docs/changing-the-rules.md.

No participle agrees with a person, since nobody's gender is known.
"""

import re

from hexsys import Bag, Spend
from pbp.systems.not_the_end.rules import facts
from pbp.table import Lines
from pbp.table.italian_wording import counted, joined, listed, purpose, to

LINES = Lines(language="it")
_MOST_EDITS_TOLD = 12
_VERDICTS = {True: "la prova riesce", False: "la prova fallisce", None: ""}
_SETTERS = {"narrator": "narratore", "player": "giocatore"}
_EXTRA_PLACES = {
    "scene": "sulla scena",
    "misfortune": "su una sventura",
    "adrenaline": "sull'adrenalina",
    "confusion": "sulla confusione",
}
_EDITED = {
    "concept": "il concetto",
    "motive": "ciò per cui rischia",
    "trait": "il tratto",
    "resource": "la risorsa",
    "misfortune": "la sventura",
    "scar": "la cicatrice",
    "lesson": "la lezione",
    "token on": "un token su",
    "adrenaline": "l'adrenalina",
    "confusion": "la confusione",
    "successes on": "i successi su",
    "complications on": "le complicazioni su",
    "now out of the scene": "ora fuori scena",
    "back in the scene": "di nuovo in scena",
}
# A number in an edit's `how` stands here as N.
_EDITS = {
    "": "{thing}",
    "rewritten": "riscrivendo {thing}",
    "moved": "spostando {thing}",
    "changed": "cambiando {thing}",
    "changed to": "cambiando {thing} in {new}",
    "added": "aggiungendo {thing}",
    "added at N": "aggiungendo {thing} a {0}",
    "removed": "togliendo {thing}",
    "from N to N": "portando {thing} da {0} a {1}",
}


@LINES.of(facts.TestCalled, label="Chiamata")
def called(fact: facts.TestCalled, who: str) -> str:
    names = listed(fact.names)
    group = f"di gruppo guidata da {names} con {listed(fact.members)}"
    means = f" tramite {fact.exception}" if fact.exception else ""
    misfortunes = tuple(
        name if carriers == fact.names else f"{name} ({listed(carriers)})"
        for name, carriers in zip(fact.misfortunes, fact.carriers, strict=True)
    )
    notes = joined(
        ", ",
        f"{who} ha chiamato una prova {group if fact.members else f'per {names}'}",
        f"affrontando {fact.challenge}{means}" if fact.challenge else "",
        _terms(fact.difficulty, fact.danger, misfortunes),
        f"con in palio il ritorno di {listed(fact.returning)}" if fact.returning else "",
    )
    return notes + purpose(fact.goal)


@LINES.of(facts.RuledWithoutDraw, label="Chiamata")
def ruled_without_draw(fact: facts.RuledWithoutDraw, who: str) -> str:
    ease, verdict = ("elementare", "riesce") if fact.succeeds else ("impossibile", "fallisce")
    ruling = f"{who} ha dichiarato {ease} la prova di {listed(fact.names)}, che {verdict}"
    return joined(", e ", ruling, *map(_returns, fact.returned)) + purpose(fact.goal)


@LINES.of(facts.ContestCalled, label="Chiamata")
def contest_called(fact: facts.ContestCalled, who: str) -> str:
    contest = "una gara con obiettivi in conflitto" if fact.conflicting else "una gara"
    rivals = "; ".join(
        f"{each.name} a {_terms(each.difficulty, each.danger)}{purpose(each.goal)}"
        for each in fact.rivals
    )
    return f"{who} ha chiamato {contest}, {rivals}{purpose(fact.goal)}"


@LINES.of(facts.Amended, label="Modifica")
def amended(fact: facts.Amended, who: str) -> str:
    amendments = "; ".join(
        f"{each.name} ora a {_terms(each.difficulty, each.danger, each.misfortunes)}"
        for each in fact.amendments
    )
    return f"{who} ha modificato la chiamata {fact.of}, {amendments}"


@LINES.of(facts.Returned, label="Ritorno")
def returned(fact: facts.Returned, who: str) -> str:
    return f"{_returns(fact.name)}, su decisione di {who}"


@LINES.of(facts.Helped, label="Aiuto")
def helped(fact: facts.Helped, who: str) -> str:
    call = f"sulla chiamata {fact.call}"
    if fact.is_member:
        return f"{who} si unisce {to(fact.leader)} {call}, {_with([fact.trait])}"
    if fact.trait:
        return f"{who} aiuta {fact.leader} {call}, con {fact.trait}"
    return f"{who} ostacola {fact.leader} {call}"


@LINES.of(facts.Objected, label="Obiezione")
def objected(fact: facts.Objected, who: str) -> str:
    return f"{who} nega di aver preso parte all'estrazione {fact.of}"


@LINES.of(facts.OrdersSet, label="Ordini")
def orders_set(fact: facts.OrdersSet, who: str) -> str:
    orders = fact.orders
    usual = f"di solito usa {orders.help_with}" if orders.help_with else ""
    told = joined(
        "; ",
        f"aiuta {_with([orders.help_with])}" if orders.joins_groups else usual,
        f"si difende con {listed(orders.defend_with)}" if orders.defend_with else "",
        f"spende un token extra {_EXTRA_PLACES[orders.extra_token]}" if orders.extra_token else "",
    )
    if not told:
        return f"{who} non ha più ordini permanenti"
    return f"{who} ha lasciato ordini permanenti, {told}"


@LINES.of(facts.Attacked, label="Chiamata")
def attacked(fact: facts.Attacked, who: str) -> str:
    defence = f", che per ordine permanente si difende con {listed(fact.defence)}"
    return f"{who} agisce contro {fact.defender}{defence * bool(fact.defence)}{purpose(fact.goal)}"


@LINES.of(facts.Defended, label="Difesa")
def defended(fact: facts.Defended, who: str) -> str:
    return f"{who} si difende da {fact.attacker} {_with([*fact.traits])}"


@LINES.of(facts.BagFixed, label="Sacchetto")
def bag_fixed(fact: facts.BagFixed, who: str) -> str:
    draw = f"{who} estrarrà {fact.count} token da {_bag(fact.bag)}"
    return f"{draw}, in una gara, sulla chiamata {fact.of}"


@LINES.of(facts.Drew, label="Estrazione")
def drew(fact: facts.Drew, who: str) -> str:
    hands = [_drawn(hand, hand.name if fact.contest else who) for hand in fact.hands]
    if fact.contest:
        hands[0] += ", in una gara" + (f" senza {listed(fact.absent)}" if fact.absent else "")
    one_goal = len({hand.goal for hand in fact.hands}) == 1
    clauses = [
        told + ("" if one_goal else purpose(hand.goal))
        for told, hand in zip(hands, fact.hands, strict=True)
    ]
    opening = f"{who} ha dato il via alla gara" if fact.contest and fact.by_proxy else ""
    return joined("; ", opening, *clauses) + (purpose(fact.hands[0].goal) if one_goal else "")


def _drawn(hand: facts.DrawnHand, who: str) -> str:
    hinderers = [name for name in hand.hampered_by if name not in hand.without_trait]
    return joined(
        ", ",
        f"{who} ha estratto {_hand(hand.successes, hand.complications)} da {_bag(hand.bag)}",
        f"pericolo {hand.danger}" if hand.danger else "",
        f"difficoltà scelta dal {_SETTERS[hand.set_by]}" if hand.set_by else "",
        "prova cruciale" if hand.crucial else "",
        f"opponendosi {to(hand.defender)}" if hand.defender else "",
        f"con l'aiuto di {listed(hand.helped_by)}" if hand.helped_by else "",
        f"con l'intralcio di {listed(hinderers)}" if hinderers else "",
        f"insieme {to(listed(hand.without_trait))} senza tratti" if hand.without_trait else "",
        *(f"posando 1 token su {scar}" for scar in hand.parked_on),
    )


@LINES.of(facts.Risked, label="Rischio")
def risked(fact: facts.Risked, who: str) -> str:
    hand = _hand(fact.successes, fact.complications)
    leaving = ", ed esce di scena" if fact.left_the_scene else ""
    return f"{who} ha rischiato sull'estrazione {fact.of} e ha in mano {hand}{leaving}"


@LINES.of(facts.RiskStruck, label="Annullamento")
def risk_struck(fact: facts.RiskStruck, who: str) -> str:
    return f"{who} ha annullato il rischio {fact.of}, {fact.reason}"


@LINES.of(facts.TokensSpent, label="Spesa")
def tokens_spent(fact: facts.TokensSpent, who: str) -> str:
    spenders = {
        "default": "il tavolo, d'ufficio,",
        "standing order": f"{fact.hero}, per ordine permanente,",
    }
    whose = f" di {fact.hero}" if fact.spender in ("narrator", "default") else ""
    opening = f"{spenders.get(fact.spender, who)} ha speso l'estrazione {fact.of}{whose}"
    verdict = "in una gara" if fact.contest else _VERDICTS[fact.succeeded]
    return joined(
        "; ",
        f"{opening}, {_places(fact.choice)}",
        "" if fact.spender == "default" else verdict,
        *(f"{each.hero} si libera di {each.misfortune}" for each in fact.ended),
        f"{fact.hero} esce di scena" if fact.left_the_scene else "",
        _returns(fact.returned) if fact.returned else "",
        fact.story,
    )


def _places(choice: Spend) -> str:
    new = choice.misfortune_name
    places = [
        (choice.outcome, "sull'esito"),
        *((1, f"su {trait}") for trait in choice.strengthen),
        (choice.scene, "sulla scena"),
        (choice.misfortune, f"sulla sventura {new}" if new else "su una sventura"),
        *((1, f"sulla sventura {name}") for name in choice.worsen),
        (int(choice.adrenaline), "sull'adrenalina"),
        (int(choice.confusion), "sulla confusione"),
        *((1, f"sulla cicatrice {name}") for name in choice.park),
        *(
            (each.successes + each.complications, f"sulla lezione {each.name}")
            for each in choice.lessons
        ),
    ]
    told = listed(f"{tokens} {place}" for tokens, place in places if tokens)
    return told or "senza token da assegnare"


@LINES.of(facts.ContestDecided, label="Risultato")
def contest_decided(fact: facts.ContestDecided, who: str) -> str:
    verb = "pareggiano" if len(fact.winners) > 1 else "vince"
    return f"{listed(fact.winners) or 'nessuno'} {verb} la gara dell'estrazione {fact.of}"


@LINES.of(facts.TieSettled, label="Risultato")
def tie_settled(fact: facts.TieSettled, who: str) -> str:
    verdict = f"a favore di {fact.winner}" if fact.winner else "con un pareggio"
    return f"{who} ha deciso la gara dell'estrazione {fact.of} {verdict}"


@LINES.of(facts.Told, label="Racconto")
def told(fact: facts.Told, who: str) -> str:
    which = "delle estrazioni" if len(fact.draws) > 1 else "dell'estrazione"
    return f"{who} ha narrato le conseguenze {which} {listed(map(str, fact.draws))}"


@LINES.of(facts.MisfortuneNamed, label="Sventura")
def misfortune_named(fact: facts.MisfortuneNamed, who: str) -> str:
    named = f"{who} ha dato un nome a una sventura di {fact.hero}"
    return f"{named}, {fact.name}, con {fact.tokens} token"


@LINES.of(facts.Grew, label="Crescita")
def grew(fact: facts.Grew, who: str) -> str:
    if fact.lesson:
        return f"{who} ha imparato la lezione {fact.lesson}"
    if fact.scar:
        return f"{who} ha riportato la cicatrice {fact.scar}"
    if fact.replaced:
        return f"{who} ha cambiato {fact.replaced} in {fact.trait}"
    if fact.trait:
        return f"{who} ha acquisito il tratto {fact.trait}"
    return f"{who} ne esce senza cambiare"


@LINES.of(facts.HeroMade, label="Eroe")
def hero_made(fact: facts.HeroMade, who: str) -> str:
    sheet = "una scheda già avanzata" if fact.grown else "la sua scheda"
    return f"{who} ha creato {sheet} {_with([*fact.traits])}{_now(fact.now)}"


def _now(condition: facts.Condition | None) -> str:
    if condition is None:
        return ""
    told = joined(
        ", ",
        "fuori scena" if condition.out else "",
        *(f"{each.name} a {each.tokens}" for each in condition.misfortunes),
        "adrenalina" if condition.adrenaline else "",
        "confusione" if condition.confusion else "",
        *(f"tratto {trait} potenziato" for trait in condition.strengthened),
        *(f"un token su {scar}" for scar in condition.scars_holding),
    )
    return f"; ora {told or 'senza pesi'}"


@LINES.of(facts.SheetChanged, label="Eroe")
def sheet_edited(fact: facts.SheetChanged, who: str) -> str:
    told = [_edit(each) for each in fact.edits]
    if (untold := len(told) - _MOST_EDITS_TOLD) > 0:
        told[_MOST_EDITS_TOLD:] = [f"e {untold} in più"]
    edits = ", ".join(told) or "solo nell'ordine"
    return f"{who} ha modificato la scheda, {edits}"


def _edit(edit: facts.Edit) -> str:
    thing = joined(" ", _EDITED[edit.noun], edit.name)
    how, numbers = re.sub(r"\d+", "N", edit.how), re.findall(r"\d+", edit.how)
    return _EDITS[how].format(*numbers, thing=thing, new=edit.new_name)


@LINES.of(facts.ScarFreed, label="Recupero")
def scar_freed(fact: facts.ScarFreed, who: str) -> str:
    return f"{who} ha liberato la cicatrice {fact.name}"


@LINES.of(facts.Recovered, label="Recupero")
def recovered(fact: facts.Recovered, who: str) -> str:
    return f"{who} ha superato la sventura {fact.misfortune}"


@LINES.of(facts.LessonUsed, label="Lezione")
def lesson_used(fact: facts.LessonUsed, who: str) -> str:
    tokens = _tokens(fact.successes, fact.complications)
    used = f"{who} ha usato {fact.name}, {f'con {tokens}' if tokens else 'senza token'}"
    return joined("; ", used, fact.story)


@LINES.of(facts.SettingSet, label="Storia")
def setting_set(fact: facts.SettingSet, who: str) -> str:
    places = f"{counted(fact.misfortune_places, 'posto')} per le sventure"
    return joined(", ", f"{who} ha ambientato la storia", fact.place, fact.period, places)


@LINES.of(facts.ChallengeWritten, label="Sfida")
def challenge_written(fact: facts.ChallengeWritten, who: str) -> str:
    verb = "riscritto" if fact.rewritten else "scritto"
    return f"{who} ha {verb} la sfida {fact.name}, {_terms(fact.difficulty, fact.danger)}"


@LINES.of(facts.GoalSet, label="Obiettivo")
def goal_set(fact: facts.GoalSet, who: str) -> str:
    return f"{who} ha fissato un obiettivo di profondità {fact.goal.depth}, {fact.goal.name}"


@LINES.of(facts.GoalMarked, label="Obiettivo")
def goal_marked(fact: facts.GoalMarked, who: str) -> str:
    goal = fact.goal
    reached = ", e l'obiettivo è raggiunto" if goal.reached else ""
    return f"{who} ha portato {goal.name} a {goal.marked} su {goal.depth}{reached}"


@LINES.of(facts.CardPutAway, label="Carta")
def card_put_away(fact: facts.CardPutAway, who: str) -> str:
    card = "l'obiettivo" if fact.is_goal else "la sfida"
    return f"{who} ha messo via {card} {fact.name}"


@LINES.of(facts.HandCorrected, label="Correzione")
def hand_corrected(fact: facts.HandCorrected, who: str) -> str:
    now, before = (
        _tokens(*each) or "nessun token"
        for each in ((fact.successes, fact.complications), fact.before)
    )
    hand = f"la mano di {fact.holder} nell'estrazione {fact.of}"
    return f"{who} ha corretto {hand}, ora {now}, invece di {before}"


def _with(traits: list[str]) -> str:
    return f"con {listed(traits)}" if any(traits) else "senza tratti"


def _terms(difficulty: int, danger: int, misfortunes: tuple[str, ...] = ()) -> str:
    return joined(
        ", ",
        f"difficoltà {difficulty}",
        f"pericolo {danger}" if danger else "senza pericolo",
        f"con {listed(misfortunes)} in gioco" if misfortunes else "",
    )


def _returns(name: str) -> str:
    return f"{name} torna in scena"


def _bag(bag: Bag) -> str:
    random = f" e {counted(bag.random, 'casuale')}" if bag.random else ""
    return f"{bag.successes}{random} contro {bag.complications}"


def _hand(successes: int, complications: int) -> str:
    return f"{counted(successes, 'successo')} e {counted(complications, 'complicazione')}"


def _tokens(successes: int, complications: int) -> str:
    counts = [(successes, "successo"), (complications, "complicazione")]
    return listed(counted(*each) for each in counts if each[0])
