"""Fields that several forms share: difficulty and danger, traits, heroes and misfortunes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pbp.messages import message
from pbp.systems.not_the_end.rules.renaming import misfortune_names
from pbp.systems.not_the_end.rules.state import Adventure
from pbp.table import Table

Named = list[tuple[int, str]]
Options = tuple[tuple[int | str, str], ...]

_DIFFICULTIES: Options = (
    (1, message("1, very easy")),
    (2, message("2, easy")),
    (3, message("3, normal")),
    (4, message("4, difficult")),
    (5, message("5, very difficult")),
    (6, message("6, almost impossible")),
)
_DANGERS: Options = (
    (0, message("None")),
    (4, message("Out on 4, slight")),
    (3, message("Out on 3, fair")),
    (2, message("Out on 2, great")),
    (1, message("Out on 1, extreme")),
)


@dataclass(frozen=True)
class TermsForm:
    """The fields for a test's difficulty and danger."""

    difficulty: int | str = 3
    danger: int | str = 0
    difficulties: Options = _DIFFICULTIES
    dangers: Options = _DANGERS

    def or_no_draw(self) -> "TermsForm":
        """Also offer the two difficulties that need no draw: elementary and impossible."""
        elementary = ("elementary", message("Elementary: no draw"))
        impossible = ("impossible", message("Impossible: no draw"))
        return replace(self, difficulties=(elementary, *self.difficulties, impossible))

    def without_danger(self) -> "TermsForm":
        return replace(self, dangers=())


# Terms that are left to those of the whole contest.
SHARED_TERMS = TermsForm(
    "", "", (("", message("As above")), *_DIFFICULTIES), (("", message("As above")), *_DANGERS)
)


@dataclass(frozen=True)
class TraitForm:
    """The field for choosing among a hero's traits."""

    # With none, the sheet is kept on the forum, and a trait is typed.
    traits: tuple[str, ...]
    chosen: tuple[str, ...] = ()


def usual_trait(game: Adventure, seat: int) -> TraitForm:
    """Offer a hero's traits, with the one from their standing orders already chosen."""
    usual = game.orders_of(seat).help_with
    return TraitForm(game.hero(seat).hive.traits, (usual,) if usual else ())


def named(table: Table, seats: Iterable[int]) -> Named:
    """Pair each seat's number with its name."""
    return [(seat, table.name(seat)) for seat in seats]


def misfortunes_of(game: Adventure, seats: Iterable[int]) -> list[str]:
    return list(dict.fromkeys(name for s in seats for name in misfortune_names(game.hero(s))))
