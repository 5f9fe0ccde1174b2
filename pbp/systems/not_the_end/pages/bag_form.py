"""The form in which a player fills a bag with tokens and draws from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pbp.messages import message
from pbp.systems.not_the_end.pages.hive import HivePicture, picture
from pbp.systems.not_the_end.pages.shared_fields import Named, TermsForm, TraitForm, named
from pbp.systems.not_the_end.rules import presence
from pbp.systems.not_the_end.rules.helping import awaited
from pbp.systems.not_the_end.rules.renaming import misfortune_names
from pbp.systems.not_the_end.rules.state import Adventure, DrawCall
from pbp.table import Table


@dataclass(frozen=True)
class HelperRow:
    """Another hero, for whom the one who draws can enter a trait."""

    seat: int
    name: str
    trait: TraitForm


@dataclass(frozen=True)
class BagForm:
    """All that the page needs to offer one hero a draw."""

    action: Mapping[str, Any]
    # What its fields say before any is changed, for the first odds.
    initial: Mapping[str, Any]
    asks_goal: bool
    # Only a test without a call sets its own.
    terms: TermsForm | None
    # Messages about what is at stake, and about what the sheet does to this bag.
    notes: list[str]
    hive: HivePicture | None
    # For a hero with no hive.
    strengthened: tuple[str, ...]
    scars: list[str]
    misfortunes: list[str]
    # Members of a group test who have not spoken, and others whom the leader may speak for.
    awaited: list[HelperRow]
    helpers: list[HelperRow]
    fallen: Named
    is_confused: bool


def bag_form(table: Table, seat: int, call: DrawCall | None) -> BagForm:
    game = table.game(Adventure)
    hero, silent = game.hero(seat), awaited(game, call) if call else []
    own_terms = TermsForm().without_danger() if hero.out else TermsForm()
    fallen = [] if call or hero.out else presence.fallen(table)
    in_play = call.misfortunes if call else []
    return BagForm(
        action={"action": "draw", "call": call.serial if call else None},
        initial={"helpers": [{"seat": s} for s in silent]} if call else {"difficulty": 3},
        asks_goal=not (call and call.goal),
        terms=None if call else own_terms,
        notes=list(_notes(table, seat, call)),
        hive=picture(hero, to_tap=True),
        strengthened=hero.strengthened,
        scars=[scar.name for scar in hero.scars if not scar.holding],
        misfortunes=[name for name in misfortune_names(hero) if name not in in_play],
        awaited=_rows(table, silent),
        helpers=_rows(table, [s for s in _may_help(table, seat, call) if s not in silent]),
        fallen=named(table, fallen),
        is_confused=hero.confusion,
    )


def _may_help(table: Table, seat: int, call: DrawCall | None) -> list[int]:
    others = presence.beside(table, seat)
    if call:
        # A hero's own move counts over the leader's word.
        spoken = {call.defender, *(aid.seat for aid in call.aid)}
        others = [
            s for s in others if s not in spoken and not presence.is_elsewhere(table, call, s)
        ]
    return others[: presence.MOST_IN_A_TEST - 1]


def _rows(table: Table, seats: list[int]) -> list[HelperRow]:
    game = table.game(Adventure)
    return [HelperRow(s, table.name(s), TraitForm(game.hero(s).hive.traits)) for s in seats]


def _notes(table: Table, seat: int, call: DrawCall | None) -> Iterator[str]:
    hero = table.game(Adventure).hero(seat)
    if call and call.contest:
        yield message(
            "This is a contest, won by whoever puts most successes on the outcome. "
            "Every hand is drawn at once, when the last bag is fixed."
        )
    if call and call.defender is not None:
        yield message(
            "Each success is a token of misfortune for {name}, and each complication one for you.",
            name=table.name(call.defender),
        )
    if (back := seat if hero.out else call.returns if call else None) is not None:
        yield message("A success brings {name} back into the scene.", name=table.name(back))
    if hero.confusion:
        yield message("Confusion makes your own tokens random.")
    if hero.adrenaline:
        yield message("Adrenaline sets how many you draw.")
