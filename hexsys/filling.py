"""Filling the bag for a test, with a record of where each token came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hexsys.bag import MOST_DRAWN, Bag
from hexsys.errors import IllegalMove
from hexsys.hero import Hero, Misfortune, Scar, named

Origin = Literal["trait", "strengthened", "helper", "difficulty", "misfortune", "scar"]
Colour = Literal["success", "complication", "random"]


@dataclass(frozen=True)
class Source:
    origin: Origin
    name: str
    colour: Colour
    tokens: int = 1


@dataclass(frozen=True)
class Filling:
    sources: tuple[Source, ...]
    adrenaline: bool = False
    confusion: bool = False

    @property
    def bag(self) -> Bag:
        tokens = {"success": 0, "complication": 0, "random": 0}
        for source in self.sources:
            tokens[source.colour] += source.tokens
        return Bag(*tokens.values())

    @property
    def counts(self) -> range:
        """The numbers of tokens that the player may choose from."""
        most = min(MOST_DRAWN, len(self.bag))
        return range(max(1, most if self.adrenaline else 1), most + 1)

    def names(self, origin: Origin) -> tuple[str, ...]:
        return tuple(source.name for source in self.sources if source.origin == origin)

    def drawn_by(self, hero: Hero, *, keep_unused: bool = False) -> Hero:
        """Give the hero as the draw leaves them, without the tokens that it used up.

        With `keep_unused`, adrenaline and confusion that came after the bag was filled stay.
        """
        if not (hero.strengthened or hero.adrenaline or hero.confusion):
            return hero
        kept = tuple(each for each in hero.strengthened if each not in self.names("strengthened"))
        return replace(
            hero,
            strengthened=kept,
            adrenaline=keep_unused and hero.adrenaline and not self.adrenaline,
            confusion=keep_unused and hero.confusion and not self.confusion,
        )


def fill(
    hero: Hero,
    traits: Sequence[str],
    difficulty: int,
    *,
    misfortunes: Sequence[str] = (),
    scars: Sequence[str] = (),
    helpers: Mapping[str, bool] | None = None,
    confuse_helpers: bool = False,
) -> Filling:
    """Fill the bag for a test, from the hero's traits, the difficulty and any help.

    `helpers` says of each other hero whether they bring a trait.

    Against another hero, the difficulty is the number of the defender's traits.

    >>> fill(Hero(strengthened=("Archery",)), ["Archery", "Veteran"], 3).bag
    Bag(successes=3, complications=3, random=0)
    """
    for names in (traits, misfortunes, scars):
        if len({name.casefold() for name in names}) < len(names):
            raise IllegalMove("Each trait, misfortune and scar goes into the bag only once.")
    own: Colour = "random" if hero.confusion else "success"
    lent: Colour = own if confuse_helpers else "success"
    sources = []
    for trait in traits:
        if hero.hive.traits and trait not in hero.hive.traits:
            raise IllegalMove("{trait} is not one of this hero's traits.", trait=trait)
        sources.append(Source("trait", trait, own))
        if trait in hero.strengthened:
            sources.append(Source("strengthened", trait, own))
    for helper, has_trait in (helpers or {}).items():
        sources.append(Source("helper", helper, lent if has_trait else "complication"))
    sources.append(Source("difficulty", "", "complication", difficulty))
    for name in misfortunes:
        tokens = named(hero.misfortunes, name, Misfortune).tokens
        sources.append(Source("misfortune", name, "complication", tokens))
    for name in scars:
        if named(hero.scars, name, Scar).holding:
            raise IllegalMove("{name} holds a token, so it cannot be put in play.", name=name)
        sources.append(Source("scar", name, "complication"))
    return Filling(tuple(sources), hero.adrenaline, hero.confusion)
