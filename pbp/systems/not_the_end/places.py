"""The places where a token can go, one token at a time, as pages and commands offer them."""

from collections.abc import Iterator
from typing import Any

from pbp.systems.not_the_end.state import Adventure, Held
from pbp.table import Table


def tally(places: object) -> dict[str, Any]:
    """
    >>> tally(["outcome", "outcome", "strengthen:Cunning", "adrenaline"])
    {'outcome': 2, 'strengthen': ['Cunning'], 'adrenaline': True}
    """
    if not isinstance(places, list) or len(places) > 20:
        raise ValueError("places is a short list, with one place for each token.")
    spend: dict[str, Any] = {}
    for place in places:
        match str(place).split(":", 1):
            case ["outcome" | "scene" | "misfortune" as kind]:
                spend[kind] = spend.get(kind, 0) + 1
            case ["adrenaline" | "confusion" as kind]:
                if kind in spend:
                    raise ValueError(f"{kind} holds only one token.")
                spend[kind] = True
            case ["strengthen" | "worsen" | "park" as kind, name]:
                spend.setdefault(kind, []).append(name)
            case ["lesson-success", name]:
                spend.setdefault("lessons", []).append({"name": name, "successes": 1})
            case ["lesson-complication", name]:
                spend.setdefault("lessons", []).append({"name": name, "complications": 1})
            case ["ends", whose]:
                seat, _, name = whose.partition(":")
                spend["outcome"] = spend.get("outcome", 0) + 1
                spend.setdefault("ends", []).append({"seat": seat, "name": name})
            case ["out"]:
                pass  # It leaves with the hero, or goes on to the narrator.
            case _:
                raise ValueError(f"“{str(place)[:40]}” is not a place for a token.")
    return spend


def for_a_success(table: Table, held: Held) -> Iterator[tuple[str, str]]:
    game = table.game(Adventure)
    hero = game.hero(held.hero)
    yield "outcome", "The outcome"
    for trait in held.tokens.traits:
        if trait not in hero.strengthened:
            yield f"strengthen:{trait}", f"Strengthen {trait}"
    for lesson in hero.lessons:
        yield f"lesson-success:{lesson.name}", f"Lesson: {lesson.name}"
    if held.tokens.successes > 1:
        for seat in table.players:
            for each in game.hero(seat.number).misfortunes:
                yield f"ends:{seat.number}:{each.name}", f"End {each.name} for {seat.name}"


def for_a_complication(table: Table, held: Held) -> Iterator[tuple[str, str]]:
    game = table.game(Adventure)
    hero = game.hero(held.hero)
    turn = next((scene.turn for scene in table.scenes if scene.id == held.scene), None)
    yield "scene", "Complicate the scene"
    if len(hero.misfortunes) < game.misfortune_places:
        yield "misfortune", "A new misfortune"
    for each in hero.misfortunes:
        if each.can_grow(turn.serial if turn else held.draw):
            yield f"worsen:{each.name}", f"Worsen {each.name}"
    if not hero.adrenaline:
        yield "adrenaline", "Adrenaline: draw 4 next time"
    if not hero.confusion:
        yield "confusion", "Confusion: random tokens next time"
    for lesson in hero.lessons:
        yield f"lesson-complication:{lesson.name}", f"Lesson: {lesson.name}"


def complication_slots(table: Table, held: Held) -> list[list[tuple[str, str]]]:
    """The choices for each complication. Those that could only go one way have none."""
    tokens = held.tokens
    parks = [(f"park:{scar}", f"Park it on {scar}") for scar in tokens.scars]
    if tokens.risked:
        slots = min(len(parks), tokens.complications)
        return [[("out", "Hand it to the narrator"), *parks]] * slots
    places = list(for_a_complication(table, held))
    if not parks:
        return [places] * tokens.to_place()
    # Parking can keep the hero in the scene, so every token is open to choice.
    leaving = [("out", "It goes with leaving the scene"), *places, *parks]
    return [leaving] * tokens.discarded() + [[*places, *parks]] * tokens.to_place()
