"""Finding room on a sheet for tokens that go to misfortune."""

import re
from dataclasses import dataclass, replace
from itertools import count

from hexsys.hero import MOST_ON_A_MISFORTUNE, Hero

UNNAMED = "Unnamed"


@dataclass(frozen=True)
class Placed:
    """Tokens that went on a misfortune, which somebody is now to name."""

    name: str
    tokens: int


def place(
    hero: Hero,
    tokens: int,
    name: str = "",
    *,
    places: int,
    period: int | None,
    unnamed: str = UNNAMED,
) -> tuple[Hero, list[Placed], int]:
    """Put tokens on a new misfortune, or on old ones if the sheet is full.

    Give the hero, where the tokens went, and how many did not fit.

    With no period, the limit on growth is set aside, as it is for leaving the scene.
    """
    if len(hero.misfortunes) < places:
        name = name or _unnamed(hero, unnamed)
        return hero.suffer(name, tokens, places=places), [Placed(name, tokens)], 0
    placed = []
    for old in hero.misfortunes:
        room = MOST_ON_A_MISFORTUNE - old.tokens if period is None else int(old.can_grow(period))
        if added := min(tokens, room):
            grew_in = old.grew_in if period is None else period
            worse = replace(old, tokens=old.tokens + added, grew_in=grew_in)
            hero = hero.with_misfortune(old.name, worse)
            placed.append(Placed(old.name, added))
            tokens -= added
    return hero, placed, tokens


def is_unnamed(name: str, unnamed: str = UNNAMED) -> bool:
    """Whether a misfortune still has a placeholder for its name.

    >>> is_unnamed("Unnamed 2"), is_unnamed("Unnamed dread")
    (True, False)
    """
    return re.fullmatch(rf"{re.escape(unnamed)}( \d+)?", name) is not None


def _unnamed(hero: Hero, unnamed: str) -> str:
    taken = {each.name.casefold() for each in hero.misfortunes}
    names = (unnamed if n == 1 else f"{unnamed} {n}" for n in count(1))
    return next(name for name in names if name.casefold() not in taken)
