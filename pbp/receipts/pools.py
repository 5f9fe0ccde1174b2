"""Holding an entry's pools against the stream that its secret and nonce give."""

from typing import Any

from hexsys import Bag, IllegalMove
from hexsys.bag import take
from pbp.receipts.chance import Stream

_LARGEST_BAG = 1000


def follow_from(pools: Any, secret: bytes, nonce: bytes) -> bool:
    stream = Stream(secret, nonce)
    try:
        return bool(pools) and all(_follows(pool, stream) for pool in pools)
    except (IllegalMove, KeyError, TypeError, ValueError):
        return False


def _follows(pool: Any, stream: Stream) -> bool:
    if ("bag" in pool) == ("dice" in pool):
        return False
    if "bag" in pool:
        bag = Bag(*pool["bag"])
        return (
            len(bag) <= _LARGEST_BAG and take(bag, len(pool["drawn"]), stream)[0] == pool["drawn"]
        )
    return all(face == stream.below(sides) + 1 for sides, faces in pool["dice"] for face in faces)
