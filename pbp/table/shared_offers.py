"""The offers and forms that every game has: scenes, turns, strikes and secret rolls."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbp.messages import all_of, message, plural
from pbp.table.actions import turns
from pbp.table.actions.scenes import MOST_SCENES
from pbp.table.offer import Offer, Side, Step
from pbp.table.state import NARRATOR, Scene, Table
from pbp.table.system import Owed

Named = list[tuple[int, str]]

# A larger cast goes in the order of its seats.
_MOST_PLACED = 10
_PACES = (12, 24, 48, 72, 96, 168, 336)


@dataclass(frozen=True)
class SceneForm:
    # None for a new one.
    id: int | None
    title: str
    players: Named
    cast: list[int]
    paces: Named
    pace: int
    weekends_off: bool
    may_close: bool


@dataclass(frozen=True)
class TurnsForm:
    scene: Scene
    cast: Named
    # Those who can be given a place each.
    placed: Named
    narrator: tuple[int, str]
    may_start: bool
    awaited: Named


@dataclass(frozen=True)
class GoForm:
    scene: int
    is_watched: bool


def offers(table: Table, side: Side) -> Iterator[Offer]:
    if not side.is_narrator:
        if not side.by_narrator:
            yield Offer("commands", message("Type a command"))
        return
    scenes, draws = message("Scenes and turns"), message("Draws")
    for scene in table.scenes:
        about = str(scene.id)
        text = message("{scene}: cast and pace", scene=scene.title)
        yield Offer("scene", text, _scene_form(table, scene), group=scenes, about=about)
        form = _turns_form(table, scene, side)
        if form.may_start or scene.turn or scene.last_turn:
            text = message("{scene}: turns and their order", scene=scene.title)
            yield Offer("turns", text, form, group=scenes, about=about)
    if len(table.scenes) < MOST_SCENES:
        yield Offer("scene", message("Open another scene"), _scene_form(table, None), group=scenes)
    yield Offer("hide", message("Roll in secret"), group=draws)
    if table.drawn:
        yield Offer("strike", message("Strike a draw"), group=draws)
    yield Offer("commands", message("Type a command"), group=draws)


def owed_form(table: Table, owed: Owed, side: Side) -> GoForm:
    return GoForm(owed.scene, table.watches(owed.scene))


def steps(table: Table, scene: Scene, side: Side) -> Iterator[Step]:
    own = {o.what: o for o in turns.owed(table) if (o.seat, o.scene) == (NARRATOR, scene.id)}
    if go := own.get("turn"):
        yield Step("go", message("This post is my turn"), {"action": "post"}, settles=(go.key,))
    if not _may_start(table, scene, side):
        return
    number = scene.turn.number + 1 if scene.turn else 1
    awaited = [name for seat, name in _awaited(table, scene) if seat != NARRATOR]
    text = message("Start turn {number}", number=number)
    if awaited:
        text = message(
            "Start turn {number}, without waiting for {names}", number=number, names=all_of(awaited)
        )
    # A table that has drawn without turns has chosen to play so.
    wanted = not awaited if scene.turn else not table.drawn
    settles = (own["next"].key,) if "next" in own else ()
    yield Step("turn", text, {"action": "turn"}, ticked=wanted, settles=settles)


def _may_start(table: Table, scene: Scene, side: Side) -> bool:
    return not side.absent.issuperset(table.cast(scene))


def _named(table: Table, seats: list[int]) -> Named:
    return [(seat, table.name(seat)) for seat in seats]


def _awaited(table: Table, scene: Scene) -> Named:
    return _named(table, [s for group in scene.turn.waiting for s in group] if scene.turn else [])


def _turns_form(table: Table, scene: Scene, side: Side) -> TurnsForm:
    cast = _named(table, table.cast(scene))
    return TurnsForm(
        scene,
        cast,
        placed=cast if len(cast) <= _MOST_PLACED else [],
        narrator=(NARRATOR, table.name(NARRATOR)),
        may_start=_may_start(table, scene, side),
        awaited=_awaited(table, scene),
    )


def _scene_form(table: Table, scene: Scene | None) -> SceneForm:
    like = scene or table.scenes[-1]
    return SceneForm(
        id=scene.id if scene else None,
        title=scene.title if scene else "",
        players=[(seat.number, seat.name) for seat in table.players],
        cast=scene.cast if scene else [],
        paces=[(hours, _pace(hours)) for hours in sorted({0, like.pace_hours, *_PACES})],
        pace=like.pace_hours,
        weekends_off=like.weekends_off,
        may_close=scene is not None and len(table.scenes) > 1,
    )


def _pace(hours: int) -> str:
    if not hours:
        return message("No deadlines")
    if hours % 168 == 0:
        return plural("{count} week", "{count} weeks", hours // 168)
    if hours % 24 == 0:
        return plural("{count} day", "{count} days", hours // 24)
    return plural("{count} hour", "{count} hours", hours)
