"""Which calls and opposed tests can still be rolled, now that some characters have fallen.

A call that has lapsed is kept for as long as a strike could undo the fall.
"""

from dataclasses import replace

from pbp.systems.end_of_the_world.rules.state import Attempt, Opposed, TestCall, World
from pbp.table import Table


def open_calls(table: Table, game: World) -> list[TestCall]:
    """The calls that can be answered now."""
    deserted = {each.serial for each in game.opposed if not is_contested(table, game, each)}
    return [c for c in game.calls if _can_answer(game, c) and c.serial not in deserted]


def unfixed(game: World, opposed: Opposed) -> list[TestCall]:
    """List the calls in an opposed test whose players have yet to choose a pool, and can."""
    return [c for c in game.calls if c.serial == opposed.serial and _can_answer(game, c)]


def fixed(table: Table, game: World, opposed: Opposed) -> list[Attempt]:
    """List an opposed test's chosen pools that can still be rolled, without any dead target."""
    able = {each.id for each in game.everyone(table) if each.health.able}
    return [
        replace(attempt, target=None) if _is_dead(game, attempt.target) else attempt
        for attempt in opposed.attempts
        if attempt.character in able
    ]


def is_contested(table: Table, game: World, opposed: Opposed) -> bool:
    """Whether at least two characters are still in an opposed test."""
    return len(fixed(table, game, opposed)) + len(unfixed(game, opposed)) >= 2


def is_needed(table: Table, game: World, number: int) -> bool:
    """Whether an open test has this character as a target, or waits to roll its pool."""
    attempts = [attempt for each in game.opposed for attempt in fixed(table, game, each)]
    targets = [call.target for call in game.calls if _can_answer(game, call)]
    return number in targets or any(number in (each.character, each.target) for each in attempts)


def excuse(game: World, number: int) -> None:
    """Drop every call and chosen pool of a character, so that none comes back later."""
    game.calls = [call for call in game.calls if call.seat != number]
    for opposed in game.opposed:
        opposed.attempts = [each for each in opposed.attempts if each.character != number]


def forget(game: World, number: int) -> None:
    """Drop every call and chosen pool of a character, and every pending attack on them."""
    excuse(game, number)
    game.calls = [call for call in game.calls if call.target != number]
    for opposed in game.opposed:
        opposed.attempts = [
            replace(each, target=None) if each.target == number else each
            for each in opposed.attempts
        ]


def sweep(game: World) -> None:
    """Drop the calls to and attacks on dead characters whom no strike can bring back."""
    strikable = {number for trace in game.traces for number, _, _ in trace.changes}
    for number in game.characters.keys() - strikable:
        if _is_dead(game, number):
            forget(game, number)


def _can_answer(game: World, call: TestCall) -> bool:
    return game.peek(call.seat).health.able and not _is_dead(game, call.target)


def _is_dead(game: World, number: int | None) -> bool:
    return number is not None and game.peek(number).health.standing == "dead"
