"""Building a character's page: the sheet, and the forms that its reader may use on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from pbp.messages import message
from pbp.systems.end_of_the_world.pages.offers import MoveForm, move_form
from pbp.systems.end_of_the_world.pages.overview import StressBar, state_of, tracks_of
from pbp.systems.end_of_the_world.rules import lapsed_calls
from pbp.systems.end_of_the_world.rules.describing import carried
from pbp.systems.end_of_the_world.rules.health import MOST_TRAUMAS, Standing, Trauma
from pbp.systems.end_of_the_world.rules.sheet import Armour, Equipment, Feature, Weapon
from pbp.systems.end_of_the_world.rules.state import Character, World
from pbp.systems.end_of_the_world.rules.terms import BAND, CATEGORY
from pbp.table import Side, Table

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Rows(Generic[Thing]):
    held: tuple[Thing, ...]
    # Empty rows, for new ones.
    spare: tuple[Thing, ...]


@dataclass(frozen=True)
class Value:
    name: str
    # 0 where it has not been filled in.
    value: int
    choices: list[int]


@dataclass(frozen=True)
class TraumaRow:
    name: str
    # A message: its kind, its severity and how its treatment stands.
    about: str
    may_treat: bool


@dataclass(frozen=True)
class RestForm:
    # For each track with stress, a message that says what it would become.
    tracks: Mapping[str, str]
    may_kill: bool


@dataclass(frozen=True)
class EditForm:
    is_blank: bool
    features: Rows[Feature]
    equipment: Rows[Equipment]
    weapons: Rows[Weapon]
    armour: Rows[Armour]


@dataclass(frozen=True)
class CorrectionForm:
    standing: Standing
    traumas: Rows[Trauma]
    may_remove: bool


@dataclass(frozen=True)
class SheetForm:
    name: str
    # The name by which the narrator's moves are for this character. None for a player's.
    foe: str | None
    state: str
    values: list[Value]
    tracks: list[StressBar]
    lines: list[str]
    described: list[Feature]
    traumas: list[TraumaRow]
    # Each is None where the reader may not do it.
    rest: RestForm | None
    move: MoveForm | None
    edit: EditForm | None
    correction: CorrectionForm | None

    categories = CATEGORY
    bands = BAND


def sheet_form(table: Table, who: int, side: Side | None) -> SheetForm:
    game = table.game(World)
    character = game.peek(who)
    sheet, health = character.sheet, character.health
    may_treat = side is not None and health.standing != "dead"
    return SheetForm(
        name=character.name(table),
        foe=character.foe_name or None,
        state=state_of(health),
        values=[
            Value(name, value, list(range(1, max(game.highest, value) + 1)))
            for name, value in zip(game.names, sheet.characteristics, strict=True)
        ],
        tracks=tracks_of(health),
        lines=list(carried(sheet)),
        described=[each for each in sheet.features if each.text],
        traumas=[
            TraumaRow(each.name, _about(each), may_treat and each.ready_on is None)
            for each in health.traumas
        ],
        rest=_rest(table, character) if side else None,
        move=move_form(table, character) if side else None,
        edit=_edit(character) if side else None,
        correction=_correction(table, character) if side and side.by_narrator else None,
    )


def _about(trauma: Trauma) -> str:
    kind = message(
        "{category} trauma, severity {severity}",
        category=CATEGORY[trauma.category],
        severity=trauma.severity,
    )
    if trauma.ready_on is None:
        return message("{kind}, untreated", kind=kind)
    return message("{kind}, in treatment until day {day}", kind=kind, day=trauma.ready_on)


def _rest(table: Table, character: Character) -> RestForm | None:
    game, health = table.game(World), character.health
    in_a_round = game.round_in(game.scene_of(table, character)) is not None
    if in_a_round or not (health.stressed and health.able):
        return None
    tracks: dict[str, str] = {
        category: message(
            "{category}, at severity {severity}",
            category=CATEGORY[category],
            severity=health.rested(category, "").traumas[-1].severity,
        )
        for category in health.stressed
    }
    return RestForm(tracks, any(len(health.traumas_in(c)) >= MOST_TRAUMAS for c in health.stressed))


def _edit(character: Character) -> EditForm:
    sheet = character.sheet
    return EditForm(
        is_blank=not any(sheet.characteristics),
        features=Rows(sheet.features, (Feature(""),) * 3),
        equipment=Rows(sheet.equipment, (Equipment(""),) * 3),
        weapons=Rows(sheet.weapons, (Weapon(""),)),
        armour=Rows(sheet.armour, (Armour(""),)),
    )


def _correction(table: Table, character: Character) -> CorrectionForm:
    health = character.health
    needed = lapsed_calls.is_needed(table, table.game(World), character.id)
    return CorrectionForm(
        health.standing,
        Rows(health.traumas, (Trauma("", "physical", 1),)),
        may_remove=bool(character.foe_name) and not needed,
    )
