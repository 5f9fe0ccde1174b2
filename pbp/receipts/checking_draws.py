"""Checking that an entry's dice and tokens are those that its secret and nonce give."""

from typing import Any

from pbp.receipts.chance import Stream

_LARGEST_BAG = 1000


def follow_from(pools: Any, secret: bytes, nonce: bytes) -> bool:
    stream = Stream(secret, nonce)
    try:
        return bool(pools) and all(_follows(pool, stream) for pool in pools)
    except (KeyError, TypeError, ValueError):
        return False


def _follows(pool: Any, stream: Stream) -> bool:
    if ("bag" in pool) == ("dice" in pool):
        return False
    if "bag" in pool:
        return bool(_taken(pool["bag"], len(pool["drawn"]), stream) == pool["drawn"])
    return all(face == stream.below(sides) + 1 for sides, faces in pool["dice"] for face in faces)


def _taken(bag: Any, count: int, stream: Stream) -> str:
    """Repeat a draw from a bag that lies in the order S, C, ?. Each ? becomes an s or a c."""
    successes, complications, random = bag if len(bag) == 3 else (*bag, 0)
    if min(bag) < 0 or sum(bag) > _LARGEST_BAG:
        raise ValueError("it is no bag")
    tokens, taken = [*"S" * successes, *"C" * complications, *"?" * random], ""
    for _ in range(count):
        token = tokens.pop(stream.below(len(tokens)))
        taken += "sc"[stream.below(2)] if token == "?" else token
    return taken
