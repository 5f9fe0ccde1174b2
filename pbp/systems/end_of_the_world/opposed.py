"""Who wins when tests are set against each other."""

from collections.abc import Mapping

from pbp.systems.end_of_the_world.pool import Result


def leaders(results: Mapping[int, Result]) -> list[int]:
    """The winner alone, or those who draw at the top and would reroll."""

    def rank(result: Result) -> tuple[int, int]:
        # A higher characteristic breaks a tie, but never turns a failure into a win.
        return (result.successes, result.characteristic if result.successes else 0)

    best = max(map(rank, results.values()))
    return [who for who, result in results.items() if rank(result) == best]
