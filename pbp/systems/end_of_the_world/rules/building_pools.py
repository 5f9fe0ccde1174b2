"""Building a pool of dice from a player's choices and their sheet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationInfo, ValidatorFunctionWrapHandler, WrapValidator

from pbp.messages import message
from pbp.systems.end_of_the_world.rules.odds import PoolChances, odds
from pbp.systems.end_of_the_world.rules.pool import Pool, require_characteristic
from pbp.systems.end_of_the_world.rules.ranges import Band
from pbp.systems.end_of_the_world.rules.sheet import (
    CATEGORIES,
    UNARMED,
    WHATEVER_SUITS,
    Category,
    Weapon,
    english_names,
    slot,
)
from pbp.systems.end_of_the_world.rules.state import (
    Added,
    Attempt,
    Character,
    DiceSource,
    TestCall,
    World,
    world,
)
from pbp.systems.end_of_the_world.rules.terms import CATEGORY
from pbp.table import Part, Play, Refusal
from pbp.table.fields import Count, Label, OptionalLabel, Words, version_of
from pbp.table.names import matches, pick
from pbp.table.versions import FIRST, RANGE_COUNTS, SCENES_APART, SHEETS_BY_COMMAND
from pbp.wording.cleaning import fold

# For the narrator's characters and absent players, where the sheet says nothing.
USUAL_VALUE = 3

_LABEL: TypeAdapter[str] = TypeAdapter(Label)


def _as_signed(given: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
    """Read a characteristic so that an audit will read the same value from the signed action.

    Cleaning can turn a name into a number, as it does `*3*`, so it is read twice.
    """
    if version_of(info) == FIRST and isinstance(given, str):
        # The first rules signed a value as a number, so any text that they signed was a name.
        return _LABEL.validate_python(given, context=FIRST)
    return read(read(given))


Labels = Annotated[list[Label], Field(max_length=12)]
# A value, a name such as "Logic", or "offensive" or "defensive" beside a category.
Characteristic = Annotated[
    Count | Label, Field(union_mode="left_to_right"), WrapValidator(_as_signed)
]


class Ticks(Part):
    """What a player chooses for a pool: the characteristic, things used, help and a target.

    `positive` and `negative` are the dice before those that the other fields add.
    """

    # One of the narrator's characters.
    character: OptionalLabel = ""
    goal: Words = ""
    category: Category | None = None
    characteristic: Characteristic | None = None
    # The characteristic's value, where there is no sheet to read it from.
    value: Count | None = None
    positive: Count = 1
    negative: Count = 0
    features: Labels = []
    equipment: Labels = []
    assistants: Labels = []
    favourable: Count = 0
    unfavourable: Count = 0
    push: bool = False
    target: OptionalLabel = ""
    weapon: OptionalLabel = ""
    damage: Count = 0
    awkward_range: bool = False


@dataclass(frozen=True)
class Outlook:
    """A pool and its odds, for a page to show before the roll."""

    attempt: Attempt
    pool: Pool
    odds: PoolChances
    offers_range_die: bool


def tested(
    game: World, category: Category | None, characteristic: int | str | None
) -> tuple[Category, bool]:
    """Work out a test's category, and whether it uses the defensive characteristic."""
    if not isinstance(characteristic, str):
        return category or "physical", False
    if fold(characteristic) in ("offensive", "defensive"):
        return category or "physical", fold(characteristic) == "defensive"
    if not matches(characteristic, game.names):
        own = {fold(english): name for english, name in english_names(game.names).items()}
        characteristic = own.get(fold(characteristic), characteristic)
    place = game.names.index(pick(characteristic, game.names, message("characteristic")))
    if category and category != CATEGORIES[place // 2]:
        raise Refusal(
            "{characteristic} is {right}, not {wrong}.",
            characteristic=game.names[place],
            right=CATEGORY[CATEGORIES[place // 2]],
            wrong=CATEGORY[category],
        )
    return CATEGORIES[place // 2], bool(place % 2)


def pool_of(attempt: Attempt) -> Pool:
    positive = sum(die.positive for die in attempt.dice)
    return Pool(attempt.value, positive, sum(die.negative for die in attempt.dice))


def prepare(play: Play, character: Character, ticks: Ticks, call: TestCall | None) -> Attempt:
    """Build a character's pool from their choices, their sheet and the call, if there is one."""
    game = world(play)
    if call:
        category, defensive = call.category, call.defensive
    else:
        category, defensive = tested(game, ticks.category, ticks.characteristic)
    place, value = _value(play, character, ticks, call, slot(category, defensive=defensive))
    target = call.target if call else None
    if ticks.target and target is None:
        target = game.called(play.table, ticks.target).id
        if target == character.id:
            target = game.foe_named_as(play.table, character).id
    if target is not None and (
        target == character.id or game.peek(target).health.standing == "dead"
    ):
        raise Refusal("An attack needs another character, and a living one, as its target.")
    if target is not None and not (call and call.target):
        _require_near(play, character, game.peek(target))
    band = None if target is None else game.band(character.id, target)
    is_bodily = target is not None and category == "physical"
    weapon = _weapon(play, character, ticks, band, is_bodily=is_bodily)
    means = weapon or (UNARMED if is_bodily else None)
    difficulty = max(ticks.negative, call.difficulty if call else 0)
    carried = list(_carried(character, ticks))
    armed = [DiceSource(weapon.name, weapon.positive, weapon.negative)] if weapon else []
    assistants = tuple(_assistants(play, character, ticks))
    traumas = [
        DiceSource(trauma.name, negative=1) for trauma in character.health.traumas_in(category)
    ]
    dice = (
        DiceSource(message("the test"), ticks.positive, difficulty),
        *carried,
        *armed,
        *(DiceSource(message("help from {name}", name=name), 1) for name in assistants),
        DiceSource(message("circumstances"), ticks.favourable, ticks.unfavourable),
        DiceSource(message("the range"), negative=int(ticks.awkward_range)),
        DiceSource(message("pushing"), int(ticks.push), int(ticks.push)),
        *traumas,
    )
    # An attack names its weapon itself.
    helps = [*(die for die in carried if die.positive), *(armed if target is None else [])]
    added = Added(
        helps=tuple(die.reason for die in helps),
        hinders=tuple(die.reason for die in (*carried, *traumas) if die.negative),
        assistants=assistants,
        green=max(0, ticks.positive - 1 + ticks.favourable),
        purple=ticks.unfavourable + (difficulty - call.difficulty if call else 0),
        awkward_range=ticks.awkward_range,
        push=ticks.push,
    )
    written = 0 if place is None else character.sheet.characteristics[place]
    attempt = Attempt(
        character=character.id,
        category=category,
        characteristic="" if place is None else game.names[place],
        value=value,
        dice=tuple(die for die in dice if die.positive or die.negative),
        goal=(call.goal if call else "") or ticks.goal,
        target=target,
        damage=weapon.damage if weapon else ticks.damage,
        weapon=weapon.name if weapon else "",
        added=added,
        beyond=band if band and means and not means.surely_reaches(band) else None,
        on_sheet=written if written not in (0, value) else None,
    )
    pool_of(attempt)
    return attempt


def outlook(play: Play, attempt: Attempt, *, stressful: bool = True) -> Outlook:
    game = world(play)
    character, pool = game.peek(attempt.character), pool_of(attempt)
    protection = character.sheet.protection(attempt.category, own_test=True)
    resistance = character.health.resistance(attempt.category, protection)
    band = None if attempt.target is None else game.band(character.id, attempt.target)
    weapons = (each for each in character.sheet.weapons if each.name == attempt.weapon)
    offer = band is not None and any(each.is_awkward(band) for each in weapons)
    chances = odds(pool).resisted(resistance if stressful else pool.negative)
    return Outlook(attempt, pool, chances, offer)


def _weapon(
    play: Play, character: Character, ticks: Ticks, band: Band | None, *, is_bodily: bool
) -> Weapon | None:
    weapons = {weapon.name: weapon for weapon in character.sheet.weapons}
    if ticks.weapon == WHATEVER_SUITS and play.version >= RANGE_COUNTS:
        return character.sheet.weapon_for(band) if is_bodily else None
    weapon = weapons[pick(ticks.weapon, weapons, message("weapon"))] if ticks.weapon else None
    if weapon and ticks.damage not in (0, weapon.damage) and play.version >= SHEETS_BY_COMMAND:
        raise Refusal(
            "The sheet gives {weapon} damage {written}, not {given}. Leave the number out, "
            "or change the sheet first with /sheet{whose} weapon {weapon} damage {given}.",
            weapon=weapon.name,
            written=weapon.damage,
            given=ticks.damage,
            whose=character.in_a_command,
        )
    return weapon


def _value(
    play: Play, character: Character, ticks: Ticks, call: TestCall | None, place: int
) -> tuple[int | None, int]:
    """Find which of the six characteristics is tested, if that is known, and its value."""
    game, written = world(play), character.sheet.characteristics
    bare = ticks.characteristic if isinstance(ticks.characteristic, int) else None
    given = bare if ticks.value is None else ticks.value
    if call and call.value:
        return None, call.value
    if given is None:
        if not (written[place] or play.by_narrator):
            raise Refusal(
                "Give {name} a value for {characteristic}. To put it on the sheet, "
                "send your own number in a command like /sheet {characteristic} 3.",
                name=character.name(play.table),
                characteristic=game.names[place],
            )
        return place, written[place] or USUAL_VALUE
    either = bare is not None and call is None
    allowed = written[place : place + 1 + either]
    require_characteristic(given, max(game.highest, *allowed))
    if all(allowed) and given not in allowed and not play.by_narrator:
        raise Refusal(
            "The sheet gives {characteristic} as {written}, not {given}. Leave the number out, "
            "or change the sheet first with /sheet {characteristic} {given}.",
            characteristic=game.names[place],
            written=written[place],
            given=given,
        )
    return None if either else place, given


def _carried(character: Character, ticks: Ticks) -> Iterator[DiceSource]:
    features = {feature.name: feature for feature in character.sheet.features}
    picked = (pick(typed, features, message("feature")) for typed in ticks.features)
    for name in dict.fromkeys(picked):
        yield DiceSource(name, int(not features[name].negative), int(features[name].negative))
    equipment = {item.name: item for item in character.sheet.equipment}
    picked = (pick(typed, equipment, message("equipment")) for typed in ticks.equipment)
    for name in dict.fromkeys(picked):
        yield DiceSource(name, 1 + equipment[name].superior)


def _assistants(play: Play, character: Character, ticks: Ticks) -> Iterator[str]:
    for number in dict.fromkeys(world(play).called(play.table, a).id for a in ticks.assistants):
        assistant = world(play).peek(number)
        if number == character.id or assistant.health.standing != "in":
            raise Refusal("{name} cannot assist in this test.", name=assistant.name(play.table))
        _require_near(play, character, assistant)
        yield assistant.name(play.table)


def _require_near(play: Play, one: Character, other: Character) -> None:
    """Refuse two players who share no scene. A foe may be moved to any scene, so is not held."""
    game, table = world(play), play.table
    if play.version < SCENES_APART or one.foe_name or other.foe_name:
        return
    if not any(game.is_in(table, one, s) and game.is_in(table, other, s) for s in table.scenes):
        raise Refusal(
            "{one} and {other} are in different scenes.",
            one=one.name(table),
            other=other.name(table),
        )
