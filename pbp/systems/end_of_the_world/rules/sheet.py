"""A character's sheet: characteristics, features, equipment, weapons and armour."""

from dataclasses import dataclass
from typing import Literal, get_args

from pbp import locales
from pbp.systems.end_of_the_world.rules.ranges import BANDS, Band, awkward
from pbp.wording.default_names import default_names

Category = Literal["physical", "mental", "social"]
CATEGORIES: tuple[Category, ...] = get_args(Category)

# The games that have their own names for the six characteristics.
EDITIONS = ("original", "galaxy")
_IN_ENGLISH = {
    name: english
    for language in locales.codes()
    for edition in EDITIONS
    for name, english in zip(
        default_names(language, edition), default_names(locales.ENGLISH, edition), strict=True
    )
}


def english_names(names: tuple[str, ...]) -> dict[str, str]:
    """Map English names of characteristics to a game's translated ones, for reading commands.

    >>> english_names(("Logica", "Wit"))
    {'Logic': 'Logica'}
    """
    return {_IN_ENGLISH[name]: name for name in names if _IN_ENGLISH.get(name, name) not in names}


def in_every_language(name: str) -> set[str]:
    """Give a characteristic's name with its translations, if it is one of the books'."""
    return {name, *(each for each, same in _IN_ENGLISH.items() if same == _IN_ENGLISH.get(name))}


def is_published(name: str, language: str) -> bool:
    """Whether a characteristic's name is one of the books', and not the narrator's own."""
    return any(name in default_names(language, edition) for edition in EDITIONS)


def slot(category: Category, *, defensive: bool) -> int:
    """The index of a characteristic in a sheet's list of six."""
    return 2 * CATEGORIES.index(category) + defensive


@dataclass(frozen=True)
class Feature:
    name: str
    category: Category = "physical"
    negative: bool = False
    temporary: bool = False
    text: str = ""


@dataclass(frozen=True)
class Equipment:
    name: str
    superior: bool = False


@dataclass(frozen=True)
class Weapon:
    name: str
    positive: int = 1
    negative: int = 0
    damage: int = 0
    best_range: Band | None = None
    heavy: bool = False

    def falls_short(self, band: Band) -> bool:
        return self.best_range is not None and BANDS.index(band) > BANDS.index(self.best_range)

    def surely_reaches(self, band: Band) -> bool:
        """Whether the sheet shows that it reaches. With no best range, it shows only engaged."""
        return not (self if self.best_range else UNARMED).falls_short(band)

    def is_awkward(self, band: Band) -> bool:
        return self.best_range is not None and awkward(band, self.best_range, heavy=self.heavy)

    def suits(self, band: Band) -> bool:
        return not (self.falls_short(band) or self.is_awkward(band))


# How far a physical attack with no weapon reaches.
UNARMED = Weapon("", best_range="engaged")
# In place of a weapon's name: the one that suits the range when the dice are rolled.
WHATEVER_SUITS = "?"


@dataclass(frozen=True)
class Armour:
    name: str
    category: Category = "physical"
    resistance: int = 1


@dataclass(frozen=True)
class Sheet:
    # 0 where it has not been filled in.
    characteristics: tuple[int, ...] = (0,) * 6
    features: tuple[Feature, ...] = ()
    equipment: tuple[Equipment, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()
    mob: bool = False

    def weapon_for(self, band: Band | None) -> Weapon | None:
        """Choose the weapon that best suits a range, or else the one that comes nearest to it."""

        def misfit(weapon: Weapon) -> tuple[bool, int]:
            if band is None or weapon.best_range is None:
                # After a weapon that is made for about this range, and before one that is not.
                return False, 2
            return not weapon.suits(band), abs(BANDS.index(band) - BANDS.index(weapon.best_range))

        return min(self.weapons, key=misfit, default=None)

    def can_attack_at(self, band: Band | None) -> bool:
        """Whether an attack suits a range. With no range, nothing says otherwise."""
        return band is None or (self.weapon_for(band) or UNARMED).suits(band)

    def protection(self, category: Category, *, own_test: bool) -> int:
        """Add up resistance from armour and, in one's own test, from helpful temporary features."""
        worn = sum(each.resistance for each in self.armour if each.category == category)
        easing = (f.temporary and not f.negative and f.category == category for f in self.features)
        return worn + (sum(easing) if own_test else 0)
