"""What a dice expression means, and how it is spelled in a line."""

from dataclasses import dataclass

MOST_DICE = 200
MOST_SIDES = 1000


@dataclass(frozen=True)
class Target:
    """The values that are at least, at most or exactly a number."""

    # Forums take < and > for tags, so these are the only signs that a line shows.
    sign: str  # ≥, ≤ or =
    number: int

    def __contains__(self, value: int) -> bool:
        if self.sign == "≥":
            return value >= self.number
        if self.sign == "≤":
            return value <= self.number
        return value == self.number

    def __str__(self) -> str:
        return f"{self.sign}{self.number}"


@dataclass(frozen=True)
class Selection:
    """Keep or drop the highest or lowest few."""

    keep: bool
    highest: bool
    count: int

    def __str__(self) -> str:
        return f"{'k' if self.keep else 'd'}{'h' if self.highest else 'l'}{self.count}"


@dataclass(frozen=True)
class Dice:
    """Some dice of one kind, with what is done to them: `4d6kh3`."""

    count: int
    sides: int
    fudge: bool = False
    reroll: Target | None = None
    reroll_once: bool = False
    explode_from: int | None = None
    selection: Selection | None = None
    success: Target | None = None

    def value(self, face: int) -> int:
        """A Fudge die is rolled as a d3 and read as -1, 0 or +1."""
        return face - 2 if self.fudge else face

    @property
    def adds_dice(self) -> bool:
        return self.reroll is not None or self.explode_from is not None

    @property
    def values(self) -> range:
        return range(self.value(1), self.value(self.sides) + 1)

    def __str__(self) -> str:
        text = f"{self.count}d{'F' if self.fudge else self.sides}"
        if self.reroll:
            text += ("ro" if self.reroll_once else "r") + str(self.reroll).removeprefix("=")
        if self.explode_from is not None:
            text += "!" if self.explode_from == self.sides else f"!{self.explode_from}"
        return f"{text}{self.selection or ''}{self.success or ''}"


@dataclass(frozen=True)
class Term:
    sign: int
    amount: Dice | int


@dataclass(frozen=True)
class Expression:
    """A sum of dice and numbers, and what it is rolled for."""

    terms: tuple[Term, ...]
    purpose: str = ""

    @property
    def dice(self) -> list[Dice]:
        return [term.amount for term in self.terms if isinstance(term.amount, Dice)]

    @property
    def counts_successes(self) -> bool:
        return any(dice.success for dice in self.dice)

    def __str__(self) -> str:
        signed = (f"{'+' if term.sign > 0 else '-'}{term.amount}" for term in self.terms)
        return "".join(signed).removeprefix("+")
