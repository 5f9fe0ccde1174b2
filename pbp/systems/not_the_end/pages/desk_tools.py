"""The tools on the narrator's desk: cards, goals, and corrections."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from hexsys import Challenge, Goal, Terms
from hexsys.story import DEEPENING
from pbp.messages import all_of, message
from pbp.systems.not_the_end.pages.shared_fields import Named, TermsForm, misfortunes_of, named
from pbp.systems.not_the_end.rules import presence
from pbp.systems.not_the_end.rules.cards_and_goals import MOST_CARDS, MOST_EXCEPTIONS
from pbp.systems.not_the_end.rules.state import Adventure, DrawCall, Held
from pbp.table import NARRATOR, Offer, Table

_CARDS, _GOALS = message("Challenge cards"), message("Goals")
_TESTS, _SHEETS = message("Open tests"), message("Sheets and the setting")
# Of hands to correct, and of the names in a heading. They keep the desk light.
_MOST_HANDS = 24
_MOST_NAMES = 4

_DEEPER = (
    message("hostile place"),
    message("surprise"),
    message("major challenge"),
    message("plot at stake"),
    message("personal stake"),
)


@dataclass(frozen=True)
class CardForm:
    """The form that writes or rewrites a challenge card."""

    card: Challenge
    terms: TermsForm
    # By the means that each is for. A last one with none is for a new exception.
    exceptions: dict[str, TermsForm]
    # The topic of its private note.
    topic: str


@dataclass(frozen=True)
class NewGoalForm:
    deepening: tuple[tuple[str, str], ...] = tuple(zip(DEEPENING, _DEEPER, strict=True))


@dataclass(frozen=True)
class AmendForm:
    """The form that changes an open call's difficulty, danger or misfortunes."""

    call: int
    # The one hero whose call it is, or else those to choose from.
    seat: int | None
    called: Named
    terms: TermsForm
    misfortunes: list[str]
    in_play: list[str]


@dataclass(frozen=True)
class UnreadyForm:
    """The form that draws a contest without the heroes who have not filled their bags."""

    call: int
    warning: str


@dataclass(frozen=True)
class HandCorrectionForm:
    """The form that corrects the tokens of an unspent hand."""

    action: Mapping[str, Any]
    successes: int
    complications: int


@dataclass(frozen=True)
class SettingForm:
    place: str
    period: str
    misfortune_places: int


def tools(table: Table) -> Iterator[Offer]:
    """Offer the narrator every tool that the game has a use for now."""
    game = table.game(Adventure)
    for card in reversed(game.challenges):
        yield Offer("card", card.name, _card_form(card), group=_CARDS, about=card.name)
    if len(game.challenges) < MOST_CARDS:
        blank = _card_form(Challenge("", Terms(3)))
        yield Offer("new_card", message("Write a challenge card"), blank, group=_CARDS)
    yield from map(_goal, game.goals)
    if len(game.goals) < MOST_CARDS:
        yield Offer("new_goal", message("Set a goal"), NewGoalForm(), group=_GOALS)
    yield from _amendments(table)
    yield from _unready(table)
    yield from (_correction(table, held) for held in game.held[-_MOST_HANDS:])
    for seat, name in named(table, presence.fallen(table)):
        text = message("Bring {name} back, with nothing at stake", name=name)
        action = {"action": "return", "seat": seat}
        yield Offer("return", text, action=action, group=_SHEETS, about=str(seat))
    for player in table.players:
        text = message("The sheet of {name}", name=player.name)
        yield Offer("sheet", text, sheet=player.number, group=_SHEETS, about=str(player.number))
    setting = SettingForm(game.place, game.period, game.misfortune_places)
    yield Offer("setting", message("The setting"), setting, group=_SHEETS)


def _card_form(card: Challenge) -> CardForm:
    rows = (*card.exceptions, Terms(2))[:MOST_EXCEPTIONS]
    return CardForm(
        card,
        TermsForm(card.usual.difficulty, card.usual.danger),
        {each.when: TermsForm(each.difficulty, each.danger) for each in rows},
        topic=f"card {card.name}",
    )


def _goal(goal: Goal) -> Offer:
    text = message(
        "{name}: {marked} of {depth}", name=goal.name, marked=goal.marked, depth=goal.depth
    )
    return Offer("goal", text, goal, group=_GOALS, about=goal.name)


def _amendments(table: Table) -> Iterator[Offer]:
    """Offer to amend each open call, hero by hero where their terms differ."""
    by_serial: dict[int, list[DrawCall]] = {}
    for call in table.game(Adventure).calls:
        if call.defender is None:
            by_serial.setdefault(call.serial, []).append(call)
    for calls in by_serial.values():
        are_alike = len({(call.difficulty, call.danger) for call in calls}) == 1
        for each in [calls] if are_alike else [[call] for call in calls]:
            yield _amendment(table, each, are_all=are_alike)


def _amendment(table: Table, calls: list[DrawCall], *, are_all: bool) -> Offer:
    first, seats = calls[0], [call.seat for call in calls]
    terms = TermsForm(first.difficulty, first.danger)
    form = AmendForm(
        first.serial,
        first.seat if len(calls) == 1 else None,
        named(table, seats),
        terms if first.returns is None else terms.without_danger(),
        misfortunes_of(table.game(Adventure), seats),
        [name for call in calls for name in call.misfortunes],
    )
    text = message("Amend call {call}", call=first.serial)
    if len(calls) <= _MOST_NAMES:
        names = all_of(map(table.name, seats))
        text = message("Amend call {call}, for {names}", call=first.serial, names=names)
    about = str(first.serial) if are_all else f"{first.serial}.{first.seat}"
    return Offer("amend", text, form, group=_TESTS, about=about)


def _unready(table: Table) -> Iterator[Offer]:
    """Offer to draw each contest that still waits for somebody."""
    game = table.game(Adventure)
    for serial in dict.fromkeys(call.serial for call in presence.fixed_bags(game)):
        calls = (call for call in presence.live_calls(game) if call.serial == serial)
        if absent := [table.name(call.seat) for call in calls if not call.ready]:
            text = message("Draw contest {call} without the absent", call=serial)
            warning = message("It is then drawn without {names}.", names=all_of(absent))
            form = UnreadyForm(serial, warning)
            yield Offer("unready", text, form, group=_TESTS, about=str(serial))


def _correction(table: Table, held: Held) -> Offer:
    name, draw = table.name(held.hero), held.draw
    if held.holder == NARRATOR:
        text = message("Correct your share of draw {draw}, from {name}", draw=draw, name=name)
    elif held.decides:
        text = message("Correct what {name} holds from draw {draw}", draw=draw, name=name)
    else:
        text = message("Correct the extra token of {name} from draw {draw}", draw=draw, name=name)
    whose = {"draw": draw, "holder": held.holder, "hero": held.hero, "extra": not held.decides}
    tokens = held.tokens
    form = HandCorrectionForm(
        {"action": "correct", **whose}, tokens.successes, tokens.complications
    )
    return Offer("correct", text, form, group=_TESTS, about=".".join(map(str, whose.values())))
