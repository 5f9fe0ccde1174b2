"""The lines of Not the End. They are signed: to change one, see docs/changing-the-rules.md."""

from dataclasses import replace

from hexsys import Bag, Spend
from pbp.systems.not_the_end import italian_lines
from pbp.systems.not_the_end.rules import facts
from pbp.table import Lines
from pbp.table.versions import LINES_TELL_ALL
from pbp.table.wording import counted, listed, purpose

LINES = Lines(translations=[italian_lines.LINES])
MOST_EDITS_TOLD = 12
_VERDICTS = {True: "the test succeeds", False: "the test fails", None: ""}


@LINES.of(facts.TestCalled)
def called(fact: facts.TestCalled, who: str) -> str:
    names = listed(fact.names)
    group = f"a group test led by {names} with {listed(fact.members)}"
    means = f" by {fact.exception}" if fact.exception else ""
    notes = _joined(
        ", ",
        f"{who} called {group}" if fact.members else f"{who} called a test for {names}",
        f"facing {fact.challenge}{means}" if fact.challenge else "",
        _terms(fact.difficulty, fact.danger, fact.misfortunes),
        f"for the return of {listed(fact.returning)}" if fact.returning else "",
    )
    return notes + purpose(fact.goal)


@LINES.of(facts.TestCalled, since=LINES_TELL_ALL)
def called_with_whose_misfortunes(fact: facts.TestCalled, who: str) -> str:
    misfortunes = tuple(
        name if carriers == fact.names else f"{name} ({listed(carriers)})"
        for name, carriers in zip(fact.misfortunes, fact.carriers, strict=True)
    )
    return called(replace(fact, misfortunes=misfortunes), who)


@LINES.of(facts.RuledWithoutDraw)
def ruled_without_draw(fact: facts.RuledWithoutDraw, who: str) -> str:
    verdict = "elementary, a success" if fact.succeeds else "impossible, a failure"
    ruling = f"{who} ruled the test for {listed(fact.names)} {verdict}"
    return _joined(", and ", ruling, *map(_returns, fact.returned)) + purpose(fact.goal)


@LINES.of(facts.ContestCalled)
def contest_called(fact: facts.ContestCalled, who: str) -> str:
    contest = "conflicting goals" if fact.conflicting else "a competition"
    rivals = "; ".join(
        f"{each.name} at {_terms(each.difficulty, each.danger)}{purpose(each.goal)}"
        for each in fact.rivals
    )
    return f"{who} called {contest}, {rivals}{purpose(fact.goal)}"


@LINES.of(facts.Amended, label="Amended")
def amended(fact: facts.Amended, who: str) -> str:
    amendments = "; ".join(
        f"{each.name} to {_terms(each.difficulty, each.danger, each.misfortunes)}"
        for each in fact.amendments
    )
    return f"{who} amended call {fact.of} for {amendments}"


@LINES.of(facts.Returned)
def returned(fact: facts.Returned, who: str) -> str:
    return f"{_returns(fact.name)}, on the word of {who}"


@LINES.of(facts.Helped)
def helped(fact: facts.Helped, who: str) -> str:
    test = f"{fact.leader} on call {fact.call}"
    if fact.is_member:
        return f"{who} joined {test}, with {fact.trait or 'no trait'}"
    return f"{who} helped {test}, with {fact.trait}" if fact.trait else f"{who} hindered {test}"


@LINES.of(facts.Objected)
def objected(fact: facts.Objected, who: str) -> str:
    return f"{who} objected to being counted in draw {fact.of}"


@LINES.of(facts.OrdersSet)
def orders_set(fact: facts.OrdersSet, who: str) -> str:
    orders = fact.orders
    told = _joined(
        "; ",
        f"helps with {orders.help_with or 'no trait'}" if orders.joins_groups else "",
        f"usually brings {orders.help_with}"
        if orders.help_with and not orders.joins_groups
        else "",
        f"defends with {listed(orders.defend_with)}" if orders.defend_with else "",
        f"spends an extra token on {orders.extra_token}" if orders.extra_token else "",
    )
    return f"{who} set standing orders, {told or 'none'}"


