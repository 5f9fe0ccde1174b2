"""Finding which of the traits, scars and returns that draws gave are used in a test."""

from collections.abc import Iterable

from pbp.systems.not_the_end.rules.state import Aid, DrawCall, Gain
from pbp.wording.cleaning import fold


def used_in(call: DrawCall, gains: Iterable[Gain]) -> list[Gain]:
    """List the gains that a test's filled bag rests on."""
    if call.ready is None:
        return []
    filling, aid = call.ready.filling, call.ready.aid
    present = {call.seat, call.defender, *(each.seat for each in aid)}
    own = {"hive": filling.names("trait"), "scars": filling.names("scar"), "out": ()}
    return [
        gain
        for gain in gains
        if (gain.part == "out" and gain.seat in present)
        or (gain.seat == call.seat and fold(gain.name) in map(fold, own[gain.part]))
        or any(is_brought(gain, each) for each in aid)
        or is_in_defence(gain, call)
    ]


def is_brought(gain: Gain, aid: Aid) -> bool:
    return (gain.seat, gain.part, fold(gain.name)) == (aid.seat, "hive", fold(aid.trait))


def is_in_defence(gain: Gain, call: DrawCall) -> bool:
    defender = call.defender
    return defender is not None and any(is_brought(gain, Aid(defender, t)) for t in call.defence)