@LINES.of(facts.Attacked)
def attacked(fact: facts.Attacked, who: str) -> str:
    defence = f", who defends by standing order with {listed(fact.defence)}" if fact.defence else ""
    return f"{who} went against {fact.defender}{defence}{purpose(fact.goal)}"


@LINES.of(facts.Defended)
def defended(fact: facts.Defended, who: str) -> str:
    return f"{who} stood against {fact.attacker} with {listed(fact.traits) or 'no trait'}"


@LINES.of(facts.BagFixed)
def bag_fixed(fact: facts.BagFixed, who: str) -> str:
    return f"{who} will draw {fact.count} from {_bag(fact.bag)}, on call {fact.of}"


@LINES.of(facts.BagFixed, since=LINES_TELL_ALL)
def bag_fixed_for_a_contest(fact: facts.BagFixed, who: str) -> str:
    return f"{who} will draw {fact.count} from {_bag(fact.bag)}, in a contest, on call {fact.of}"


@LINES.of(facts.Drew)
def drew(fact: facts.Drew, who: str) -> str:
    return _draw(fact, who, [_drawn(h, h.name if fact.contest else who) for h in fact.hands])


@LINES.of(facts.Drew, since=LINES_TELL_ALL)
def drew_with_each_part(fact: facts.Drew, who: str) -> str:
    hands = [_drawn_with_each_part(h, h.name if fact.contest else who) for h in fact.hands]
    if fact.contest:
        hands[0] += ", in a contest" + (f" without {listed(fact.absent)}" if fact.absent else "")
    return _draw(fact, who, hands)


def _drawn_with_each_part(hand: facts.DrawnHand, who: str) -> str:
    hinderers = tuple(name for name in hand.hampered_by if name not in hand.without_trait)
    return _joined(
        ", ",
        _drawn(replace(hand, hampered_by=hinderers), who),
        f"joined by {listed(hand.without_trait)} with no trait" if hand.without_trait else "",
        *(f"1 parked on {scar}" for scar in hand.parked_on),
    )


def _draw(fact: facts.Drew, who: str, hands: list[str]) -> str:
    one_goal = len({hand.goal for hand in fact.hands}) == 1
    clauses = [
        told + ("" if one_goal else purpose(hand.goal))
        for told, hand in zip(hands, fact.hands, strict=True)
    ]
    opening = f"{who} set off the contest" if fact.contest and fact.by_proxy else ""
    return _joined("; ", opening, *clauses) + (purpose(fact.hands[0].goal) if one_goal else "")


def _drawn(hand: facts.DrawnHand, who: str) -> str:
    return _joined(
        ", ",
        f"{who} drew {_hand(hand.successes, hand.complications)} from {_bag(hand.bag)}",
        f"danger {hand.danger}" if hand.danger else "",
        f"difficulty set by the {hand.set_by}" if hand.set_by else "",
        "crucial" if hand.crucial else "",
        f"opposing {hand.defender}" if hand.defender else "",
        f"helped by {listed(hand.helped_by)}" if hand.helped_by else "",
        f"hampered by {listed(hand.hampered_by)}" if hand.hampered_by else "",
    )


@LINES.of(facts.Risked)
def risked(fact: facts.Risked, who: str) -> str:
    hand = _hand(fact.successes, fact.complications)
    leaving = ", and leaves the scene" if fact.left_the_scene else ""
    return f"{who} risked draw {fact.of} and holds {hand}{leaving}"


@LINES.of(facts.RiskStruck, label="Struck")
def risk_struck(fact: facts.RiskStruck, who: str) -> str:
    return f"{who} struck risk {fact.of}, {fact.reason}"


@LINES.of(facts.TokensSpent)
def tokens_spent(fact: facts.TokensSpent, who: str) -> str:
    spender = f"{fact.hero}, by standing order," if fact.spender == "standing order" else who
    whose = f" of {fact.hero}" if fact.spender == "narrator" else ""
    return _spent(fact, f"{spender} spent draw {fact.of}{whose}", _VERDICTS[fact.succeeded])


@LINES.of(facts.TokensSpent, since=LINES_TELL_ALL)
def tokens_spent_in_any_test(fact: facts.TokensSpent, who: str) -> str:
    if fact.spender == "default":
        return _spent(fact, f"the table, by default, spent draw {fact.of} of {fact.hero}", "")
    if fact.contest:
        return _spent(fact, f"{who} spent draw {fact.of}", "in a contest")
    return tokens_spent(fact, who)


def _spent(fact: facts.TokensSpent, opening: str, verdict: str) -> str:
    return _joined(
        "; ",
        f"{opening}, {_places(fact.choice)}",
        verdict,
        *(f"{each.misfortune} ends for {each.hero}" for each in fact.ended),
        f"{fact.hero} leaves the scene" if fact.left_the_scene else "",
        _returns(fact.returned) if fact.returned else "",
        fact.story,
    )


def _places(choice: Spend) -> str:
    new = choice.misfortune_name
    places = [
        (choice.outcome, "the outcome"),
        *((1, trait) for trait in choice.strengthen),
        (choice.scene, "the scene"),
        (choice.misfortune, f"the misfortune {new}" if new else "misfortune"),
        *((1, f"the misfortune {name}") for name in choice.worsen),
        (int(choice.adrenaline), "adrenaline"),
        (int(choice.confusion), "confusion"),
        *((1, f"the scar {name}") for name in choice.park),
        *(
            (each.successes + each.complications, f"the lesson {each.name}")
            for each in choice.lessons
        ),
    ]
    told = listed(f"{tokens} on {place}" for tokens, place in places if tokens)
    return told or "with no token to place"


@LINES.of(facts.ContestDecided)
def contest_decided(fact: facts.ContestDecided, who: str) -> str:
    verb = "tie in" if len(fact.winners) > 1 else "wins"
    return f"{listed(fact.winners) or 'nobody'} {verb} the contest of draw {fact.of}"


@LINES.of(facts.TieSettled)
def tie_settled(fact: facts.TieSettled, who: str) -> str:
    verdict = f"for {fact.winner}" if fact.winner else "as a tie"
    return f"{who} settled the contest of draw {fact.of} {verdict}"


@LINES.of(facts.Told, label="Told")
def told(fact: facts.Told, who: str) -> str:
    return f"{who} told what came of draw {listed(map(str, fact.draws))}"


@LINES.of(facts.MisfortuneNamed, label="Misfortune")
def misfortune_named(fact: facts.MisfortuneNamed, who: str) -> str:
    return f"{who} named a misfortune of {fact.hero}, {fact.name}, which holds {fact.tokens}"


@LINES.of(facts.Grew, label="Growth")
def grew(fact: facts.Grew, who: str) -> str:
    if fact.lesson:
        return f"{who} learned the lesson {fact.lesson}"
    if fact.scar:
        return f"{who} took the scar {fact.scar}"
    if fact.replaced:
        return f"{who} changed {fact.replaced} into {fact.trait}"
    if fact.trait:
        return f"{who} gained the trait {fact.trait}"
    return f"{who} came through unchanged"


@LINES.of(facts.HeroMade)
def hero_made(fact: facts.HeroMade, who: str) -> str:
    hero = "a grown hero" if fact.grown else "a hero"
    return f"{who} made {hero} with {listed(fact.traits)}{_now(fact.now)}"


@LINES.of(facts.SheetChanged)
def sheet_changed(fact: facts.SheetChanged, who: str) -> str:
    parts = listed("motive" if part == "risks_for" else part for part in fact.parts)
    return f"{who} changed the sheet, {parts}{_now(fact.now)}"


@LINES.of(facts.SheetChanged, since=LINES_TELL_ALL)
def sheet_edited(fact: facts.SheetChanged, who: str) -> str:
    told = [_joined(" ", each.noun, each.name, each.how, each.new_name) for each in fact.edits]
    if (untold := len(told) - MOST_EDITS_TOLD) > 0:
        told[MOST_EDITS_TOLD:] = [f"and {untold} more"]
    return f"{who} changed the sheet, {', '.join(told) or 'only its order'}"


def _now(condition: facts.Condition | None) -> str:
    if condition is None:
        return ""
    told = _joined(
        ", ",
        "out of the scene" if condition.out else "",
        *(f"{each.name} at {each.tokens}" for each in condition.misfortunes),
        "adrenaline" if condition.adrenaline else "",
        "confusion" if condition.confusion else "",
        *(f"{trait} strengthened" for trait in condition.strengthened),
        *(f"a token on {scar}" for scar in condition.scars_holding),
    )
    return f"; now {told or 'unburdened'}"


@LINES.of(facts.ScarFreed, label="Recovery")
def scar_freed(fact: facts.ScarFreed, who: str) -> str:
    return f"{who} freed the scar {fact.name}"


@LINES.of(facts.Recovered, label="Recovery")
def recovered(fact: facts.Recovered, who: str) -> str:
    return f"{who} ended the misfortune {fact.misfortune}"


@LINES.of(facts.LessonUsed)
def lesson_used(fact: facts.LessonUsed, who: str) -> str:
    tokens = _tokens(fact.successes, fact.complications)
    return _joined("; ", f"{who} used {fact.name}, with {tokens}", fact.story)


@LINES.of(facts.SettingSet)
def setting_set(fact: facts.SettingSet, who: str) -> str:
    places = f"{counted(fact.misfortune_places, 'place')} for misfortunes"
    return _joined(", ", f"{who} set the story", fact.place, fact.period, places)


@LINES.of(facts.ChallengeWritten)
def challenge_written(fact: facts.ChallengeWritten, who: str) -> str:
    return f"{who} wrote the card {fact.name}, {_terms(fact.difficulty, fact.danger)}"


@LINES.of(facts.ChallengeWritten, since=LINES_TELL_ALL)
def challenge_written_or_rewritten(fact: facts.ChallengeWritten, who: str) -> str:
    verb = "rewrote" if fact.rewritten else "wrote"
    return f"{who} {verb} the card {fact.name}, {_terms(fact.difficulty, fact.danger)}"


@LINES.of(facts.GoalSet)
def goal_set(fact: facts.GoalSet, who: str) -> str:
    return f"{who} set a goal of depth {fact.goal.depth}, {fact.goal.name}"


@LINES.of(facts.GoalMarked, label="Goal")
def goal_marked(fact: facts.GoalMarked, who: str) -> str:
    goal = fact.goal
    reached = ", and it is reached" if goal.reached else ""
    return f"{who} marked {goal.name} at {goal.marked} of {goal.depth}{reached}"


@LINES.of(facts.CardPutAway, label="Card")
def card_put_away(fact: facts.CardPutAway, who: str) -> str:
    return f"{who} put away {fact.name}"


@LINES.of(facts.CardPutAway, label="Card", since=LINES_TELL_ALL)
def card_or_goal_put_away(fact: facts.CardPutAway, who: str) -> str:
    return f"{who} put away the {'goal' if fact.is_goal else 'card'} {fact.name}"


@LINES.of(facts.HandCorrected, label="Correction")
def hand_corrected(fact: facts.HandCorrected, who: str) -> str:
    tokens = _tokens(fact.successes, fact.complications)
    return f"{who} corrected what {fact.holder} has from draw {fact.of} to {tokens}"


@LINES.of(facts.HandCorrected, label="Correction", since=LINES_TELL_ALL)
def hand_corrected_from(fact: facts.HandCorrected, who: str) -> str:
    return f"{hand_corrected(fact, who)}, in place of {_tokens(*fact.before)}"


def _joined(joint: str, *parts: str) -> str:
    return joint.join(filter(None, parts))


def _terms(difficulty: int, danger: int, misfortunes: tuple[str, ...] = ()) -> str:
    return _joined(
        ", ",
        f"difficulty {difficulty}",
        f"danger {danger}" if danger else "no danger",
        f"{listed(misfortunes)} in play" if misfortunes else "",
    )


def _returns(name: str) -> str:
    return f"{name} returns to the scene"


def _bag(bag: Bag) -> str:
    random = f" and {bag.random} random" if bag.random else ""
    return f"{bag.successes}{random} against {bag.complications}"


def _hand(successes: int, complications: int) -> str:
    return f"{counted(successes, 'success')} and {counted(complications, 'complication')}"


def _tokens(successes: int, complications: int) -> str:
    counts = [(successes, "success"), (complications, "complication")]
    return listed(counted(*each) for each in counts if each[0]) or "no token"
